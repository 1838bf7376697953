"""Finds what `side_edges.py` describes. Few functions have such edges, so this loads only for them."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import islice

from mirls_backend.analyses.dominators import reachable
from mirls_backend.analyses.live_registers import masks_of, parts_of
from mirls_backend.analyses.next_reads import NextRead, Value, changes_value, is_computed_with, next_read
from mirls_backend.analyses.paths import MOST_PATHS, along, stops_on
from mirls_backend.analyses.register_effects import has_broken_edges
from mirls_backend.analyses.side_edges import entry_label, side_exits
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.analyses.stages import is_printed
from mirls_backend.analyses.virtual_liveness import crossings, phi_inputs
from mirls_backend.checks.liveness.repairs import operand_at
from mirls_backend.checks.liveness.rules import SKIPPED_DEFINITION, UNDEFINED_VALUE
from mirls_backend.facets.conventions import Conventions
from mirls_backend.model import Block, Function, Instruction, Site
from mirls_backend.model.findings import Finding, Related, Report
from mirls_backend.model.operation import Registers
from mirls_backend.model.place import at_live_in, at_opcode, line_of


def report_lost_values(function: Function, report: Report) -> None:
    if function.broken.instructions or function.broken.live_ins or has_broken_edges(function):
        return
    found: dict[object, Finding] = {}
    for finding in islice(_findings(function), MOST_PATHS):
        found.setdefault(finding.place, finding)
    report.extend(found.values())


def _findings(function: Function) -> Iterator[Finding]:
    exits, late_writes = side_exits(function), cache(partial(_late_writes, function))
    for site, name, source in phi_inputs(function):
        leaving = exits.get(source, {}).get(site[0].block)
        late = leaving and late_writes(leaving).get(name)
        if leaving and late:
            yield _skipped(late, leaving, NextRead(site, [site[0].block]))
    for block in function.blocks:
        if block not in reachable(function) or "ehfunclet-entry" in block.attributes:
            continue
        ways_in = [exits.get(each, {}).get(block) for each in function.predecessors[block]]
        side_ways = [each for each in ways_in if each]
        # A value that is undefined on one edge may share its register with a later one, but not on all.
        if side_ways and len(side_ways) == len(ways_in):
            yield from _written_too_late(function, block, side_ways)
        if block.is_landing_pad:
            yield from _clobbered(function, block, side_ways)
            yield from _before_label(function, block)


def _late_writes(function: Function, leaving: Instruction) -> dict[str, Site]:
    """By each register that the rest of the block writes, the last operand that does."""
    late: dict[str, Site] = {}
    # Selection copies the outputs of an `asm goto` too late, and the coalescer mostly makes that good.
    outputs = {each.text for _, each in _results(leaving) if leaving.is_inline_asm and is_printed(function)}
    for instruction in leaving.block.instructions[leaving.index + len(leaving.bundle) :]:
        is_output = instruction.opcode.name == "COPY" and instruction.operands[1].text in outputs
        for index, operand in _results(instruction) if changes_value(instruction) else ():
            if is_output and operand.virtual:
                outputs.add(operand.virtual)
            else:
                late[operand.text] = instruction, index
    return late


def _results(instruction: Instruction) -> Registers:
    registers = (*instruction.operation.virtuals, *instruction.operation.physicals)
    return [(index, operand) for index, operand in registers if operand.is_def and not operand.is_dead]


def _written_too_late(function: Function, block: Block, ways_in: list[Instruction]) -> Iterator[Finding]:
    first, *others = (_late_writes(function, leaving) for leaving in ways_in)
    listed = 0
    for register, _ in block.live_ins:
        # A register in no class only keeps instructions in order.
        listed |= parts_of(register) if register.minimal_class else 0
    listed &= ~(reserved_registers(function).maybe | _set_by_unwinder(function, block))
    for name, site in first.items():
        value = Value.of(operand_at(site))
        if not all(name in other for other in others):
            continue
        if value.virtual is None:
            value = Value(None, value.parts & listed)
        elif not crossings(function).is_live_in(name, block):
            continue
        if value.parts and (read := next_read(function, block, 0, value, is_computed_with)):
            listed &= ~value.parts if value.virtual is None else -1
            yield _skipped(site, ways_in[0], read)


def _set_by_unwinder(function: Function, block: Block) -> int:
    """All, if the target does not say which."""
    if not block.is_landing_pad:
        return 0
    parts = 0
    for register in filter(
        None, map(function.target.tables.register, Conventions.of(function.target).exception)
    ):
        parts |= parts_of(register)
    return parts or -1


def _skipped(definition: Site, leaving: Instruction, read: NextRead) -> Finding:
    name, path = operand_at(definition).text, [leaving.block, *read.path]
    event = "`asm goto`" if leaving.opcode.name == "INLINEASM_BR" else "call that unwinds"
    return Finding(
        SKIPPED_DEFINITION,
        read.site,
        f"`{name}` is written on {line_of(definition)}, after the {event} on {line_of(leaving)} has left"
        f" the block{along(path)}",
        related=(
            Related(leaving, f"control leaves for `{path[1]}` here"),
            Related(definition, "this comes too late"),
            *stops_on(path),
        ),
    )


def _clobbered(function: Function, pad: Block, calls: list[Instruction]) -> Iterator[Finding]:
    """The unwinder brings back only what the callee would have preserved."""
    given = reserved_registers(function).maybe | _set_by_unwinder(function, pad)
    for register, lanes in pad.live_ins if calls and not function.says("hasEHFunclets") else ():
        value = Value(None, parts_of(register) & ~given)
        is_lost = lanes is None and all(
            any(not mask & register.with_subregisters for mask in masks_of(call.operation)) for call in calls
        )
        if value.parts and is_lost and (read := next_read(function, pad, 0, value, is_computed_with)):
            path = [calls[0].block, *read.path]
            yield Finding(
                UNDEFINED_VALUE,
                at_live_in(pad, register),
                f"`${register.name}` is clobbered by the unwinding call on {line_of(calls[0])}{along(path)}",
                related=(
                    Related(calls[0], "this call's mask does not preserve it"),
                    *stops_on(path),
                    Related(read.site, "read here"),
                ),
            )


def _before_label(function: Function, pad: Block) -> Iterator[Finding]:
    label = entry_label(function, pad)
    if label is None:
        return
    for instruction in filter(changes_value, pad.instructions[: label.index]):
        reads = (next_read(function, pad, label.index, Value.of(each)) for _, each in _results(instruction))
        readers = [Related(read.site, "its result is read here") for read in reads if read]
        if readers or instruction.opcode.may_store or instruction.opcode.is_call:
            yield Finding(
                SKIPPED_DEFINITION,
                at_opcode(instruction),
                f"this never runs: an exception enters `{pad}` at the label on {line_of(label)}",
                "move it below the label",
                (Related(label, "the unwinder enters here"), *readers[:1]),
            )
            return
