"""Loads body.json, which is body.lark as `make grammar` has compiled it."""

import json
import os
from functools import cache
from typing import Literal

from mirls_grammar.named_tuple import NamedTuple

Piece = Literal[
    "register", "head", "argument", "memory_operand", "label", "block_attribute", "successor", "livein"
]
Shaping = Literal["node", "inline", "inline-if-single"]
"""What a rule makes of its children. In body.lark these are `rule`, `_rule` and `?rule`."""

COMPILED_PATH = os.path.join(os.path.dirname(__file__), "body.json")


class CompiledGrammar(NamedTuple):
    quoted: dict[str, str]
    """The type of each token that body.lark spells out, by its spelling."""
    patterns: dict[str, str]
    """By type, in the order in which they are tried. Quoted words are left out: they match as names."""
    skipped: list[str]
    """The patterns of spaces and comments."""
    starts: dict[str, tuple[int, int]]
    """The first and the last state of each start symbol."""
    rules: list[tuple[str, int, Shaping]]
    """Each one's name, its number of symbols, and what it makes of them."""
    symbol_lists: list[str]
    """Names, with spaces between them."""
    states: list[str]
    """Numbers: that of a symbol list, then an action for each symbol, or one for all of them.

    An action is the state to go to, or the complement (`~`) of the rule to reduce.
    """


@cache
def grammar() -> CompiledGrammar:
    with open(COMPILED_PATH, "rb") as file:
        return CompiledGrammar(**json.load(file))
