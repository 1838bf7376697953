"""The public Python API. Its results are plain values, so that the model behind them can change."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike, fspath
from typing import Literal

from mirls.batch.files import read_source
from mirls.errors import UserError, suggestion
from mirls.linter import LaterRuns, findings_of
from mirls.reports.placing import entry_of
from mirls.settings import Settings, SettingsFinder
from mirls_backend import model
from mirls_backend.builder import BlockBuilder as BlockBuilder
from mirls_backend.builder import BuildError as BuildError
from mirls_backend.builder import FunctionBuilder as FunctionBuilder
from mirls_backend.builder import ModuleBuilder as ModuleBuilder
from mirls_backend.builder import Register as Register
from mirls_backend.engine import CheckedFile, Checkout, Engine, Options, TargetFlags
from mirls_backend.engine.catalogue import all_actions
from mirls_backend.engine.checked_file import PlacedFunction
from mirls_backend.engine.rewriting import rewrite
from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.source.text_edits import apply_edits
from mirls_backend.tables import TablesError


class InputError(ValueError):
    """A file cannot be read as text, or there are no tables for the LLVM version."""


class StaleChecksWarning(UserWarning):
    """The text that is returned is a test whose FileCheck lines may need updating. The message says why."""


class ActionError(ValueError):
    """An action is unknown or refused, or a text cannot be simplified or selected. The message says why."""


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """Lines and columns count from 1, in code points, and the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int
    severity: Literal["error", "warning", "hint"]
    rule: str
    message: str
    help: str
    expected: bool = False
    """It is in a test that is meant to fail, so `mirls check` passes in spite of it."""


@dataclass(frozen=True, kw_only=True)
class Instruction:
    line: int
    opcode: str
    """Empty if the target has no such opcode."""
    operands: tuple[str, ...]
    """As MIR spells them, results first and implicit registers last."""
    memory_operands: tuple[str, ...]
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, kw_only=True)
class Block:
    number: int
    successors: tuple[int, ...]
    """The numbers of blocks, as listed or as llc would infer them."""
    live_ins: tuple[str, ...]
    instructions: tuple[Instruction, ...]


@dataclass(frozen=True, kw_only=True)
class Function:
    name: str
    target: str
    """LLVM's name for the backend, such as `SystemZ`; empty if it is not known."""
    blocks: tuple[Block, ...]


@dataclass(frozen=True, kw_only=True)
class Module:
    functions: tuple[Function, ...]
    diagnostics: tuple[Diagnostic, ...]
    _text: str = field(repr=False)

    def __str__(self) -> str:
        """The file with its comments, spaced as llc prints it."""
        return apply_edits(self._text, formatting_edits(self._text))


@dataclass(frozen=True, kw_only=True)
class Simplified:
    text: str
    stale_lines: tuple[int, ...]
    """The FileCheck lines of `text`, counted from 1, that spell something which is gone or renumbered."""


def check(
    text: str, *, triple: str = "", cpu: str = "", features: str = "", llvm_version: int | None = None
) -> list[Diagnostic]:
    """What is wrong with a text, in order. A target given here wins over the text's own."""
    with _as_input_error():
        engine = _engine(triple, cpu, features, llvm_version)
        return _diagnostics(engine.analyze(text), engine.options)


def check_file(
    path: str | PathLike[str],
    *,
    triple: str = "",
    cpu: str = "",
    features: str = "",
    llvm_version: int | None = None,
) -> list[Diagnostic]:
    """As `check`, but an LLVM checkout around the file tells its version. It reads no `mirls.toml`."""
    with _as_input_error():
        text = read_source(fspath(path)).text
        checkout = None if llvm_version else SettingsFinder().checkout_of(path)
        engine = _engine(triple, cpu, features, llvm_version, checkout)
        return _diagnostics(engine.analyze(text), engine.options)


def parse(
    text: str, *, triple: str = "", cpu: str = "", features: str = "", llvm_version: int | None = None
) -> Module:
    """Always gives a module, with whatever could be read."""
    with _as_input_error():
        engine = _engine(triple, cpu, features, llvm_version)
        checked = engine.analyze(text)
        diagnostics = tuple(_diagnostics(checked, engine.options))
    placed = {each.function: each for each in checked.functions}
    functions = tuple(_function(placed[function], checked) for function in checked.model.functions)
    return Module(functions=functions, diagnostics=diagnostics, _text=text)


