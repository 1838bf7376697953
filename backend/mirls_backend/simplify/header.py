"""Writes a header again with only the keys that say something."""

import re

from mirls_backend.model import Function
from mirls_backend.resolve.properties import has_no_phis, has_no_virtuals, is_ssa
from mirls_backend.simplify.body import annotated_site, without_name
from mirls_grammar.yaml import Mapping, Node, Scalar, Sequence

Value = str | list["Value"] | dict[str, "Value"]

_FOR_THE_IR = frozenset((
    "body", "callSites", "calledGlobals", "debugValueSubstitutions", "entry_values", "machineMetadataNodes",
    "debugInstrRef", "tracksDebugUserValues", "debug-info-variable", "debug-info-expression",
    "debug-info-location",
))  # fmt: skip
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


def simplified_header(function: Function) -> str:
    assert function.header is not None
    keys: dict[str, Value] = {}
    for key, node in function.header.entries:
        if key.value not in _FOR_THE_IR and (value := _value_of(key.value, node, function)) is not None:
            keys[key.value] = value
    return "\n".join(_lines(keys, ""))


def _value_of(key: str, node: Node, function: Function) -> Value | None:
    """None for a key that need not be written."""
    value = _plain(node, function.text)
    if key in _INFERRED:
        claims = {
            "isSSA": function.is_ssa,
            "noPhis": function.has_no_phis,
            "noVRegs": function.has_no_virtuals,
        }
        return value if claims[key] != _INFERRED[key](function) else None
    if key == "calleeSavedRegisters":
        return value
    if key == "registers" and isinstance(value, list):
        return _without_defaults([entry for entry in value if _says_more_than_class(entry, function)]) or None
    if key == "machineFunctionInfo" and isinstance(value, dict):
        # The defaults below its own keys are the target's, and are not all blanks.
        return {name: each for name, each in value.items() if not _is_default(name, each)} or None
    if key == "stack" and isinstance(value, list):
        for entry in value:
            if isinstance(entry, dict):
                entry.pop("name", None)
    value = _without_defaults(value)
    return None if _is_default(key, value) or (key, value) == ("alignment", "1") else value


def _says_more_than_class(entry: Value, function: Function) -> bool:
    if not isinstance(entry, dict) or (virtual := function.virtuals.get(f"%{entry.get('id')}")) is None:
        return True
    if annotated_site(virtual) is None:
        return re.search(rf"{virtual.name}\b", function.text[: function.body_span.start]) is not None
    return not all(_is_default(key, value) for key, value in entry.items() if key not in ("id", "class"))


def _plain(node: Node, text: str) -> Value:
    """Scalars keep their quotes."""
    if isinstance(node, Mapping):
        return {key.span.of(text): _plain(value, text) for key, value in node.entries}
    if isinstance(node, Sequence):
        return [_plain(item, text) for item in node.items]
    if not isinstance(node, Scalar):
        return ""
    is_quoted = node.value_start > node.start
    if is_quoted and node.value.startswith("%"):
        return f"'{without_name(node.value)}'"
    return node.span.of(text) if is_quoted or not re.search(r"[,\[\]{}]", node.value) else f"'{node.value}'"


def _is_default(key: str, value: Value) -> bool:
    return value in _DEFAULTS.get(key, _BLANKS) if isinstance(value, str) else not value


def _without_defaults(value: Value) -> Value:
    if isinstance(value, list):
        return [_without_defaults(item) for item in value]
    if isinstance(value, dict):
        kept = {key: _without_defaults(each) for key, each in value.items() if key not in _FOR_THE_IR}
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
