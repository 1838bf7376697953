"""The things that a function can name, as completion items."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from mirls_backend.ide.cursor import Cursor
from mirls_backend.ide.outline import block_title
from mirls_backend.tables import RegisterClass, Subtarget


class Item(NamedTuple):
    label: str
    kind: str
    """`opcode`, `register`, `class`, `block`, `slot`, `global`, `keyword`, `key` or `value`."""
    detail: str = ""
    markdown: str = ""
    pieces: tuple[str, ...] = ()
    """What to insert, if not the label: fixed text and placeholders in turn."""
    is_outdented: bool = False
    """Whether it takes its line back to the margin."""
    stem: str = ""
    """What an editor should match further typing against."""
    alias: str = ""
    """The other word that it was found by, such as an opcode's mnemonic."""
    note: str = ""
    """A few words to show beside the label."""

    @property
    def word(self) -> str:
        """What the typed text is looked for in."""
        return self.alias or self.label.lower()

    @property
    def is_plain(self) -> bool:
        return self.pieces in ((), (self.label,))


def plain(labels: Iterable[str], kind: str = "value", prefix: str = "") -> Iterator[Item]:
    return (Item(prefix + label, kind) for label in labels)


def keywords(meanings: Mapping[str, str]) -> Iterator[Item]:
    return (Item(word, "keyword", markdown=meaning) for word, meaning in meanings.items())


def virtual_registers(cursor: Cursor, wanted: RegisterClass | None = None) -> Iterator[Item]:
    """Those that fit the class, the one defined nearest above the cursor first."""
    source, found = cursor.source, []
    for virtual in cursor.function.virtuals.values():
        own = virtual.register_class
        if wanted and not (own and wanted.has_subclass(own)):
            continue
        starts = [source.line_start(instruction) for instruction, _ in virtual.definitions]
        is_being_typed = virtual.name not in source.declarations and all(
            cursor.line.start <= start < cursor.line.end for start in starts
        )
        if not is_being_typed:
            nearest = max((start for start in starts if start < cursor.offset), default=-1)
            found.append(
                (nearest, Item(virtual.name, "register", own.name if own else str(virtual.type or "")))
            )
    return (item for _, item in sorted(found, key=lambda row: -row[0]))


def physical_registers(cursor: Cursor, wanted: RegisterClass | None = None) -> Iterator[Item]:
    if wanted is None:
        return plain(cursor.tables.register_names, "register", "$")
    return (Item(f"${register.name}", "register", wanted.name) for register in wanted.registers)


def classes(tables: Subtarget) -> Iterator[Item]:
    yield from plain(tables.register_class_names, "class")
    yield from (Item(name, "class", "register bank") for name in tables.register_bank_names)
    yield Item("_", "class", "generic, with no bank")


def blocks(cursor: Cursor) -> Iterator[Item]:
    return (
        Item(str(b), "block", block_title(b) if b.name else "")
        for b in cursor.function.blocks
        if b.number >= 0
    )


def slots(cursor: Cursor) -> Iterator[Item]:
    for slot in cursor.function.frame.objects.values():
        yield Item(slot.slot + (f".{slot.name}" if slot.name else ""), "slot", f"{slot.size} bytes")


def pool_entries(cursor: Cursor) -> Iterator[Item]:
    return plain([*cursor.function.header.constants, *cursor.function.header.jump_tables], "slot")


def global_names(cursor: Cursor) -> Iterator[Item]:
    module = cursor.function.module
    return plain(_unquoted(module.globals if module else [cursor.function.name]), "global", "@")


def ir_values(cursor: Cursor) -> Iterator[Item]:
    return plain(_unquoted(cursor.function.ir.values if cursor.function.ir else ()), "global", "%ir.")


def _unquoted(names: Iterable[str]) -> Iterator[str]:
    """Those that can be written with no quotes."""
    return (n for n in names if n.isascii() and n.translate(dict.fromkeys(b".$-", "_")).isidentifier())
