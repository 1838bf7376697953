"""How the findings about a frame speak of addresses and paths."""

from collections.abc import Iterable

from mirls_backend.analyses.frame.flow import FrameFlow
from mirls_backend.analyses.frame.values import Known
from mirls_backend.analyses.paths import path_between
from mirls_backend.model import Block, Instruction
from mirls_backend.model.findings import Related
from mirls_backend.model.place import line_of
from mirls_backend.source.wording import series
from mirls_backend.tables import Register

_MOST_MOVES = 8


def amount(distance: Known) -> str:
    """Such as "16 bytes", whichever way it goes."""
    if distance.offset and distance.scaled:
        return f"`{negated(distance) if distance.offset < 0 else distance}` bytes"
    if distance.scaled:
        return f"`{abs(distance.scaled)} * vscale` bytes"
    return f"{abs(distance.offset)} byte{'s' * (abs(distance.offset) != 1)}"


def negated(distance: Known) -> Known:
    return Known(None, -distance.offset, -distance.scaled)


def is_downwards(distance: Known) -> bool:
    return (distance.offset or distance.scaled) < 0


def apart(distance: Known) -> str:
    return f"{amount(distance)} {'below' if is_downwards(distance) else 'above'}"


def in_words(flow: FrameFlow, address: Known) -> str:
    return f"`{flow.spelling(address)}`"


def named(registers: Iterable[Register]) -> str:
    return series(f"`${register.name}`" for register in registers)


def since(address: Known) -> str:
    """Where the stack pointer came to be at no known distance from the CFA."""
    source = address.anchor.source if address.anchor else None
    return (
        f"in `{source}`"
        if isinstance(source, Block)
        else f"on {line_of(source)}"
        if isinstance(source, Instruction)
        else ""
    )


def path_to(flow: FrameFlow, end: Instruction) -> list[Block]:
    return path_between(flow.function, flow.starts[end.block].entry, end, flow.starts.__contains__)


def moves_on(flow: FrameFlow, path: list[Block], end: Instruction | None = None) -> list[Related]:
    """The instructions that change the stack pointer: the first few, and the last few."""
    moves = []
    for block in path:
        states = flow.states_in(block)
        for each in block.instructions[: end.index if end and block is path[-1] else None]:
            before, after = states[each.index].stack_pointer, states[each.index + 1].stack_pointer
            if before != after:
                distance = after.distance_from(before)
                how = (
                    f"{'down' if is_downwards(distance) else 'up'} by {amount(distance)}" if distance else ""
                )
                moves.append(Related(each, f"the stack pointer moves {how or 'here'}"))
    if len(moves) > _MOST_MOVES:
        del moves[_MOST_MOVES // 2 : -_MOST_MOVES // 2]
    return moves
