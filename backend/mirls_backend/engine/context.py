"""What a document's result depends on, besides its own text."""

from typing import TYPE_CHECKING

from mirls_backend.engine.llvm_choice import LlvmChoice
from mirls_backend.engine.plugins import target_for
from mirls_backend.engine.target_choice import TargetChoice
from mirls_backend.facets.variants import Variants
from mirls_backend.model import Surroundings, Target
from mirls_backend.model.command import Command
from mirls_backend.model.omissions import Omissions
from mirls_grammar.named_tuple import NamedTuple

if TYPE_CHECKING:
    from mirls_grammar.ir.function import IrFunction
    from mirls_grammar.ir.module import IrModule


class Context(NamedTuple):
    """All but the IR, of which each function depends on its own part."""

    llvm: LlvmChoice
    choice: TargetChoice
    target: Target
    """Of the functions whose IR names no other."""
    llc_arguments: tuple[str, ...]
    commands: tuple[Command, ...]
    earlier_functions: frozenset[str] = frozenset()
    earlier_unnamed: int = 0
    """How many of the functions above have the name `''`."""
    omissions: Omissions = Omissions()


def context_of(
    llvm: LlvmChoice, choice: TargetChoice, llc_arguments: tuple[str, ...], commands: tuple[Command, ...]
) -> Context:
    return Context(llvm, choice, _target_of(None, llvm, choice, llc_arguments), llc_arguments, commands)


def under(llvm: LlvmChoice, context: Context) -> Context:
    """The same file, as another LLVM sees it."""
    choice = context.choice.with_tables(llvm.tables)
    target = _target_of(None, llvm, choice, context.llc_arguments)
    return context._replace(llvm=llvm, choice=choice, target=target)


def surroundings_of(
    name: str | None, context: Context, module: "IrModule | None"
) -> tuple[Surroundings, LlvmChoice]:
    ir_name, llvm, target = _name_in_ir(name, context, module), context.llvm, context.target
    if module and context.choice.may_vary_in(module) and (ir := module.functions.get(ir_name)):
        llvm = _llvm_of(ir, context, module)
        target = _target_of(ir, llvm, context.choice, context.llc_arguments)
    if context.omissions.processor and context.choice.subtarget:
        target = target_for(target.tables, is_cpu_known=False)
    surroundings = Surroundings(
        ir_name,
        target,
        module,
        context.earlier_functions,
        context.llc_arguments,
        context.commands,
        context.omissions,
    )
    return surroundings, llvm


def _target_of(
    ir: "IrFunction | None", llvm: LlvmChoice, choice: TargetChoice, llc_arguments: tuple[str, ...]
) -> Target:
    target = choice.target_of(ir, llvm.tables, has_new_names=llvm.latitude.has_new_names)
    if target is None:
        from mirls_backend.engine.no_target import no_target

        return no_target(llvm.tables)
    tables = Variants.of(target).under(llc_arguments)
    return target if tables is target.tables else target_for(tables, is_cpu_known=target.is_cpu_known)


def _name_in_ir(name: str | None, context: Context, module: "IrModule | None") -> str:
    """Each function named `''` is the IR's next that has only a number."""
    if name != "" or module is None:
        return name or ""
    numbered = (module.functions.get(str(number)) for number in sorted(module.numbered_globals))
    defined = [function.name for function in numbered if function and not function.is_declaration]
    return defined[context.earlier_unnamed] if context.earlier_unnamed < len(defined) else ""


def _llvm_of(ir: "IrFunction", context: Context, module: "IrModule") -> LlvmChoice:
    """A fork's dump has no `RUN:` line, but its IR names the CPU and features."""
    llvm = context.llvm
    if llvm.is_named or not module.has_target_attributes:
        return llvm
    sign = context.choice.sign_of_a_fork(ir)
    return llvm.in_a_fork(sign) if sign else llvm
