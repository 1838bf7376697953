"""Reads a line from its whole syntax tree. That is the slow route, and the only one that can report."""

from collections.abc import Sequence

from mirls_backend.model import Target
from mirls_backend.model.findings import Finding, Report
from mirls_backend.readers.body.operations import (
    read_instruction,
)
from mirls_backend.readers.body.statements import (
    LiveIns,
    Statement,
    Successors,
    read_label,
    read_live_in,
    read_successor,
)
from mirls_grammar.body import Node, parse_line
from mirls_grammar.named_tuple import NamedTuple


class Line(NamedTuple):
    statements: Sequence[Statement]
    findings: Sequence[Finding]
    """Relative to the line's first word."""


def read_whole_line(text: str, target: Target) -> Line:
    tree, problem = parse_line(text)
    if problem:
        from mirls_backend.readers.body.salvage import salvage
        from mirls_backend.readers.body.syntax_errors import syntax_finding

        return Line(salvage(text, target), [syntax_finding(text, problem)])
    report = Report()
    statements = [
        _statement(child, target, report) if isinstance(child, Node) else str(child)
        for child in tree.children
    ]
    return Line(statements, report)


def _statement(node: Node, target: Target, report: Report) -> Statement:
    if node.kind == "instruction":
        return read_instruction(node, target, report)
    if node.kind == "label":
        return read_label(node, target, report)
    if node.kind == "successors":
        return Successors([read_successor(item, target, report) for item in node.nodes])
    live_ins = [live_in for item in node.nodes for live_in in read_live_in(item, target, report)]
    return LiveIns(live_ins, is_broken=bool(report))
