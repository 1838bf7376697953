"""Loads a `.lark` file, with its parse tables cached between runs."""

from contextlib import suppress
from pathlib import Path
from re import ASCII
from typing import Any

from lark import Lark
from platformdirs import user_cache_path


def load_grammar(path: Path, start: list[str], **options: Any) -> Lark:
    # Lark's default place for its pickled tables is a temporary folder that other users can write to.
    folder = user_cache_path("mirls", appauthor=False)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    cache = str(folder / f"{path.stem}-grammar")
    return Lark.open(
        str(path), parser="lalr", lexer="basic", start=start, g_regex_flags=ASCII, cache=cache, **options
    )
