"""Comments that were meant for lit."""

from collections.abc import Iterator
from functools import lru_cache

from mirls_backend.checks.harness.rules import DEAD_COMMAND
from mirls_backend.checks.harness.subject import spelling_fixes
from mirls_backend.model.spelling import is_one_slip
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.harness.lit import KEYWORDS
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.remarks import remarks_in
from mirls_grammar.lazy_pattern import lazy_pattern

_HEAD = lazy_pattern(r"([\w-]++)(?:[ \t]*+:|[;.,])?")
_CONDITION = r"!?[\w=.{}*+-]++(?>(?: *+(?:,|&&|\|\|) *+!?[\w=.{}*+-]++)*)$"
_WHAT_FOLLOWS = {
    "RUN": lazy_pattern(
        r"(?:not |%|[a-z][\w-]*+ +[-<%]|FileCheck |[-|<]).*?(?:(?<!\w)%[st]\b|FileCheck|\\$)"
    ),
    "DEFINE": lazy_pattern(r"%\{[\w:-]++\} *="),
    "REDEFINE": lazy_pattern(r"%\{[\w:-]++\} *="),
    "REQUIRES": lazy_pattern(_CONDITION),
    "UNSUPPORTED": lazy_pattern(_CONDITION),
    "XFAIL": lazy_pattern(_CONDITION),
}
_EXCUSE = lazy_pattern(r"(?:FIXME|TODO|[Dd]isabled|[Rr]e-?enable)(?!(?s:.*)RUN:)")
"""Since the last command, the comments have said that a line is switched off."""
_REACH_OF_EXCUSE = 200
_WELL_KNOWN_FEATURE = lazy_pattern(r"\*|asserts|-registered-target|target=|system-")


def dead_commands(harness: Harness) -> Iterator[Diagnostic]:
    meant = {opening: keyword for opening in harness.openings if (keyword := _keyword_near(opening))}
    for remark in remarks_in(harness.text, meant) if meant else ():
        head = _HEAD.match(remark.text)
        assert head
        keyword = meant.get(head[0]) or meant.get(head[1], "")
        rest = remark.text[head.end() :].strip()
        is_explained = _EXCUSE.search(harness.text, max(remark.start - _REACH_OF_EXCUSE, 0), remark.start)
        if keyword and "RUN:" not in rest and _is_meant(keyword, rest) and not is_explained:
            span = remark.span_of(head.end())
            message = f"lit takes this line for a comment; it knows only `{keyword}:`"
            yield Diagnostic(DEAD_COMMAND, span, message, fixes=spelling_fixes(span, [f"{keyword}:"]))


@lru_cache(4096)
def _keyword_near(opening: str) -> str:
    word = opening.removesuffix(":")
    if opening.endswith(KEYWORDS) or not 1 < len(word) < 13:
        return ""
    for keyword in _WHAT_FOLLOWS:
        if word.upper() == keyword:
            return keyword
        # As in `XUN:` and `UN:`, a line is switched off by an `X`, or by losing its first letter.
        is_on_purpose = word.upper().count("X") > keyword.count("X") or word.lstrip("_-") == keyword[1:]
        if word.isupper() and not is_on_purpose and is_one_slip(word, keyword):
            return keyword
    return ""


def _is_meant(keyword: str, rest: str) -> bool:
    if not _WHAT_FOLLOWS[keyword].match(rest):
        return False
    return keyword.endswith(("RUN", "DEFINE")) or bool(_WELL_KNOWN_FEATURE.search(rest))
