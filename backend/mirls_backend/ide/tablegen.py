"""Finds an opcode's record in the text of TableGen files."""

import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.cursor import cursor_at
from mirls_backend.ide.statement import opcode_word
from mirls_grammar.text import Span

_RECORD = re.compile(r"(?m)//.*|\bdef(m)?[ \t]+(\w+)")


class Record(NamedTuple):
    name: str
    owner: str
    """The name of its target; `Target` for an opcode that all share, as that is the folder it is in."""

    def may_be_in(self, path: PurePath) -> bool:
        if self.owner == "Target":
            return path.parent.name == self.owner
        return self.owner in path.parts or path.name.startswith(self.owner)


def record_at(analysis: CheckedFile, offset: int) -> Record | None:
    cursor = cursor_at(analysis, offset)
    if cursor is None or cursor.word is None or cursor.word != opcode_word(cursor.words):
        return None
    opcode = cursor.tables.opcode(cursor.word.text)
    if opcode is None:
        return None
    return Record(opcode.name, "Target" if opcode.is_target_independent else cursor.tables.name)


def find_record(name: str, texts: Mapping[str, str]) -> list[tuple[str, Span]]:
    """Its `def`; or else the `defm` with the longest name that it starts with, which is a guess."""
    found: dict[tuple[bool, int], list[tuple[str, Span]]] = {}
    for key, text in texts.items():
        for record in _RECORD.finditer(text):
            if record[2] and (name.startswith(record[2]) if record[1] else name == record[2]):
                found.setdefault((not record[1], len(record[2])), []).append((key, Span(*record.span(2))))
    return found[max(found)] if found else []
