"""Finds what `overwrites.py` describes. It loads only for functions that may have it."""

from collections.abc import Iterator
from itertools import islice

from mirls_backend.analyses.live_registers import is_conditional, parts_of
from mirls_backend.analyses.next_reads import NextRead, Value, changes_value, is_computed_with, next_read
from mirls_backend.analyses.paths import MOST_PATHS, along, stops_on
from mirls_backend.analyses.reaching_definitions import reaching_definitions
from mirls_backend.analyses.register_effects import effect_of, has_broken_edges
from mirls_backend.analyses.slot_uses import slot_uses
from mirls_backend.analyses.special_registers import reserved_registers, saved_registers
from mirls_backend.checks.liveness.repairs import MOST_RELATED, operand_at
from mirls_backend.checks.liveness.rules import EARLY_RESTORE, HIDDEN_DEFINITION
from mirls_backend.facets.hidden_writes import HiddenWrite, HiddenWrites
from mirls_backend.model import Function, Instruction, Site
from mirls_backend.model.findings import Finding, Related, Report
from mirls_backend.model.place import at_opcode, line_of
from mirls_backend.tables import Register


def report_hidden_write(function: Function, instruction: Instruction, report: Report) -> None:
    for hidden in HiddenWrites.of(function.target).of_instruction(instruction):
        register, read = hidden.register, _read_despite(function, instruction, hidden)
        if read is None:
            continue
        makers = _makers(function, instruction, register)
        # A range may load again what the prologue stored from a register that nothing has touched.
        if not makers and register.is_allocatable and not hidden.is_early:
            continue
        who = "the callee" if read.site[0] is instruction else line_of(read.site)
        report.add(
            HIDDEN_DEFINITION,
            read.site if hidden.is_early else at_opcode(instruction),
            f"`${register.name}` is overwritten before {who} reads it{along(read.path)}:"
            f" `{instruction.opcode.name}` {hidden.reason}",
            related=[
                *_made_here(makers),
                *stops_on(read.path),
                *[Related(read.site, "read here")] * (not hidden.is_early),
            ],
        )
        return


def _read_despite(function: Function, instruction: Instruction, hidden: HiddenWrite) -> NextRead | None:
    register = hidden.register
    if hidden.is_early:
        reads = effect_of(instruction.operation).reads
        index = next((index for index, read in reads if read.units & register.units), None)
        return None if index is None else NextRead((instruction, index), [])
    if effect_of(instruction.operation).written & register.with_subregisters:
        return None
    value = Value(None, parts_of(register))
    return next_read(function, instruction.block, instruction.index + 1, value, _needs_value)


def _needs_value(site: Site) -> bool:
    return is_computed_with(site) and not site[0].is_frame_code


def _makers(function: Function, instruction: Instruction, register: Register) -> list[Site]:
    """The function's own code that has put a value in the register, before the instruction."""
    return [
        site
        for site in reaching_definitions(function, instruction, register).definitions
        if changes_value(site[0])
        and not (operand_at(site).is_dead or site[0].opcode.is_call or site[0].is_frame_code)
    ]


def _made_here(makers: list[Site]) -> list[Related]:
    return [Related(site, "the value that is lost is made here") for site in makers[:MOST_RELATED]]


def report_early_restores(function: Function, report: Report) -> None:
    if not has_broken_edges(function):
        report.extend(islice(_of_epilogues(function), MOST_PATHS))
        report.extend(islice(_of_borrowed_registers(function), MOST_PATHS))


def _of_epilogues(function: Function) -> Iterator[Finding]:
    for restore in function.instructions():
        for register in _restored_by(function, restore) if restore.opcode.may_load else ():
            value = Value(None, parts_of(register))
            if read := next_read(function, restore.block, restore.index + 1, value, _needs_value):
                makers = _makers(function, restore, register)
                if not _has_no_use_for_old_value(function, register, read.site):
                    makers = [site for site in makers if _is_never_read(function, site)]
                if makers and not _is_return_address(read.site):
                    yield _finding(restore, register, makers, read)


