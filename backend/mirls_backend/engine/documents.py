"""Checks one YAML document of a file, knowing nothing of where in the file it is."""

import traceback
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mirls_backend.engine.llvm_choice import LlvmChoice, Sign, choose_llvm
from mirls_backend.engine.no_target import needing_no_tables, no_target
from mirls_backend.engine.plugins import target_for
from mirls_backend.engine.quoted_body import QuotedBody
from mirls_backend.engine.rules import INTERNAL_ERROR, YAML_SYNTAX
from mirls_backend.engine.runner import runner_for
from mirls_backend.engine.screening import refusal_of
from mirls_backend.engine.signs import sign_among
from mirls_backend.engine.target_choice import TargetChoice
from mirls_backend.engine.yaml_problems import report_yaml_problem
from mirls_backend.facets.variants import Variants
from mirls_backend.model import NOWHERE, Function
from mirls_backend.model.command import Command
from mirls_backend.options import Options
from mirls_backend.readers.body.function import resolve_function
from mirls_backend.readers.body.ir import check_ir
from mirls_backend.source.diagnostics import Diagnostic, Report, with_suggestions
from mirls_backend.tables import TablesError
from mirls_grammar.documents import Document, content_start
from mirls_grammar.ir import IrModule
from mirls_grammar.ir.function import IrFunction
from mirls_grammar.text import LineIndex, Span, line_around
from mirls_grammar.yaml import Mapping, Null, Scalar, read_yaml


class Context(NamedTuple):
    """All that a document's result depends on, besides its own text."""

    llvm: LlvmChoice
    choice: TargetChoice
    module: IrModule | None
    llc_arguments: tuple[str, ...]
    commands: tuple[Command, ...]
    earlier_functions: frozenset[str] = frozenset()
    earlier_unnamed: int = 0
    """How many of the functions above have the name `''`."""


class CheckedDocument:
    def __init__(self, text: str) -> None:
        self.text = text
        self._mentions: dict[str, bool] = {}
        self.name: str | None = None
        self.name_span = NOWHERE
        self.function: Function | None = None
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


def check_in_stages(document: Document, context: Context, checked: CheckedDocument) -> Iterator[None]:
    """Fills in `checked`, which has its name by the first pause."""
    report = Report()
    try:
        if refusal := refusal_of(document):
            report.append(refusal)
        elif document.kind != "empty":
            yield from _check(document, checked, context, report)
            if quoted := checked.function and QuotedBody.of(document.text, checked.function.header):
                report[:] = map(quoted.placed, _findings(document._replace(text=quoted.text), context))
            elif report:
                report[:] = _concluded(document, checked, context, report)
    except TablesError:
        raise
    except Exception as bug:
        place = traceback.extract_tb(bug.__traceback__)[-1]
        message = (
            f"mirls failed here: {type(bug).__name__}: {bug} ({Path(place.filename).name}:{place.lineno})"
        )
        report[:] = [diagnostic._replace(misspelling=None) for diagnostic in report]
        report.add(INTERNAL_ERROR, checked.name_span, message)
    checked.diagnostics = report


def _findings(document: Document, context: Context) -> list[Diagnostic]:
    checked, report = CheckedDocument(document.text), Report()
    for _ in _check(document, checked, context, report):
        pass
    return _concluded(document, checked, context, report)


def _concluded(
    document: Document, checked: CheckedDocument, context: Context, report: Report
) -> list[Diagnostic]:
    """The findings as they stand for the file's LLVM, and with what other versions make of them."""
    function = checked.function
    if function and not context.choice.subtarget:
        report = Report(needing_no_tables(report, function))
    found = with_suggestions(report)
    if document.kind == "ir" and context.llvm.latitude.has_new_syntax:
        from mirls_backend.engine.leniency import softened_ir

        found = softened_ir(found, context.llvm.latitude)
    if not (function and any(diagnostic.rule.severity == "error" for diagnostic in found)):
        return _one_for_each_place(found)
    found = _one_for_each_place(_compared_with_other_versions(document, function, context, Report(found)))
    checked.sign = sign_among(found, document.text, context.llvm.version)
    latitude = _llvm_of(function.ir, context).latitude
    if not latitude.cause:
        return found
    from mirls_backend.engine.leniency import softened

    return softened(found, function, latitude)


