"""A change to a file that the user may choose, and its edits."""

from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span


class Proposal(NamedTuple):
    name: str
    title: str
    is_repair: bool
    edits: tuple[TextEdit, ...] = ()
    refusal: str = ""
    """Why it cannot be applied; empty when it can."""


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
