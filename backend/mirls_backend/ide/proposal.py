"""A change to a file that the user may choose, and its edits."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span


class Proposal(NamedTuple):
    name: str
    title: str
    is_repair: bool = False
    edits: tuple[TextEdit, ...] = ()
    refusal: str = ""
    """Why it cannot be applied; empty when it can."""


class Outcome(NamedTuple):
    """With neither edits nor a refusal, there was nothing to do."""

    edits: tuple[TextEdit, ...] = ()
    note: str = ""
    """What the user still has to change."""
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
            yield Proposal(name, f"{title} ({note})" if note else title, edits=edits, refusal=refusal)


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
