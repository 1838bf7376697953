"""The actions on offer at a place in the file."""

from bisect import bisect_right

from mirls_backend.engine import CheckedFile
from mirls_backend.following.result import note_of
from mirls_backend.following.rewrites import doubts_about
from mirls_backend.ide.proposal import Proposal
from mirls_backend.rewrites import Offer, Offers
from mirls_backend.rewrites.text import edits_of


def rewrites_at(analysis: CheckedFile, offset: int) -> list[Proposal]:
    index = bisect_right(analysis.offsets, offset) - 1
    checked = analysis.documents[index].checked if index >= 0 else None
    if checked is None:
        return []
    base, source = analysis.offsets[index], checked.source
    instruction = source.instruction_at(offset - base)
    if instruction is None:
        return []

    def worded(words: str) -> str:
        return analysis.place_words(source.with_offsets(words), base)

    proposals = []
    for action, outcome in Offers(source.function, checked.findings).at(instruction):
        proposal = Proposal(action.name, worded(outcome.title), bool(action.mends))
        if isinstance(outcome, Offer):
            edits = analysis.place_edits(edits_of(source, outcome.rewrite), base)
            proposals.append(proposal._replace(edits=edits, note=note_of(doubts_about(analysis, edits))))
        else:
            proposals.append(proposal._replace(refusal=worded(outcome.reason)))
    return proposals
