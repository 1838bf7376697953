"""Virtual registers followed through the function by their flags, as llc's verifier does."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import NamedTuple

from mirls_backend.analyses.dominators import reachable, reverse_post_order
from mirls_backend.model import Block, BlockOperand, Function, Instruction, RegisterOperand, Site, analysis


class PhiInput(NamedTuple):
    site: Site
    name: str
    predecessor: Block


class BlockSummary:
    """What a block does to virtual registers, by their names."""

    __slots__ = ("ended", "exposed", "killed", "live_out", "read_after_kill")

    def __init__(self, block: Block) -> None:
        self.live_out: set[str] = set()
        """Defined here, and neither killed nor dead at the end."""
        self.exposed: dict[str, Site] = {}
        """The first read of each register that must come from a predecessor, PHIs aside."""
        self.killed: set[str] = set()
        self.ended: dict[str, Site] = {}
        """The last operand that has `killed` or `dead`."""
        self.read_after_kill: list[tuple[Site, Site]] = []
        """Each read, with the operand that ended the value."""
        self._follow(block)

    def _follow(self, block: Block) -> None:
        live, exposed, killed = self.live_out, self.exposed, self.killed
        # These take effect once the whole instruction, or bundle, has read its operands.
        ends: list[tuple[RegisterOperand, Site]] = []
        defined: list[str] = []
        for instruction in block.instructions:
            if not instruction.is_inside_bundle:
                if ends:
                    self._end_values(ends)
                while defined:
                    live.add(defined.pop())
            if instruction.opcode.is_debug:
                continue
            for index, operand in instruction.operation.virtuals:
                name = operand.text
                if operand.reads and name not in live:
                    if name in killed:
                        self.read_after_kill.append(((instruction, index), self.ended[name]))
                    elif name not in exposed and not instruction.opcode.is_phi:
                        exposed[name] = instruction, index
                if operand.is_dead or (operand.is_killed and operand.reads):
                    ends.append((operand, (instruction, index)))
                elif operand.is_def:
                    defined.append(name)
        self._end_values(ends)
        live.update(defined)

    def _end_values(self, ends: list[tuple[RegisterOperand, Site]]) -> None:
        for operand, site in ends:
            self.live_out.discard(operand.text)
            self.ended[operand.text] = site
            if operand.is_killed:
                self.killed.add(operand.text)
        ends.clear()


@analysis
def summaries(function: Function) -> list[BlockSummary]:
    """By block index."""
    return [*map(BlockSummary, function.blocks)]


@analysis
def phi_inputs(function: Function) -> list[PhiInput]:
    """The well-formed ones that need a value. The name may be `$noreg`, which never has one."""
    inputs: list[PhiInput] = []
    for block in function.blocks:
        if not (block.instructions and block.instructions[0].opcode.is_phi):
            continue
        predecessors = {predecessor.number: predecessor for predecessor in block.predecessors}
        for instruction in block.instructions:
            if not instruction.is_phi:
                break
            if not instruction.is_broken:
                inputs += _inputs_of(instruction, predecessors)
    return inputs


def _inputs_of(phi: Instruction, predecessors: dict[int, Block]) -> Iterator[PhiInput]:
    for index in range(1, len(phi.operands) - 1, 2):
        value, source = phi.operands[index : index + 2]
        is_value = isinstance(value, RegisterOperand) and value.reads and value.physical is None
        if is_value and isinstance(source, BlockOperand) and source.number in predecessors:
            yield PhiInput((phi, index), value.text, predecessors[source.number])


class Crossings:
    """The registers that go from block to block. Only they get a bit, which keeps the sets short."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._summaries = summaries(function)
        wanted = [name for summary in self._summaries for name in summary.exposed]
        wanted += [phi_input.name for phi_input in phi_inputs(function)]
        self._names = list(dict.fromkeys(wanted))
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._live_out = [self._bits(summary.live_out) for summary in self._summaries]
        self._killed = [self._bits(summary.killed) for summary in self._summaries]
        self._required = self._find_required()

    def is_required(self, name: str, block: Block) -> bool:
        """Whether a later block needs the register, and this one does not leave a value of its own in it."""
        return name in self._numbers and self._required[block.index] >> self._numbers[name] & 1 == 1

    def lacking_at_entry(self) -> list[str]:
        return self._names_in(self._required[0])

    def killed_too_early(self) -> list[str]:
        bits = 0
        for required, killed in zip(self._required, self._killed, strict=True):
            bits |= required & killed
        return self._names_in(bits)

    def lacking_phi_inputs(self) -> list[PhiInput]:
        """Those that no path brings to the end of their predecessor."""
        inputs = phi_inputs(self._function)
        if not inputs:
            return []
        leaving = self._live_out.copy()
        # llc makes a single pass, so what only goes round a back edge does not count.
        for block in reverse_post_order(self._function):
            arriving = 0
            for predecessor in block.predecessors:
                if predecessor in reachable(self._function):
                    arriving |= leaving[predecessor.index]
            leaving[block.index] |= arriving & ~self._killed[block.index]
        return [
            phi_input
            for phi_input in inputs
            if not leaving[phi_input.predecessor.index] >> self._numbers[phi_input.name] & 1
            and phi_input.predecessor in reachable(self._function)
        ]

    def _find_required(self) -> list[int]:
        blocks, live_out = self._function.blocks, self._live_out
        required = [0] * len(blocks)
        for _, name, predecessor in phi_inputs(self._function):
            if name not in self._summaries[predecessor.index].live_out:
                required[predecessor.index] |= 1 << self._numbers[name]
        order = reverse_post_order(self._function)[::-1]
        order += filterfalse(reachable(self._function).__contains__, reversed(blocks))
        stale = set(order)
        while stale:
            for block in filter(stale.__contains__, order):
                stale.remove(block)
                wanted = required[block.index] | self._bits(self._summaries[block.index].exposed)
                for predecessor in block.predecessors:
                    index = predecessor.index
                    if new := wanted & ~(live_out[index] | required[index]):
                        required[index] |= new
                        stale.add(predecessor)
        return required

    def _bits(self, names: Iterable[str]) -> int:
        bits, numbers = 0, self._numbers
        for name in names:
            if name in numbers:
                bits |= 1 << numbers[name]
        return bits

    def _names_in(self, bits: int) -> list[str]:
        return [name for number, name in enumerate(self._names) if bits >> number & 1] if bits else []


crossings = analysis(Crossings)
