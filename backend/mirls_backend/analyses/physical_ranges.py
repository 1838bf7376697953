"""One live range of a physical register: every mention that has to name the same register as a given one."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from mirls_backend.analyses.live_registers import parts_of
from mirls_backend.analyses.needed_parts import is_extra, needed_parts, needs_value
from mirls_backend.model import Block, Function, Instruction, RegisterOperand, Site, analysis
from mirls_backend.tables import Register, set_bits

Gap = tuple[Block, int]
LiveInSite = tuple[Block, Register]


class PhysicalRange:
    """Values that meet in one operand, as the halves of a pair do, or are tied, are in one range."""

    def __init__(self, function: Function, seed: Site | LiveInSite) -> None:
        self.function = function
        self.sites: dict[Site, Register] = {}
        """Debug instructions aside."""
        self.live_ins: dict[LiveInSite, None] = {}
        self.held: dict[Gap, int] = {}
        """The parts that hold its value in each gap."""
        self._needed = needed_parts(function)
        self._pending: list[tuple[Block, int, int]] = []
        owner, which = seed
        if isinstance(owner, Instruction) and isinstance(which, int):
            self._include(owner, which)
        elif isinstance(owner, Block) and isinstance(which, Register):
            self._pending.append((owner, 0, parts_of(which)))
        while self._pending:
            self._hold(*self._pending.pop())

    @cached_property
    def registers(self) -> list[Register]:
        """As they are named."""
        return [*dict.fromkeys([*self.sites.values(), *(register for _, register in self.live_ins)])]

    @cached_property
    def whole(self) -> Register | None:
        """The smallest register that holds them all."""
        around = -1
        for register in self.registers:
            around &= register.with_superregisters
        candidates = map(self.function.target.tables.register_at, set_bits(around))
        return min(candidates, key=lambda each: each.with_subregisters.bit_count(), default=None)

    @cached_property
    def gaps(self) -> set[Gap]:
        """Where it takes up its register. Even a result that nothing reads does so for a moment."""
        results = (each for each, index in self.sites if _operand(each, index).is_def)
        return {*self.held, *((each.block, each.index + 1) for each in results)}

    @cached_property
    def ordered_gaps(self) -> Sequence[Gap]:
        return sorted(self.gaps, key=lambda gap: (self.function.positions[gap[0]], gap[1]))

    @cached_property
    def stretch(self) -> Sequence[Instruction]:
        """Those that name it, or run while it is live, in the order of the text."""
        found = {instruction for instruction, _ in self.sites}
        for block, gap in self.held:
            found.update(block.instructions[gap : gap + 1] if (block, gap + 1) in self.held else ())
        return sorted(found, key=lambda each: (self.function.positions[each.block], each.index))

    def is_live_across(self, instruction: Instruction) -> bool:
        block, index = instruction.block, instruction.index
        return (block, index) in self.gaps and (block, index + 1) in self.gaps

    def _hold(self, block: Block, gap: int, parts: int) -> None:
        needed, known = self._needed, self.held.get((block, gap), 0)
        parts &= needed.gaps(block)[gap] & ~known
        if not parts:
            return
        self.held[block, gap] = known | parts
        if gap:
            earlier = block.instructions[gap - 1]
            self._include_all(earlier, parts, is_def=True)
            self._pending.append((block, gap - 1, parts & ~needed.effect(earlier).ends))
        else:
            self._enter(block, parts)
        for later in block.instructions[gap : gap + 1]:
            self._include_all(later, parts, is_def=False)
            self._pending.append((block, gap + 1, parts & ~needed.effect(later).ends))
        self._pending += [(each, 0, parts & needed.listed[each]) for each in needed.exits(block, gap)]

    def _enter(self, block: Block, parts: int) -> None:
        for register, _ in block.live_ins:
            if parts_of(register) & parts and (block, register) not in self.live_ins:
                self.live_ins[block, register] = None
                self._pending.append((block, 0, parts_of(register)))
                for predecessor in self.function.predecessors[block]:
                    gaps = range(len(predecessor.instructions) + 1)
                    exits = (gap for gap in gaps if block in self._needed.exits(predecessor, gap))
                    self._pending += [(predecessor, gap, parts_of(register)) for gap in exits]

    def _include_all(self, instruction: Instruction, parts: int, *, is_def: bool) -> None:
        if self._needed.effect(instruction).named & parts:
            for index, operand in instruction.operation.physicals:
                is_meant = operand.is_def if is_def else needs_value(instruction, operand)
                if is_meant and operand.physical and parts_of(operand.physical) & parts:
                    self._include(instruction, index)

    def _include(self, instruction: Instruction, index: int) -> None:
        operand = _operand(instruction, index)
        if (instruction, index) in self.sites or operand.physical is None:
            return
        self.sites[instruction, index] = operand.physical
        if operand.is_def or needs_value(instruction, operand):
            gap = instruction.index + operand.is_def
            self._pending.append((instruction.block, gap, parts_of(operand.physical)))
        for other in _companions(instruction, index):
            self._include(instruction, other)


def range_of(function: Function, seed: Site | LiveInSite) -> PhysicalRange:
    """The same object for each of its mentions."""
    known = _known_ranges(function)
    if seed not in known:
        found = PhysicalRange(function, seed)
        known.update(dict.fromkeys([*found.sites, *found.live_ins], found))
    return known[seed]


def counterpart(whole: Register, other: Register, part: Register) -> Register | None:
    """What is to `other` as `part` is to `whole`."""
    if part is whole:
        return other
    indices = (index for index, each in whole.subregisters.items() if each is part)
    return next(filter(None, map(other.subregisters.get, indices)), None)


@analysis
def _known_ranges(function: Function) -> dict[Site | LiveInSite, PhysicalRange]:
    return {}


def _operand(instruction: Instruction, index: int) -> RegisterOperand:
    operand = instruction.register(index)
    assert operand is not None
    return operand


def _companions(instruction: Instruction, index: int) -> Iterator[int]:
    """The other operands of the instruction that must go on overlapping this one."""
    for used, defined in instruction.operation.ties.items():
        if index in (used, defined):
            yield used + defined - index
    own = _operand(instruction, index)
    overlapping = [
        (other, operand)
        for other, operand in instruction.operation.physicals
        if operand.physical and own.physical and operand.physical.units & own.physical.units
    ]
    # A result may take the place of an input by chance. But a pseudo that emits nothing moves nothing,
    # an extra operand tells of a part that stays, and `undef` inputs are there to match the result.
    opcode = instruction.opcode
    is_by_chance = (
        (opcode.name == "COPY" or not opcode.is_target_independent)
        and any(needs_value(instruction, operand) for _, operand in overlapping)
        and not any(is_extra(instruction, operand) and not operand.is_def for _, operand in overlapping)
    )
    yield from (other for other, operand in overlapping if operand.is_def == own.is_def or not is_by_chance)
