"""Completion of a function's YAML keys and their values."""

import re
from collections.abc import Callable, Iterable, Iterator

from mirls_backend.ide.completion import items
from mirls_backend.ide.completion.items import Item, plain
from mirls_backend.ide.completion.spots import Spot
from mirls_backend.ide.cursor import Cursor
from mirls_backend.ide.glossary.keys import key_meaning
from mirls_backend.ide.header_keys import Path, is_list, keys_under, kind_at, place_of, version_of
from mirls_backend.readers.header.schema import BOOLEAN, Choice, FrameIndex, PhysicalRegister

_BEFORE_KEY = re.compile(r"^(?:\s*|\s*(?:- +)+)$|[{,]\s*$")
_BEFORE_VALUE = re.compile(r"""(?:: |[\[,])\s*['"]?$""")


def in_header(spot: Spot) -> Iterable[Item]:
    so_far = spot.above + spot.before
    path, is_value = place_of(so_far, len(so_far))
    if not is_value:
        return _keys(spot, path) if _BEFORE_KEY.search(spot.before) else ()
    if not _BEFORE_VALUE.search(spot.before):
        return ()
    # YAML does not let a plain value start with `%`.
    is_quoted = spot.before.endswith(("'", '"'))
    return (
        item
        if is_quoted or not item.label.startswith(("%", "$"))
        else item._replace(pieces=(f"'{item.label}'",))
        for item in _values(spot.cursor, path)
    )


def _keys(spot: Spot, path: Path) -> Iterator[Item]:
    """An editor indents a new line as the last, so a key of the function itself may be meant there too."""
    target, starts_line = spot.target, not spot.before.strip()
    last_line = spot.above.rstrip().rpartition("\n")[2]
    is_between_entries = starts_line and is_list(target, path) and last_line.endswith(("}", f"{path[-1]}:"))
    own = [] if is_between_entries else [*_keys_under(spot, path)]
    yield from own
    if path and starts_line and (spot.typed or is_between_entries) and not spot.after.strip():
        taken = {item.label for item in own}
        outer = (item for item in _keys_under(spot, ()) if item.label not in taken)
        yield from (item._replace(is_outdented=True) for item in outer)


def _keys_under(spot: Spot, path: Path) -> Iterator[Item]:
    has_colon = re.match(r"[\w-]*:", spot.after) is not None
    text = spot.cursor.source.text if spot.cursor else spot.above
    written = set() if path else set(re.findall(r"^(\w+):", text, re.MULTILINE))
    for key in keys_under(spot.target, path):
        if key.name not in written:
            pieces = () if has_colon else ("body: |" if key.name == "body" else f"{key.name}: ",)
            yield Item(key.name, "key", key.kind.noun, key_meaning(spot.target, (*path, key.name)), pieces)


def _values(cursor: Cursor | None, path: Path) -> Iterable[Item]:
    target = cursor.target if cursor else None
    kind, name = kind_at(target, path), path[-1] if path else ""
    if kind is BOOLEAN:
        return plain(("true", "false"))
    if isinstance(kind, Choice):
        return plain(kind.names_in(version_of(target)))
    if cursor is None:
        return ()
    if isinstance(kind, PhysicalRegister):
        return items.physical_registers(cursor, cursor.tables.register_class(kind.register_class))
    if isinstance(kind, FrameIndex) or name in ("stackProtector", "functionContext"):
        return items.slots(cursor)
    if path == ("name",):
        return plain(cursor.function.module.functions if cursor.function.module else (), "global")
    offered: dict[str, Callable[[Cursor], Iterable[Item]]] = {
        "class": lambda cursor: items.classes(cursor.tables),
        "blocks": items.blocks,
        "point": items.blocks,
        "virtual-reg": items.virtual_registers,
        "preferred-register": items.physical_registers,
    }
    return offered[name](cursor) if name in offered else ()
