"""What AArch64's rewrites of loads and stores must prove. They work like those in `rewrites.conditions`."""

from mirls_backend.analyses.memory import Location
from mirls_backend.model import Instruction, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.rewrites.values import mentions


def offset_fits(place: Location, opcode_name: str, offsets: range) -> None:
    """The opcode can hold its distance in bytes from the base."""
    if place.displacement % offsets.step:
        raise Unsafe(f"`{opcode_name}` takes multiples of {offsets.step} bytes, not {place.displacement}")
    if place.displacement not in offsets:
        span = f"from {offsets[0]} to {offsets[-1]} bytes"
        raise Unsafe(f"`{opcode_name}` takes offsets {span}, not {place.displacement}")


def independent_loads(first: Instruction, second: Instruction) -> None:
    """The second neither reads nor writes what the first loads."""
    for result in first.operands:
        if isinstance(result, RegisterOperand) and result.is_def:
            for _, operand in mentions(second, result):
                verb = "writes" if operand.is_def else "needs"
                raise Unsafe(f"{line_of(second)} {verb} `{result.text}`, which {line_of(first)} loads")
