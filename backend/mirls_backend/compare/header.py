"""The rows of a function's header: one for each key, and one for each entry of a list."""

from collections.abc import Iterable, Iterator
from itertools import chain

from mirls_backend.compare.rows import Meaning, Row
from mirls_backend.compare.tokens import Metadata, meaning_of
from mirls_backend.model import Function
from mirls_backend.readers.header import schema
from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.keys import FUNCTION
from mirls_backend.readers.header.schema import scalars
from mirls_backend.source.map import SourceMap
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span
from mirls_grammar.yaml import Mapping, Node, Null, NumberedRows, Scalar, Sequence

_NAMES = {
    "registers": "%",
    "stack": "%stack.",
    "fixedStack": "%fixed-stack.",
    "constants": "%const.",
    "entries": "%jump-table.",
}
"""For each list, what makes a name of an entry's `id`."""
_SETS = frozenset((*_NAMES, "liveins", "machineMetadataNodes", "callSites", "calledGlobals"))
_HOLDING_MIR = frozenset((
    "preferred-register", "split-from", "anti-hints", "virtual-reg", "stackProtector", "functionContext",
    "savePoint", "restorePoint", "point", "blocks", "machineMetadataNodes",
    "debug-info-variable", "debug-info-expression", "debug-info-location",
))  # fmt: skip
_DEFAULTS = {
    "maxCallFrameSize": str(2**32 - 1),
    "callee-saved-restored": "true",
    "type": "default",
    "stack-id": "default",
}
"""Where they are not false, 0 or empty."""
_STACKS_IN_THE_FRAME = ("default", "scalable-vector")
_DEFINED_NODE = lazy_pattern(r"\s*!\s*0*(\d+)\s*=")
_PLAIN_REGISTER = lazy_pattern(r", class: (\w+)(?:, preferred-register: '')?(?:, flags: \[ *\])? \}")
_NO_KEYS = schema.Record()


def own_metadata(source: SourceMap) -> frozenset[str]:
    nodes = source.header.get("machineMetadataNodes")
    items = nodes.items if isinstance(nodes, Sequence) else ()
    found = (_DEFINED_NODE.match(item.value) for item in items if isinstance(item, Scalar))
    return frozenset(f"!{each[1]}" for each in found if each)


def header_rows(source: SourceMap, metadata: Metadata, body: Iterable[Row]) -> list[Row]:
    """Passes leave entries under `registers:` for registers that are gone. Those say nothing."""
    rows = [*_Header(source, metadata).rows(source.header, FUNCTION, "")]
    entries = [row for row in rows if row.place == "registers" and row.meaning.defined]
    hints = {row.meaning.names[0]: row.meaning.names[1:] for row in entries}
    others = (row for row in rows if row.place != "registers")
    waiting = [name for row in chain(body, others) for name in row.meaning.names] if hints else []
    for name in waiting:
        waiting += hints.pop(name, ())
    unused = {id(row) for row in entries if row.meaning.names[0] in hints}
    return [row for row in rows if id(row) not in unused]


