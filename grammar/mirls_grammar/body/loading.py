"""Loads body.lark."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from re import ASCII
from typing import Literal, get_args

from lark import Lark
from platformdirs import user_cache_path

Piece = Literal["register", "head", "argument", "memory_operand", "label", "successor", "livein"]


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
        g_regex_flags=ASCII,
        cache=str(folder / "body-grammar"),
    )
