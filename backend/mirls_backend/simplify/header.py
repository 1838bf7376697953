"""Writes a header again with only the keys that say something."""

import re

from mirls_backend.model import Function
from mirls_backend.readers.body.literals import number
from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import OrNone
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.names import Names, entry_name
from mirls_grammar.ir.words import NAME
from mirls_grammar.yaml import Mapping, Node, Scalar, Sequence

Value = str | list["Value"] | dict[str, "Value"]

_DEBUG_KEYS = frozenset((
    "callSites", "debugValueSubstitutions", "entry_values", "debugInstrRef", "tracksDebugUserValues",
    "debug-info-variable", "debug-info-expression", "debug-info-location",
))  # fmt: skip
_IR_KEYS = frozenset(("calledGlobals", "machineMetadataNodes"))
_ID_PREFIXES = {"registers": "%", "stack": "%stack.", "fixedStack": "%fixed-stack."}
_NUMBERED_BLOCK_ADDRESS = re.compile(rf"(blockaddress\s*\(\s*@{NAME}\s*,\s*%)(?=\d)")
_BLANKS = ("false", "0", "''", '""', "default", "")
_DEFAULTS = {
    "maxCallFrameSize": ("4294967295",),
    "callee-saved-restored": ("true",),
    "maxAlignment": ("0", "1"),
    "returnsVoid": ("true",),
    **dict.fromkeys(("id", "size", "class", "local-offset", "name", "value"), ()),
}
"""Where they are not `_BLANKS`."""
_INFERRED = {"isSSA": is_ssa, "noPhis": has_no_phis, "noVRegs": has_no_virtuals}


def simplified_header(function: Function, kept: Kept, names: Names) -> str:
    return "\n".join(_lines(_Header(function, kept, names).keys(), ""))


class _Header:
    def __init__(self, function: Function, kept: Kept, names: Names) -> None:
        self._function = function
        self._kept = kept
        self._names = names
        self._dropped = {"body"}.union(
            () if kept.debug_information else _DEBUG_KEYS, () if kept.ir else _IR_KEYS
        )

    def keys(self) -> dict[str, Value]:
        assert self._source.header is not None
        entries = (entry for entry in self._source.header.entries if entry[0].value not in self._dropped)
        values = {key.value: self._value_of(key.value, node) for key, node in entries}
        return {key: value for key, value in values.items() if value is not None}

    def _value_of(self, key: str, node: Node) -> Value | None:
        """None for a key that need not be written."""
        function = self._function
        if key == "registers" and isinstance(node, Sequence):
            listed = [entry for entry in node.items if entry_name(entry) in self._names.listed]
            node = Sequence(node.start, node.end, listed)
        value = self._plain(node, key)
        if key in _INFERRED:
            claims = {
                "isSSA": function.is_ssa,
                "noPhis": function.has_no_phis,
                "noVRegs": function.has_no_virtuals,
            }
            return value if claims[key] != _INFERRED[key](function) else None
        if key == "calleeSavedRegisters":
            return value
        if key == "machineFunctionInfo" and isinstance(value, dict):
            return self._target_keys(value) or None
        for entry in value if isinstance(value, list) else ():
            if isinstance(entry, dict):
                self._adjust(key, entry)
        if key in ("calledGlobals", "callSites", "debugValueSubstitutions"):
            return value or None
        value = _without_defaults(value)
        return None if _is_default(key, value) or (key, value) == ("alignment", "1") else value

    def _target_keys(self, keys: dict[str, Value]) -> dict[str, Value]:
        """The defaults below these are the target's, and are not all blanks."""
        record = FunctionInfo.of(self._function.target).keys
        if record is None:
            return keys
        # Left out, such a key means "not known yet", which is not what `false` or 0 means.
        optional = {key.name for key in record.keys if isinstance(key.kind, OrNone) and self._kept.ir}
        return {
            name: value for name, value in keys.items() if name in optional or not _is_default(name, value)
        }

    def _adjust(self, key: str, entry: dict[str, Value]) -> None:
        if key in _ID_PREFIXES:
            entry["id"] = str(self._names.number_of(f"{_ID_PREFIXES[key]}{_integer(entry['id'])}"))
        if key == "stack" and not self._kept.ir:
            entry.pop("name", None)
        if key == "calledGlobals":
            before = self._function.blocks[_integer(entry["bb"])].instructions[: _integer(entry["offset"])]
            entry["offset"] = str(sum(not self._kept.drops(each) for each in before))

    def _plain(self, node: Node, top_key: str) -> Value:
        """Scalars keep their quotes."""
        text = self._source.text
        if isinstance(node, Mapping):
            entries = ((key, value) for key, value in node.entries if key.value not in self._dropped)
            return {key.value: self._plain(value, top_key) for key, value in entries}
        if isinstance(node, Sequence):
            return [self._plain(item, top_key) for item in node.items]
        if not isinstance(node, Scalar):
            return ""
        # A target's own keys count slots by their place in the frame, whatever their ids.
        is_place = top_key == "machineFunctionInfo" and "stack." in node.value
        if node.value.startswith("%") and top_key not in ("name", "constants") and not is_place:
            return f"'{self._names.renamed(node.value)}'"
        is_quoted = node.value_start > node.start
        needs_quotes = not is_quoted and re.search(r"[,\[\]{}]", node.value)
        written = f"'{node.value}'" if needs_quotes else node.span.of(text)
        return written if self._kept.ir else _NUMBERED_BLOCK_ADDRESS.sub(r"\1block", written)


def _integer(value: Value) -> int:
    return number(str(value).strip("'\""))


def _is_default(key: str, value: Value) -> bool:
    return value in _DEFAULTS.get(key, _BLANKS) if isinstance(value, str) else not value


def _without_defaults(value: Value) -> Value:
    if isinstance(value, list):
        return [_without_defaults(item) for item in value]
    if isinstance(value, dict):
        kept = {key: _without_defaults(each) for key, each in value.items()}
        return {key: each for key, each in kept.items() if not _is_default(key, each)}
    return value


def _flow(value: Value) -> str:
    if isinstance(value, list):
        return f"[ {', '.join(map(_flow, value))} ]" if value else "[]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key}: {_flow(each)}' for key, each in value.items())} }}"
    return value


def _lines(keys: dict[str, Value], margin: str) -> list[str]:
    lines = []
    for key, value in keys.items():
        if isinstance(value, dict) and (not margin or len(_flow(value)) > 80):
            lines += [f"{margin}{key}:", *_lines(value, margin + "  ")]
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            lines += [f"{margin}{key}:", *(f"{margin}  - {_flow(item)}" for item in value)]
        else:
            lines.append(f"{margin}{key}: {_flow(value)}")
    return lines
