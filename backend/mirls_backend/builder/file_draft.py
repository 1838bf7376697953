"""A file under construction."""

import re
from textwrap import indent

from mirls_backend.builder.draft import FunctionDraft
from mirls_backend.builder.ir_draft import IrDraft
from mirls_backend.builder.values import BuildError
from mirls_backend.engine import Engine, Options
from mirls_backend.engine.target_choice import TargetChoice
from mirls_backend.model import Function
from mirls_backend.source.printer import print_function
from mirls_backend.tables import TablesError


class FileDraft:
    def __init__(self, options: Options, ir: str) -> None:
        flags = options.target
        if not re.fullmatch(r"[\w.,+-]*", "".join(flags), re.ASCII):
            raise BuildError("a triple, a CPU and features have only letters, digits and `_.,+-`")
        try:
            subtarget = options.tables().subtarget(flags.triple, None, flags.cpu, flags.features)
        except TablesError as error:
            raise BuildError(str(error)) from None
        if subtarget is None:
            raise BuildError(f"`{flags.triple}` is not a target that mirls knows")
        if not subtarget.cpu_is_known:
            raise BuildError(f"{subtarget.name} has no CPU `{flags.cpu}`")
        self._options = options
        self._choice = TargetChoice(flags, "flags", subtarget)
        self.ir = IrDraft(ir)
        self._functions: dict[str, FunctionDraft] = {}

    def add_function(self, name: str, *, tracks_liveness: bool = True) -> FunctionDraft:
        if not name or not name.isprintable():
            raise BuildError(f"{name!r} cannot name a function")
        if name in self._functions or name in self.ir.declarations:
            raise BuildError(f"`{name}` is already defined")
        ir = self.ir.given.functions.get(name) if self.ir.given else None
        if self.ir.given and (ir is None or ir.is_declaration):
            raise BuildError(f"the module's IR does not define `@{name}`")
        target = self._choice.target_of(ir, self._options.tables())
        assert target is not None
        self.ir.add_function(name)
        self._functions[name] = FunctionDraft(name, target, self.ir, tracks_liveness=tracks_liveness)
        return self._functions[name]

    def checked_text(self) -> str:
        text = self._print()
        checked = Engine(self._options, keeps_functions=False).analyze(text)
        for diagnostic in checked.diagnostics:
            if diagnostic.rule.severity == "error":
                number = checked.position(diagnostic.span.start)[0]
                line = text.split("\n")[number].strip()
                raise BuildError(f"line {number + 1}, `{line}`: {diagnostic.message}", diagnostic.rule.name)
        return text

    def _print(self) -> str:
        triple, _, cpu, features, _ = self._options.target
        flags = f"-mtriple={triple}" + f" -mcpu={cpu}" * bool(cpu) + f" -mattr={features}" * bool(features)
        run_line = f"# RUN: llc {flags} -run-pass=none -verify-machineinstrs -o - %s\n"
        functions = [function.finished() for function in self._functions.values()]
        needs_ir = self.ir.given or self.ir.declarations or any(map(_names_the_ir, functions))
        ir = f"--- |\n{indent(self.ir.text(), '  ')}\n...\n" if needs_ir else ""
        return run_line + ir + "".join(map(print_function, functions))


def _names_the_ir(function: Function) -> bool:
    references = (reference for each in function.instructions() for reference in each.operation.references)
    return any(reference.kind in ("GLOBAL", "IR_BLOCK") for reference in references)
