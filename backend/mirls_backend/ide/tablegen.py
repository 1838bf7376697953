"""Finds the record of an opcode, a register or a class in the text of TableGen files."""

import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.cursor import Cursor, cursor_at
from mirls_backend.ide.statement import opcode_word
from mirls_grammar.text import Span, line_around

_RECORD = re.compile(r"(?m)//.*|\bdef(m)?[ \t]+(\w+)")
_IN_HEADER = re.compile(r"(?:\bclass(:) *['\"]?|(?=\$))(\$?\w+)")


class Place(NamedTuple):
    """Where an import found a record."""

    path: PurePath
    line: int
    """From 1."""
    digest: str
    """Of the file as it was then."""


class Record(NamedTuple):
    name: str
    owner: str
    """The name of its target; `Target` for an opcode that all share, as that is the folder it is in."""
    place: Place | None = None

    def may_be_in(self, path: PurePath) -> bool:
        if self.owner == "Target":
            return path.parent.name == self.owner
        return self.owner in path.parts or path.name.startswith(self.owner)


def record_at(analysis: CheckedFile, offset: int) -> Record | None:
    """That of an opcode, a register, a class or a subregister index."""
    cursor = cursor_at(analysis, offset)
    if cursor is None:
        return None
    tables, (before, word) = cursor.tables, _word_at(cursor)

    def record(kind: str, number: int, name: str, owner: str = tables.name) -> Record:
        found, imported = tables.place_of(kind, number), analysis.llvm.tables
        if not found or tables.name not in imported.sources:
            return Record(name, owner)
        file, digest = imported.sources[tables.name]["files"][found[0]]
        return Record(name, owner, Place(imported.folder / file, found[1], digest))

    if cursor.word and cursor.word == opcode_word(cursor.words) and (opcode := tables.opcode(word)):
        return record(
            "opcode", opcode.number, word, "Target" if opcode.is_target_independent else tables.name
        )
    if word.startswith("$") and (register := tables.register(word[1:])):
        return record("register", register.number, register.name.upper())
    if before == ":" and (register_class := tables.register_class(word)):
        return record("class", register_class.number, register_class.llvm_name)
    is_index = before == "." or word.startswith("%subreg.")
    if is_index and (index := tables.subregister_index(word.removeprefix("%subreg."))):
        return record("index", index.number, index.name)
    return None


def _word_at(cursor: Cursor) -> tuple[str, str]:
    """With the one before it. In the header, that is `:` for a class."""
    if cursor.word:
        place = cursor.words.index(cursor.word)
        return cursor.words[place - 1].text if place else "", cursor.word.text
    if not cursor.is_in_body:
        for found in _IN_HEADER.finditer(cursor.source.text, *cursor.line):
            if found.start(2) <= cursor.offset <= found.end(2):
                return found[1] or "", found[2]
    return "", ""


def span_on_line(text: str, line: int) -> Span:
    """Of the name that a line defines, or else of its start."""
    start = sum(len(each) + 1 for each in text.split("\n")[: line - 1])
    whole = line_around(text, min(start, len(text)))
    found = _RECORD.search(text, *whole)
    return Span(*found.span(2)) if found and found[2] else Span(whole.start, whole.start)


def find_record(name: str, texts: Mapping[str, str]) -> list[tuple[str, Span]]:
    """Its `def`; or else the `defm` with the longest name that it starts with, which is a guess."""
    found: dict[tuple[bool, int], list[tuple[str, Span]]] = {}
    for key, text in texts.items():
        for record in _RECORD.finditer(text):
            if record[2] and (name.startswith(record[2]) if record[1] else name == record[2]):
                found.setdefault((not record[1], len(record[2])), []).append((key, Span(*record.span(2))))
    return found[max(found)] if found else []
