"""IR, generic instructions, legal ones, the target's, text."""

from mirls_backend.builder import BuildError
from mirls_backend.builder.draft import FunctionDraft
from mirls_backend.builder.file_draft import FileDraft
from mirls_backend.engine import Options
from mirls_backend.selector.build import build
from mirls_backend.selector.description.selection import selection_for
from mirls_backend.selector.select import select
from mirls_backend.selector.stubs import stub_module
from mirls_backend.selector.target_flags import target_flags
from mirls_backend.selector.translate.function import translate
from mirls_backend.selector.translate.labels import TakenLabels
from mirls_backend.source.printer import print_function
from mirls_grammar.llvm_ir.module import Entity, Module
from mirls_grammar.llvm_ir.syntax import IrError


def _add_function(
    file: FileDraft, module: Module, entity: Entity, labels: TakenLabels, *, is_generic: bool
) -> FunctionDraft:
    function = file.add_function(entity.name)
    tables = function.target.tables
    selection = selection_for(tables)
    if selection is None:
        raise IrError(f"mirls has no selection data for {tables.name}")
    routine = translate(module, entity, selection, labels)
    if not is_generic:
        # The generic form is built all the same: that checks it, and so the IR.
        build(routine, FunctionDraft(function.name, function.target, file.ir, tracks_liveness=True))
        select(routine, selection)
    build(routine, function)
    return function


def select_module(text: str, options: Options, *, is_generic: bool = False) -> str:
    """A whole `.mir` file, for every function that the IR defines."""
    module = Module(text)
    flags, keeps_cpu = target_flags(module, options)
    functions = [entity for entity in module.entities if entity.kind == "define"]
    if not functions:
        raise IrError("there is no function to select")
    line, labels = 0, TakenLabels(module, is_stubbed=True)
    try:
        file = FileDraft(
            options._replace(target=flags), stub_module(module, flags, labels, keeps_cpu=keeps_cpu)
        )
        for entity in functions:
            line = entity.statement.line
            _add_function(file, module, entity, labels, is_generic=is_generic)
        line = 0
        return file.checked_text()
    except BuildError as error:
        raise IrError(str(error), line) from None


def select_function(text: str, name: str, options: Options, first_line: int = 1) -> str:
    """The YAML document of one function, to go in a file that has `text` as its IR."""
    module = Module(text, first_line)
    entity = module.globals.get(name)
    if entity is None or entity.kind != "define":
        raise IrError(f"the IR does not define `@{name}`")
    try:
        file = FileDraft(options, text)
        function = _add_function(
            file, module, entity, TakenLabels(module, is_stubbed=False), is_generic=False
        )
        file.checked_text()
    except BuildError as error:
        raise IrError(str(error), entity.statement.line) from None
    return print_function(function.finished())
