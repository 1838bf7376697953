"""Which key of a function's header a place belongs to."""

import re
from typing import NamedTuple

from mirls_backend.ide.cursor import Cursor
from mirls_backend.model import Target
from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.keys import FUNCTION
from mirls_backend.readers.header.schema import Key, Kind, ListOf, OrNone, Record
from mirls_backend.tables import DEFAULT_VERSION
from mirls_grammar.text import Span

Path = tuple[str, ...]

_PART = re.compile(r"""(?m)'[^'\n]*'|"[^"\n]*"|(?:^|(?<=\s))#.*|(?P<key>[\w-]+):(?=\s|$)|[{}\[\],\n]""")


class KeyContext(NamedTuple):
    path: Path
    """The keys around it, outermost first."""
    is_value: bool
    """Whether it is the value of the last of them, and not a key inside that."""


def place_of(text: str, offset: int) -> KeyContext:
    """Read from indentation and brackets alone, since the line being typed is seldom YAML yet."""
    keys: list[tuple[int, str]] = []
    """Each with its column, or with -1 inside braces."""
    brackets: list[tuple[str, int]] = []
    is_value = False
    for part in _PART.finditer(text, 0, offset):
        column = part.start() - text.rfind("\n", 0, part.start()) - 1
        if part["key"]:
            if column == 0:
                brackets.clear()
            if not brackets:
                keys = [key for key in keys if 0 <= key[0] < column]
            keys.append((-1 if brackets else column, part["key"]))
            is_value = True
        elif part[0] in "{[":
            brackets.append((part[0], len(keys)))
            is_value = part[0] == "["
        elif part[0] in ",}]" and brackets:
            bracket, depth = brackets[-1] if part[0] == "," else brackets.pop()
            del keys[depth:]
            is_value = bracket == "["
        elif part[0] == "\n" and not brackets:
            is_value = False
    if not (is_value or brackets):
        line = text[text.rfind("\n", 0, offset) + 1 : offset]
        keys = [key for key in keys if key[0] < len(line) - len(line.lstrip(" -"))]
    return KeyContext(tuple(name for _, name in keys), is_value)


def version_of(target: Target | None) -> int:
    return target.tables.llvm_version if target else DEFAULT_VERSION


def keys_under(target: Target | None, path: Path) -> list[Key]:
    kind = kind_at(target, path)
    return kind.keys_in(version_of(target)) if isinstance(kind, Record) else []


def kind_at(target: Target | None, path: Path) -> Kind | None:
    """For a list, that of its items."""
    kind = _own_kind(target, path)
    while isinstance(kind, ListOf | OrNone):
        kind = kind.item if isinstance(kind, ListOf) else kind.kind
    return kind


def is_list(target: Target | None, path: Path) -> bool:
    return isinstance(_own_kind(target, path), ListOf)


def _own_kind(target: Target | None, path: Path) -> Kind | None:
    if not path:
        return FUNCTION
    if path == ("machineFunctionInfo",):
        return FunctionInfo.of(target).keys if target else None
    return next((key.kind for key in keys_under(target, path[:-1]) if key.name == path[-1]), None)


def key_at(cursor: Cursor) -> tuple[Path, Key, Span] | None:
    text = cursor.source.text
    for part in _PART.finditer(text, *cursor.line):
        if part["key"] and (span := Span(*part.span("key"))).touches(cursor.offset):
            path = place_of(text, span.start).path
            key = next((key for key in keys_under(cursor.target, path) if key.name == part["key"]), None)
            return ((*path, key.name), key, span) if key else None
    return None
