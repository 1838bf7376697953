"""Checks one YAML document of a file, knowing nothing of where in the file it is."""

import os
from functools import cached_property

from mirls_backend.engine.conclusion import concluded, concluded_ir, one_for_each_place
from mirls_backend.engine.functions import CheckedFunction, Job, check_edited_body, check_function
from mirls_backend.engine.llvm_choice import Sign
from mirls_backend.engine.quoted_body import QuotedBody
from mirls_backend.engine.rules import INTERNAL_ERROR
from mirls_backend.engine.screening import refusal_of
from mirls_backend.model.findings import Report
from mirls_backend.readers.places import NOWHERE
from mirls_backend.readers.yaml_problems import YAML_SYNTAX, report_yaml_problem
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.source.placing import placed
from mirls_backend.tables import TablesError
from mirls_grammar.documents import Document, content_start
from mirls_grammar.text import LineIndex, Span, line_around
from mirls_grammar.yaml import Mapping, Node, Null, Scalar, read_function_yaml


class Interrupted(Exception):
    """For a `Pause` to raise."""


class CheckedDocument:
    def __init__(self, text: str) -> None:
        self.text = text
        self._mentions: dict[str, bool] = {}
        self.name: str | None = None
        self.name_span = NOWHERE
        self.checked: CheckedFunction | None = None
        self.diagnostics: list[Diagnostic] = []
        self.sign: Sign | None = None
        """That it is for a newer LLVM than it was checked against."""

    def mentions(self, word: str) -> bool:
        if word not in self._mentions:
            self._mentions[word] = word in self.text
        return self._mentions[word]

    @cached_property
    def line_count(self) -> int:
        return self.text.count("\n")

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text)


def check_document(
    document: Document, job: Job, earlier: CheckedFunction | None, *, is_same_ir: bool
) -> CheckedDocument:
    """`earlier` is what the document seems to have been before an edit, in the same context."""
    result = CheckedDocument(document.text)
    try:
        if refusal := refusal_of(document):
            result.diagnostics = [refusal]
        elif earlier and is_same_ir and (checked := check_edited_body(job, earlier)):
            _take_name(result, checked.source.header)
            _conclude(result, job, checked)
        else:
            _check(result, document, job, earlier)
    except (TablesError, Interrupted):
        raise
    except Exception as bug:
        result.diagnostics = [Diagnostic(INTERNAL_ERROR, result.name_span, failure_of(bug))]
    return result


def _check(result: CheckedDocument, document: Document, job: Job, earlier: CheckedFunction | None) -> None:
    text = document.text
    node, report = _read_yaml(text)
    if document.kind == "ir":
        if job.module and not report:
            from mirls_backend.readers.body.ir import check_ir

            check_ir(job.module, job.context.llvm.version, job.context.llc_arguments, report)
        result.diagnostics = concluded_ir(report, job.context.llvm)
    elif isinstance(node, Mapping):
        _take_name(result, node)
        _conclude(result, job, check_function(job, node, report, earlier))
        if quoted := QuotedBody.of(text, node):
            _check_as_block(result, job._replace(text=quoted.text), quoted)
    else:
        if not (report or node is None or isinstance(node, Null)):
            start = content_start(text, 0, len(text))
            first_line = Span(start, start + len(text[start : line_around(text, start).end].rstrip()))
            report.add(YAML_SYNTAX, first_line, "expected a function's keys, starting with `name:`")
        result.diagnostics = one_for_each_place([placed(None, finding) for finding in report])


def _check_as_block(result: CheckedDocument, job: Job, quoted: QuotedBody) -> None:
    node, report = _read_yaml(job.text)
    if isinstance(node, Mapping):
        found, result.sign = concluded(job, check_function(job, node, report, None))
        result.diagnostics = [*map(quoted.placed, found)]


def _read_yaml(text: str) -> tuple[Node | None, Report]:
    (node, problems), report = read_function_yaml(text), Report()
    for problem in problems:
        report_yaml_problem(text, problem, report)
    return node, report


def _take_name(result: CheckedDocument, header: Mapping) -> None:
    if isinstance(name := header.get("name"), Scalar):
        result.name, result.name_span = name.value, name.span


def _conclude(result: CheckedDocument, job: Job, checked: CheckedFunction) -> None:
    result.checked = checked
    if checked.findings:
        result.diagnostics, result.sign = concluded(job, checked)


def failure_of(bug: Exception) -> str:
    import traceback

    place = traceback.extract_tb(bug.__traceback__)[-1]
    return (
        f"mirls failed here: {type(bug).__name__}: {bug} ({os.path.basename(place.filename)}:{place.lineno})"
    )
