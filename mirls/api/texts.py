"""What a script can do with a whole text."""

from dataclasses import dataclass
from os import PathLike, fspath

from mirls.api.checking import Diagnostic, diagnostics_of, engine_for
from mirls.api.errors import ActionError, as_input_error, warn_of
from mirls.api.modules import Module, module_of
from mirls.batch.files import read_source
from mirls.errors import suggestion
from mirls.settings import SettingsFinder
from mirls_backend.engine.catalogue import all_actions
from mirls_backend.engine.rewriting import rewrite


@dataclass(frozen=True, kw_only=True)
class Simplified:
    text: str
    stale_lines: tuple[int, ...]
    """The FileCheck lines of `text`, counted from 1, that spell something which is gone or renumbered."""


def check(
    text: str, *, triple: str = "", cpu: str = "", features: str = "", llvm_version: int | None = None
) -> list[Diagnostic]:
    """What is wrong with a text, in order. A target given here wins over the text's own."""
    with as_input_error():
        engine = engine_for(triple, cpu, features, llvm_version)
        return diagnostics_of(engine.analyze(text), engine.options)


def check_file(
    path: str | PathLike[str],
    *,
    triple: str = "",
    cpu: str = "",
    features: str = "",
    llvm_version: int | None = None,
) -> list[Diagnostic]:
    """As `check`, but an LLVM checkout around the file tells its version. It reads no `mirls.toml`."""
    with as_input_error():
        text = read_source(fspath(path)).text
        checkout = None if llvm_version else SettingsFinder().checkout_of(path)
        engine = engine_for(triple, cpu, features, llvm_version, checkout)
        return diagnostics_of(engine.analyze(text), engine.options)


def parse(
    text: str, *, triple: str = "", cpu: str = "", features: str = "", llvm_version: int | None = None
) -> Module:
    """Always gives a module, with whatever could be read."""
    with as_input_error():
        engine = engine_for(triple, cpu, features, llvm_version)
        checked = engine.analyze(text)
        diagnostics = tuple(diagnostics_of(checked, engine.options))
    return module_of(checked, diagnostics)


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
    with as_input_error():
        engine = engine_for(triple, cpu, features, llvm_version)
        changed = rewrite(engine, text, action, None if line is None else line - 1)
    if line is not None and not changed.edit_count:
        reasons = "; ".join(reason for _, reason in changed.refusals) or "it does not apply there"
        raise ActionError(f"`{action}` is not offered on line {line}: {reasons}")
    warn_of(changed.note)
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

    with as_input_error():
        engine = engine_for(triple, cpu, features, llvm_version)
        try:
            result = simplifying.simplify(engine.analyze(text), engine.options, function, drops_ir=drop_ir)
        except simplifying.NotSimplifiedError as refusal:
            raise ActionError(str(refusal)) from None
    warn_of(result.note)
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

    with as_input_error():
        try:
            return select_module(
                ir, engine_for(triple, cpu, features, llvm_version).options, is_generic=generic
            )
        except IrError as refusal:
            raise ActionError(f"line {refusal.line}: {refusal}" if refusal.line else str(refusal)) from None
