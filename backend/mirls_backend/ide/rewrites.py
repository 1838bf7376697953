"""The actions on offer at a place in the file."""

from typing import NamedTuple

from mirls_backend.actions import Offer, offers_at
from mirls_backend.diagnostics import TextEdit
from mirls_backend.engine import Analysis


class Rewrite(NamedTuple):
    name: str
    title: str
    is_repair: bool
    edits: tuple[TextEdit, ...] = ()
    refusal: str = ""
    """Why it cannot be applied; empty when it can."""


def rewrites_at(analysis: Analysis, offset: int) -> list[Rewrite]:
    placed = analysis.function_at(offset)
    instruction = placed and placed.function.instruction_at(offset - placed.offset)
    if placed is None or not instruction:
        return []
    rewrites = []
    for action, outcome in offers_at(instruction):
        rewrite = Rewrite(action.name, analysis.place_words(outcome.title, placed.offset), action.is_repair)
        if isinstance(outcome, Offer):
            rewrites.append(rewrite._replace(edits=analysis.place_edits(outcome.edits, placed.offset)))
        else:
            rewrites.append(rewrite._replace(refusal=analysis.place_words(outcome.reason, placed.offset)))
    return rewrites
