"""Matches the grammar's terminals in Lark's order, without the cost of Lark's own token objects."""

import re
from functools import cache

from mirls_grammar.body.loading import grammar
from mirls_grammar.body.tree import Token

UNKNOWN = "UNKNOWN"
"""The type of a character that starts no token."""


@cache
def _scanner() -> tuple[re.Pattern[str], dict[str, str], frozenset[str]]:
    """The terminals as one pattern; the quoted words, which are told from names by spelling; what to skip."""
    terminals = grammar().terminals
    words = {t.pattern.value: t.name for t in terminals if re.fullmatch(r"!?\w[\w.-]*", t.pattern.value)}
    patterns = sorted(
        (t for t in terminals if t.pattern.value not in words),
        key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value)),
    )
    choices = "|".join(f"(?P<{t.name}>{t.pattern.to_regexp()})" for t in patterns)
    return (
        re.compile(f" ?(?:{choices}|(?P<{UNKNOWN}>(?s:.)))", re.ASCII),
        words,
        frozenset(grammar().lexer_conf.ignore),
    )


def scan(text: str) -> list[Token]:
    pattern, words, skipped = _scanner()
    tokens = []
    for match in pattern.finditer(text):
        type = match.lastgroup or UNKNOWN
        if type not in skipped:
            token = Token(match[type])
            token.type = words.get(token, type)
            token.start_pos = match.start(type)
            tokens.append(token)
    return tokens


def tokens_of(text: str) -> list[Token]:
    """The tokens of any line, however broken, up to the first character that starts none."""
    tokens = scan(text)
    return tokens[: next((index for index, token in enumerate(tokens) if token.type == UNKNOWN), None)]
