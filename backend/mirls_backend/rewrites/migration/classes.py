"""Registers that were in their operand's class, until that class changed."""

from mirls_backend.model import Instruction, Site, VirtualRegister
from mirls_backend.model.changes import Replace, SetClass
from mirls_backend.model.findings import Fix, upgrade
from mirls_backend.rewrites.migration.bridges import register_span, through_copies, through_low_parts
from mirls_backend.rewrites.migration.forms import older_forms
from mirls_backend.rewrites.migration.releases import Lineage
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.source.map import SourceMap
from mirls_backend.tables import Opcode, Register, RegisterClass, Subtarget


def with_new_class(source: SourceMap, diagnostic: Diagnostic, lineage: Lineage) -> Fix | None:
    for span in diagnostic.span, *(span for span, _ in diagnostic.related):
        instruction = source.instruction_at(span.start)
        index = source.operand_at(instruction, span.start) if instruction else None
        operand = instruction.register(index) if instruction and index is not None else None
        if not (instruction and operand) or index is None:
            continue
        if operand.physical:
            return _with_new_register(source, instruction, index, operand.physical, lineage)
        if virtual := source.function.virtual_at(instruction, index):
            return _with_new_virtual_class(source, virtual, lineage)
    return None


def _old_classes(opcode: Opcode, index: int, lineage: Lineage) -> list[tuple[Subtarget, RegisterClass]]:
    """Of that operand, in each older LLVM. An opcode may have gained operands before it."""
    name = next((name for name, at in lineage.own.named_operands(opcode).items() if at == index), "")
    found = []
    for tables, old in older_forms(lineage, opcode):
        place = tables.named_operands(old).get(name, index)
        if place < len(old.operands) and (register_class := old.operands[place].register_class):
            found.append((tables, register_class))
    return found


def register_in_new_class(
    register: Register, opcode: Opcode, index: int, lineage: Lineage
) -> Register | None:
    """If an older LLVM took it there: its lowest part, or the one register that it is the lowest part of."""
    wanted = opcode.operands[index].register_class
    was_right = any(
        (then := tables.register(register.name)) and old.contains(then)
        for tables, old in _old_classes(opcode, index, lineage)
    )
    if not (wanted and was_right):
        return None
    fitting = [
        member
        for member in wanted.registers
        if member.units & register.units
        and (_is_low_part(member, register, lineage.own) or _is_low_part(register, member, lineage.own))
    ]
    return fitting[0] if len(fitting) == 1 else None


def _is_low_part(part: Register, whole: Register, tables: Subtarget) -> bool:
    indices = (tables.subregister_index(name) for name, each in whole.subregisters.items() if each is part)
    return any(index and index.offset_bits == 0 for index in indices)


def _with_new_register(
    source: SourceMap, instruction: Instruction, index: int, register: Register, lineage: Lineage
) -> Fix | None:
    new = register_in_new_class(register, instruction.opcode, index, lineage)
    if new is None:
        return None
    change = Replace(register_span(source, (instruction, index)), f"${new.name}")
    return upgrade(
        f"Change to `${new.name}`", change, is_certain=is_same_to(instruction.opcode, register, new)
    )


def is_same_to(opcode: Opcode, old: Register, new: Register) -> bool:
    """A wider register may be more to read or write, unless the machine's instruction stays as it was."""
    return bool(new.bit & old.with_subregisters) or (new.encoding == old.encoding and not opcode.is_pseudo)


def _with_new_virtual_class(source: SourceMap, virtual: VirtualRegister, lineage: Lineage) -> Fix | None:
    own, tables = virtual.register_class, lineage.own
    if own is None:
        return None
    sites = virtual.definitions + virtual.uses
    demands = {site: wanted for site in sites if (wanted := _demand(tables, own, site))}
    misfits = [site for site, wanted in demands.items() if not wanted.has_subclass(own)]
    if not misfits or not all(_was_right(own, site, lineage) for site in misfits):
        return None
    has_parts = any(instruction.operands[index].subregister for instruction, index in sites)
    if narrower := _common_to(tables, own, *demands.values()):
        return upgrade(f"Make `{virtual}` `{narrower.name}`", SetClass(virtual.name, narrower))
    other = None if has_parts else _common_to(tables, *demands.values())
    # Only copies and the like are left to mind, and they carry the same bits either way.
    if other and (other.size_bits == own.size_bits or other.members == own.members):
        return upgrade(f"Make `{virtual}` `{other.name}`", SetClass(virtual.name, other))
    unmet = {site: demands[site] for site in misfits}
    return through_low_parts(source, own, unmet) or through_copies(source, own, unmet)


def _demand(tables: Subtarget, own: RegisterClass, site: Site) -> RegisterClass | None:
    """Of the whole register."""
    instruction, index = site
    described, part = instruction.opcode.operands, instruction.operands[index].subregister
    is_whole = len(described) == instruction.operation.explicit_count or instruction.opcode.is_variadic
    wanted = described[index].register_class if is_whole and index < len(described) else None
    return tables.matching_super_class(own, wanted, part) if wanted and part else wanted


def _common_to(tables: Subtarget, first: RegisterClass, *others: RegisterClass) -> RegisterClass | None:
    common: RegisterClass | None = first
    for other in others:
        common = common and tables.common_subclass(common, other)
    return common if common and common.is_allocatable else None


def _was_right(own: RegisterClass, site: Site, lineage: Lineage) -> bool:
    instruction, index = site
    part = instruction.operands[index].subregister
    for tables, wanted in _old_classes(instruction.opcode, index, lineage):
        then = tables.register_class(own.name)
        index_then = tables.subregister_index(part.name) if part else None
        if then and index_then:
            if tables.matching_super_class(then, wanted, index_then) is then:
                return True
        elif wanted.has_subclass(then) if then else _has_same_members(own, wanted):
            return True
    return False


def _has_same_members(first: RegisterClass, second: RegisterClass) -> bool:
    """So a class that has just been renamed is known in the older tables."""
    return {each.name for each in first.registers} == {each.name for each in second.registers}
