"""Runs body.lark on a line, or on one piece of a line."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from re import ASCII
from typing import Literal, NamedTuple, cast, get_args

from lark import Lark, Token, UnexpectedCharacters, UnexpectedInput
from platformdirs import user_cache_path

from mirls_grammar.body.problems import describe_failure
from mirls_grammar.body.tree import Node
from mirls_grammar.text import SyntaxProblem

Piece = Literal["register", "head", "argument", "memory_operand", "successor", "livein"]


class ParsedLine(NamedTuple):
    """A `line` node, which is empty when there is a problem. Spans are relative to the line."""

    tree: Node
    problem: SyntaxProblem | None


@cache
def grammar() -> Lark:
    # Lark's default place for its pickled tables is a temporary folder that other users can write to.
    folder = user_cache_path("mirls", appauthor=False)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return Lark.open(
        str(Path(__file__).with_name("body.lark")),
        parser="lalr",
        lexer="basic",
        start=["line", "unknown_metadata", *get_args(Piece)],
        keep_all_tokens=True,
        maybe_placeholders=False,
        tree_class=Node,
        g_regex_flags=ASCII,
        cache=str(folder / "body-grammar"),
    )


@lru_cache(maxsize=4096)
def parse_line(text: str) -> ParsedLine:
    try:
        return ParsedLine(cast(Node, grammar().parse(text, "line")), None)
    except UnexpectedInput as failure:
        return ParsedLine(Node("line", []), describe_failure(grammar(), text, failure, tokens_of(text)))


def parse_piece(kind: Piece, text: str) -> Node | None:
    """The piece's tree, or None if `text` is not exactly one such piece."""
    try:
        return cast(Node, grammar().parse(text, kind))
    except UnexpectedInput:
        return None


def tokens_of(text: str) -> list[Token]:
    """The tokens of any line, however broken, up to the first character that starts none."""
    tokens: list[Token] = []
    with suppress(UnexpectedCharacters):
        for token in grammar().lex(text):
            tokens.append(token)  # what was read before a failure is kept
    return tokens
