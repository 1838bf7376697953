"""Syntax and names that only some targets read."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets import Facet


class Spelling(Facet):
    module = "spelling"

    has_mnemonics = False
    """Whether an immediate may be spelt `.like_this`."""

    custom_pointees: tuple[str, ...] = ()
    """What a memory operand may name after `custom`."""
    narrowed_registers: ClassVar[Mapping[str, str]] = {}
    """Implicit operands of opcodes, each with the part of it that LLVM may print in its place."""
    abis = ""
    """A pattern for the values of `-target-abi` that the target knows."""
