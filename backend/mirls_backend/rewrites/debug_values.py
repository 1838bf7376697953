"""Keeps debug values true when a live range moves to another register."""

from collections.abc import Iterator

from mirls_backend.analyses.free_registers import widest
from mirls_backend.analyses.live_registers import parts_of
from mirls_backend.analyses.needed_parts import needed_parts
from mirls_backend.analyses.physical_ranges import Gap, PhysicalRange, counterpart
from mirls_backend.model import Instruction, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.conditions import has_debug_values
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.tables import Register


def follow_debug_values(rewrite: Rewrite, span: PhysicalRange, old: Register, new: Register) -> None:
    """One that shows the range's value goes with it. Where the new register may have lost that value by then,
    it comes to show none. None may show what the new register held before.
    """
    if not has_debug_values(span.function):
        return
    for instruction, _, _, _ in _mentions(span, new, new):
        raise Unsafe(f"the `{instruction.opcode.name}` on {line_of(instruction)} needs `${new.name}`")
    tables = span.function.target.tables
    for instruction, index, operand, is_intact in _mentions(span, old, new):
        assert operand.physical is not None
        moved = counterpart(widest(tables, old), widest(tables, new), operand.physical) if is_intact else None
        if moved is None and instruction.opcode.name == "DBG_PHI":
            raise Unsafe(f"the `DBG_PHI` on {line_of(instruction)} needs `{operand.text}`")
        rewrite.set_operand(instruction, index, operand.with_register(moved))
        rewrite.claims.add(instruction)


def _mentions(
    span: PhysicalRange, register: Register, new: Register
) -> Iterator[tuple[Instruction, int, RegisterOperand, bool]]:
    """The debug operands that read the register between a gap of the range and the next write to it, each
    with whether the new register surely has the range's value there.
    """
    needed, parts = needed_parts(span.function), parts_of(register)
    starts = {gap: span.held.get(gap, parts) & parts or parts for gap in span.ordered_gaps}
    pending = [(gap, left, True) for gap, left in starts.items()]
    seen: set[Gap] = set(starts)
    while pending:
        (block, gap), left, is_intact = pending.pop()
        following = [((successor, 0), left, False) for successor in needed.exits(block, gap)]
        for instruction in block.instructions[gap : gap + 1]:
            for index, operand in instruction.operation.physicals if _shows_register(instruction) else ():
                if operand.physical and parts_of(operand.physical) & left:
                    yield instruction, index, operand, is_intact
            effect = needed.effect(instruction)
            is_kept = is_intact and not effect.writes & parts_of(new)
            following.append(((block, gap + 1), left & ~effect.ends, is_kept))
        for step in following:
            if step[1] and step[0] not in seen:
                seen.add(step[0])
                pending.append(step)


def _shows_register(instruction: Instruction) -> bool:
    """An entry value is what the register held when the function was called."""
    return instruction.is_debug and not any("entry_value" in each.text for each in instruction.operands)
