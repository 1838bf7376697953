"""Cuts a text into tokens, as Lark would with the grammar's terminals."""

import re
from functools import cache

from mirls_grammar.body.loading import grammar
from mirls_grammar.body.token import Token

UNKNOWN = "UNKNOWN"
"""The type of a character that starts no token."""
_MEMO_SIZE = 50_000


class _Scanner(dict[str, Token | None]):
    """By the text of a match; None for spaces and comments. A token's type follows from its spelling alone,
    so each spelling is looked at once.
    """

    def __init__(self) -> None:
        # Quoted words are matched as names, and told from them afterwards.
        self.words = grammar().quoted
        # An unclosed comment takes the rest, or each further `/*` would search to the end again.
        patterns = grammar().patterns | {UNKNOWN: r"(?s:/\*.*|.)"}
        # With its group at its end, `re` passes over a choice by its first character.
        choices = [*grammar().skipped, *(f"(?:{each})(?P<{name}>)" for name, each in patterns.items())]
        self.pattern = re.compile(f"(?:{'|'.join(choices)}) ?+", re.ASCII)

    def __missing__(self, text: str) -> Token | None:
        if len(self) >= _MEMO_SIZE:
            self.clear()
        match = self.pattern.match(text)
        token = self[text] = match and self.token_of(match)
        return token

    def token_of(self, match: re.Match[str]) -> Token | None:
        type, start = match.lastgroup, match.start()
        if type is None:
            return None
        token = Token(match.string[start : match.start(type)])
        token.type = self.words.get(token, type)
        token.start_pos = start
        return token


_scanner = cache(_Scanner)


def scan_unplaced(text: str) -> list[Token]:
    """The tokens are shared, and all claim to start at 0."""
    scanner = _scanner()
    return [token for match in scanner.pattern.finditer(text) if (token := scanner[match[0]])]


def scan(text: str) -> list[Token]:
    scanner = _scanner()
    return [token for match in scanner.pattern.finditer(text) if (token := scanner.token_of(match))]


def tokens_of(text: str) -> list[Token]:
    """The tokens of any line, however broken, up to the first character that starts none."""
    tokens = scan(text)
    return tokens[: next((index for index, token in enumerate(tokens) if token.type == UNKNOWN), None)]
