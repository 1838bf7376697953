"""Changes a whole text, by its safe quick fixes or by one action, until nothing is left to do."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from mirls_backend.actions.action import Offer, Refusal, actions_for
from mirls_backend.diagnostics import Diagnostic, TextEdit
from mirls_backend.edits import apply_edits
from mirls_backend.engine.analysis import Analysis, PlacedFunction
from mirls_backend.engine.engine import Engine
from mirls_backend.model import Block, Instruction
from mirls_backend.model.source import rest_of_line, without_comment
from mirls_grammar.text import Span, line_around

_MAX_ROUNDS = 200


class Changed(NamedTuple):
    text: str
    edit_count: int
    """How many fixes or rewrites were applied."""
    refusals: tuple[tuple[int, str], ...] = ()
    """Why the action was not applied, by zero-based line of the original text."""


def fix_all(
    engine: Engine, text: str, wanted: Callable[[Analysis], Iterable[Diagnostic]] = attrgetter("diagnostics")
) -> Changed:
    """Applies the safe fixes of the `wanted` diagnostics, and then of those that this uncovers."""
    counts = {hash(text): 0}
    count = 0
    for _ in range(_MAX_ROUNDS):
        fixes = _independent_fixes(text, wanted(engine.analyze(text)))
        if not fixes:
            break
        text = apply_edits(text, (edit for edits in fixes for edit in edits))
        count += len(fixes)
        if hash(text) in counts:
            # Fixes that undo each other have achieved nothing since this text was first seen.
            return Changed(text, counts[hash(text)])
        counts[hash(text)] = count
    return Changed(text, count)


def _independent_fixes(text: str, diagnostics: Iterable[Diagnostic]) -> list[tuple[TextEdit, ...]]:
    """No two touch one line: edits that do not overlap can still clash, as two new `liveins:` would."""
    chosen: list[tuple[TextEdit, ...]] = []
    taken: list[Span] = []
    for diagnostic in diagnostics:
        fix = next((fix for fix in diagnostic.fixes if fix.is_safe), None)
        if fix is None:
            continue
        lines = {
            Span(line_around(text, span.start).start, line_around(text, span.end).end)
            for span, _ in fix.edits
        }
        if not any(_overlaps(taken, span) for span in lines):
            chosen.append(fix.edits)
            for span in lines:
                insort(taken, span)
    return chosen


def _overlaps(taken: list[Span], span: Span) -> bool:
    index = bisect_left(taken, span)
    return any(
        other == span or (other.start < span.end and span.start < other.end)
        for other in taken[max(index - 1, 0) : index + 1]
    )


def rewrite(engine: Engine, text: str, action_name: str, line: int | None = None) -> Changed:
    """Applies an action once at each place where `text` is offered it, or at one zero-based line.

    A rewrite may be offered again on its own result, so only the original places count. It may also
    spoil the proof of the next, so a function gets one rewrite and is then analysed anew.
    """
    analysis = engine.analyze(text)
    refusals: list[tuple[int, str]] = []
    places = [_places(analysis, placed, action_name, line, refusals) for placed in analysis.functions]
    count = 0
    while any(places):
        edits: list[TextEdit] = []
        for (offset, function), pending in zip(analysis.functions, places, strict=True):
            if offer := _next_offer(function.blocks, pending, action_name):
                placed_edits = analysis.place_edits(offer.edits, offset)
                own = [TextEdit(span.shifted(-offset), new) for span, new in placed_edits]
                pending[:] = _moved(pending, own, function.text)
                edits += placed_edits
                count += 1
        text = apply_edits(text, edits)
        analysis = engine.analyze(text)
    return Changed(text, count, tuple(refusals))


class _Place(NamedTuple):
    """An instruction, in terms that outlast a new analysis."""

    line_start: int
    place_in_line: int


def _outcomes(instruction: Instruction, action_name: str) -> Iterator[Offer | Refusal]:
    if not (instruction.is_broken or instruction.has_broken_register):
        for action in actions_for(instruction.function.target):
            if action.name == action_name:
                yield from action.find(instruction)


def _places(
    analysis: Analysis,
    placed: PlacedFunction,
    action_name: str,
    line: int | None,
    refusals: list[tuple[int, str]],
) -> list[_Place]:
    """Last first. A rewrite that is offered on each of its instructions has one place."""
    places: dict[tuple[TextEdit, ...], _Place] = {}
    for instruction in (each for block in placed.function.blocks for each in block.instructions):
        number = analysis.position(placed.offset + instruction.line_start)[0]
        for outcome in _outcomes(instruction, action_name) if line in (None, number) else ():
            if isinstance(outcome, Offer):
                places.setdefault(outcome.edits, _Place(instruction.line_start, instruction.place_in_line))
                break
            refusals.append((number, analysis.place_words(outcome.reason, placed.offset)))
    return list(reversed(places.values()))


def _next_offer(blocks: Iterable[Block], pending: list[_Place], action_name: str) -> Offer | None:
    if not pending:
        return None
    instructions = {
        _Place(each.line_start, each.place_in_line): each for block in blocks for each in block.instructions
    }
    while pending:
        instruction = instructions.get(pending.pop())
        for outcome in _outcomes(instruction, action_name) if instruction else ():
            if isinstance(outcome, Offer):
                return outcome
    return None


def _moved(places: list[_Place], edits: list[TextEdit], text: str) -> Iterator[_Place]:
    """Where the instructions are after the edits. One that is replaced or deleted is no longer a place."""
    for start, place_in_line in places:
        end = start + len(without_comment(rest_of_line(text, start)))
        if not any(span.start <= start and end <= span.end for span, _ in edits):
            growth = sum(len(new) - (span.end - span.start) for span, new in edits if span.end <= start)
            yield _Place(start + growth, place_in_line)
