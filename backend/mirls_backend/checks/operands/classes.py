"""Registers against the class that their place demands."""

from collections.abc import Collection

from mirls_backend.checks.kinds import operation_check, virtuals_check
from mirls_backend.checks.operands.wording import place
from mirls_backend.model import (
    Function,
    Instruction,
    Site,
    Target,
    VirtualRegister,
    analysis,
)
from mirls_backend.model.changes import SetClass
from mirls_backend.model.findings import Fix, Related, Report
from mirls_backend.model.place import at_declaration, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Register, RegisterClass, SubregisterIndex, Subtarget
from mirls_backend.tables.versions import SUBREGISTERS_FIT_BY_OWN_CLASS_SINCE

REGISTER_CLASS = Rule(
    "register-class",
    "error",
    "A register is not in the class that its operand needs.",
    """
    A physical register must be a member of the operand's class. A virtual register's own class must be
    that class or a subclass of it, so that whatever the allocator picks will fit.
    """,
    """
    %0:gr64bit = LGHI 0
    $r2d = LG %0, 0, $noreg
    """,
)
SUBREGISTER_INDEX = Rule(
    "subregister-index",
    "error",
    "A virtual register's class does not have this subregister.",
    "Every register in the class must have the subregister. Generic registers have none.",
    """
    %0:gr32bit = LHI 0
    $r2l = COPY %0.subreg_l32
    """,
)


@operation_check(lambda opcode, _: any(operand.register_class for operand in opcode.operands))
def check_physical_classes(target: Target, instruction: Instruction, report: Report) -> None:
    described = instruction.opcode.operands
    for index, operand in instruction.operation.physicals:
        wanted = described[index].register_class if index < len(described) else None
        if wanted and operand.physical and not wanted.members & operand.physical.bit:
            _report_physical(target, instruction, index, operand.physical, wanted, report)


def _report_physical(
    target: Target,
    instruction: Instruction,
    index: int,
    register: Register,
    wanted: RegisterClass,
    report: Report,
) -> None:
    where = place(target, instruction.opcode, index)
    names = [f"`${member.name}`" for member in wanted.registers]
    shown = names if len(names) <= 4 else [*names[:3], f"and {len(names) - 3} more"]
    overlapping = [f"`${member.name}`" for member in wanted.registers if member.units & register.units]
    help = f"`{wanted.name}` has {', '.join(shown)}"
    if 0 < len(overlapping) <= 2:
        help = f"{' or '.join(overlapping)} is in that class, and overlaps it"
    message = f"{where} must be in class `{wanted.name}`, and `${register.name}` is not"
    report.add(REGISTER_CLASS, (instruction, index), message, help=help)


@virtuals_check
def check_virtual_classes(function: Function, virtuals: Collection[VirtualRegister], report: Report) -> None:
    for virtual in virtuals:
        own, misfits = virtual.register_class, []
        for site in virtual.definitions + virtual.uses:
            instruction, index = site
            described = instruction.opcode.operands
            wanted = described[index].register_class if index < len(described) else None
            is_plain = wanted is None or wanted is own or (own and wanted.subclasses >> own.number & 1)
            if is_plain and instruction.operands[index].subregister is None:
                continue
            if _is_misfit(function, virtual, site, report):
                misfits.append(site)
        if misfits:
            _report_misfits(function, virtual, misfits, report)


def check_classes_of(function: Function, instruction: Instruction, report: Report) -> None:
    """The same check, for a function that grows an instruction at a time."""
    for index, operand in instruction.operation.virtuals:
        virtual, site = function.virtuals[operand.text], (instruction, index)
        if _is_misfit(function, virtual, site, report):
            _report_misfits(function, virtual, [site], report)


def _is_misfit(function: Function, virtual: VirtualRegister, site: Site, report: Report) -> bool:
    """A subregister that the register lacks is no misfit, but is reported."""
    instruction, index = site
    if instruction in function.broken.instructions or virtual.name in function.broken.virtuals:
        return False
    part, described = instruction.operands[index].subregister, instruction.opcode.operands
    if part and not _check_subregister(function, virtual, site, part, report):
        return False
    has_class = index < len(described) and described[index].register_class is not None
    return has_class and not _fits(function.target.tables, virtual, site)


