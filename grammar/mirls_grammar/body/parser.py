"""Runs body.lark on a line, or on one piece of a line.

A parse depends only on the types of the tokens, and real files have few distinct runs of types.
So Lark parses each run once, and its tree is filled with the tokens of every text that has that run.
"""

from functools import cache, lru_cache
from operator import attrgetter
from typing import NamedTuple

import lark

from mirls_grammar.body.loading import Piece, grammar
from mirls_grammar.body.problems import describe_failure
from mirls_grammar.body.scanner import UNKNOWN, scan, scan_unplaced
from mirls_grammar.body.token import Token
from mirls_grammar.body.tree import Node, TreeLayout, span_of
from mirls_grammar.text import SyntaxProblem

_TYPE = attrgetter("type")
MAX_NESTING = 200
"""Of `!DILocation`, which alone can hold itself."""
TOO_DEEP = f"`!DILocation` is nested more than {MAX_NESTING} deep"


class ParsedLine(NamedTuple):
    """A `line` node, which is empty when there is a problem. Spans are relative to the line."""

    tree: Node
    problem: SyntaxProblem | None


class _Failure(NamedTuple):
    position: int
    """The index of the first token that does not fit, or the number of tokens if more are needed."""
    accepted: frozenset[str]


@lru_cache(maxsize=4096)
def parse_line(text: str) -> ParsedLine:
    tokens = scan(text)
    if _is_too_deep(tokens):
        return _unread(SyntaxProblem(span_of(tokens[0]), TOO_DEEP, "too-deep"))
    outcome = _parse_types("line", tuple(map(_TYPE, tokens)))
    if isinstance(outcome, TreeLayout):
        return ParsedLine(Node(outcome, tokens), None)
    return _unread(describe_failure(text, tokens, *outcome))


def _unread(problem: SyntaxProblem) -> ParsedLine:
    return ParsedLine(Node(TreeLayout("line", (), slice(0)), []), problem)


def _is_too_deep(tokens: list[Token]) -> bool:
    return len(tokens) > MAX_NESTING and tokens.count("!DILocation") > MAX_NESTING  # type: ignore[arg-type]


def parse_piece(kind: Piece, text: str, *, has_spans: bool = True) -> Node | None:
    """The piece's tree, or None if `text` is not exactly one such piece. It is quicker without spans."""
    tokens = scan(text) if has_spans else scan_unplaced(text)
    if _is_too_deep(tokens):
        return None
    outcome = _parse_types(kind, tuple(map(_TYPE, tokens)))
    return Node(outcome, tokens) if isinstance(outcome, TreeLayout) else None


@lru_cache(maxsize=4096)
def _parse_types(start: str, types: tuple[str, ...]) -> TreeLayout | _Failure:
    parser = grammar().parse_interactive("", start)
    position = 0
    try:
        for type in types:
            parser.feed_token(_token_of(type))
            position += 1
        return _shape(parser.feed_token(_token_of("$END")), 0)
    except lark.UnexpectedToken:
        is_explained = start == "line" and types[position : position + 1] != (UNKNOWN,)
        return _Failure(position, _accepted(start, types[:position]) if is_explained else frozenset())


@cache
def _token_of(type: str) -> lark.Token:
    return lark.Token(type, "")


def _accepted(start: str, types: tuple[str, ...]) -> frozenset[str]:
    """What could have come next. The failed parser has already reduced some rules, so this starts afresh."""
    parser = grammar().parse_interactive("", start)
    for type in types:
        parser.feed_token(_token_of(type))
    # Lark makes up names for quoted tokens, so those go by their spelling.
    spellings = {t.name: t.pattern.value for t in grammar().terminals if t.pattern.type == "str"}
    return frozenset(spellings.get(name, name) for name in parser.accepts())  # type: ignore[no-untyped-call]


def _shape(tree: lark.ParseTree, first: int) -> TreeLayout:
    children: list[TreeLayout | int] = []
    end = first
    for child in tree.children:
        if isinstance(child, lark.Tree):
            children.append(shape := _shape(child, end))
            end = shape.extent.stop
        else:
            children.append(end)
            end += 1
    return TreeLayout(str(tree.data), children, slice(first, end))
