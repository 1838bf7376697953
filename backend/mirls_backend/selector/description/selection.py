"""All that the selector knows of a target."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path

from mirls_backend import targets
from mirls_backend.described.description import description_of
from mirls_backend.described.file import read_file
from mirls_backend.selector.code import Type
from mirls_backend.selector.description.convention import Convention, read_type
from mirls_backend.selector.description.patterns import (
    Fragment,
    Pattern,
    Vocabulary,
    has_features,
    has_opcodes,
    read_patterns,
)
from mirls_backend.selector.promotion import PROMOTABLE
from mirls_backend.tables import RegisterClass, Subtarget
from mirls_backend.toml.table import Table, unknown

_SPLIT_KINDS = ("integers", "vectors")


class Selection:
    """The table `selection`, validated against the subtarget and narrowed to its features."""

    def __init__(self, table: Table, tables: Subtarget) -> None:
        table.allow(
            "types", "split", "promote", "expand", "maps", "fragments", "lowerings", "patterns", "convention"
        )
        self.tables = tables
        self.classes = dict(self._read_classes(table.table("types", is_required=True)))
        self.is_big_endian = "E" in tables.data_layout.split("-")
        self._split = table.strings("split", [])
        for kind in self._split:
            if kind not in _SPLIT_KINDS:
                raise table.error("split", unknown("kind of type", kind, _SPLIT_KINDS))
        integers = [int(name[1:]) for name in self.classes if name.startswith("i")]
        self._widest = max(integers, default=0)
        if "integers" in self._split and (self._widest < 8 or self._widest.bit_count() != 1):
            raise table.error("split", "the widest integer must have a power of two of bytes")
        self.convention = Convention(table.table("convention", is_required=True), tables)

        common, bare = _read_once(Path(__file__).with_name("common.toml")), Vocabulary(tables, {}, {})
        self.expansions = _by_opcode(read_patterns(Pattern, common, "expansions", bare))
        self.promoted: dict[tuple[str, str], Type] = {}
        for entry in table.tables("promote"):
            entry.allow("opcodes", "types", "to", "features")
            wide = read_type(entry, "to", entry.get("to", str))
            for opcode, type in self._operations(entry, PROMOTABLE, "promoted"):
                if not (type.kind == "i" and type.bits < wide.bits and type._replace(bits=wide.bits) == wide):
                    raise entry.error("to", f"`{type}` cannot be promoted to `{wide}`")
                self.promoted[opcode, str(type)] = wide
        self.expanded: set[tuple[str, str]] = set()
        for entry in table.tables("expand"):
            entry.allow("opcodes", "types", "features", "needs")
            if not has_opcodes(entry, tables):
                continue
            operations = self._operations(entry, self.expansions, "expanded")
            self.expanded.update((opcode, str(type)) for opcode, type in operations)

        named = table.table("fragments")
        fragments: dict[str, list[Fragment]] = {name: [] for name in named.data}
        vocabulary = Vocabulary(tables, _read_maps(table.table("maps")), fragments)
        for name, alternatives in fragments.items():
            alternatives += read_patterns(Fragment, named, name, vocabulary)
        self.lowerings = _by_opcode(read_patterns(Pattern, table, "lowerings", vocabulary))
        own = read_patterns(Pattern, table, "patterns", vocabulary)
        self.patterns = _by_opcode([*own, *read_patterns(Pattern, common, "patterns", bare)])

    def _read_classes(self, table: Table) -> Iterator[tuple[str, RegisterClass]]:
        for key in table.data:
            name = table.get(key, str)
            register_class = self.tables.register_class(name)
            if register_class is None:
                raise table.error(key, unknown("register class", name, self.tables.register_class_names))
            yield str(read_type(table, key, key)), register_class

    def _operations(self, entry: Table, able: Iterable[str], done: str) -> list[tuple[str, Type]]:
        types = [read_type(entry, "types", name) for name in entry.strings("types")]
        for opcode in entry.strings("opcodes"):
            if opcode not in able:
                raise entry.error(
                    "opcodes", f"`{opcode}` cannot be {done}; these can: {', '.join(sorted(able))}"
                )
        operations = [(opcode, type) for opcode in entry.strings("opcodes") for type in types]
        return operations if has_features(entry, self.tables) else []

    def is_split(self, type: Type) -> bool:
        """Whether its lanes, or its halves, are held in registers of their own."""
        if type.lanes:
            return "vectors" in self._split and str(type) not in self.classes
        return "integers" in self._split and type.kind == "i" and type.bits > self._widest

    def holder(self, type: Type) -> Type | None:
        """The type itself if it has a class; for an integer that has none, the next wider that has.

        An integer that is split is held in the next power of two.
        """
        if str(type) in self.classes:
            return type
        if self.is_split(type) and not type.lanes:
            return Type("i", 1 << (type.bits - 1).bit_length())
        wider = range(type.bits + 1, 129) if type.kind == "i" and not type.lanes else ()
        return next((Type("i", bits) for bits in wider if f"i{bits}" in self.classes), None)


def _read_maps(table: Table) -> dict[str, object]:
    for name, entries in table.data.items():
        values = list(entries.values()) if isinstance(entries, dict) else entries
        if not (isinstance(values, list) and all(isinstance(each, int | str) for each in values)):
            raise table.error(name, "expected a table or an array of integers and strings")
    return dict(table.data)


def _by_opcode(patterns: Iterable[Pattern]) -> dict[str, list[Pattern]]:
    grouped = defaultdict(list)
    for pattern in patterns:
        grouped[pattern.opcode].append(pattern)
    return dict(grouped)


_read_once = cache(read_file)


def shipped_file(target_name: str) -> Path | None:
    path = Path(targets.__file__).parent / target_name.lower() / "selection.toml"
    return path if path.is_file() else None


@lru_cache(maxsize=16)
def selection_for(tables: Subtarget) -> Selection | None:
    """None for a target that has no selection data."""
    if (description := description_of(tables)) and description.selection:
        return Selection(description.selection, tables)
    path = shipped_file(tables.name)
    return Selection(_read_once(path).table("selection", is_required=True), tables) if path else None
