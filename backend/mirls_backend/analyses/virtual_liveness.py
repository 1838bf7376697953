"""Virtual registers followed through the function by their flags, as llc's verifier does."""

from collections.abc import Iterable, Set
from itertools import takewhile
from operator import attrgetter, or_

from mirls_backend.analyses.dataflow import solve_backward
from mirls_backend.analyses.dominators import reachable, reverse_post_order
from mirls_backend.model import Block, BlockOperand, Function, RegisterOperand, Site, analysis

PhiInput = tuple[Site, str, Block]
"""An operand, the name of its register, and the predecessor that it comes from."""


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


_summary = analysis(BlockSummary)


@analysis
def summaries(function: Function) -> dict[Block, BlockSummary]:
    return dict(zip(function.blocks, map(_summary, function.blocks), strict=True))


@analysis
def phi_inputs(function: Function) -> list[PhiInput]:
    """The well-formed ones that need a value. The name may be `$noreg`, which never has one."""
    inputs: list[PhiInput] = []
    broken = function.broken.instructions
    for block in function.blocks:
        if block.instructions and block.instructions[0].opcode.is_phi:
            written = _written_inputs(block)
            predecessors = {predecessor.number: predecessor for predecessor in function.predecessors[block]}
            inputs += [
                (site, name, predecessors[number])
                for site, name, number in written
                if number in predecessors and site[0] not in broken
            ]
    return inputs


@analysis
def _written_inputs(block: Block) -> list[tuple[Site, str, int]]:
    inputs = []
    for phi in takewhile(attrgetter("opcode.is_phi"), block.instructions):
        for index in range(1, len(phi.operands) - 1, 2):
            value, source = phi.operands[index : index + 2]
            is_value = isinstance(value, RegisterOperand) and value.reads and value.physical is None
            if is_value and isinstance(source, BlockOperand):
                inputs.append(((phi, index), value.text, source.number))
    return inputs


class Crossings:
    """The registers that go from block to block. Only they get a bit, which keeps the sets short."""

    def __init__(self, function: Function, without: Set[str] = frozenset()) -> None:
        self._function = function
        blocks, inputs = summaries(function), phi_inputs(function)
        wanted = [name for summary in blocks.values() for name in summary.exposed]
        wanted += [name for _, name, _ in inputs]
        self._names = [name for name in dict.fromkeys(wanted) if name not in without]
        self._bit_of = bit_of = {name: 1 << number for number, name in enumerate(self._names)}
        self._live_out = live_out = {block: self._bits(each.live_out) for block, each in blocks.items()}
        self._killed = {block: self._bits(each.killed) for block, each in blocks.items() if each.killed}
        exposed = {block: self._bits(each.exposed) for block, each in blocks.items()}
        by_phis = dict.fromkeys(blocks, 0)
        for _, name, predecessor in inputs:
            by_phis[predecessor] |= bit_of.get(name, 0)
        self._wanted = solve_backward(
            function, by_phis, lambda block, bits: bits & ~live_out[block] | exposed[block], or_
        )
        """At the end of each block."""

    def is_required(self, name: str, block: Block) -> bool:
        """Whether a later block needs the register, and this one does not leave a value of its own in it."""
        return self._required(block) & self._bit_of.get(name, 0) != 0

    def is_live_in(self, name: str, block: Block) -> bool:
        return name in summaries(self._function)[block].exposed or self.is_required(name, block)

    def lacking_at_entry(self) -> list[str]:
        return self._names_in(self._required(self._function.blocks[0]))

    def killed_too_early(self) -> list[str]:
        bits = 0
        for block, killed in self._killed.items():
            bits |= self._required(block) & killed
        return self._names_in(bits)

    def lacking_phi_inputs(self) -> list[PhiInput]:
        """Those that no path brings to the end of their predecessor."""
        function, inputs = self._function, phi_inputs(self._function)
        if not inputs:
            return []
        leaving, reached = self._live_out.copy(), reachable(function)
        # llc makes a single pass, so what only goes round a back edge does not count.
        for block in reverse_post_order(function):
            arriving = 0
            for predecessor in function.predecessors[block]:
                if predecessor in reached:
                    arriving |= leaving[predecessor]
            leaving[block] |= arriving & ~self._killed.get(block, 0)
        bit_of = self._bit_of
        return [
            (site, name, source)
            for site, name, source in inputs
            if name in bit_of and not leaving[source] & bit_of[name] and source in reached
        ]

    def _required(self, block: Block) -> int:
        return self._wanted[block] & ~self._live_out[block]

    def _bits(self, names: Iterable[str]) -> int:
        bits, bit_of = 0, self._bit_of
        for name in names:
            if name in bit_of:
                bits |= bit_of[name]
        return bits

    def _names_in(self, bits: int) -> list[str]:
        return [name for number, name in enumerate(self._names) if bits >> number & 1] if bits else []


crossings = analysis(Crossings)


@analysis
def doubtful_crossings(function: Function) -> Crossings:
    """Without what the entry block defines and nothing kills, which has its value everywhere."""
    blocks = summaries(function)
    lasting = blocks[function.blocks[0]].live_out.difference(*(each.killed for each in blocks.values()))
    return Crossings(function, lasting)
