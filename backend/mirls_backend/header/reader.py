"""Fills a function from its header."""

from mirls_backend.diagnostics import Report
from mirls_backend.model import Function, JumpTable, StackObject
from mirls_backend.resolve.registers import class_or_bank
from mirls_backend.resolve.virtuals import annotate
from mirls_grammar.yaml import Mapping, Node, Scalar, Sequence


def _text(mapping: Mapping, key: str) -> str:
    value = mapping.get(key)
    return value.value if isinstance(value, Scalar) else ""


def _entries(node: Node | None) -> list[Mapping]:
    return [item for item in node.items if isinstance(item, Mapping)] if isinstance(node, Sequence) else []


def read_header(function: Function, header: Mapping, report: Report) -> None:
    """Before the body is read."""
    function.tracks_liveness = _text(header, "tracksRegLiveness") == "true"
    function.is_legalized = _text(header, "legalized") == "true"
    function.has_banks_selected = _text(header, "regBankSelected") == "true"
    function.is_selected = _text(header, "selected") == "true"
    function.failed_selection = _text(header, "failedISel") == "true"
    function.fails_verification = _text(header, "failsVerification") == "true"
    function.tracks_debug_values = _text(header, "tracksDebugUserValues") == "true"
    for entry in _entries(header.get("registers")):
        virtual = function.virtual(f"%{_text(entry, 'id')}")
        virtual.declaration = entry.span
        if annotation := class_or_bank(_text(entry, "class"), entry.span, function.target.tables, report):
            annotate(virtual, annotation)
    for key, prefix in (("stack", "%stack"), ("fixedStack", "%fixed-stack")):
        for entry in _entries(header.get(key)):
            slot = f"{prefix}.{_text(entry, 'id')}"
            kind = _text(entry, "type") or "default"
            function.frame.objects[slot] = StackObject(slot, int(_text(entry, "size") or 0), kind, entry.span)
            function.frame.objects[slot].name = _text(entry, "name")
    for entry in _entries(header.get("constants")):
        function.constants[f"%const.{_text(entry, 'id')}"] = entry.span
    jump_table = header.get("jumpTable")
    for entry in _entries(jump_table.get("entries")) if isinstance(jump_table, Mapping) else ():
        function.jump_tables[f"%jump-table.{_text(entry, 'id')}"] = JumpTable([], entry.span)


def check_header_against_body(function: Function, header: Mapping, report: Report) -> None:
    """After the body is read and its properties are inferred."""
    function.is_ssa &= _text(header, "isSSA") != "false"
    function.has_no_phis &= _text(header, "noPhis") != "false"
    function.has_no_virtuals &= _text(header, "noVRegs") != "false"
