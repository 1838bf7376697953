"""Finds the unknown keywords that are all that is wrong with a line."""

from collections.abc import Iterator
from functools import cache

from mirls_backend.tables import Subtarget
from mirls_grammar.body import Token, parse_line, span_of, tokens_of
from mirls_grammar.body.loading import grammar
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

_KEYWORD = lazy_pattern(r"[a-z][a-z0-9_-]*|![A-Za-z][\w.]*")
_MOST_KEYWORDS = 4
_MOST_TRIALS = 3
_STAND_INS = ("", "s1", "got")
"""For a flag, a type and a memory source."""


class _Trial(NamedTuple):
    keyword: Span
    line: str
    """With the keyword taken out, and all else in its place."""


@cache
def known_keywords() -> tuple[str, ...]:
    return tuple(filter(_KEYWORD.fullmatch, grammar().quoted))


def new_keywords(line: str, tables: Subtarget) -> list[Span]:
    """Empty unless the line parses once they are gone, each perhaps with its argument."""
    found: list[Span] = []
    while (problem := parse_line(line).problem) and len(found) < _MOST_KEYWORDS:
        helping = [
            (left.span.start if left else len(line) + 1, trial)
            for trial in _trials(line, problem.span, tables)
            if (left := parse_line(trial.line).problem) is None or left.span.start > problem.span.start
        ]
        if not helping:
            return []
        keyword, line = max(helping, key=lambda each: each[0])[1]
        found.append(keyword)
    return [] if problem else sorted(found)


def _trials(line: str, problem: Span, tables: Subtarget) -> Iterator[_Trial]:
    tokens = tokens_of(line)
    places = [
        index
        for index, token in enumerate(tokens)
        if span_of(token).start <= problem.end and _is_unknown_word(token, tokens[index - 1 : index], tables)
    ]
    for index in places[-_MOST_TRIALS:]:
        keyword = span_of(tokens[index])
        for stand_in in _STAND_INS:
            yield _Trial(keyword, _replaced(line, keyword, stand_in))
        if item := _item(tokens, index):
            yield _Trial(keyword, _replaced(line, item, ""))


def _is_unknown_word(token: Token, before: list[Token], tables: Subtarget) -> bool:
    is_class_or_index = before in ([":"], ["."])
    return (
        token.type in ("WORD", "METADATA_WORD")
        and bool(_KEYWORD.fullmatch(token))
        and not (is_class_or_index or tables.opcode(str(token)) or tables.register_mask(str(token)))
    )


def _item(tokens: list[Token], index: int) -> Span | None:
    """From the keyword, or a comma before it, to the end of its argument."""
    if index == 0:
        is_list = tokens[1:2] == [":"]
        return Span(0, span_of(tokens[-1]).end) if is_list else None
    if tokens[index - 1] == "=":
        return None
    depth, last = 0, index
    for token in tokens[index + 1 :]:
        if depth == 0 and token in (",", ")", "::", "{"):
            break
        depth += (token == "(") - (token == ")")
        last += 1
    first = index - 1 if tokens[index - 1] == "," else index
    if first == index and tokens[last + 1 : last + 2] == [","]:
        last += 1
    return Span(span_of(tokens[first]).start, span_of(tokens[last]).end)


def _replaced(line: str, span: Span, stand_in: str) -> str:
    width = span.end - span.start
    return line[: span.start] + stand_in[:width].ljust(width) + line[span.end :]