def apply_action(
    text: str,
    action: str,
    *,
    line: int | None = None,
    triple: str = "",
    cpu: str = "",
    features: str = "",
    llvm_version: int | None = None,
) -> str:
    """The text after an action such as `fold-to-mvc`: at `line`, or else wherever it is offered."""
    names = {known.name for known in all_actions()}
    if action not in names:
        raise ActionError(f"there is no action `{action}`{suggestion(action, names)}")
    with _as_input_error():
        engine = _engine(triple, cpu, features, llvm_version)
        changed = rewrite(engine, text, action, None if line is None else line - 1)
    if line is not None and not changed.edit_count:
        reasons = "; ".join(reason for _, reason in changed.refusals) or "it does not apply there"
        raise ActionError(f"`{action}` is not offered on line {line}: {reasons}")
    _warn_of(changed.note)
    return changed.text


def simplify(
    text: str,
    *,
    function: str | None = None,
    drop_ir: bool = False,
    triple: str = "",
    cpu: str = "",
    features: str = "",
    llvm_version: int | None = None,
) -> Simplified:
    """A dump, or one function of it, as a short test. With `drop_ir`, llc may make other code of it."""
    from mirls_backend import simplify as simplifying

    with _as_input_error():
        engine = _engine(triple, cpu, features, llvm_version)
        try:
            result = simplifying.simplify(engine.analyze(text), engine.options, function, drops_ir=drop_ir)
        except simplifying.NotSimplifiedError as refusal:
            raise ActionError(str(refusal)) from None
    _warn_of(result.note)
    return Simplified(text=result.text, stale_lines=result.stale_lines)


def select(
    ir: str,
    *,
    generic: bool = False,
    triple: str = "",
    cpu: str = "",
    features: str = "",
    llvm_version: int | None = None,
) -> str:
    """A `.mir` file for every function that the LLVM IR defines."""
    from mirls_backend.selector import IrError, select_module

    with _as_input_error():
        try:
            return select_module(ir, _engine(triple, cpu, features, llvm_version).options, is_generic=generic)
        except IrError as refusal:
            raise ActionError(f"line {refusal.line}: {refusal}" if refusal.line else str(refusal)) from None


def _warn_of(note: str) -> None:
    if note:
        warnings.warn(note, StaleChecksWarning, stacklevel=3)


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except (UserError, TablesError) as problem:
        raise InputError(str(problem)) from None


def _engine(
    triple: str, cpu: str, features: str, llvm_version: int | None, checkout: Checkout | None = None
) -> Engine:
    return Engine(
        Options(llvm_version or 0, TargetFlags(triple, cpu=cpu, features=features), checkout=checkout)
    )


def _diagnostics(checked: CheckedFile, options: Options) -> list[Diagnostic]:
    findings = findings_of(checked, Settings(), LaterRuns(options).after(checked))
    entries = (entry_of("", checked, finding) for finding in findings)
    return [
        Diagnostic(
            line=entry.place.line,
            column=entry.place.column,
            end_line=entry.place.end_line,
            end_column=entry.place.end_column,
            severity=entry.severity,
            rule=entry.rule,
            message=entry.message,
            help=entry.help,
            expected=entry.is_expected,
        )
        for entry in entries
    ]


def _function(placed: PlacedFunction, checked: CheckedFile) -> Function:
    function = placed.function
    blocks = tuple(
        Block(
            number=block.number,
            successors=tuple(successor.number for successor in function.successors[block]),
            live_ins=tuple(f"${live_in.register.name}" for live_in in block.live_ins),
            instructions=tuple(_instruction(each, placed, checked) for each in block.instructions),
        )
        for block in function.blocks
    )
    return Function(name=function.name, target=function.target.tables.name, blocks=blocks)


def _instruction(instruction: model.Instruction, placed: PlacedFunction, checked: CheckedFile) -> Instruction:
    offset, source = placed
    is_broken = instruction in source.function.broken.instructions
    return Instruction(
        line=checked.position(offset + source.line_start(instruction))[0] + 1,
        opcode=instruction.opcode.name,
        operands=tuple(map(str, instruction.operands)),
        memory_operands=tuple(map(str, instruction.memory_operands)),
        _text=source.span(instruction).of(source.text) if is_broken else str(instruction.operation),
    )
