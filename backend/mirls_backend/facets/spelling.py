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
    """Implicit operands of opcodes, each with its twin of another width, which LLVM may print instead."""
    dropped_reads: tuple[str, ...] = ()
    """Implicit inputs of opcodes that a pass may take off an instruction."""
    abis = ""
    """A pattern for the values of `-target-abi` that the target knows."""
