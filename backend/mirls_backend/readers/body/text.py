"""The lines of a body, which a `/* */` comment can stretch."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from mirls_grammar.body import Node, parse_line
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, line_around
from mirls_grammar.yaml import BlockScalar

WHOLE_LINE = r"""(?>(?:[^\n;"/]++|"[^"\n]*+"|/\*[\s\S]*?\*/|(?:;|/\*).*+|.)*)"""
"""It goes on through the line ends in a `/* */` comment. Match it only up to `end_of_comments`."""
_STATEMENT_LINE = lazy_pattern(r"\n[ \t]*+([^;\r\n][^\n]*+)")
_COMMENT = lazy_pattern(r'(?s)("[^"]*"|/\*.*?(?:\*/|\Z))|;.*')


@lru_cache(maxsize=4)
def end_of_comments(text: str) -> int:
    """The end of the line with the last `*/`. Beyond it, each `/*` would search all the rest in vain."""
    last = text.rfind("*/")
    return line_around(text, last).end if last >= 0 else 0


def rest_of_line(text: str, start: int) -> str:
    line = text[start : line_around(text, start).end] if start >= 0 else ""
    end = end_of_comments(text) if "/*" in line else 0
    if start < end and (whole := re.compile(WHOLE_LINE).match(text, start, end)):
        line = whole[0]
    return line.rstrip()


def without_comment(line: str) -> str:
    return (_COMMENT.sub(r"\1", line) if ";" in line else line).rstrip()


def line_span(text: str, line_start: int) -> Span:
    """From a line's first word to its last, the comment aside."""
    return Span(line_start, line_start + len(without_comment(rest_of_line(text, line_start))))


def statement_at(text: str, line_start: int, kind: str, place: int = 0) -> Node | None:
    """A node of the body line whose first word is at `line_start`."""
    nodes = [node for node in parse_line(rest_of_line(text, line_start)).tree.nodes if node.kind == kind]
    return nodes[place] if place < len(nodes) else None


def statement_lines(text: str, body: BlockScalar) -> Iterator[re.Match[str]]:
    """Group 1 of each match is a line that is more than a comment, without its indentation."""
    start, end = body.content
    is_plain = text.find("*", start, end) < 0 or text.find("/*", start, end) < 0
    middle = start if is_plain else min(end_of_comments(text), end)
    lines: Iterator[re.Match[str]] = _STATEMENT_LINE.finditer(text, max(start, middle) - 1, end)
    if middle > start:
        pattern = re.compile(rf"\n[ \t]*+(?![;\r\n]|\Z)({WHOLE_LINE})")
        lines = chain(pattern.finditer(text, start - 1, middle), lines)
    if not body.stray_lines:
        return lines
    reported_comments = {span.start for span in body.stray_lines if span.of(text).lstrip().startswith("#")}
    return (line for line in lines if reported_comments.isdisjoint((line.start() + 1, line.start(1))))
