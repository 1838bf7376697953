"""Finds the syntax behind a part of the model."""

from mirls_grammar.body import Node, parse_line
from mirls_grammar.text import Span, line_around

NOWHERE = Span(0, 0)
"""The span of whatever was built without text."""


def rest_of_line(text: str, start: int) -> str:
    return text[start : line_around(text, start).end].rstrip() if start >= 0 else ""


def statement_at(text: str, line_start: int, kind: str, place: int = 0) -> Node | None:
    """A node of the body line whose first word is at `line_start`."""
    nodes = [node for node in parse_line(rest_of_line(text, line_start)).tree.nodes if node.kind == kind]
    return nodes[place] if place < len(nodes) else None
