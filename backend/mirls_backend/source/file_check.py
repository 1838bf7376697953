"""Finds the FileCheck lines that a change of names leaves behind."""

import re
from collections.abc import Collection, Container, Iterator
from typing import NamedTuple

from mirls_backend.source.mentions import NUMBERED_KINDS, IndexedFile, Symbol
from mirls_backend.source.wording import listed

_CHECK = re.compile(r"^[ \t]*[;#]+[ \t]*(?!RUN:|NOTE:|TODO:|FIXME:|COM:)([A-Z][\w-]*):(.*)", re.MULTILINE)
_LABELLED = re.compile(r"\s*(?:name:\s*)?@?([\w.$-]+)")
_SPELLINGS = {
    "@": re.compile(r"(?<![\w.$%-])([\w.$-]+)"),
    "%ir": re.compile(r"(?:%ir\.|%ir-block\.|%|\.\d+\.)(?=([\w.$-]+))"),
    "%": re.compile(r"%([\w$-]+)"),
    **{kind: re.compile(rf"(?<![\w-]){kind[1:]}\.([\w$-]+)") for kind in NUMBERED_KINDS},
}


class CheckLine(NamedTuple):
    line: int
    """Counted from 1."""
    subject: str | None
    """The function that it is about, if that can be told."""
    pattern: str


def check_lines(file: IndexedFile, function_names: Container[str]) -> Iterator[CheckLine]:
    subject = None
    for check in _CHECK.finditer(file.text):
        label = _LABELLED.match(check[2])
        if label and label[1] in function_names and (check[1].endswith("-LABEL") or "name:" in label[0]):
            subject = label[1]
        home = _function_name_at(file, check.start()) if check[0].lstrip().startswith(";") else None
        yield CheckLine(file.position(check.start())[0] + 1, subject if home is None else home, check[2])


def stale_checks_note(file: IndexedFile, symbols: Collection[Symbol], offset: int) -> str:
    """Such as "FileCheck line 12 spells an old name"; empty if none does."""
    lines = _lines_spelling(file, symbols, offset)
    if len(lines) > 1:
        return f"FileCheck lines {listed(lines)} spell an old name"
    return f"FileCheck line {lines[0]} spells an old name" if lines else ""


def _lines_spelling(file: IndexedFile, symbols: Collection[Symbol], offset: int) -> list[int]:
    """`offset` is in the function that has the symbols, unless the whole file shares them."""
    names = {source.function.name for _, source in file.functions}
    is_file_wide = any(symbol.kind == "@" for symbol in symbols)
    scope = next((symbol.scope for symbol in symbols if symbol.scope), _function_name_at(file, offset))
    wanted = {symbol._replace(scope="") for symbol in symbols}
    return [
        line
        for line, subject, pattern in check_lines(file, names)
        if (is_file_wide or subject in (scope, None)) and not wanted.isdisjoint(_symbols_in(pattern))
    ]


def _function_name_at(file: IndexedFile, offset: int) -> str | None:
    placed = file.function_at(offset)
    return placed[1].function.name if placed else None


def _symbols_in(pattern: str) -> Iterator[Symbol]:
    """All that it may mean: a pattern may be of MIR, IR or assembly, and is cut up by its variables."""
    for kind, spelling in _SPELLINGS.items():
        yield from (Symbol(kind, name) for name in spelling.findall(pattern))
