"""Checks a file one document at a time, reusing the result of each that has not changed."""

import re

from mirls_backend.diagnostics import Diagnostic, Related, Report
from mirls_backend.engine.analysis import Analysis
from mirls_backend.engine.documents import CheckedDocument, Context, check_document
from mirls_backend.engine.options import Options
from mirls_backend.engine.rules import UNKNOWN_TARGET
from mirls_backend.engine.target_choice import choose_target
from mirls_backend.resolve.rules import REDEFINITION
from mirls_grammar.documents import Document, split_documents
from mirls_grammar.ir import IrModule, scan_ir
from mirls_grammar.ir_function import NAME, unquote
from mirls_grammar.run_lines import read_run_lines
from mirls_grammar.text import Span

_GLOBAL = re.compile(f"@({NAME})")


class Engine:
    """Keep one for each open file: it remembers the last version's documents, and no more."""

    def __init__(self, options: Options = Options(), *, keeps_functions: bool = True) -> None:  # noqa: B008
        self.options = options
        self._keeps_functions = keeps_functions
        self._module: IrModule | None = None
        self._checked: dict[tuple[str, str, Context], CheckedDocument] = {}

    def analyze(self, text: str) -> Analysis:
        documents = split_documents(text)
        module = self._scan_ir(documents)
        run_lines = read_run_lines(text)
        run_line = run_lines[0] if run_lines else None
        bodies = (document.text for document in documents if document.kind == "function")
        choice = choose_target(self.options, run_line, module, bodies)
        context = Context(self.options.tables(), choice, module, run_line.arguments if run_line else ())
        analysis = Analysis(text, self._check_documents(documents, context), choice, run_lines, module)
        diagnostics = [*_redefined_functions(analysis), *_target_notice(analysis)]
        for offset, document in zip(analysis.offsets, analysis.documents, strict=True):
            diagnostics += (analysis.place(diagnostic, offset) for diagnostic in document.diagnostics)
        analysis.diagnostics = sorted(diagnostics, key=lambda diagnostic: diagnostic.span)
        return analysis

    def _scan_ir(self, documents: list[Document]) -> IrModule | None:
        text = next((document.text for document in documents if document.kind == "ir"), None)
        if self._module is None or self._module.text != text:
            self._module = None if text is None else scan_ir(text)
        return self._module

    def _check_documents(self, documents: list[Document], context: Context) -> list[CheckedDocument]:
        earlier, self._checked = self._checked, {}
        results: list[CheckedDocument] = []
        names: set[str] = set()
        for document in documents:
            own_context = context
            if context.module is None and "@" in document.text:
                mentioned = map(unquote, _GLOBAL.findall(document.text))
                own_context = context._replace(earlier_functions=frozenset(names.intersection(mentioned)))
            key = document.text, document.kind, own_context
            checked = self._checked[key] = earlier.get(key) or check_document(document, own_context)
            if not self._keeps_functions:
                checked.function = None
            if checked.name is not None:
                names.add(checked.name)
            results.append(checked)
        return results


def _redefined_functions(analysis: Analysis) -> list[Diagnostic]:
    report = Report()
    first_spans: dict[str, Span] = {}
    for offset, document in zip(analysis.offsets, analysis.documents, strict=True):
        if document.name is not None:
            span = document.name_span.shifted(offset)
            first = first_spans.setdefault(document.name, span)
            if first is not span:
                message = (
                    f"`{document.name}` is already defined on line {analysis.position(first.start)[0] + 1}"
                )
                report.add(REDEFINITION, span, message, related=[Related(first, "the first")])
    return report


def _target_notice(analysis: Analysis) -> list[Diagnostic]:
    (flags, origin, subtarget), report = analysis.choice, Report()
    placed = zip(analysis.offsets, analysis.documents, strict=True)
    span = next((document.name_span.shifted(offset) for offset, document in placed if document.name), None)
    if span is None:
        return report
    if origin == "run-line":
        span = analysis.run_lines[0].span
    help = "name it in a `# RUN: llc -mtriple=...` line, or with `--triple`"
    if subtarget is None:
        named = flags.march or flags.triple
        cause = f"`{named}` is not a target that mirls knows" if named else "the target is not known"
        report.add(UNKNOWN_TARGET, span, f"{cause}, so only the syntax is checked", help=help)
    elif origin == "guess":
        message = f"the target is taken to be {subtarget.name}, and the CPU is not known"
        report.add(UNKNOWN_TARGET, span, message, help=help)
    elif not subtarget.cpu_is_known:
        message = f"LLVM {subtarget.llvm_version} has no {subtarget.name} CPU `{flags.cpu}`"
        report.add(UNKNOWN_TARGET, span, f"{message}, so features are not checked")
    return report
