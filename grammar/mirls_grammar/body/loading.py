"""Loads body.lark."""

from functools import cache
from pathlib import Path
from typing import Literal, get_args

from lark import Lark

from mirls_grammar.lark_loading import load_grammar

Piece = Literal[
    "register", "head", "argument", "memory_operand", "label", "block_attribute", "successor", "livein"
]


@cache
def grammar() -> Lark:
    start = ["line", "unknown_metadata", *get_args(Piece)]
    return load_grammar(
        Path(__file__).with_name("body.lark"), start, keep_all_tokens=True, maybe_placeholders=False
    )
