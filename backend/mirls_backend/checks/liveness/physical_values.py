"""Physical registers that lack a value on some path, whatever the lists and flags claim."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import and_, attrgetter, or_

from mirls_backend.analyses.dataflow import solve
from mirls_backend.analyses.dominators import reverse_post_order
from mirls_backend.analyses.physical_liveness import Read, physical_liveness
from mirls_backend.analyses.register_effects import has_broken_edges, is_covered, listed_live_ins, steps
from mirls_backend.analyses.special_registers import (
    always_reserved,
    callee_saved_registers,
    reserved_registers,
)
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.checks.liveness.repairs import MOST_RELATED, also_read
from mirls_backend.checks.liveness.rules import UNDECLARED_INPUT, UNDEFINED_VALUE
from mirls_backend.facets.conventions import Conventions
from mirls_backend.facets.reserved import Reserved
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import Place, at_live_in, line_of
from mirls_backend.tables import Register

_HAS_MASKS = attrgetter("operation.template.has_masks")
_ENTERED_FROM_OUTSIDE = frozenset((
    "landing-pad", "ehfunclet-entry", "machine-block-address-taken", "inlineasm-br-indirect-target",
))  # fmt: skip


@function_check(Phase.FLOW, lambda has: has.several_blocks or not has.liveness)
def check_physical_values(function: Function, report: Report) -> None:
    if function.tracks_liveness and not any(block.live_ins for block in function.blocks[1:]):
        return
    if function.broken.header or not _may_lack_values(function) or has_broken_edges(function):
        return
    reported = 0
    if function.tracks_liveness:
        for read in physical_liveness(function).undefined:
            reported |= read.register.units
    reads = [*_reads_without_value(function)]
    are_declared = not function.tracks_liveness and all(_declares_input(read.instruction) for read in reads)
    if are_declared and not _has_masks(function):
        return
    inputs: list[Read] = []
    for read in reads:
        if not (read.register.units & reported or read.register.bit & _may_be_reserved(function)):
            reported |= read.register.units
            if not _report(function, read, report):
                inputs.append(read)
    if inputs:
        (instruction, index, register), *others = inputs
        report.add(
            UNDECLARED_INPUT,
            (instruction, index),
            f"`${register.name}` is read before anything writes it, and is not declared as a live-in",
            help="list it under `liveins:`, and set `tracksRegLiveness: true` to have every read checked",
            related=also_read((read.instruction, read.operand_index) for read in others),
        )


def _may_lack_values(function: Function) -> bool:
    """Whether it has a read that could be reported. That takes far less to tell than which has a value."""
    reserved, entry, has_inputs = always_reserved(function), function.blocks[:1], False
    for block, block_steps in steps(function).items():
        is_start = block in entry and not function.predecessors[block]
        valued = listed_live_ins(function, block) if is_start else 0
        for instruction, effect in block_steps:
            for _, register in effect.reads:
                if not (register.bit & reserved or valued & register.with_subregisters):
                    if function.tracks_liveness or not _declares_input(instruction):
                        return True
                    has_inputs = True
            if effect.preserved != -1:
                valued &= effect.preserved
            if effect.written:
                valued |= effect.written
    return has_inputs and _has_masks(function)


def _reads_without_value(function: Function) -> Iterator[Read]:
    all_steps, reserved = steps(function), always_reserved(function)
    for block, valued in _values_at_start(function).items():
        for instruction, effect in all_steps[block]:
            for index, register in effect.reads:
                if not (
                    register.bit & reserved
                    or valued & register.with_subregisters
                    or is_covered(instruction.operation, register)
                    or instruction.is_bundled
                    or instruction.opcode.has_delay_slot
                ):
                    yield Read(instruction, index, register)
            if effect.preserved != -1:
                valued &= effect.preserved
            if effect.written:
                valued |= effect.written


def _declares_input(instruction: Instruction) -> bool:
    """Where liveness is not tracked, copying a register to a virtual one is declaration enough."""
    return instruction.opcode.name == "COPY" and bool(instruction.operation.virtuals)


@analysis
def _has_masks(function: Function) -> bool:
    return any(map(_HAS_MASKS, function.instructions()))


@analysis
def _may_be_reserved(function: Function) -> int:
    facet = Reserved.of(function.target)
    return reserved_registers(function).maybe | facet.aliases(*facet.reserved_while_compiling)


def _values_at_start(function: Function) -> dict[Block, int]:
    """For each reachable block, the registers that every path has given a value."""
    if not function.successors[function.blocks[0]]:
        return {function.blocks[0]: _values_at_entry(function)}
    order = reverse_post_order(function)
    preserved, written = dict.fromkeys(order, -1), dict.fromkeys(order, 0)
    for block in order:
        for _, effect in steps(function)[block]:
            if effect.preserved != -1:
                preserved[block] &= effect.preserved
                written[block] &= effect.preserved
            written[block] |= effect.written
    outside = {block for block in order if not _ENTERED_FROM_OUTSIDE.isdisjoint(block.attributes)}
    edges = {block: [to for to in function.successors[block] if to not in outside] for block in order}
    initial = dict.fromkeys(order, -1) | {order[0]: _values_at_entry(function)}
    return solve(
        order, edges, initial, lambda block, valued: valued & preserved[block] | written[block], and_
    )


def _values_at_entry(function: Function) -> int:
    callee_saved = callee_saved_registers(function)
    if callee_saved is None:
        return -1
    valued = listed_live_ins(function, function.blocks[0]) | _with_subregisters(callee_saved)
    for register, _ in function.header.live_ins:
        valued |= register.with_subregisters
    return valued


@lru_cache(maxsize=256)
def _with_subregisters(registers: tuple[Register, ...]) -> int:
    return reduce(or_, (register.with_subregisters for register in registers), 0)


def _report(function: Function, read: Read, report: Report) -> bool:
    """Tells whether the read is dealt with, rather than being an input that was never declared."""
    instruction, index, register = read
    block, name = instruction.block, f"`${register.name}`"
    if not (function.tracks_liveness or _has_masks(function)):
        return _declares_input(instruction)
    from mirls_backend.analyses.reaching_definitions import reaching_definitions

    origins = reaching_definitions(function, instruction, register)
    # Other implicit operands often name a register only to keep it alive, and need no value.
    is_needed = index < instruction.operation.explicit_count or register in instruction.opcode.implicit_uses
    if origins.clobbers:
        is_needed |= Conventions.of(function.target).passes_results(instruction.opcode)
        call = origins.clobbers[0]
        path = "" if call.block is block and call.index < instruction.index else "on a path to this block, "
        message = f"{path}{name} is clobbered by the call on {line_of(call)}"
        related = [Related(call, "this call's mask does not preserve it")]
    elif not function.tracks_liveness:
        return _declares_input(instruction)
    elif origins.definitions:
        message = f"a path from the entry reaches this block without writing {name}"
        related = [
            Related((i, at), "written here, on another path") for i, at in origins.definitions[:MOST_RELATED]
        ]
    else:
        message, related = (
            f"nothing writes {name} before this block, and it is no live-in of the entry block",
            [],
        )
    if not is_needed:
        return True
    place: Place = instruction, index
    listed = next((own for own, _ in block.live_ins if own.units & register.units), None)
    if listed and function.tracks_liveness:
        place, related = at_live_in(block, listed), [*related, Related(place, "read here")]
    report.add(UNDEFINED_VALUE, place, message, related=related)
    return True
