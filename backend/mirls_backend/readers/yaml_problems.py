"""Turns what the YAML reader could not read into findings, with the repairs that are plain."""

import re

from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix, Report
from mirls_backend.model.rule import Rule
from mirls_grammar.text import Span, SyntaxProblem, line_around

YAML_SYNTAX = Rule(
    "yaml-syntax",
    "error",
    "The YAML around the function bodies cannot be read.",
    """
    A file is a series of YAML documents between `---` and `...`: the IR first, if there is any, and
    then one for each function. Indent with spaces, and keep a body's lines under its `body: |`.
    """,
    """
    name: f
    stack: [ { id: 0, size: 8
    body: |
      bb.0:
    """,
)
IGNORED_TEXT = Rule(
    "ignored-text",
    "warning",
    "llc stops reading the file here, and says nothing.",
    """
    To YAML, a `%` in the first column starts a directive. llc ends the file at one that it does not know,
    so the rest of the function and all later functions are dropped, and a test may pass for no reason.
    """,
    """
    body: |
      bb.0:
    %0:gr64bit = LGHI 1
    """,
)


def report_yaml_problem(text: str, problem: SyntaxProblem, report: Report) -> None:
    rule = IGNORED_TEXT if problem.kind == "ignored-text" else YAML_SYNTAX
    fix = _fix(text, problem)
    report.add(rule, problem.span, problem.message, fixes=[fix] if fix else [])


def _fix(text: str, problem: SyntaxProblem) -> Fix | None:
    span, kind = problem.span, problem.kind
    after = Span(span.end, span.end)
    if kind == "no-final-newline":
        return Fix("final-newline", "End the file with a line break", (Replace(after, "\n"),), is_safe=True)
    if kind == "missing-space":
        return Fix("space-after-colon", "Add a space", (Replace(after, " "),), is_safe=True)
    if kind == "unquoted-value":
        quoted = "'" + span.of(text).replace("'", "''") + "'"
        return Fix("quote-value", "Put the value in quotes", (Replace(span, quoted),))
    line = line_around(text, span.start)
    if kind in ("trailing-spaces", "tab") and (blanks := re.fullmatch(r"([ \t]+)\r?\n?", line.of(text))):
        edit = Replace(Span(line.start, line.start + blanks.end(1)), "")
        return Fix("clear-blank-line", "Remove the white space", (edit,), is_safe=True)
    return None
