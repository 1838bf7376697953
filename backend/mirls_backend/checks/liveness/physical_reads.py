"""Reads of physical registers that are not live. Those with one cause share a diagnostic, on the first."""

from collections.abc import Sequence
from itertools import groupby

from mirls_backend.analyses.live_registers import masks_of
from mirls_backend.analyses.physical_liveness import Read, physical_liveness
from mirls_backend.analyses.register_effects import effect_of, steps
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.checks.liveness.live_ins import may_not_be_listed
from mirls_backend.checks.liveness.repairs import (
    add_live_ins,
    also_read,
    ending_flag,
    operand_at,
    remove_ending_flags,
)
from mirls_backend.checks.liveness.rules import UNDEFINED_REGISTER, USE_AFTER_KILL
from mirls_backend.facets.reserved import Reserved
from mirls_backend.model import Block, Function, Instruction, Site
from mirls_backend.model.changes import change_flags
from mirls_backend.model.findings import Fix, Related, Report
from mirls_backend.model.place import at_live_in, line_of
from mirls_backend.readers.body.dating import excuse_misprint
from mirls_backend.tables import Register

_Group = tuple[Instruction | None, list[Read]]
"""The instruction that ended the value, if one in the block did, and the reads that suffer from it."""


@function_check(Phase.FLOW, lambda has: has.liveness)
def check_physical_reads(function: Function, report: Report) -> None:
    for block, reads in groupby(physical_liveness(function).undefined, lambda read: read.instruction.block):
        for ender, group in _by_cause(function, block, list(reads)):
            _report(function, ender, group, report)
            if Reserved.of(function.target).was_reserved(function, group[0].register):
                excuse_misprint(report, function.target.tables)


def _by_cause(function: Function, block: Block, reads: list[Read]) -> list[_Group]:
    groups: list[_Group] = []
    by_ender: dict[Instruction | None, list[list[Read]]] = {}
    enders: dict[Register, Instruction | None] = dict.fromkeys(read.register for read in reads)
    pending = reads[::-1]
    for instruction, effect in steps(function)[block]:
        while pending and pending[-1].instruction is instruction:
            read = pending.pop()
            ender = enders[read.register]
            # A block with no list at all has one mistake, however many registers belong in it.
            is_unlisted = ender is None and not block.live_ins
            siblings = by_ender.setdefault(ender, [])
            group = next(
                (g for g in siblings if is_unlisted or g[0].register.units & read.register.units), []
            )
            if not group:
                siblings.append(group)
                groups.append((ender, group))
            group.append(read)
        for register in enders if effect.stays_live != -1 else ():
            if register.with_subregisters & ~effect.stays_live and _ends(instruction, register):
                enders[register] = instruction
    return groups


def _ends(instruction: Instruction, register: Register) -> bool:
    """A call that preserves a part of the register, as of a vector, does not."""
    return bool(_ending_operands(instruction, register) or _clobbering_call(instruction, register))


def _bundle_up_to(instruction: Instruction) -> Sequence[Instruction]:
    instructions, start = instruction.block.instructions, instruction.index
    while start and instructions[start].is_inside_bundle:
        start -= 1
    return instructions[start : instruction.index + 1]


def _ending_operands(last: Instruction, register: Register) -> list[Site]:
    return [
        (instruction, index)
        for instruction in _bundle_up_to(last)
        for index, operand in instruction.operation.physicals
        if (operand.is_dead or (operand.is_killed and operand.reads))
        and operand.physical
        and operand.physical.with_subregisters & register.with_subregisters
    ]


def _clobbering_call(last: Instruction, register: Register) -> Instruction | None:
    for instruction in _bundle_up_to(last):
        if any(not mask & register.with_subregisters for mask in masks_of(instruction.operation)):
            return instruction
    return None


def _report(function: Function, ender: Instruction | None, reads: list[Read], report: Report) -> None:
    instruction, index, register = reads[0]
    place, name = (instruction, index), f"`${register.name}`"
    others = also_read((read.instruction, read.operand_index) for read in reads[1:])
    for earlier in reversed(_bundle_up_to(instruction)[:-1]):
        if (
            earlier.opcode.name != "BUNDLE"
            and effect_of(earlier.operation).written & register.with_subregisters
        ):
            message = f"{name} is written inside this bundle, on {line_of(earlier)}, so it needs `internal`"
            rest = set(earlier.bundle)
            edits = tuple(
                change_flags(read.instruction, read.operand_index, add=("internal",))
                for read in reads
                if read.register.units & register.units and read.instruction in rest
            )
            fix = Fix("add-internal", f"Mark {name} as `internal`", edits)
            related = [Related(earlier, "written here"), *others]
            report.add(UNDEFINED_REGISTER, place, message, related=related, fixes=[fix])
            return
    if ender is None:
        _report_unlisted(function, reads, others, report)
        return
    flagged, call = _ending_operands(ender, register), _clobbering_call(ender, register)
    dead = [site for site in flagged if operand_at(site).is_dead]
    if call and not dead:
        report.add(
            UNDEFINED_REGISTER,
            place,
            f"{name} is clobbered by the call on {line_of(call)}",
            help=f"keep the value in a register that the call preserves; if the call returns it, "
            f"add `implicit-def ${register.name}` to the call",
            related=[Related(call, "this call's mask does not preserve it"), *others],
        )
        return
    cause = (dead or flagged)[0]
    where = line_of(cause)
    through = "" if operand_at(cause).physical is register else f", as `{operand_at(cause).text}`"
    report.add(
        USE_AFTER_KILL,
        place,
        f"{name} was last written on {where}{through}, where it is marked `dead`"
        if dead
        else f"{name} was killed on {where}{through}",
        related=[Related(cause, f"`{ending_flag(cause)}` ends its value here"), *others],
        fixes=[remove_ending_flags(dead or flagged)],
    )


def _report_unlisted(function: Function, reads: list[Read], others: list[Related], report: Report) -> None:
    instruction, index, register = reads[0]
    block = instruction.block
    from mirls_backend.analyses.computed_live_ins import outermost

    registers = outermost(read.register for read in reads)
    live_out = physical_liveness(function).live_out
    lacking = [
        (predecessor, wanted)
        for predecessor in function.predecessors[block]
        for wanted in registers
        if not live_out[predecessor] & wanted.with_subregisters and not block.is_landing_pad
    ]
    in_header = all(
        any(wanted.units & own.units for own, _ in function.header.live_ins) for wanted in registers
    )
    advice, fixes = "", []
    if any(may_not_be_listed(function, block, wanted) for wanted in registers):
        advice = "in a function with PHIs, pass the value from block to block in a virtual register"
    elif lacking:
        advice = f"`${lacking[0][1].name}` is not live at the end of `{lacking[0][0]}` either"
    else:
        # Only the header can vouch for a live-in: elsewhere the register may be mistyped.
        is_safe = function.positions[block] == 0 and {own for own, _ in function.header.live_ins}.issuperset(
            registers
        )
        fixes = [add_live_ins(block, registers, is_safe=is_safe)]
        if in_header and function.positions[block] == 0:
            advice = "the function's own `liveins:` key does not count: the block needs a list too"
    listing = at_live_in(block)
    message = (
        f"`${register.name}` is not in this block's `liveins:`, and nothing before it in the block writes it"
    )
    if rest := [f"`${other.name}`" for other in registers if not other.units & register.units]:
        message += f"; the same goes for {', '.join(rest)}"
    report.add(
        UNDEFINED_REGISTER,
        (instruction, index),
        message,
        help=advice,
        related=[Related(listing, f"the live-ins of `{block}` belong here"), *others],
        fixes=fixes,
    )