def _name_in_ir(name: str | None, context: Context) -> str:
    """Each function named `''` is the IR's next that has only a number."""
    module = context.module
    if name != "" or module is None:
        return name or ""
    numbered = (module.functions.get(str(number)) for number in sorted(module.numbered_globals))
    defined = [function.name for function in numbered if function and not function.is_declaration]
    return defined[context.earlier_unnamed] if context.earlier_unnamed < len(defined) else ""


def _llvm_of(ir: IrFunction | None, context: Context) -> LlvmChoice:
    """A fork's dump has no `RUN:` line, but its IR names the CPU and features."""
    llvm, module = context.llvm, context.module
    if llvm.is_named or not (ir and module and module.has_target_attributes):
        return llvm
    sign = context.choice.sign_of_a_fork(ir)
    return llvm.in_a_fork(sign) if sign else llvm


def _check(document: Document, checked: CheckedDocument, context: Context, report: Report) -> Iterator[None]:
    text = document.text
    header, problems = read_yaml(text)
    for problem in problems:
        report_yaml_problem(text, problem, report)
    if document.kind == "ir" and context.module and not problems:
        check_ir(context.module, context.llvm.version, context.llc_arguments, report)
    if document.kind == "ir" or header is None or isinstance(header, Null):
        return
    if not isinstance(header, Mapping):
        if not problems:
            start = content_start(text, 0, len(text))
            first_line = Span(start, start + len(text[start : line_around(text, start).end].rstrip()))
            report.add(YAML_SYNTAX, first_line, "expected a function's keys, starting with `name:`")
        return
    name = header.get("name")
    if isinstance(name, Scalar):
        checked.name, checked.name_span = name.value, name.span
    yield
    module = context.module
    ir_name = _name_in_ir(checked.name, context)
    ir = module.functions.get(ir_name) if module and context.choice.may_vary_in(module) else None
    llvm = _llvm_of(ir, context)
    target = context.choice.target_of(ir, llvm.tables, has_new_names=llvm.latitude.has_new_names)
    if target:
        tables = Variants.of(target).under(context.llc_arguments)
        target = target_for(tables, is_cpu_known=target.is_cpu_known)
    function = Function(ir_name, target or no_target(llvm.tables), text, module)
    function.name_span = checked.name_span
    function.earlier_functions = context.earlier_functions
    function.llc_arguments, function.commands = context.llc_arguments, context.commands
    function.may_have_new_keys = llvm.latitude.has_new_syntax
    function.has_broken_header = bool(problems)
    yield from resolve_function(function, header, report)
    checked.function = function
    # llc verifies whatever it loads, even with `failsVerification`, unless selection has given up on it.
    if not function.failed_selection:
        runner = runner_for(function.target)
        yield
        runner.check_instructions(function, report)
        yield
        runner.check_function(function, report)


def _compared_with_other_versions(
    document: Document, function: Function, context: Context, report: Report
) -> list[Diagnostic]:
    from mirls_backend.rewrites.migration import advise

    def recheck(version: int) -> Report:
        llvm, found = choose_llvm(Options(version)), Report()
        other = context._replace(llvm=llvm, choice=context.choice.with_tables(llvm.tables))
        checked = CheckedDocument(document.text)
        for _ in _check(document, checked, other, found):
            pass
        if checked.function:
            checked.function.discard()
        return found

    return advise(function, report, recheck, may_upgrade=context.llvm.is_certain)


def _one_for_each_place(report: list[Diagnostic]) -> list[Diagnostic]:
    """Checks run from the plainest cause to the remotest effect, so the first error at a place stands."""
    kept: list[Diagnostic] = []
    errors: dict[Span, Diagnostic] = {}
    for diagnostic in report:
        if diagnostic.rule.severity == "error":
            errors.setdefault(diagnostic.span, diagnostic)
    seen: set[tuple[Span, str]] = set()
    for diagnostic in report:
        first = errors.get(diagnostic.span, diagnostic)
        is_effect = first.rule is not diagnostic.rule and diagnostic.rule is not INTERNAL_ERROR
        if not is_effect and (diagnostic.span, diagnostic.message) not in seen:
            seen.add((diagnostic.span, diagnostic.message))
            kept.append(diagnostic)
    return sorted(kept, key=lambda diagnostic: diagnostic.span)
