"""Checks a file one document at a time, reusing the result of each that has not changed."""

import re

from mirls_backend.engine.checked_file import CheckedFile, Part
from mirls_backend.engine.cohort import Cohort
from mirls_backend.engine.documents import CheckedDocument, Context
from mirls_backend.engine.inputs import Input, inputs_of
from mirls_backend.engine.llvm_choice import LlvmChoice, choose_llvm, shown_by
from mirls_backend.engine.parts import diagnostics_of
from mirls_backend.engine.screening import refusal_of_file
from mirls_backend.engine.signs import early_sign
from mirls_backend.engine.target_choice import choose_target, sign_of_a_forks_tool
from mirls_backend.model.command import Command, commands_of
from mirls_backend.options import Options
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.documents import Document, split_documents
from mirls_grammar.ir import IrModule, scan_ir
from mirls_grammar.ir.words import NAME, unquote
from mirls_grammar.run_lines import read_run_lines
from mirls_grammar.text import Span

_GLOBAL = re.compile(f"(?:@|callee: *'?)({NAME})")
_Results = dict[tuple[int, str, str, Context], CheckedDocument]
"""By length, start, kind and context, which is far less to hash than the whole text."""
_KEY_LENGTH = 100


class Engine:
    """Keep one for each open file: it remembers the last version's documents, and no more."""

    def __init__(self, options: Options = Options(), *, keeps_functions: bool = True) -> None:  # noqa: B008
        self.options = options
        self._keeps_functions = keeps_functions
        self._modules: dict[str, IrModule] = {}
        self._checked: _Results = {}

    def analyze(self, text: str, run: int = 0) -> CheckedFile:
        """`run` chooses among the targets of the `RUN:` lines; a part that has fewer takes its last."""
        refusal = refusal_of_file(text)
        run_lines = [] if refusal else read_run_lines(text)
        inputs = [] if refusal else inputs_of(text, run_lines)
        commands = commands_of(run_lines)
        earlier, self._checked = self._checked, {}
        documents: list[CheckedDocument] = []
        parts: list[Part] = []
        done = 0
        for given in inputs or [Input(Span(0, 0), [])]:
            if done < given.span.start:
                documents.append(CheckedDocument(text[done : given.span.start]))
            parts.append(self._check_input(text, given, run, commands, earlier, documents))
            done = given.span.end
        if done < len(text):
            documents.append(CheckedDocument(text[done:]))
        self._modules = {part.module.text: part.module for part in parts if part.module}
        analysis = CheckedFile(text, documents, parts, run_lines)
        diagnostics: list[Diagnostic] = [refusal] if refusal else []
        for part in parts:
            diagnostics += diagnostics_of(analysis, part)
        analysis.diagnostics = sorted(dict.fromkeys(diagnostics), key=lambda diagnostic: diagnostic.span)
        return analysis

    def _check_input(
        self,
        text: str,
        given: Input,
        run: int,
        commands: tuple[Command, ...],
        earlier: _Results,
        results: list[CheckedDocument],
    ) -> Part:
        documents = split_documents(given.span.of(text), (known.text for known in earlier.values()))
        ir = next((document.text for document in documents if document.kind == "ir"), None)
        module = None if ir is None else self._modules.get(ir) or scan_ir(ir)
        run_line = given.runs[min(run, len(given.runs) - 1)] if given.runs else None
        functions = [document.text for document in documents if document.kind == "function"]

        def context_for(llvm: LlvmChoice) -> Context:
            choice = choose_target(llvm.tables, self.options, run_line, module, functions)
            sign = choice.sign_of_a_fork() or sign_of_a_forks_tool(run_line)
            arguments = run_line.arguments if run_line else ()
            return Context(llvm.in_a_fork(sign) if sign else llvm, choice, module, arguments, commands)

        context = context_for(choose_llvm(self.options))
        if context.llvm.origin == "default" and (
            sign := early_sign(context.choice, run_line, "".join(functions[:1]))
        ):
            context = context_for(shown_by(sign))
        checked = self._check_documents(documents, context, earlier)
        if context.llvm.origin == "default" and (signs := [each.sign for each in checked if each.sign]):
            context = context_for(shown_by(max(signs, key=lambda sign: sign.version)))
            checked = self._check_documents(documents, context, earlier)
        first = len(results)
        results += checked
        return Part(
            given.span,
            range(first, len(results)),
            context.llvm,
            context.choice,
            module,
            run_line,
            len(given.runs),
        )

    def _check_documents(
        self, documents: list[Document], context: Context, earlier: _Results
    ) -> list[CheckedDocument]:
        results: list[CheckedDocument] = []
        names: set[str] = set()
        cohort = Cohort(keeps_functions=self._keeps_functions)
        by_key: _Results = {}
        for document in documents:
            own_context = context
            if context.module is None and ("@" in document.text or "callee:" in document.text):
                mentioned = map(unquote, _GLOBAL.findall(document.text))
                own_context = context._replace(earlier_functions=frozenset(names.intersection(mentioned)))
            key = len(document.text), document.text[:_KEY_LENGTH], document.kind, own_context
            checked = earlier.get(key)
            if checked is None or checked.text != document.text:
                checked = cohort.start(document, own_context)
            by_key[key] = checked
            if checked.name is not None:
                names.add(checked.name)
            if checked.name == "":
                context = context._replace(earlier_unnamed=context.earlier_unnamed + 1)
            results.append(checked)
        cohort.finish()
        self._checked |= by_key
        return results
