"""Live-ins that llc refuses."""

from mirls_backend.analyses.physical_liveness import physical_liveness
from mirls_backend.analyses.register_effects import has_broken_edges, steps
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.checks.kinds import function_check
from mirls_backend.checks.liveness.repairs import (
    MOST_RELATED,
    ending_flag,
    live_in_span,
    remove_ending_flags,
    span_at,
)
from mirls_backend.checks.liveness.rules import INVALID_LIVE_IN
from mirls_backend.model import Block, Function
from mirls_backend.source.diagnostics import Related, Report, line_of
from mirls_backend.tables import Register


@function_check
def check_live_ins(function: Function, report: Report) -> None:
    if not function.tracks_liveness:
        return
    blocks = [
        b for b in function.blocks if b.live_ins and not b.has_broken_live_ins and not b.has_broken_label
    ]
    if not function.has_no_phis:
        _check_allocatable(blocks, report)
    blamed: set[tuple[Block, Register]] = set()
    for block in blocks:
        if block.predecessors and not has_broken_edges(function):
            _check_status_registers(block, blamed, report)


def may_not_be_listed(block: Block, register: Register) -> bool:
    function = block.function
    return (
        not function.has_no_phis
        and block.index != 0
        and register.is_allocatable
        and not block.is_landing_pad
        and "inlineasm-br-indirect-target" not in block.attributes
        and not reserved_registers(function).maybe & register.bit
    )


def _check_allocatable(blocks: list[Block], report: Report) -> None:
    """One stray PHI makes every list wrong, so they share a diagnostic."""
    wrong = [(b, register) for b in blocks for register, _ in b.live_ins if may_not_be_listed(b, register)]
    if not wrong:
        return
    block, register = wrong[0]
    phi = next((instruction for instruction in block.function.instructions() if instruction.is_phi), None)
    reason = f"has a PHI, on {line_of(phi.span)}" if phi else "says `noPhis: false`"
    related = [Related(phi.span, "this keeps the function in SSA form")] if phi else []
    related += [
        Related(live_in_span(*other), "this live-in has the same fault") for other in wrong[1:][:MOST_RELATED]
    ]
    report.add(
        INVALID_LIVE_IN,
        live_in_span(block, register),
        f"`${register.name}` cannot be a live-in of `{block}` while the function {reason}",
        help="copy it to a virtual register in the block that defines it",
        related=related,
    )


def _check_status_registers(block: Block, blamed: set[tuple[Block, Register]], report: Report) -> None:
    """llc asks the predecessors only about registers that stand alone and cannot be allocated."""
    function = block.function
    for register, _ in block.live_ins:
        if register.is_allocatable or reserved_registers(function).maybe & register.bit:
            continue
        live_out = physical_liveness(function).live_out
        lacking = [other for other in block.predecessors if not live_out[other.index] & register.bit]
        if lacking and register.aliases == register.bit and (lacking[0], register) not in blamed:
            blamed.add((lacking[0], register))
            _report_not_live_out(block, register, lacking[0], report)


def _report_not_live_out(block: Block, register: Register, predecessor: Block, report: Report) -> None:
    ending = [
        i for i, effect in steps(block.function)[predecessor.index] if register.bit & ~effect.stays_live
    ]
    operands = ending[-1].operation.physicals if ending else []
    flagged = [
        (ending[-1], index)
        for index, operand in operands
        if operand.physical is register and (operand.is_dead or operand.is_killed)
    ]
    if flagged:
        place = span_at(flagged[0])
        reason = f"it is marked `{ending_flag(flagged[0])}` on {line_of(place)}"
    elif ending:
        place = ending[-1].span
        reason = f"its value ends on {line_of(place)}"
    else:
        place = predecessor.span
        reason = "that block neither writes it nor has it in its `liveins:`"
    report.add(
        INVALID_LIVE_IN,
        live_in_span(block, register),
        f"`${register.name}` is not live at the end of the predecessor `{predecessor}`: {reason}",
        related=[Related(place, f"`${register.name}` has no value after this")],
        fixes=[remove_ending_flags(flagged)] if flagged else [],
    )
