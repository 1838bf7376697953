"""A change to a file that the user may choose, and its edits."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_grammar.text import Span

_MANY_EDITS = 1000


class Proposal(NamedTuple):
    name: str
    title: str
    is_repair: bool = False
    edits: tuple[TextEdit, ...] = ()
    refusal: str = ""
    """Why it cannot be applied; empty when it can."""
    note: str = ""
    """Why the FileCheck lines may need updating afterwards; empty if they do not."""


class Outcome(NamedTuple):
    """With neither edits nor a refusal, there was nothing to do."""

    edits: tuple[TextEdit, ...] = ()
    note: str = ""
    """Why the FileCheck lines may need updating afterwards."""
    refusal: str = ""


class Plan(NamedTuple):
    """A change to a whole function or file. It is cheap to list, and costly to work out."""

    name: str
    title: str
    work_out: Callable[[], Outcome] = Outcome
    refusal: str = ""
    """A reason that shows without the work."""


def worked_out(plans: Iterable[Plan]) -> Iterator[Proposal]:
    """Those that have something to do, or are refused."""
    for name, title, work_out, known_refusal in plans:
        edits, note, refusal = Outcome(refusal=known_refusal) if known_refusal else work_out()
        if edits or refusal:
            yield Proposal(name, title, edits=edits, refusal=refusal, note=note)


def in_few_edits(text: str, edits: Iterable[TextEdit]) -> tuple[TextEdit, ...]:
    """Joins neighbours where there are thousands. An editor applies and reports them one at a time."""
    ordered = sorted(edits, key=lambda edit: edit.span)
    size = len(ordered) // _MANY_EDITS + 1
    joined = []
    for group in (ordered[first : first + size] for first in range(0, len(ordered), size)):
        span = Span(group[0].span.start, group[-1].span.end)
        inside = (TextEdit(place.shifted(-span.start), new) for place, new in group)
        joined.append(TextEdit(span, apply_edits(span.of(text), inside)))
    return tuple(joined)


def edits_between(old: str, new: str) -> tuple[TextEdit, ...]:
    """Of whole lines, so that the cursor and marks on the others stay where they are."""
    before, after = _lines(old), _lines(new)
    starts = list(accumulate(map(len, before), initial=0))
    return tuple(
        TextEdit(
            Span(starts[step.src_start], starts[step.src_end]),
            "".join(after[step.dest_start : step.dest_end]),
        )
        for step in Levenshtein.opcodes(before, after)
        if step.tag != "equal"
    )


def _lines(text: str) -> list[str]:
    *ended, last = text.split("\n")
    return [*(f"{line}\n" for line in ended), last]
