"""Rewrites a function's `liveins:` lists to what its instructions need."""

from collections.abc import Iterator
from functools import partial

from mirls_backend.analyses.computed_live_ins import computed_live_ins, outermost
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.engine import CheckedFile, PlacedFunction
from mirls_backend.following.fixes import followed_fixes
from mirls_backend.ide.proposal import Outcome, Plan
from mirls_backend.model import Block, Function
from mirls_backend.readers.body.text import rest_of_line
from mirls_backend.source.diagnostics import QuickFix
from mirls_backend.source.edits import delete_line, insert_line_after
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.tables import Register
from mirls_grammar.body import parse_line


def recomputed_live_ins(analysis: CheckedFile, offset: int) -> list[Plan]:
    """For the function at `offset`, if it tracks liveness."""
    placed = analysis.function_at(offset)
    if placed is None or not placed.function.tracks_liveness:
        return []
    work_out = partial(_recomputed, analysis, placed)
    return [Plan("recompute-live-ins", "Recompute live-ins", work_out, _obstacle(placed.function))]


def _obstacle(function: Function) -> str:
    broken = function.broken
    if broken.blocks or broken.successors or broken.live_ins or broken.labels:
        return "the function has an error that hides what it reads"
    if any(live_in.lane_mask is not None for block in function.blocks for live_in in block.live_ins):
        return "the lists have lane masks, which would be lost"
    return ""


def _recomputed(analysis: CheckedFile, placed: PlacedFunction) -> Outcome:
    source, function = placed.source, placed.function
    changed = {
        block: wanted
        for block, needed in (computed_live_ins(function) or {}).items()
        if (wanted := _wanted(function, block, needed)) is not None
    }
    labels = (rest_of_line(source.text, source.line_start(block)) for block in changed)
    if any(len(parse_line(label).tree.children) > 1 for label in labels):
        return Outcome(refusal="a block's label shares its line with something else")
    edits = tuple(edit for block, wanted in changed.items() for edit in _edits(source, block, wanted))
    edits = analysis.place_edits(edits, placed.offset)
    following = followed_fixes(analysis, [(QuickFix("", "", edits), False)])
    return Outcome((*edits, *following.edits), following.note)


def _wanted(function: Function, block: Block, needed: list[Register]) -> list[Register] | None:
    """None if the list is right. What arrives from outside the function stays listed, read or not."""
    listed = [live_in.register for live_in in block.live_ins]
    is_entered = (
        function.positions[block] == 0 or block.is_landing_pad or "ehfunclet-entry" in block.attributes
    )
    reserved = reserved_registers(function).maybe
    parts = 0
    for register in needed:
        parts |= register.with_superregisters
    kept = [register for register in listed if is_entered or register.bit & (parts | reserved)]
    covered = 0
    for register in kept:
        covered |= register.units
    added = [register for register in needed if register.units & ~covered and not register.bit & reserved]
    return outermost([*kept, *added]) if added or kept != listed else None


def _edits(source: SourceMap, block: Block, wanted: list[Register]) -> Iterator[TextEdit]:
    lines = source.live_in_lines(block)
    line = "liveins: " + ", ".join(f"${register.name}" for register in wanted)
    if wanted and lines:
        yield TextEdit(source.line_span(lines[0]), line)
    elif wanted and source.successor_lines(block):
        yield insert_line_after(source, source.successor_lines(block)[-1], line)
    elif wanted:
        yield insert_line_after(source, source.line_start(block), f"  {line}")
    yield from (delete_line(source, start) for start in lines[bool(wanted) :])
