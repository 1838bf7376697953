"""The actions on offer at a place in the file."""

from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from mirls_backend.engine import CheckedFile
from mirls_backend.rewrites import Offer, Offers
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span


class Rewrite(NamedTuple):
    name: str
    title: str
    is_repair: bool
    edits: tuple[TextEdit, ...] = ()
    refusal: str = ""
    """Why it cannot be applied; empty when it can."""


def rewrites_at(analysis: CheckedFile, offset: int) -> list[Rewrite]:
    placed = analysis.function_at(offset)
    instruction = placed and placed.source.instruction_at(offset - placed.offset)
    if placed is None or not instruction:
        return []
    document = next(each for each in analysis.documents if each.function is placed.function)
    rewrites = []
    for action, outcome in Offers(placed.function, document.diagnostics).at(instruction):
        rewrite = Rewrite(action.name, analysis.place_words(outcome.title, placed.offset), bool(action.mends))
        if isinstance(outcome, Offer):
            rewrites.append(rewrite._replace(edits=analysis.place_edits(outcome.edits, placed.offset)))
        else:
            rewrites.append(rewrite._replace(refusal=analysis.place_words(outcome.reason, placed.offset)))
    return rewrites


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
