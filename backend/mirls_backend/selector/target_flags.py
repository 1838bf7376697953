"""Chooses the target to select for."""

from mirls_backend.described.folder import DescribedTables
from mirls_backend.engine import Options, TargetFlags
from mirls_backend.selector.description.selection import selection_for, shipped_file
from mirls_backend.tables import TablesError
from mirls_grammar.llvm_ir.module import Module
from mirls_grammar.llvm_ir.syntax import IrError


def target_flags(module: Module, options: Options) -> tuple[TargetFlags, bool]:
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
