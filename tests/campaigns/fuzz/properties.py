"""What must hold for any text whatever. The fuzzer tries these, and so do seeded mutations."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mirls.linter import findings_of
from mirls.rules import known_rules
from mirls.settings import Settings
from mirls_backend.engine import Engine
from mirls_backend.engine.inputs import inputs_of
from mirls_grammar.body import parse_line
from mirls_grammar.documents import split_documents
from mirls_grammar.harness.reader import Harness
from mirls_grammar.ir.module import scan_ir
from mirls_grammar.text import Span
from mirls_grammar.yaml import read_yaml
from tests.snippets import complete

_RUN_LINES = [
    "# RUN: not --crash llc -mtriple=s390x \\\n# RUN:   -mattr=+a,-b -mcpu 'z15' < %s 2>&1 | FileCheck %s\n",
    "# DEFINE: %{c} = llc -march=x86\n# RUN: %if a %{ %{c} %s %} %else %{ llc %s %}\n# XFAIL: *\n",
    "# RUN: split-file %s %t && sed s/a/b/ %s > %t.mir\n; RUN: llc %t/a.mir -x mir\n#--- a.mir\n//--- b\n",
]


def _assert_inside(span: Span, text: str) -> None:
    assert 0 <= span.start <= span.end <= len(text), span


def grammar(text: str) -> None:
    for line in text.split("\n"):
        if problem := parse_line(line).problem:
            _assert_inside(problem.span, line)


def yaml(text: str) -> None:
    documents = split_documents(text)
    assert "".join(document.text for document in documents) == text
    for document in documents:
        for problem in read_yaml(document.text)[1]:
            _assert_inside(problem.span, document.text)
        if document.kind == "ir":
            scan_ir(document.text)


def run_lines(text: str) -> None:
    harness = Harness(text)
    assert not harness.is_expected_to_fail or "XFAIL:" in text
    for span in (
        *(run.span for run in harness.run_lines),
        *(given.span for given in inputs_of(harness)),
        *(word.span for command in harness.commands for word in command.arguments),
        *(piece.span for directive in harness.directives for piece in directive.pieces),
    ):
        _assert_inside(span, text)


def whole_file(text: str) -> None:
    for diagnostic, _, _ in findings_of(Engine().analyze(text), Settings()):
        assert diagnostic.rule.name != "internal-error", diagnostic.message
        edits = (edit for fix in diagnostic.fixes for edit in fix.edits)
        for placed in (diagnostic, *diagnostic.related, *edits):
            _assert_inside(placed.span, text)


def _files() -> list[str]:
    examples = sorted((Path(__file__).parents[3] / "examples").glob("*.mir"))
    rules = (rule for rule in known_rules().values() if rule.example)
    return [
        *(path.read_text(encoding="utf-8") for path in examples),
        *(f"# RUN: llc {rule.flags} %s\n{complete(rule.example)}" for rule in rules),
    ]


def _body_lines() -> list[str]:
    bodies = (text.partition("body: |\n")[2] for text in _files())
    return sorted({line.strip() for body in bodies for line in body.split("\n")} - {""})


class Property(NamedTuple):
    check: Callable[[str], None]
    seeds: Callable[[], list[str]]


PROPERTIES = {
    "grammar": Property(grammar, _body_lines),
    "yaml": Property(yaml, _files),
    "run-lines": Property(run_lines, _RUN_LINES.copy),
    "whole-file": Property(whole_file, _files),
}
