"""Finds the syntax behind a part of the model."""

import re
from functools import lru_cache

from mirls_grammar.body import Node, parse_line
from mirls_grammar.text import Span, line_around

NOWHERE = Span(0, 0)
"""The span of whatever was built without text."""


WHOLE_LINE = r"""(?>(?:[^\n;"/]++|"[^"\n]*+"|/\*[\s\S]*?\*/|(?:;|/\*).*+|.)*)"""
"""It goes on through the line ends in a `/* */` comment. Match it only up to `end_of_comments`."""
_COMMENT = re.compile(r'(?s)("[^"]*"|/\*.*?(?:\*/|\Z))|;.*')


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


def statement_at(text: str, line_start: int, kind: str, place: int = 0) -> Node | None:
    """A node of the body line whose first word is at `line_start`."""
    nodes = [node for node in parse_line(rest_of_line(text, line_start)).tree.nodes if node.kind == kind]
    return nodes[place] if place < len(nodes) else None
