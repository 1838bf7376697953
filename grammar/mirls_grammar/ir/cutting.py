"""Cuts a document's IR into sections, and after an edit cuts again only those that it touches."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from mirls_grammar.ir.outline import Entity, code_within, entities_of, ir_content
from mirls_grammar.ir.section import Section
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

_MOST_ENTITIES = 128
"""In a section. Longer runs are quicker to search at first, and slower to search again."""


class CutDocument(NamedTuple):
    text: str
    content: Span
    """Where the IR is in the YAML."""
    sections: list[Section]
    """Together they cover the text. Each but the first starts with an entity that starts its line."""

    def starts(self) -> list[int]:
        """Of each section, and last the end of the text."""
        return [0, *accumulate(len(section.code) for section in self.sections)]


def cut(text: str, earlier: CutDocument | None) -> CutDocument:
    content = ir_content(text)
    sections = _cut_around_edit(text, content, earlier) if earlier else None
    if sections is None:
        code = code_within(text, content, Span(0, len(text)))
        sections = _sections_of(code, earlier.sections if earlier else ())
    return CutDocument(text, content, sections)


def _cut_around_edit(text: str, content: Span, earlier: CutDocument) -> list[Section] | None:
    """None if the edit may change how the other sections are read."""
    edited, starts = _replaced(earlier.text, text), earlier.starts()
    first = max(bisect_left(starts, edited.start) - 1, 0)
    after = min(bisect_right(starts, edited.end), len(earlier.sections))
    above, touched, below = earlier.sections[:first], earlier.sections[first:after], earlier.sections[after:]
    growth = len(text) - len(earlier.text)
    start, end = starts[first], starts[after] + growth
    if above and not content.start == earlier.content.start <= start < content.end:
        return None
    if below and not content.start < end < content.end == earlier.content.end + growth:
        return None
    # One character more shows whether a comment now runs on into the next section.
    code = code_within(text, content, Span(start, end + bool(below)))
    if below and (code.endswith(" ") or not _starts_line(code, end - start)):
        return None
    sections = _sections_of(code[: end - start], touched)
    if above and not any(entity.span.start == 0 for entity in sections[0].entities):
        return None
    is_independent = all(each.is_self_contained for each in (*earlier.sections, *sections))
    return [*above, *sections, *below] if is_independent else None


def _replaced(old: str, new: str) -> Span:
    """What is left of `old` without the start and the end that it shares with `new`."""
    shorter = min(len(old), len(new))
    prefix = _agreement(shorter, lambda near, far: new.startswith(old[near:far], near))
    suffix = _agreement(
        shorter - prefix, lambda near, far: new.endswith(old[-far : len(old) - near], 0, len(new) - near)
    )
    return Span(prefix, len(old) - suffix)


def _agreement(limit: int, agree_between: Callable[[int, int], bool]) -> int:
    """How far two texts agree. Halving leaves the comparing to `str`, and does little of it twice."""
    agreed = 0
    while agreed < limit:
        middle = (agreed + limit + 1) // 2
        agreed, limit = (middle, limit) if agree_between(agreed, middle) else (agreed, middle - 1)
    return agreed


def _sections_of(code: str, reusable: Sequence[Section]) -> list[Section]:
    known = {section.code: section for section in reusable}
    sections = []
    for span, entities in _runs(code):
        own = span.of(code)
        relative = [entity.shifted(-span.start) for entity in entities]
        same = known.get(own)
        sections.append(same if same and same.entities == relative else Section(own, relative))
    return sections


def _runs(code: str) -> Iterator[tuple[Span, list[Entity]]]:
    start = 0
    run: list[Entity] = []
    for entity in entities_of(code):
        is_due = run and ("define" in (entity.kind, run[-1].kind) or len(run) >= _MOST_ENTITIES)
        if is_due and _starts_line(code, entity.span.start):
            yield Span(start, entity.span.start), run
            start, run = entity.span.start, []
        run.append(entity)
    yield Span(start, len(code)), run


def _starts_line(code: str, position: int) -> bool:
    while position and code[position - 1] in " \t":
        position -= 1
    return code.endswith("\n", 0, position)
