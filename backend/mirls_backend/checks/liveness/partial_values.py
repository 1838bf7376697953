"""Reads of a part of a register that was never written."""

from mirls_backend.analyses.physical_liveness import physical_liveness
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.checks.liveness.repairs import operand_at
from mirls_backend.checks.liveness.rules import PARTLY_DEFINED_REGISTER
from mirls_backend.model import Function, VirtualRegister
from mirls_backend.model.findings import Related, Report


@function_check(Phase.FLOW, lambda has: has.liveness or not has.ssa_form)
def check_partial_values(function: Function, report: Report) -> None:
    if function.tracks_liveness:
        _check_physical(function, report)
    if not function.is_ssa and not function.broken.blocks:
        for virtual in function.virtuals.values():
            if virtual.definitions and operand_at(virtual.definitions[0]).subregister:
                _check_virtual(virtual, report)


def _check_physical(function: Function, report: Report) -> None:
    reported = 0
    for (instruction, index, register), live in physical_liveness(function).partial:
        opcode = instruction.opcode
        # Copies, spills and instructions that fill in the other part all carry undefined bits on purpose.
        if (
            register.bit & reported
            or index >= len(opcode.operands)
            or index in instruction.operation.ties
            or opcode.is_pseudo
            or opcode.may_store
        ):
            continue
        parts = [part for part in register.subregisters.values() if part.is_allocatable]
        if missing := [part for part in parts if not part.with_subregisters & live]:
            reported |= register.bit
            largest = max(missing, key=lambda part: part.with_subregisters.bit_count())
            message = f"`${register.name}` is read whole, but its part `${largest.name}` has no value"
            report.add(PARTLY_DEFINED_REGISTER, (instruction, index), message)


def _check_virtual(virtual: VirtualRegister, report: Report) -> None:
    written = 0
    for site in virtual.definitions:
        part = operand_at(site).subregister
        if part is None:
            return
        written |= part.lane_mask
    for site in virtual.uses if written else ():
        operand = operand_at(site)
        part = operand.subregister
        if part and operand.reads and not part.lane_mask & written and not site[0].is_debug:
            report.add(
                PARTLY_DEFINED_REGISTER,
                site,
                f"`{virtual.name}.{part.name}` is read, but only the register's other parts are ever written",
                related=[Related(virtual.definitions[0], "another part is written here")],
            )
            return
