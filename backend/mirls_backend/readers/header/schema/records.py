"""Values that hold other values."""

from typing import Any

from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Finding, Fix, Related, upgrade
from mirls_backend.model.spelling import similar_names
from mirls_backend.readers.header.rules import DUPLICATE_KEY, MISSING_KEY, UNKNOWN_KEY
from mirls_backend.readers.header.schema.kind import Kind, Reading
from mirls_backend.readers.header.schema.scalars import BOOLEAN
from mirls_backend.readers.places import span_in
from mirls_backend.tables.versions import shipped_from
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span, line_around
from mirls_grammar.yaml import Mapping, Node, Null, NumberedRows, Scalar, Sequence


class Key(NamedTuple):
    """`since` and `until` are the first and last LLVM that read it."""

    name: str
    kind: Kind
    required: bool = False
    since: int = 0
    until: int = 1000
    unless: tuple[str, str] | None = None
    """Another key and a value of it, beside which this key may not be written."""
    renamed_from: str = ""
    """The key of earlier versions that this one takes the place of."""


def booleans(*names: str) -> list[Key]:
    return [Key(name, BOOLEAN) for name in names]


class Fields(dict[str, Any]):
    """The values of the keys that are written; None for one that has been reported."""

    __slots__ = ("node",)
    node: Mapping

    @property
    def has_refused_keys(self) -> bool:
        return len(self) < len(self.node.entries)

    def span(self, key: str) -> Span:
        """Of a value that is written."""
        return (self.node.get(key) or self.node).span


class _Layout(NamedTuple):
    """A record's keys in one version of LLVM."""

    kinds: dict[str, Kind]
    required: frozenset[str]
    conditional: tuple[Key, ...]


class Record(Kind):
    noun = "keys with their values"

    def __init__(self, *keys: Key) -> None:
        self.keys = keys
        self._layouts: dict[int, _Layout] = {}

    def keys_in(self, version: int) -> list[Key]:
        return [key for key in self.keys if key.since <= version <= key.until]

    def read(self, node: Node, reading: Reading) -> Fields | None:
        kinds, required, conditional = self._layouts.get(reading.version) or self._lay_out(reading.version)
        if not isinstance(node, Mapping):
            if not isinstance(node, Null) or required:
                self.refuse(node, reading)
            return None
        fields = Fields()
        fields.node = node
        for key, value in node.entries:
            name = key.value
            if name in kinds and name not in fields:
                fields[name] = read = kinds[name].read(value, reading)
                if read is None:
                    self._note_other_form(name, value, reading)
        if len(fields) < len(node.entries):
            self._refuse_extra_keys(fields, reading)
        if not fields.keys() >= required:
            self._refuse_missing(sorted(required - fields.keys()), node, reading)
        for dependent in conditional:
            self._check_condition(dependent, fields, reading)
        return fields

    def _lay_out(self, version: int) -> _Layout:
        keys = self.keys_in(version)
        layout = self._layouts[version] = _Layout(
            {key.name: key.kind for key in keys},
            frozenset(key.name for key in keys if key.required and not key.unless),
            tuple(key for key in keys if key.unless),
        )
        return layout

    def _note_other_form(self, name: str, value: Node, reading: Reading) -> None:
        """A value that was refused may be right in another LLVM."""
        others = [key for key in self.keys if key.name == name and key not in self.keys_in(reading.version)]
        report = reading.report
        if others and report and span_in(report[-1].place).start == value.start:
            help = f"`{name}` has another form in {_versions(others[0])} than in LLVM {reading.version}"
            trial = Reading(reading.text, reading.surroundings)
            others[0].kind.read(value, trial)
            right_in = () if trial.report else shipped_from(others[0].since, others[0].until)
            report[-1] = report[-1]._replace(help=help, right_in=right_in)

    def _refuse_extra_keys(self, fields: Fields, reading: Reading) -> None:
        firsts: dict[str, Scalar] = {}
        for key, value in fields.node.entries:
            if key.value not in fields:
                self._refuse_unknown(key, value, fields, reading)
            elif (first := firsts.setdefault(key.value, key)) is not key:
                related = [Related(first.span, "first given here")]
                reading.report.add(DUPLICATE_KEY, key.span, f"`{key.value}` is given twice", related=related)

    def _refuse_unknown(self, key: Scalar, value: Node, fields: Fields, reading: Reading) -> None:
        name, span, report = key.value, key.value_span, reading.report
        known = self._layouts[reading.version].kinds
        elsewhere = next((other for other in self.keys if other.name == name), None)
        if reading.may_have_new_keys:
            # With a value in `fields`, the header is not taken for broken, and all else is still checked.
            is_later = elsewhere is not None and elsewhere.since > reading.version
            fields[name] = elsewhere.kind.read(value, reading) if elsewhere and is_later else None
            if is_later:
                return
        if elsewhere is None:
            unused = known.keys() - fields.keys()
            help = "" if known else "this target has no keys here"
            report.add_unknown_name(
                UNKNOWN_KEY, span, f"unknown key `{name}`", name, unused, help=help, novelty=name
            )
            return
        message = f"`{name}` is a key of {_versions(elsewhere)}, not of LLVM {reading.version}"
        names = [
            other.name
            for other in self.keys_in(reading.version)
            if name == other.renamed_from or other.name == elsewhere.renamed_from
        ]
        fixes = [
            upgrade(f"Change to `{other}`", Replace(span, other), is_certain=other not in fields)
            if elsewhere.until < reading.version
            else Fix("spelling", f"Change to `{other}`", (Replace(span, other),))
            for other in names
        ]
        if not names and elsewhere.until < reading.version:
            # A key that said anything may need something else in its place.
            says_nothing = value.span.of(reading.text) in ("", "false", "{}")
            edit = Replace(_whole_entry(key, value, reading.text), "")
            fixes = [upgrade(f"Remove `{name}`", edit, is_certain=says_nothing)]
        help = f"LLVM {reading.version} has `{names[0]}` in its place" if names else ""
        right_in = shipped_from(elsewhere.since, elsewhere.until)
        report.append(Finding(UNKNOWN_KEY, span, message, help, (), tuple(fixes), right_in, novelty=name))

    def _refuse_missing(self, names: list[str], node: Mapping, reading: Reading) -> None:
        known = self._layouts[reading.version].kinds
        # A misspelt key has been reported already.
        meant = {
            name
            for key, _ in node.entries
            if key.value not in known
            for name in similar_names(key.value, names)
        }
        if missing := [f"`{name}`" for name in names if name not in meant]:
            message = f"{', '.join(missing)} {'is' if len(missing) == 1 else 'are'} missing"
            reading.report.add(MISSING_KEY, reading.first_line(node), message)

    def _check_condition(self, key: Key, fields: Fields, reading: Reading) -> None:
        assert key.unless
        other, value = key.unless
        chosen = fields.get(other, "")
        if chosen == value and key.name in fields:
            span = next(name.span for name, _ in fields.node.entries if name.value == key.name)
            reading.report.add(UNKNOWN_KEY, span, f"`{key.name}` may not be given with `{other}: {value}`")
        elif key.required and key.name not in fields and chosen not in (value, None):
            self._refuse_missing([key.name], fields.node, reading)


