"""What may be typed at the cursor."""

from collections.abc import Iterable
from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.completion.body import in_body
from mirls_backend.ide.completion.header import in_header
from mirls_backend.ide.completion.items import Item
from mirls_backend.ide.completion.meanings import meanings_at
from mirls_backend.ide.completion.opcodes import MOST_OPCODES
from mirls_backend.ide.completion.spots import Spot, spot_at
from mirls_backend.ide.completion.whole_words import is_numbered, with_stems

__all__ = ["Completions", "Item", "Spot", "best_of", "completions"]

_MOST_ITEMS = 200


class Completions(NamedTuple):
    spot: Spot
    items: list[Item]
    """The likeliest first, and only those that have the typed text in them."""
    is_cut_short: bool = False
    """Whether more fit, so that one must ask again as the word grows."""


def completions(analysis: CheckedFile, offset: int) -> Completions:
    spot = spot_at(analysis, offset)
    found = best_of(spot, () if is_numbered(spot.typed) else _candidates(spot))
    grown, meanings = meanings_at(spot)
    if not meanings:
        return found
    items = meanings + (found.items if grown.span == spot.span else [])
    return Completions(grown, items[:_MOST_ITEMS], found.is_cut_short or len(items) > _MOST_ITEMS)


def best_of(spot: Spot, candidates: Iterable[Item]) -> Completions:
    """Nothing once the word is whole: a key that takes a suggestion must then do what it always does."""
    wanted = spot.typed.lower()
    fitting = {item.label: item for item in candidates if wanted in item.word}
    if spot.typed in fitting and fitting[spot.typed].is_plain:
        return Completions(spot, [])
    ranked = sorted(
        fitting.values(),
        key=lambda item: (item.word != wanted, not item.word.startswith(wanted)),
    )
    opcode_count = sum(item.kind == "opcode" for item in ranked)
    # The next letter may fit another mnemonic of the same opcode, which an editor cannot know.
    has_mnemonics = opcode_count > 0 and spot.typed.islower()
    is_cut_short = len(ranked) > _MOST_ITEMS or opcode_count == MOST_OPCODES or has_mnemonics
    return Completions(spot, with_stems(ranked[:_MOST_ITEMS], spot.typed), is_cut_short)


def _candidates(spot: Spot) -> Iterable[Item]:
    if spot.region == "header":
        return in_header(spot)
    return in_body(spot.cursor, spot.before, spot.typed) if spot.region == "body" and spot.cursor else ()
