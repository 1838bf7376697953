"""What exchanging two inputs must prove. They work like those in `conditions`."""

from mirls_backend.facets.commuting import Commuting, Pair
from mirls_backend.model import Function, Instruction
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.rewrite import Unsafe


def same_result(function: Function, instruction: Instruction, pair: Pair) -> None:
    """The target knows a form of the instruction that computes the same from the other order."""
    commuted = Commuting.of(function.target).commuted(function, instruction, pair)
    if isinstance(commuted, str):
        raise Unsafe(commuted)


def mirrorable(function: Function, compare: Instruction, reader: Instruction) -> None:
    if Commuting.of(function.target).mirrored(compare, reader) is None:
        raise Unsafe(f"what {line_of(reader)} takes from the flags depends on the order of the inputs")
