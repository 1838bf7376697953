"""Checks a file one document at a time, reusing the result of each that has not changed."""

from typing import TYPE_CHECKING

from mirls_backend.engine.ageing import may_be_old, odd_intrinsics
from mirls_backend.engine.checked_file import CheckedFile, Part
from mirls_backend.engine.context import Context, context_of
from mirls_backend.engine.documents import CheckedDocument, Interrupted
from mirls_backend.engine.functions import Job, Pause
from mirls_backend.engine.harness import harness_diagnostics
from mirls_backend.engine.inputs import Input, inputs_of
from mirls_backend.engine.llvm_choice import LlvmChoice, choose_llvm, shown_by, with_tables
from mirls_backend.engine.parts import diagnostics_of
from mirls_backend.engine.results import Results
from mirls_backend.engine.screening import is_of_listing, refusal_of_file
from mirls_backend.engine.signs import early_sign
from mirls_backend.engine.target_choice import choose_target, sign_of_a_forks_tool
from mirls_backend.model.command import Command, commands_of
from mirls_backend.model.omissions import Omissions
from mirls_backend.options import Options
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.tables import TableSet
from mirls_grammar.documents import Document, split_documents
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.run_lines import RunLine
from mirls_grammar.ir.words import NAME, unquote
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

if TYPE_CHECKING:
    from mirls_grammar.ir.module import IrModule

_GLOBAL = lazy_pattern(f"(?:@|callee: *'?)({NAME})")


