"""Runs body.lark on a line, or on one piece of a line.

A parse depends only on the types of the tokens, and real files have few distinct runs of types.
So each run is parsed once, and its tree is filled with the tokens of every text that has that run.
"""

from functools import lru_cache
from operator import attrgetter

from mirls_grammar.body.automaton import parse_types
from mirls_grammar.body.loading import Piece
from mirls_grammar.body.scanner import scan, scan_unplaced
from mirls_grammar.body.token import Token
from mirls_grammar.body.tree import Node, TreeLayout, span_of
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import SyntaxProblem

_TYPE = attrgetter("type")
_parse_types = lru_cache(maxsize=4096)(parse_types)
MAX_NESTING = 200
"""Of `!DILocation`, which alone can hold itself."""
TOO_DEEP = f"`!DILocation` is nested more than {MAX_NESTING} deep"


class ParsedLine(NamedTuple):
    """A `line` node, which is empty when there is a problem. Spans are relative to the line."""

    tree: Node
    problem: SyntaxProblem | None


@lru_cache(maxsize=4096)
def parse_line(text: str) -> ParsedLine:
    tokens = scan(text)
    if _is_too_deep(tokens):
        return _unread(SyntaxProblem(span_of(tokens[0]), TOO_DEEP, "too-deep"))
    outcome = _parse_types("line", tuple(map(_TYPE, tokens)))
    if isinstance(outcome, TreeLayout):
        return ParsedLine(Node(outcome, tokens), None)
    from mirls_grammar.body.problems import describe_failure

    return _unread(describe_failure(text, tokens, outcome.position, outcome.accepted))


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
