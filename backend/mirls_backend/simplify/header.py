"""Writes a header again with only the keys that say something."""

import re

from mirls_backend.model import Function
from mirls_backend.readers.body.literals import number
from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import OrNone
from mirls_backend.simplify.copier import Copier
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.register_order import entry_name
from mirls_backend.simplify.yaml_writer import Value, lines_of
from mirls_backend.source.map import SourceMap
from mirls_grammar.ir.words import NAME
from mirls_grammar.yaml import Mapping, Node, Scalar, Sequence

_DEBUG_KEYS = frozenset((
    "callSites", "debugValueSubstitutions", "entry_values", "debugInstrRef", "tracksDebugUserValues",
    "debug-info-variable", "debug-info-expression", "debug-info-location",
))  # fmt: skip
_IR_KEYS = frozenset(("calledGlobals", "machineMetadataNodes"))
_SLOT_PREFIXES = {"stack": "%stack.", "fixedStack": "%fixed-stack."}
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


def simplified_header(source: SourceMap, kept: Kept, copier: Copier) -> str:
    return "\n".join(lines_of(_Header(source, kept, copier).keys()))


class _Header:
    def __init__(self, source: SourceMap, kept: Kept, copier: Copier) -> None:
        self._source = source
        self._function = source.function
        self._inferred = _inferred_properties(source.function)
        self._kept = kept
        self._copier = copier
        self._dropped = {"body"}.union(
            () if kept.debug_information else _DEBUG_KEYS, () if kept.ir else _IR_KEYS
        )

    def keys(self) -> dict[str, Value]:
        entries = (entry for entry in self._source.header.entries if entry[0].value not in self._dropped)
        values = {key.value: self._value_of(key.value, node) for key, node in entries}
        return {key: value for key, value in values.items() if value is not None}

    def _value_of(self, key: str, node: Node) -> Value | None:
        """None for a key that need not be written."""
        if key == "registers" and isinstance(node, Sequence):
            listed = [entry for entry in node.items if entry_name(entry) in self._copier.registers.listed]
            node = Sequence(node.start, node.end, listed)
        value = self._plain(node)
        if key in self._inferred:
            return value if self._inferred[key] and self._function.says(key) is False else None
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
        if key in _SLOT_PREFIXES and not str(entry["id"]).strip("'\"").isdecimal():
            # Such an id, as in `0x3`, is not among the mentions that the copy renumbers.
            entry["id"] = str(self._copier.number_of(f"{_SLOT_PREFIXES[key]}{_integer(entry['id'])}"))
        if key == "stack" and not self._kept.ir:
            entry.pop("name", None)
        if key == "calledGlobals":
            before = self._function.blocks[_integer(entry["bb"])].instructions[: _integer(entry["offset"])]
            entry["offset"] = str(sum(not self._kept.drops(each) for each in before))

    def _plain(self, node: Node) -> Value:
        """Scalars keep their quotes."""
        if isinstance(node, Mapping):
            entries = ((key, value) for key, value in node.entries if key.value not in self._dropped)
            return {key.value: self._plain(value) for key, value in entries}
        if isinstance(node, Sequence):
            return [self._plain(item) for item in node.items]
        if not isinstance(node, Scalar):
            return ""
        written = self._copier.copy(node.span)
        is_quoted = node.value_start > node.start
        if not is_quoted and re.search(r"^%|[,\[\]{}]", written):
            written = f"'{written}'"
        return written if self._kept.ir else _NUMBERED_BLOCK_ADDRESS.sub(r"\1block", written)


def _inferred_properties(function: Function) -> dict[str, bool]:
    """What llc takes these keys to be when they are left out."""
    return {
        "isSSA": not any(virtual.definition_against_ssa for virtual in function.virtuals.values()),
        "noPhis": not any(each.is_phi and not each.is_inside_bundle for each in function.instructions()),
        "noVRegs": not function.virtuals,
    }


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
