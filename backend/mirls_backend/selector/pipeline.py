"""IR, generic instructions, legal ones, the target's, text."""

from mirls_backend.builder import BuildError, ModuleBuilder
from mirls_backend.builder.function import FunctionBuilder
from mirls_backend.described.folder import DescribedTables
from mirls_backend.engine import Options, TargetFlags
from mirls_backend.model import Function
from mirls_backend.selector.build import build
from mirls_backend.selector.code import Routine
from mirls_backend.selector.description.selection import selection_for, shipped_file
from mirls_backend.selector.select import select
from mirls_backend.selector.stubs import stub_module
from mirls_backend.selector.translate.function import translate
from mirls_backend.source.printer import print_function
from mirls_backend.tables import TablesError
from mirls_grammar.llvm_ir.module import Entity, Module
from mirls_grammar.llvm_ir.syntax import IrError


class _Output(ModuleBuilder):
    def __init__(self, options: Options, ir: str) -> None:
        self._start(options, ir)
        self._calling_setjmp: set[Function] = set()

    def add(self, module: Module, entity: Entity, *, is_generic: bool) -> Function:
        builder = self.function(entity.name)
        function = self._functions[entity.name]
        tables = function.target.tables
        selection = selection_for(tables)
        if selection is None:
            raise IrError(f"mirls has no selection data for {tables.name}")
        routine = translate(module, entity, selection)
        if not is_generic:
            # The generic form is built all the same: that checks it, and so the IR.
            self._check(routine, function)
            select(routine, selection)
        build(routine, builder)
        if routine.exposes_returns_twice:
            self._calling_setjmp.add(function)
        return function

    def _document(self, function: Function) -> str:
        return print_function(function, ["exposesReturnsTwice"] * (function in self._calling_setjmp))

    @staticmethod
    def _check(routine: Routine, like: Function) -> None:
        scratch = Function(like.name, like.target, module=like.module)
        scratch.tracks_liveness = True
        build(routine, FunctionBuilder(scratch, lambda: None))


def select_module(text: str, options: Options, *, is_generic: bool = False) -> str:
    """A whole `.mir` file, for every function that the IR defines."""
    module = Module(text)
    flags, keeps_cpu = _target(module, options)
    functions = [entity for entity in module.entities if entity.kind == "define"]
    if not functions:
        raise IrError("there is no function to select")
    line = 0
    try:
        output = _Output(options._replace(target=flags), stub_module(module, flags, keeps_cpu=keeps_cpu))
        for entity in functions:
            line = entity.statement.line
            output.add(module, entity, is_generic=is_generic)
        line = 0
        return output.text()
    except BuildError as error:
        raise IrError(str(error), line) from None


def select_function(text: str, name: str, options: Options, first_line: int = 1) -> str:
    """The YAML document of one function, to go in a file that has `text` as its IR."""
    module = Module(text, first_line)
    entity = module.globals.get(name)
    if entity is None or entity.kind != "define":
        raise IrError(f"the IR does not define `@{name}`")
    try:
        output = _Output(options, text)
        function = output.add(module, entity, is_generic=False)
        output.text()
    except BuildError as error:
        raise IrError(str(error), entity.statement.line) from None
    return output._document(function)


def _target(module: Module, options: Options) -> tuple[TargetFlags, bool]:
    """The flags to select with, and whether the CPU that each function names still holds."""
    tables, given, settings = options.tables(), options.target, options.default_target
    descriptions = tables.descriptions if isinstance(tables, DescribedTables) else {}
    selectable = [name for name, described in descriptions.items() if described.selection]
    selectable += [name for name in tables.target_names if shipped_file(name) and name not in selectable]
    layers = [given, TargetFlags(module.triple), settings]
    named = next((each for each in layers if each.triple or each.march), None)
    if named is None and not selectable:
        raise IrError("the IR names no target; give one with `--triple`")
    found = tables.subtarget(named.triple or None, named.march or None) if named else None
    subtarget = found if named else tables.default_subtarget(selectable[0])
    if subtarget is None or selection_for(subtarget) is None:
        name = subtarget.name if subtarget else f"`{named and (named.triple or named.march)}`"
        advice = f"; it has for {', '.join(selectable)}, which `--triple` chooses" * bool(selectable)
        raise IrError(f"mirls has no selection data for {name}{advice}")

    if given.cpu and given.cpu not in subtarget.cpu_names:
        raise TablesError(f"{subtarget.name} has no CPU `{given.cpu}`")

    def is_for_it(flags: TargetFlags) -> bool:
        own = (
            tables.subtarget(flags.triple or None, flags.march or None)
            if flags.triple or flags.march
            else subtarget
        )
        return own is not None and own.name == subtarget.name

    default = settings if is_for_it(settings) else TargetFlags()
    triple = named.triple if named and named.triple and not named.march else subtarget.triple
    flags = TargetFlags(triple, cpu=given.cpu or default.cpu, features=given.features or default.features)
    return flags, not given.cpu and is_for_it(TargetFlags(module.triple))