def _check_subregister(
    function: Function, virtual: VirtualRegister, site: Site, index: SubregisterIndex, report: Report
) -> bool:
    own, (instruction, position) = virtual.register_class, site
    supporting = own and own.subclass_with(index)
    if own and supporting is own:
        return True
    if own is None:
        message = f"`{virtual}` is generic, so it has no subregisters"
    else:
        message = f"`{virtual}` is `{own.name}`, and {'not all' if supporting else 'none'} of that class's"
        message += f" registers have a `{index.name}`"
    fixes = narrowing_fixes(function, virtual, (instruction, position), supporting)
    report.add(SUBREGISTER_INDEX, (instruction, position), message, fixes=fixes)
    return False


def _needed_class(tables: Subtarget, own: RegisterClass, site: Site) -> RegisterClass | None:
    """What the whole register must be in, for the part that the operand names to fit."""
    instruction, index = site
    wanted, operand = instruction.opcode.operands[index].register_class, instruction.register(index)
    if wanted and operand and operand.subregister:
        if tables.llvm_version < SUBREGISTERS_FIT_BY_OWN_CLASS_SINCE:
            own = tables.largest_legal_superclass(own)
        return tables.matching_super_class(own, wanted, operand.subregister)
    return wanted


def _fits(tables: Subtarget, virtual: VirtualRegister, site: Site) -> bool:
    own = virtual.register_class
    if own is None:
        return site[0].opcode.is_generic
    needed = _needed_class(tables, own, site)
    return needed is not None and needed.has_subclass(own)


def _report_misfits(
    function: Function, virtual: VirtualRegister, misfits: list[Site], report: Report
) -> None:
    """If the definition objects, or several uses want one other class, the register is the one mistake."""
    own = virtual.register_class
    own_name = f"`{own.name}`" if own else "generic"
    definition = virtual.definitions[0] if virtual.definitions else None
    origin = definition or (
        at_declaration(virtual.name) if virtual.name in function.header.virtuals else None
    )
    fixes = narrowing_fixes(function, virtual, misfits[0], _narrowed(function.target.tables, own, misfits))
    requirements = {site[0].opcode.operands[site[1]].register_class for site in misfits}
    uses_agree = len(requirements) == 1 and len({site[0] for site in misfits}) > 1
    if origin and own and (misfits[0] == definition or uses_agree):
        related = [Related(site, _demand(function.target, site)) for site in misfits if site != definition]
        elsewhere = "" if misfits[0] == definition else f" on {line_of(related[0].place)},"
        message = f"`{virtual}` is {own_name}, but{elsewhere} {_demand(function.target, misfits[0])}"
        report.add(REGISTER_CLASS, origin, message, related=related, fixes=fixes)
        return
    for site in misfits:
        is_elsewhere = origin and site != definition
        defined = f"defined as {own_name} on {line_of(origin)}" if origin and is_elsewhere else own_name
        report.add(
            REGISTER_CLASS,
            site,
            f"{_demand(function.target, site)}, but `{virtual}` is {defined}",
            related=[Related(origin, f"`{virtual}` is {own_name}")] if origin and is_elsewhere else [],
            fixes=fixes,
        )


def _demand(target: Target, site: Site) -> str:
    instruction, index = site
    wanted, operand = instruction.opcode.operands[index].register_class, instruction.register(index)
    assert wanted and operand
    part = f" from `.{operand.subregister.name}`" if operand.subregister else ""
    return f"{place(target, instruction.opcode, index)} needs `{wanted.name}`{part}"


def _narrowed(tables: Subtarget, own: RegisterClass | None, misfits: list[Site]) -> RegisterClass | None:
    for site in misfits:
        needed = own and _needed_class(tables, own, site)
        own = tables.common_subclass(own, needed) if own and needed else None
    return own


def narrowing_fixes(
    function: Function, virtual: VirtualRegister, misfit: Site, narrower: RegisterClass | None
) -> list[Fix]:
    """Whatever accepted the register's class accepts a subclass, so every mention can change at once."""
    if narrower is None or not narrower.is_allocatable:
        return []
    changes = (SetClass(virtual.name, narrower),)
    # A use may be a slip for another register, which has the right class.
    is_safe = virtual.definitions == [misfit] or not any(map(narrower.has_subclass, _classes_in(function)))
    return [Fix("narrow-class", f"Make `{virtual}` `{narrower.name}`", changes, is_safe)]


@analysis
def _classes_in(function: Function) -> set[RegisterClass]:
    return {virtual.register_class for virtual in function.virtuals.values() if virtual.register_class}
