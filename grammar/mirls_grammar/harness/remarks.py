"""How comments start. One that starts almost as a directive does may have been meant as one."""

from collections.abc import Container, Iterator

from mirls_grammar.harness.lit import KEYWORDS
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

_USUAL = frozenset((*KEYWORDS, "COM:", "NOTE:", "FIXME:", "TODO:"))
_OPENING = lazy_pattern(r"[;#][ \t;#]*+([a-zA-Z][\w-]*+:?).*+")
_CODE = lazy_pattern(
    r"(?>(?:(?:renamable|dead|undef|early-clobber|frame-\w+) )*)"
    r"(?:[$%]\w[^ ]*+(?:,| =|$)|[A-Z]\w++ (?:killed |renamable |implicit |-?\d++, )*[$%@&]\w"
    r"|[A-Z]\w*_\w++(?: \d|$))"
    r"|(?:name|liveins|successors|body|registers|stack) ?:|bb\.\d|.*?(?:\[\[[#@$]?\w|\{\{.)"
)
_SMALL_WORDS = (
    "the|an?|that|this|these|it|we|is|are|was|be|has|have|does|do|should|must|can|will|would|if|when|whether"
    "|for|of|to|with|no|not|only|lines?|directives?|prefix(?:es)?|tests?|checks?|below|above|here|all|and|in|on"
)
_PROSE = lazy_pattern(rf"(?i)(?:^| )(?:{_SMALL_WORDS})(?:[.,:]| |$)")
_SENTENCE = lazy_pattern(rf"(?i)(?:{_SMALL_WORDS})[.,: ]|\(")


class Remark(NamedTuple):
    line_start: int
    start: int
    text: str
    """From its first word to the end of the line."""

    def span_of(self, length: int) -> Span:
        return Span(self.start, self.start + length)


def openings_in(text: str) -> set[str]:
    """The first word of each comment, with the colon if one follows at once."""
    return set(_OPENING.findall(text))


def may_be_a_directive(opening: str, prefixes: tuple[str, ...]) -> bool:
    if opening in _USUAL:
        return False
    if opening.startswith((*prefixes, "CHECK")) or opening.endswith(
        ("-NEXT", "-LABEL", "-NOT", "-DAG", "-SAME")
    ):
        return True
    # Prose has captions too, but seldom in capitals.
    is_like_prose = opening[1:].islower()
    return opening.endswith(":") and (not is_like_prose or opening.upper().startswith((*prefixes, "CHECK")))


def remarks_in(text: str, openings: Container[str]) -> Iterator[Remark]:
    for found in _OPENING.finditer(text):
        if found[1] in openings:
            start = found.start(1)
            yield Remark(text.rfind("\n", 0, start) + 1, start, text[start : found.end()].rstrip())


def is_code(text: str) -> bool:
    """Whether it starts as a line of MIR does, or has FileCheck's brackets."""
    return bool(_CODE.match(text))


def is_prose(text: str) -> bool:
    return not is_code(text) and bool(_PROSE.search(text))


def goes_on_as_prose(text: str) -> bool:
    """Whether it makes a sentence of the word before it, as in "CHECK that it stays"."""
    return not is_code(text) and bool(_SENTENCE.match(text))
