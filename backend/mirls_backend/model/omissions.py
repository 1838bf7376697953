"""What a function's text leaves out, because it is made from one of llc's listings."""

from mirls_grammar.named_tuple import NamedTuple


class Omissions(NamedTuple):
    """A check takes what is left out to be whatever makes the code right."""

    header: bool = False
    """`frameInfo` and `machineFunctionInfo`, on which the reserved registers depend."""
    processor: bool = False
    """The CPU and its features."""
    blocks: bool = False
    """The text is cut short, so the last block may go on, and there may be others."""
