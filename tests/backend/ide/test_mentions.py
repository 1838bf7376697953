"""The index must find, from a few lines, all that lexing every line does."""

import random
from unittest.mock import patch

import pytest

from mirls_backend.engine import Engine
from mirls_backend.source.mentions import line, mention_at, mentions, mentions_of
from mirls_backend.source.mentions.function import function_mention_at, function_mentions_of
from tests.backend.ide.support import WITH_IR, at
from tests.support import source

PIECES = [
    "",
    "",
    " ",
    "\n",
    "%1",
    "%bb.4",
    ".next",
    ".x",
    "@g",
    "!0",
    ",",
    "(",
    ":",
    ";",
    "/*",
    "*/",
    '"',
    "0",
]


def mangled(text, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(text.find("\nregisters:"), len(text))
        text = text[:start] + chance.choice(PIECES) + text[start + chance.randint(0, 3) :]
    return text


def assert_agrees_with_every_line(source_map):
    everything = mentions(source_map)
    for symbol in {mention.symbol for mention in everything}:
        assert function_mentions_of(source_map, symbol) == [m for m in everything if m.symbol == symbol]
    for offset in {edge for mention in everything for edge in mention.span}:
        assert function_mention_at(source_map, offset) == next(
            m for m in everything if m.span.touches(offset)
        )


@pytest.mark.parametrize("seed", range(4))
def test_a_symbol_and_a_place_give_what_every_line_gives(seed):
    chance, text = random.Random(seed), source(WITH_IR)
    for version in (text, *(mangled(text, chance) for _ in range(100))):
        for placed in Engine().analyze(version).functions:
            assert_agrees_with_every_line(placed.source)


def test_only_the_lines_with_the_name_are_lexed():
    others = "".join(f"%{number}:gr64bit = LGHI 0\n" for number in range(1, 200))
    analysis, offset = at(f"‸%0:gr64bit = LGHI 1\n{others}Return implicit %0")
    with patch.object(line, "words_of", wraps=line.words_of) as lexer:
        found = [*mentions_of(analysis, mention_at(analysis, offset).symbol, offset)]
    assert [mention.access for mention in found] == ["write", "read"]
    assert lexer.call_count == 3
