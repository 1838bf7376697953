"""`machineMetadataNodes`, and the metadata that describes a variable in the frame."""

import re

from mirls_backend.model import Reference
from mirls_backend.model.findings import Report
from mirls_backend.readers.body.literals import number
from mirls_backend.readers.body.operands import read_operand
from mirls_backend.readers.header.entries import report_redefinition
from mirls_backend.readers.header.rules import INVALID_VALUE, MISSING_KEY
from mirls_backend.readers.header.schema import Fields, Reading
from mirls_backend.readers.header.schema.registers import mir_in
from mirls_backend.readers.places import shifted
from mirls_grammar.body import parse_piece
from mirls_grammar.text import Span
from mirls_grammar.yaml import Scalar

_NODE_KINDS = {
    "debug-info-variable": "DILocalVariable",
    "debug-info-expression": "DIExpression",
    "debug-info-location": "DILocation",
}
_ELEMENT = r'!\s*(?:[0-9]+|"[^"]*")\s*'
_TUPLE = rf"\s*=\s*(?:distinct\s+)?!\s*\{{\s*(?:{_ELEMENT}(?:,\s*{_ELEMENT})*)?\}}"


def read_metadata_nodes(header: Fields, reading: Reading) -> None:
    draft = reading.draft
    uses: list[tuple[str, Span]] = []
    for scalar in header.get("machineMetadataNodes") or ():
        name = re.match(r"\s*(!\s*([0-9]+))", scalar.value)
        elements = re.compile(_TUPLE).match(scalar.value, name.end()) if name else None
        if name and number(name[2]) in draft.metadata:
            report_redefinition(
                name[1], _span(scalar, name, 1), Span(*draft.declarations[f"!{number(name[2])}"]), reading
            )
        elif name:
            draft.metadata.add(number(name[2]))
            draft.declarations[f"!{number(name[2])}"] = _span(scalar, name, 1)
        if elements:
            found = re.compile(r'(!\s*[0-9]+)|"[^"]*"').finditer(scalar.value, *elements.span())
            uses += [(use[1], _span(scalar, use, 1)) for use in found if use[1]]
        else:
            draft.has_lost_keys |= name is None
            message = "expected a list of nodes and strings, such as `'!1 = distinct !{!1, !\"name\"}'`"
            reading.report.add(INVALID_VALUE, reading.first_line(scalar), message)
    for text, span in uses:
        reading.references().check_at(Reference("METADATA_ID", text), span)


def _span(scalar: Scalar, match: re.Match[str], group: int) -> Span:
    """Escapes and folded lines make offsets in the value useless."""
    whole = scalar.value_span
    return Span(*match.span(group)).shifted(whole.start) if _is_verbatim(scalar) else whole


def _is_verbatim(scalar: Scalar) -> bool:
    start, end = scalar.value_span
    return end - start == len(scalar.value)


def check_debug_variable(entry: Fields, reading: Reading) -> None:
    given = [key for key in _NODE_KINDS if (scalar := entry.get(key)) and scalar.value]
    if not given:
        return
    problems_before = len(reading.report)
    for key in given:
        _check_node(entry[key], _NODE_KINDS[key], reading)
    missing = [key for key in _NODE_KINDS if key not in given and entry.get(key, "") is not None]
    if missing and not entry.has_refused_keys and len(reading.report) == problems_before:
        message = f"`{given[0]}` needs {' and '.join(f'`{key}`' for key in missing)} beside it"
        reading.report.add(MISSING_KEY, entry.span(given[0]), message)


def _check_node(scalar: Scalar, kind: str, reading: Reading) -> None:
    written = mir_in(scalar)
    if re.fullmatch(r"!\s*[0-9]+", written):
        reference = Reference("METADATA_ID", written, kind)
        reading.references().check_at(reference, scalar.value_span)
    elif written != "!DIExpression()" or kind != "DIExpression":
        _check_inline_node(scalar, kind, reading)


def _check_inline_node(scalar: Scalar, kind: str, reading: Reading) -> None:
    """These are read as the operands that they can also be."""
    prefix = "debug-location " if kind == "DILocation" else ""
    is_right_kind = scalar.value.lstrip().startswith(f"!{kind}")
    node = parse_piece("argument", prefix + scalar.value.rstrip()) if is_right_kind else None
    if node is None:
        reading.report.add(INVALID_VALUE, scalar.span, f"expected a `!{kind}`, or the `!N` of one")
        return
    found = Report()
    for reference in read_operand(node, reading.target, found).references:
        reading.references().check_at(reference, scalar.value_span)
    for finding in found:
        if _is_verbatim(scalar):
            reading.report.append(shifted(finding, scalar.value_start - len(prefix)))
        else:
            reading.report.add(finding.rule, scalar.span, finding.message)
