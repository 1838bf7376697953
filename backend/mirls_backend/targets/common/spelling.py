"""Syntax and names that only some targets read."""

from mirls_backend.targets import Facet


class Spelling(Facet):
    module = "spelling"

    has_mnemonics = False
    """Whether an immediate may be spelt `.like_this`."""

    custom_pointees: tuple[str, ...] = ()
    """What a memory operand may name after `custom`."""
    abis = ""
    """A pattern for the values of `-target-abi` that the target knows."""