class Engine:
    """Keep one for each open file: it remembers the last version's documents, and no more."""

    def __init__(self, options: Options = Options(), *, keeps_functions: bool = True) -> None:  # noqa: B008
        self.options = options
        self.omissions = Omissions()
        """Of the next text, if that is made from a listing."""
        self._keeps_functions = keeps_functions
        self._tables: TableSet | None = None
        """In place of the options', for an engine that only tells what another LLVM makes of a text."""
        self._modules: list[IrModule | None] = []
        self._harness: Harness | None = None
        self._earlier = self._latest = Results()

    def analyze(self, text: str, run: int = 0, pause: Pause = lambda: None) -> CheckedFile:
        """`run` chooses among the targets of the `RUN:` lines; a part that has fewer takes its last."""
        self._latest = Results()
        try:
            checked = self._check_file(text, run, pause)
        except Interrupted:
            self._earlier = self._earlier.with_those_of(self._latest)
            raise
        self._earlier, self._modules = self._latest, [part.module for part in checked.parts]
        return checked

    def _check_file(self, text: str, run: int, pause: Pause) -> CheckedFile:
        refusal = refusal_of_file(text)
        harness = self._harness = Harness("" if refusal else text, self._harness)
        inputs = [] if refusal else inputs_of(harness)
        commands = commands_of(harness.run_lines)
        documents: list[CheckedDocument] = []
        parts: list[Part] = []
        done = 0
        for given in inputs or [Input(Span(0, 0), [])]:
            if done < given.span.start:
                documents.append(CheckedDocument(text[done : given.span.start]))
            run_line = given.runs[min(run, len(given.runs) - 1)] if given.runs else None
            own = split_documents(given.span.of(text), self._earlier.texts())
            module = self._module_of(own, len(parts))
            context, checked = self._check_input(own, module, run_line, commands, pause)
            indices = range(len(documents), len(documents) + len(checked))
            parts.append(
                Part(given.span, indices, context.llvm, context.choice, module, run_line, len(given.runs))
            )
            documents += checked
            done = given.span.end
        if done < len(text):
            documents.append(CheckedDocument(text[done:]))
        file = CheckedFile(text, documents, parts, harness)
        diagnostics: list[Diagnostic] = [refusal] if refusal else []
        if run == 0 and not self.omissions.header:
            file.harness_diagnostics = harness_diagnostics(file, self.options)
            diagnostics += file.harness_diagnostics
        for part in parts:
            diagnostics += self._with_changed_meanings(file, part, run)
        if any(map(is_of_listing, diagnostics)):
            from mirls_backend.engine.pasted import with_conversion

            diagnostics = [
                with_conversion(file, d, self.options) if is_of_listing(d) else d for d in diagnostics
            ]
        file.diagnostics = sorted(dict.fromkeys(diagnostics), key=lambda diagnostic: diagnostic.span)
        return file

    def _with_changed_meanings(self, file: CheckedFile, part: Part, run: int) -> list[Diagnostic]:
        found = diagnostics_of(file, part)
        if not part.choice.subtarget or part.llvm.latitude.has_new_names or self._tables:
            return found
        intrinsics = odd_intrinsics(part)
        if not (intrinsics or may_be_old(file, part, found)):
            return found
        from mirls_backend.engine.meanings import with_changed_meanings

        def reread(tables: TableSet) -> CheckedFile:
            other = Engine(self.options)
            other._tables = tables
            return other.analyze(file.text, run)

        return with_changed_meanings(file, part, found, intrinsics, reread)

    def _module_of(self, documents: list[Document], part: int) -> "IrModule | None":
        ir = next((document.text for document in documents if document.kind == "ir"), None)
        earlier = self._modules[part] if part < len(self._modules) else None
        if ir is None:
            return None
        from mirls_grammar.ir.module import scan_ir

        return earlier if earlier and earlier.text == ir else scan_ir(ir, earlier)

    def _check_input(
        self,
        documents: list[Document],
        module: "IrModule | None",
        run_line: RunLine | None,
        commands: tuple[Command, ...],
        pause: Pause,
    ) -> tuple[Context, list[CheckedDocument]]:
        functions = [document.text for document in documents if document.kind == "function"]

        def context_for(llvm: LlvmChoice) -> Context:
            choice = choose_target(llvm.tables, self.options, run_line, module, functions)
            sign = choice.sign_of_a_fork() or sign_of_a_forks_tool(run_line)
            arguments = run_line.arguments if run_line else ()
            context = context_of(llvm.in_a_fork(sign) if sign else llvm, choice, arguments, commands)
            return context._replace(omissions=self.omissions)

        context = context_for(with_tables(self._tables) if self._tables else choose_llvm(self.options))
        if context.llvm.origin == "imported" and context.choice.subtarget is None:
            # Nobody has named these tables, so the targets that they lack are checked as before.
            shipped = context_for(choose_llvm(Options(checkout=self.options.checkout)))
            context = shipped if shipped.choice.subtarget else context
        if context.llvm.origin == "default" and (
            sign := early_sign(context.choice, run_line, "".join(functions[:1]))
        ):
            context = context_for(shown_by(sign))
        checked = self._check_documents(documents, context, module, pause)
        if context.llvm.origin == "default" and (signs := [each.sign for each in checked if each.sign]):
            context = context_for(shown_by(max(signs, key=lambda sign: sign.version)))
            checked = self._check_documents(documents, context, module, pause)
        return context, checked

    def _check_documents(
        self, documents: list[Document], context: Context, module: "IrModule | None", pause: Pause
    ) -> list[CheckedDocument]:
        results: list[CheckedDocument] = []
        names: set[str] = set()
        for document in documents:
            if document.kind == "empty":
                results.append(CheckedDocument(document.text))
                continue
            job = Job(document.text, context, module, pause)
            if module is None and ("@" in document.text or "callee:" in document.text):
                mentioned = names.intersection(map(unquote, _GLOBAL.findall(document.text)))
                job = job._replace(context=context._replace(earlier_functions=frozenset(mentioned)))
            checked = self._earlier.check(document, job)
            if not self._keeps_functions:
                checked.checked = None
            self._latest.add(document, job, checked)
            if checked.name is not None:
                names.add(checked.name)
            if checked.name == "":
                context = context._replace(earlier_unnamed=context.earlier_unnamed + 1)
            results.append(checked)
        return results
