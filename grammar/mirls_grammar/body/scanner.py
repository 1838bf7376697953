"""Cuts a text into tokens, as Lark would with the grammar's terminals."""

import re
from functools import cache

from mirls_grammar.body.loading import grammar
from mirls_grammar.body.token import Token

UNKNOWN = "UNKNOWN"
"""The type of a character that starts no token."""
_MEMO_SIZE = 50_000


class _Scanner(dict[str, Token]):
    """A token's type follows from its spelling alone, so each spelling is looked at once."""

    def __init__(self) -> None:
        # Quoted words are matched as names, and told from them afterwards.
        self._words = grammar().quoted
        # An unclosed comment takes the rest, or each further `/*` would search to the end again.
        patterns = grammar().patterns | {UNKNOWN: r"(?s:/\*.*|.)"}
        skipped = "|".join(grammar().skipped)
        self._typed = re.compile("|".join(f"(?P<{name}>{each})" for name, each in patterns.items()), re.ASCII)
        self.spellings = re.compile(f"(?>(?:{skipped})*)({'|'.join(patterns.values())}|$)", re.ASCII)

    def __missing__(self, spelling: str) -> Token:
        if len(self) >= _MEMO_SIZE:
            self.clear()
        match = self._typed.match(spelling)
        token = self[spelling] = Token(spelling)
        token.type = self._words.get(spelling) or (match and match.lastgroup) or UNKNOWN
        token.start_pos = 0
        return token


_scanner = cache(_Scanner)


def scan_unplaced(text: str) -> list[Token]:
    """The tokens are shared, and all claim to start at 0."""
    scanner = _scanner()
    return [*map(scanner.__getitem__, filter(None, scanner.spellings.findall(text)))]


def scan(text: str) -> list[Token]:
    scanner = _scanner()
    tokens = []
    for match in scanner.spellings.finditer(text):
        if token := Token(match[1]):
            token.type = scanner[match[1]].type
            token.start_pos = match.start(1)
            tokens.append(token)
    return tokens


def tokens_of(text: str) -> list[Token]:
    """The tokens of any line, however broken, up to the first character that starts none."""
    tokens = scan(text)
    return tokens[: next((index for index, token in enumerate(tokens) if token.type == UNKNOWN), None)]
