"""The frame as an editor draws it for a cursor, with what the instruction there touches."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.analyses.frame.values import Known
from mirls_backend.ide.frame_bands import Band, bands_of, loose_bands, notes_of
from mirls_backend.ide.frame_picture import frame_picture, why_no_picture
from mirls_backend.ide.stack_accesses import accesses_of
from mirls_backend.model import FrameIndex, Function, Instruction, analysis
from mirls_backend.source.map import SourceMap

_Key = str | Known
"""A slot, or where a save that has none starts."""


class MarkedBand(NamedTuple):
    band: Band
    verbs: list[str]
    """What the instruction does with it, as in `Access`. Before frame layout it is just `used`."""
    next_offset: int | None
    """In the function, of the next instruction to touch it, or else of its declaration."""


class FrameView(NamedTuple):
    instruction: Instruction | None
    """The picture is of the moment before it runs. None if the slots are only listed."""
    bands: list[MarkedBand]
    notes: list[str]


def frame_view(source: SourceMap, offset: int) -> FrameView:
    function, here = source.function, _instruction_from(source, offset)
    refusal = why_no_picture(function)
    picture = None if refusal else frame_picture(function, here)
    if picture:
        bands, notes = bands_of(picture), [*notes_of(picture)]
    else:
        bands = [*loose_bands(function, function.frame.objects.values())]
        reason = refusal.replace("`", "") or "no path gets to this line"
        notes = [f"No addresses are shown for this function: {reason}."]
    touched = [*_touched(function, here)] if here else []
    marked = []
    for band in bands:
        key = band.slot.slot if band.slot else band.part and band.part.start
        verbs = [*dict.fromkeys(verb for each, verb in touched if each == key)]
        marked.append(MarkedBand(band, verbs, _next_offset(source, key, offset) if key else None))
    return FrameView(picture.instruction if picture else None, marked, notes)


def _instruction_from(source: SourceMap, offset: int) -> Instruction | None:
    """That of the line, or else the block's next, or else its last."""
    block = source.block_at(offset)
    if not (block and block.instructions):
        return None
    following = bisect_right(block.instructions, offset, key=source.line_start)
    return source.instruction_at(offset) or block.instructions[min(following, len(block.instructions) - 1)]


def _touched(function: Function, instruction: Instruction) -> Iterator[tuple[_Key, str]]:
    for verb, address, slots, register in accesses_of(function, instruction):
        yield from ((slot.slot, verb) for slot, _ in slots)
        if register is None:
            yield address, verb
    if instruction.operation.template.has_slots and not instruction.is_debug:
        yield from ((each.text, "used") for each in instruction.operands if isinstance(each, FrameIndex))


@analysis
def _touchers(function: Function) -> dict[_Key, list[Instruction]]:
    found = defaultdict(list)
    for instruction in function.instructions():
        for key, _ in _touched(function, instruction):
            found[key].append(instruction)
    return found


def _next_offset(source: SourceMap, key: _Key, offset: int) -> int | None:
    if touchers := _touchers(source.function).get(key):
        return source.line_start(
            touchers[bisect_right(touchers, offset, key=source.line_start) % len(touchers)]
        )
    declaration = source.declarations.get(key) if isinstance(key, str) else None
    return declaration.start if declaration else None
