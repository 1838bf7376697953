"""A file's builder."""

import re
from textwrap import dedent, indent

from mirls_backend.builder.function import FunctionBuilder
from mirls_backend.builder.values import BuildError
from mirls_backend.engine import Engine, Options, TargetFlags
from mirls_backend.engine.target_choice import TargetChoice
from mirls_backend.model import Function
from mirls_backend.source.printer import print_function
from mirls_backend.tables import DEFAULT_VERSION, TablesError
from mirls_grammar.ir import scan_ir
from mirls_grammar.ir.words import quoted


class ModuleBuilder:
    """Builds one `.mir` file for a target. Without `ir`, it writes what little IR the functions need."""

    def __init__(
        self,
        triple: str,
        *,
        cpu: str = "",
        features: str = "",
        llvm_version: int = DEFAULT_VERSION,
        ir: str = "",
    ) -> None:
        self._start(Options(llvm_version, TargetFlags(triple, cpu=cpu, features=features)), ir)

    def _start(self, options: Options, ir: str) -> None:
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
        self._own_ir = dedent(ir).strip()
        self._own_names = scan_ir(self._own_ir)
        self._declarations: dict[str, str] = {}
        self._functions: dict[str, Function] = {}

    def function(self, name: str, *, tracks_liveness: bool = True) -> FunctionBuilder:
        """A new machine function. With `ir`, it is the body of the IR function of that name."""
        if not name or not name.isprintable():
            raise BuildError(f"{name!r} cannot name a function")
        if name in self._functions or name in self._declarations:
            raise BuildError(f"`{name}` is already defined")
        ir = self._own_names.functions.get(name)
        if self._own_ir and (ir is None or ir.is_declaration):
            raise BuildError(f"the module's IR does not define `@{name}`")
        target = self._choice.target_of(ir, self._options.tables())
        assert target is not None
        function = self._functions[name] = Function(name, target)
        function.tracks_liveness = tracks_liveness
        self._refresh_ir()
        return FunctionBuilder(function, self._refresh_ir)

    def declare(self, name: str, *, is_function: bool = False) -> str:
        """Adds an external variable or function to the IR, unless it is there, and gives its operand."""
        if not name:
            raise BuildError("a global needs a name")
        symbol = f"@{quoted(name)}"
        if name not in self._functions and name not in self._own_names.globals:
            self._declarations.setdefault(
                name, f"declare void {symbol}()" if is_function else f"{symbol} = external global i8"
            )
            self._refresh_ir()
        return symbol

    def text(self) -> str:
        """The file, with a `RUN:` line. What needs a whole function, such as liveness, is checked here."""
        text = self._print()
        analysis = Engine(self._options, keeps_functions=False).analyze(text)
        for diagnostic in analysis.diagnostics:
            if diagnostic.rule.severity == "error":
                number = analysis.position(diagnostic.span.start)[0]
                line = text.split("\n")[number].strip()
                raise BuildError(f"line {number + 1}, `{line}`: {diagnostic.message}", diagnostic.rule.name)
        return text

    def _print(self) -> str:
        triple, _, cpu, features, _ = self._options.target
        flags = f"-mtriple={triple}" + f" -mcpu={cpu}" * bool(cpu) + f" -mattr={features}" * bool(features)
        run_line = f"# RUN: llc {flags} -run-pass=none -verify-machineinstrs -o - %s\n"
        functions = self._functions.values()
        needs_ir = self._own_ir or self._declarations or any(map(_names_the_ir, functions))
        ir = f"--- |\n{indent(self._ir(), '  ')}\n...\n" if needs_ir else ""
        return run_line + ir + "".join(map(self._document, functions))

    def _document(self, function: Function) -> str:
        return print_function(function)

    def _ir(self) -> str:
        bodies = [self._own_ir] if self._own_ir else map(_stub, self._functions.values())
        return "\n".join([*bodies, *self._declarations.values()])

    def _refresh_ir(self) -> None:
        module = scan_ir(self._ir()) if self._declarations or not self._own_ir else self._own_names
        for function in self._functions.values():
            function.module, function.ir = module, module.functions.get(function.name)


def _names_the_ir(function: Function) -> bool:
    references = (reference for each in function.instructions() for reference in each.operation.references)
    return any(reference.kind in ("GLOBAL", "IR_BLOCK") for reference in references)


def _stub(function: Function) -> str:
    taken = (block.attributes.get("ir-block-address-taken") for block in function.blocks)
    blocks = "".join(f"\n{name.removeprefix('%ir-block.')}:\n  unreachable" for name in taken if name)
    return f"define void @{quoted(function.name)}() {{\n  unreachable{blocks}\n}}"
