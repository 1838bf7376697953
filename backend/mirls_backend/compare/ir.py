"""Compares two files' IR. Only the numbers of metadata and of attribute groups are names there."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from mirls_backend.compare.changes import Change
from mirls_backend.compare.matching import changes_in, match
from mirls_backend.compare.rows import NOTHING, Listing, Meaning, Page, Row
from mirls_backend.compare.tokens import Metadata, meaning_of, plain_number
from mirls_grammar.documents import content_start
from mirls_grammar.ir.words import NAME, STRING, symbol_of, without_comments
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_TOKEN = lazy_pattern(rf"[@%]{NAME}|[!#]\d++|c?{STRING}|[\w.$+-]++|\S")
_LINE = lazy_pattern(rf'(?=\S)(?>(?:[^"\n]++|{STRING}|")+)')
_ONE_LINE_BODY = lazy_pattern(r"(define\b[^@]*+@[^{]*+\{)(.*)(\}\s*)")
_DEFINED = lazy_pattern(rf"define\b[^@]*+@({NAME})")
_OUTSIDE = lazy_pattern(r"\n(?:#.*|\.\.\.\s.*)")
"""YAML's own lines, after the IR."""


class ComparedIr(NamedTuple):
    changes: list[Change]
    old_spellings: Mapping[str, str] = {}
    new_spellings: Mapping[str, str] = {}
    """For each side's functions, the common spelling of the IR's `!N`."""
    is_spelt_alike: bool = True


def compare_ir(old: Page | None, new: Page | None, *, inlines_locations: bool) -> ComparedIr:
    """llc prints a location that only MIR uses in each instruction. `inlines_locations` does so too."""
    if old and new and old.text == new.text and not inlines_locations:
        return ComparedIr([])
    left, right = (_listing(page) if page else NOTHING for page in (old, new))
    old_locations, new_locations = (
        _unnamed_locations(each) if inlines_locations else {} for each in (left, right)
    )
    left, right = _without(old_locations, left), _without(new_locations, right)
    hunks, renaming = match(left, right)
    # A number with no partner stays, unless the new side uses it for a node that has one.
    renumbered = dict.fromkeys(renaming.backward, "another node") | renaming.forward
    spellings = {name: other for name, other in renumbered.items() if name != other}
    before, after = spellings | _inlined(old_locations, spellings), _inlined(new_locations, {})
    return ComparedIr(changes_in(hunks, left, right), before, after, before == after)


def _inlined(locations: Mapping[str, str], spellings: Mapping[str, str]) -> dict[str, str]:
    return {name: meaning_of(node, Metadata(spellings=spellings)).shape for name, node in locations.items()}


def _unnamed_locations(listing: Listing) -> dict[str, str]:
    mentions = Counter(name for row in (*listing.ordered, *listing.unordered) for name in row.meaning.names)
    return {
        row.meaning.names[0]: row.span.of(listing.page.text).partition("=")[2]
        for row in listing.unordered
        if row.meaning.shape.startswith("!# = ! DILocation ") and mentions[row.meaning.names[0]] == 1
    }


def _without(names: Container[str], listing: Listing) -> Listing:
    kept = [row for row in listing.unordered if not (row.meaning.defined and row.meaning.names[0] in names)]
    return listing._replace(unordered=kept)


def _listing(page: Page) -> Listing:
    ordered: list[Row] = []
    unordered: list[Row] = []
    place = ""
    for span, line in _lines(page.text):
        if defined := _DEFINED.match(line):
            place = f"IR of @{defined[1]}"
        meaning = _meaning(line)
        is_declaration = meaning.defined or line.startswith(("declare ", "target ", "source_filename"))
        (unordered if is_declaration else ordered).append(Row(meaning, span, "ir", place))
        if line.startswith("}"):
            place = ""
    return Listing(page, ordered, unordered)


def _lines(text: str) -> Iterator[tuple[Span, str]]:
    start = text.find("\n", content_start(text, 0, len(text))) % (len(text) + 1)
    code = without_comments(_OUTSIDE.sub(lambda own: "\n".ljust(len(own[0])), text[start:] + "\n"))
    for line in _LINE.finditer(code):
        span = Span(*line.span()).shifted(start)
        pieces = _ONE_LINE_BODY.fullmatch(line[0])
        yield from ((span, piece) for piece in (pieces.groups() if pieces else [line[0]]) if piece.strip())


def _meaning(line: str) -> Meaning:
    words: list[str] = _TOKEN.findall(line)
    names = []
    for index, word in enumerate(words):
        if word[0] in "!#" and len(word) > 1:
            names.append(word[0] + plain_number(word[1:]))
            words[index] = f"{word[0]}#"
        elif word[0] in "@%" and word[-1] == '"':
            words[index] = symbol_of(word)
    defines = words[:2] in (["!#", "="], ["attributes", "##"])
    return Meaning(" ".join(words), tuple(names), int(defines))
