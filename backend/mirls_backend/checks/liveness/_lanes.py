"""Finds the reads of lanes that no path has written, in virtual registers that are filled in by parts."""

from collections.abc import Iterator
from operator import or_

from mirls_backend.analyses.dataflow import solve
from mirls_backend.analyses.dominators import reverse_post_order
from mirls_backend.model import Block, Function, Instruction, Site, VirtualRegister


class _Lanes:
    """Gives each register a run of bits in one set."""

    def __init__(self, virtuals: list[VirtualRegister]) -> None:
        self.fields: dict[str, tuple[int, int]] = {}
        """The shift, and all the register's lanes."""
        shift = 0
        for virtual in virtuals:
            every = virtual.register_class.lane_mask if virtual.register_class else 0
            self.fields[virtual.name] = shift, every
            shift += every.bit_length()

    def bits(self, name: str, lanes: int) -> int:
        shift, every = self.fields[name]
        return (lanes & every) << shift

    def after(self, instruction: Instruction, written: int) -> int:
        """A definition that reads nothing leaves the other lanes undefined. A bundle's count as one."""
        made = 0
        for _, operand in instruction.operation.virtuals:
            if operand.is_def and operand.text in self.fields:
                if not operand.reads and not instruction.is_bundled:
                    written &= ~self.bits(operand.text, -1)
                made |= self.bits(operand.text, operand.lanes)
        return written | made


def unwritten_reads(function: Function, virtuals: list[VirtualRegister]) -> Iterator[Site]:
    """The first for each register, where other lanes have a value. A read with none has a rule of its own."""
    lanes, order = _Lanes(virtuals), reverse_post_order(function)
    involved = {site[0] for virtual in virtuals for site in (*virtual.definitions, *virtual.uses)}
    events = {block: [each for each in block.instructions if each in involved] for block in order}

    def transfer(block: Block, written: int) -> int:
        for instruction in events[block]:
            written = lanes.after(instruction, written)
        return written

    at_start = solve(order, function.successors, dict.fromkeys(order, 0), transfer, or_)
    unreported = set(lanes.fields)
    for block in order:
        written = at_start[block]
        for instruction in events[block]:
            for index, operand in () if instruction.is_debug else instruction.operation.virtuals:
                name, part = operand.text, operand.subregister
                if name not in unreported or not part or operand.is_def or not operand.reads:
                    continue
                wanted = lanes.bits(name, part.lane_mask)
                if (
                    not instruction.is_phi
                    and wanted
                    and not written & wanted
                    and written & lanes.bits(name, -1)
                ):
                    unreported.remove(name)
                    yield instruction, index
            written = lanes.after(instruction, written)
