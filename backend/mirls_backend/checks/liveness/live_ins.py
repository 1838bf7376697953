"""Live-ins that llc refuses."""

from mirls_backend.analyses.physical_liveness import physical_liveness
from mirls_backend.analyses.register_effects import has_broken_edges, steps
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.checks.liveness.repairs import MOST_RELATED, ending_flag, remove_ending_flags
from mirls_backend.checks.liveness.rules import INVALID_LIVE_IN
from mirls_backend.model import Block, Function
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import Place, at_live_in, line_of
from mirls_backend.tables import Register


@function_check(Phase.FLOW, lambda has: has.liveness)
def check_live_ins(function: Function, report: Report) -> None:
    if function.has_no_phis and not any(function.predecessors.values()):
        return
    blocks = [
        b
        for b in function.blocks
        if b.live_ins and b not in function.broken.live_ins and b not in function.broken.labels
    ]
    if not function.has_no_phis:
        _check_allocatable(function, blocks, report)
    blamed: set[tuple[Block, Register]] = set()
    for block in blocks:
        if function.predecessors[block] and not has_broken_edges(function):
            _check_status_registers(function, block, blamed, report)


def may_not_be_listed(function: Function, block: Block, register: Register) -> bool:
    return (
        not function.has_no_phis
        and function.positions[block] != 0
        and register.is_allocatable
        and not block.is_landing_pad
        and "inlineasm-br-indirect-target" not in block.attributes
        and not reserved_registers(function).maybe & register.bit
    )


def _check_allocatable(function: Function, blocks: list[Block], report: Report) -> None:
    """One stray PHI makes every list wrong, so they share a diagnostic."""
    wrong = [
        (b, register)
        for b in blocks
        for register, _ in b.live_ins
        if may_not_be_listed(function, b, register)
    ]
    if not wrong:
        return
    block, register = wrong[0]
    phi = next((instruction for instruction in function.instructions() if instruction.is_phi), None)
    reason = f"has a PHI, on {line_of(phi)}" if phi else "says `noPhis: false`"
    related = [Related(phi, "this keeps the function in SSA form")] if phi else []
    related += [
        Related(at_live_in(*other), "this live-in has the same fault") for other in wrong[1:][:MOST_RELATED]
    ]
    report.add(
        INVALID_LIVE_IN,
        at_live_in(block, register),
        f"`${register.name}` cannot be a live-in of `{block}` while the function {reason}",
        help="copy it to a virtual register in the block that defines it",
        related=related,
    )


def _check_status_registers(
    function: Function, block: Block, blamed: set[tuple[Block, Register]], report: Report
) -> None:
    """llc asks the predecessors only about registers that stand alone and cannot be allocated."""
    for register, _ in block.live_ins:
        if register.is_allocatable or reserved_registers(function).maybe & register.bit:
            continue
        live_out = physical_liveness(function).live_out
        lacking = [other for other in function.predecessors[block] if not live_out[other] & register.bit]
        if lacking and register.aliases == register.bit and (lacking[0], register) not in blamed:
            blamed.add((lacking[0], register))
            _report_not_live_out(function, block, register, lacking[0], report)


def _report_not_live_out(
    function: Function, block: Block, register: Register, predecessor: Block, report: Report
) -> None:
    ending = [i for i, effect in steps(function)[predecessor] if register.bit & ~effect.stays_live]
    operands = ending[-1].operation.physicals if ending else []
    flagged = [
        (ending[-1], index)
        for index, operand in operands
        if operand.physical is register and (operand.is_dead or operand.is_killed)
    ]
    place: Place
    if flagged:
        place = flagged[0]
        reason = f"it is marked `{ending_flag(flagged[0])}` on {line_of(place)}"
    elif ending:
        place = ending[-1]
        reason = f"its value ends on {line_of(place)}"
    else:
        place = predecessor
        reason = "that block neither writes it nor has it in its `liveins:`"
    report.add(
        INVALID_LIVE_IN,
        at_live_in(block, register),
        f"`${register.name}` is not live at the end of the predecessor `{predecessor}`: {reason}",
        related=[Related(place, f"`${register.name}` has no value after this")],
        fixes=[remove_ending_flags(flagged)] if flagged else [],
    )