class _Header:
    def __init__(self, source: SourceMap, metadata: Metadata) -> None:
        self._text, self._function, self._metadata = source.text, source.function, metadata
        self._info = FunctionInfo.of(source.function.target)
        self._defaults = {**_DEFAULTS, **self._info.defaults, **_inferred_properties(source.function)}
        self._kinds: dict[schema.Kind | None, dict[str, schema.Kind]] = {}

    def rows(
        self, mapping: Mapping, record: schema.Kind | None, path: str, is_optional: bool = False
    ) -> Iterator[Row]:
        for key, node in mapping.entries:
            name, kind = key.value, self._kind_of(key.value, record)
            inner, place = _required(kind), f"{path}.{name}".lstrip(".")
            if place == "body":
                continue
            if isinstance(node, Mapping) and node.entries:
                yield from self.rows(node, inner, place, inner is not kind)
            elif isinstance(node, Sequence) and name in _SETS and isinstance(inner, schema.ListOf):
                yield from self._entries(name, node, inner.item, place)
            else:
                names: list[str] = []
                value = self._value(name, node, kind, names)
                span = Span(key.start, max(node.end, key.end))
                meaning = Meaning(f"{place}: {value}", tuple(names))
                # Even with its default value, a key says that the optional mapping around it is there.
                is_implied = not is_optional and self._is_default(name, value, kind)
                yield Row(meaning, span, "header", path, name, is_implied)

    def _kind_of(self, key: str, record: schema.Kind | None) -> schema.Kind | None:
        """None for a key that is not known, which then counts as it is written."""
        if record is FUNCTION and key == "machineFunctionInfo":
            return self._info.keys or _NO_KEYS
        if record not in self._kinds:
            keys = record.keys if isinstance(record, schema.Record) else ()
            self._kinds[record] = {each.name: each.kind for each in keys}
        return self._kinds[record].get(key)

    def _entries(self, key: str, entries: Sequence, kind: schema.Kind, place: str) -> Iterator[Row]:
        if not (key == "registers" and isinstance(entries, NumberedRows)):
            yield from (self._entry(key, item, kind, place) for item in entries.items)
            return
        for start, digits, rest in entries.rows:
            if plain := _PLAIN_REGISTER.fullmatch(rest):
                meaning = Meaning("registers: {}", (f"%{digits}",), 1, ((f"%{digits}", f":{plain[1]}"),))
                yield Row(meaning, Span(start, start), "header", place, is_implied=True)
            else:
                yield self._entry(key, entries.item(start), kind, place)

    def _entry(self, key: str, node: Node, kind: schema.Kind, place: str) -> Row:
        names: list[str] = []
        facts: tuple[tuple[str, str], ...] = ()
        written = node.get("id") if isinstance(node, Mapping) and key in _NAMES else None
        number = scalars.parse_integer(written.value) if isinstance(written, Scalar) else None
        span = node.span
        if isinstance(node, Mapping) and number is not None:
            names.append(f"{_NAMES[key]}{number}")
            annotation = node.get("class") if key == "registers" else None
            if isinstance(annotation, Scalar):
                facts = ((names[0], f":{annotation.value}"),)
            stated = (written, annotation) if facts else (written,)
            node = Mapping(*span, [entry for entry in node.entries if entry[1] not in stated])
        defines = bool(names) or key == "machineMetadataNodes"
        shape = f"{place}: {self._value(key, node, kind, names)}"
        meaning = Meaning(shape, tuple(names), int(defines and bool(names)), facts)
        return Row(meaning, span, "header", place, is_implied=shape == "registers: {}" and bool(facts))

    def _value(self, key: str, node: Node, kind: schema.Kind | None, names: list[str]) -> str:
        """Its shape. Its names are added to `names`."""
        kind = _required(kind)
        if isinstance(node, Mapping):
            fields = []
            for name, child in sorted(node.entries, key=lambda entry: entry[0].value):
                child_kind = self._kind_of(name.value, kind)
                value = self._value(name.value, child, child_kind, names)
                # A constant with no alignment has its type's.
                is_needed = key == "constants" and name.value == "alignment"
                if is_needed or not self._is_default(name.value, value, child_kind):
                    fields.append(f"{name.value!r}: {value}")
            return f"{{{', '.join(fields)}}}"
        if isinstance(node, Sequence):
            item_kind = kind.item if isinstance(kind, schema.ListOf) else None
            return f"[{', '.join(self._value(key, item, item_kind, names) for item in node.items)}]"
        if isinstance(node, Null):
            return (
                "[]" if isinstance(kind, schema.ListOf) else "{}" if isinstance(kind, schema.Record) else "?"
            )
        if not isinstance(node, Scalar):
            return repr(node.span.of(self._text).rstrip())
        if named := self._named(key, node.value, kind):
            names += named.names
            return named.shape
        return _plain(node.value, kind)

    def _named(self, key: str, value: str, kind: schema.Kind | None) -> Meaning | None:
        if value and key in _HOLDING_MIR:
            meaning = meaning_of(value, self._metadata)
            return meaning._replace(shape=f"<{meaning.shape}{''.join(fact for _, fact in meaning.facts)}>")
        # These count by place in the list, whatever the number there.
        function, place = self._function, scalars.parse_integer(value.rpartition(".")[2])
        if key == "bb" and place is not None and 0 <= place < len(function.blocks):
            return Meaning("<%bb.#>", (f"%bb.{function.blocks[place].number}",))
        if isinstance(kind, schema.FrameIndex) and place is not None:
            fixed = [name for name, slot in function.frame.objects.items() if slot.is_fixed][::-1]
            slots = [*fixed, *(name for name, slot in function.frame.objects.items() if not slot.is_fixed)]
            place += len(fixed) if value.startswith("%stack.") else 0
            if 0 <= place < len(slots):
                return meaning_of(slots[place], self._metadata)
        return None

    def _is_default(self, key: str, value: str, kind: schema.Kind | None) -> bool:
        if kind is None:
            return False
        if key in self._defaults:
            return value == _plain(self._defaults[key], _required(kind))
        if isinstance(kind, schema.OrNone):
            return value == "'<none>'"
        slots = self._function.frame.objects.values()
        if key == "isCalleeSavedInfoValid" and any(each.callee_saved for each in slots):
            return value in ("true", "false")
        if key == "maxAlignment" and value.isdecimal():
            least = (each.alignment for each in slots if each.stack_id in _STACKS_IN_THE_FRAME)
            return int(value) <= max(least, default=1)
        if isinstance(kind, scalars.Alignment):
            return value in ("0", "1")
        return value in ("false", "0", "''", "[]", "{}")


def _required(kind: schema.Kind | None) -> schema.Kind | None:
    return kind.kind if isinstance(kind, schema.OrNone) else kind


def _plain(value: str, kind: schema.Kind | None) -> str:
    if isinstance(kind, scalars.Boolean) and value in scalars.TRUTH:
        return str(scalars.TRUTH[value]).lower()
    is_number = isinstance(kind, scalars.Integer | scalars.Alignment)
    number = scalars.parse_integer(value) if is_number else None
    return repr(value) if number is None else str(number)


def _inferred_properties(function: Function) -> dict[str, str]:
    """What llc takes these keys to be when they are left out."""
    heads = {each.opcode for each in function.instructions() if not each.is_inside_bundle}
    inferred = {
        "isSSA": not any(virtual.definition_against_ssa for virtual in function.virtuals.values()),
        "noPhis": not any(opcode.is_phi for opcode in heads),
        "noVRegs": not function.virtuals,
        "hasFakeUses": any(opcode.name == "FAKE_USE" for opcode in heads),
    }
    return {key: str(value).lower() for key, value in inferred.items()}