def _whole_entry(key: Scalar, value: Node, text: str) -> Span:
    """With its comma, and with its lines if it has them to itself."""
    end = max(value.end, text.index(":", key.end) + 1)
    first, last = line_around(text, key.start).start, line_around(text, end - 1).end
    after = text[end:last]
    if not text[first : key.start].strip() and after.strip() in ("", ","):
        return Span(first, last)
    return Span(key.start, last - len(after.lstrip(", \t")))


def _versions(key: Key) -> str:
    if key.until == Key._field_defaults["until"]:
        return f"LLVM {key.since} and later"
    return f"LLVM {key.until}" + ("" if key.since == key.until else " and earlier")


class ListOf(Kind):
    """Items that have been reported are left out."""

    noun = "a list"

    def __init__(self, item: Kind) -> None:
        self.item = item

    def read(self, node: Node, reading: Reading) -> list[Any] | None:
        if isinstance(node, Sequence):
            if not node.items:
                return []
            read = self.item.read
            return [value for item in node.items if (value := read(item, reading)) is not None]
        if isinstance(node, Null) or (
            isinstance(node, Scalar) and node.value in ("null", "Null", "NULL", "~")
        ):
            return []
        self.refuse(node, reading)
        return None


class LongListOf(ListOf):
    """Hands over `NumberedRows` unread when their ids all differ, for a reader that memoises them."""

    def read(self, node: Node, reading: Reading) -> Any:
        if type(node) is NumberedRows and len({digits for _, digits, _ in node.rows}) == len(node.rows):
            return node
        return super().read(node, reading)


class AnyKeys(Kind):
    noun = Record.noun

    def __init__(self, value: Kind) -> None:
        self.value = value

    def read(self, node: Node, reading: Reading) -> dict[str, Any] | None:
        if isinstance(node, Mapping):
            return {key.value: self.value.read(value, reading) for key, value in node.entries}
        self.refuse(node, reading)
        return None


class OrNone(Kind):
    """`<none>` is then the same as leaving the key out."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind

    def read(self, node: Node, reading: Reading) -> Any:
        if type(node) is Scalar and node.value == "<none>":
            return None
        return self.kind.read(node, reading)
