"""Completion of a function's YAML keys and their values."""

import re
from collections.abc import Callable, Iterable, Iterator

from mirls_backend.header.schema import BOOLEAN, Choice, FrameIndex, PhysicalRegister
from mirls_backend.ide.completion import items
from mirls_backend.ide.completion.items import Item, plain
from mirls_backend.ide.cursor import Cursor
from mirls_backend.ide.glossary import key_meaning
from mirls_backend.ide.header_keys import Path, keys_under, kind_at, place_of


def in_header(cursor: Cursor, before: str, typed: str) -> Iterable[Item]:
    if "#" in before:
        return ()
    path, is_value = place_of(cursor.function.text, cursor.offset - len(typed))
    if not is_value:
        return _keys(cursor, path)
    # YAML does not let a plain value start with `%`.
    is_quoted = before.endswith(("'", '"'))
    return (
        item
        if is_quoted or not item.label.startswith(("%", "$"))
        else item._replace(pieces=(f"'{item.label}'",))
        for item in _values(cursor, path)
    )


def _keys(cursor: Cursor, path: Path) -> Iterator[Item]:
    text = cursor.function.text
    has_colon = re.compile(r"[\w-]*:").match(text, cursor.offset) is not None
    written = set() if path else set(re.findall(r"^(\w+):", text, re.MULTILINE))
    for key in keys_under(cursor.target, path):
        if key.name not in written:
            pieces = () if has_colon else (f"{key.name}: ",)
            yield Item(key.name, "key", key.kind.noun, key_meaning((*path, key.name)), pieces)


def _values(cursor: Cursor, path: Path) -> Iterable[Item]:
    kind, name = kind_at(cursor.target, path), path[-1] if path else ""
    if kind is BOOLEAN:
        return plain(("true", "false"))
    if isinstance(kind, Choice):
        return plain(kind.names_in(cursor.tables.llvm_version))
    if isinstance(kind, PhysicalRegister):
        return items.physical_registers(cursor, cursor.tables.register_class(kind.register_class))
    if isinstance(kind, FrameIndex) or name in ("stackProtector", "functionContext"):
        return items.slots(cursor)
    if path == ("name",):
        return plain(cursor.function.module.functions if cursor.function.module else (), "global")
    offered: dict[str, Callable[[Cursor], Iterable[Item]]] = {
        "class": items.classes,
        "blocks": items.blocks,
        "point": items.blocks,
        "virtual-reg": items.virtual_registers,
        "preferred-register": items.physical_registers,
    }
    return offered[name](cursor) if name in offered else ()