def _restored_by(function: Function, load: Instruction) -> list[Register]:
    saved, written = saved_registers(function), effect_of(load.operation).written
    is_flagged = "frame-destroy" in load.operation.flags
    if not (is_flagged or written & saved) or load.opcode.is_call or is_conditional(load):
        return []
    results = [each.physical for _, each in load.operation.physicals if each.is_def and each.physical]
    reserved, objects = reserved_registers(function).maybe, function.frame.objects
    slots = [objects[each.slot] for each in load.memory_operands if each.slot and each.slot in objects]
    slots = slots or [use.slot for use in slot_uses(function).accesses.get(load, ())]
    if slots and saved:
        results = [each for each in results if any(slot.callee_saved is each for slot in slots)]
    # A load of a range has no slots to show, but it takes the stack pointer along.
    elif not (is_flagged or any(each.bit & reserved & saved for each in results)):
        return []
    return [each for each in results if each.is_allocatable and not each.bit & reserved]


def _is_return_address(read: Site) -> bool:
    opcode = read[0].opcode
    return opcode.is_return and not opcode.is_call and not operand_at(read).is_implicit


def _has_no_use_for_old_value(function: Function, register: Register, read: Site) -> bool:
    """A return lists what it hands back, a tail call may pass on an argument, and an epilogue that has no
    flags may move a register aside while it needs one more.
    """
    reader, saved = read[0], saved_registers(function)
    return not (
        operand_at(read).is_implicit
        or (saved and not register.bit & saved)
        or any(register.units & argument.units for argument, _ in function.header.live_ins)
        or any(
            effect_of(each.operation).written & register.bit
            for each in reader.block.instructions[reader.index :]
        )
    )


def _is_never_read(function: Function, definition: Site) -> bool:
    instruction, operand = definition[0], operand_at(definition)
    if operand.is_implicit or instruction.opcode.num_defs != 1 or instruction.opcode.has_side_effects:
        return False
    return next_read(function, instruction.block, instruction.index + 1, Value.of(operand)) is None


def _of_borrowed_registers(function: Function) -> Iterator[Finding]:
    """A register that is parked in a slot, given a value, and loaded back before anything has read that."""
    parked: dict[str, tuple[Instruction, str]] = {}
    for instruction, accesses in slot_uses(function).accesses.items():
        use = accesses[0]
        data = use.access.whole_register
        operand = None if data is None or use.offset != 0 else instruction.register(data)
        if operand is None or operand.physical is None or not use.slot.is_spill_slot or use.slot.callee_saved:
            continue
        store, name = parked.get(use.slot.slot, (None, ""))
        if use.access.is_store:
            parked[use.slot.slot] = instruction, operand.text
        elif store and store.block is instruction.block and name == operand.text:
            maker = _unread_value(store, instruction, operand.physical)
            value, start = Value.of(operand), instruction.index + 1
            if maker and (read := next_read(function, instruction.block, start, value, is_computed_with)):
                yield _finding(instruction, operand.physical, [maker], read)


def _unread_value(store: Instruction, reload: Instruction, register: Register) -> Site | None:
    for position in range(reload.index, store.index, -1):
        instruction = reload.block.instructions[position]
        if instruction.opcode.is_call or instruction.is_bundled:
            return None
        for index, operand in instruction.operation.physicals:
            if instruction.is_debug or not (operand.physical and operand.physical.units & register.units):
                continue
            if instruction is not reload:
                is_made = (
                    index == 0 and operand.is_def and not operand.is_dead and operand.physical is register
                )
                is_pure = len(instruction.opcode.implicit_defs) + instruction.opcode.num_defs == 1
                is_plain = changes_value(instruction) and not instruction.opcode.may_load
                return (instruction, index) if is_made and is_pure and is_plain else None
            if not operand.is_def:
                return None
    return None


def _finding(restore: Instruction, register: Register, makers: list[Site], read: NextRead) -> Finding:
    return Finding(
        EARLY_RESTORE,
        read.site,
        f"`${register.name}` is restored on {line_of(restore)}, so this does not get the value from"
        f" {line_of(makers[0])}{along(read.path)}",
        related=(*_made_here(makers), Related(restore, "this overwrites it"), *stops_on(read.path)),
    )
