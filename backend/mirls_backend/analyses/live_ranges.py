"""Where each register holds a value that is still to be read.

Unlike the verifier's liveness, this goes by the reads and writes, not by `killed` flags, and follows the
parts of a tuple one by one. Each label and each instruction is a row, and has two points: `2 * row`, where
it reads, and the next, where it writes.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, reduce
from itertools import accumulate, chain
from operator import or_
from typing import Final

from mirls_backend.analyses.dataflow import forward_order, solve, solve_backward
from mirls_backend.analyses.live_registers import is_conditional, masks_of, units_of
from mirls_backend.analyses.special_registers import always_reserved, reserved_registers
from mirls_backend.analyses.stages import has_frame
from mirls_backend.analyses.virtual_liveness import phi_inputs
from mirls_backend.facets.pressure import Footprint, Pressure
from mirls_backend.facets.register_ranges import RegisterRanges
from mirls_backend.model import Block, Function, Instruction, RegisterOperand, analysis
from mirls_backend.model.memo import analysis_given
from mirls_backend.tables import Register, set_bits

_ALL = -1

Name = str | Register
"""That of a virtual register, or a physical register that holds those that overlap it."""
Change = tuple[int, int]
"""A point, and the lanes that are live from there on."""


class Touch:
    """What an instruction, or a whole bundle, does to the lanes of one register."""

    __slots__ = ("early", "ends", "read_point", "reads", "write_point", "writes")

    def __init__(self, read_point: int, write_point: int) -> None:
        self.read_point: Final = read_point
        """Counted from the block's label."""
        self.write_point: Final = write_point
        self.reads = self.writes = 0
        self.ends = 0
        """Those that lose their earlier value."""
        self.early = 0
        """Those written while the inputs are still needed."""

    def note(self, operand: RegisterOperand, lanes: int, ended: int) -> None:
        if operand.is_def:
            self.writes |= lanes
            self.ends |= ended
            if "early-clobber" in operand.flags:
                self.early |= lanes
        elif operand.reads:
            self.reads |= lanes


class _Touches:
    """Of one block, by register and then by point.

    A whole virtual register has every lane, so only the classes of those with subregisters are given.
    """

    def __init__(self, block: Block, given: tuple[Pressure, Mapping[str, Footprint]]) -> None:
        self._pressure, self._tuples = given
        self._ranges = RegisterRanges.of(self._pressure.target)
        self.by_name: defaultdict[Name, dict[int, Touch]] = defaultdict(dict)
        self.clobbered = 0
        """The units that its calls do not preserve."""
        calls: list[tuple[tuple[int, int], int]] = []
        for instruction in block.instructions:
            if not instruction.is_inside_bundle:
                points = 2 * instruction.index + 2, 2 * instruction.bundle[-1].index + 3
            if not instruction.opcode.is_debug:
                self._add(instruction, points)
            if instruction.operation.template.has_masks and not is_conditional(instruction):
                calls += [(points, mask) for mask in masks_of(instruction.operation)]
        if calls:
            self._clobber(calls)

    def _add(self, instruction: Instruction, points: tuple[int, int]) -> None:
        operation, is_phi = instruction.operation, instruction.opcode.is_phi
        for _, operand in operation.virtuals:
            if operand.is_def or not is_phi:
                index = operand.subregister
                lanes, whole = self._tuples[operand.text].lanes_at(index) if index else (_ALL, _ALL)
                self._at(operand.text, points).note(operand, lanes, _ALL if operand.is_undef else whole)
        if not operation.physicals:
            return
        is_sure = not is_conditional(instruction)
        named = [(operand.physical, operand) for _, operand in operation.physicals if operand.physical]
        for register in self._ranges.members(instruction):
            named.append((register, RegisterOperand(register, is_def=instruction.opcode.num_defs > 0)))
        for register, operand in named:
            for holder in self._pressure.holders(register):
                lanes = register.units & holder.units
                self._at(holder, points).note(operand, lanes, lanes if is_sure else 0)

    def _clobber(self, calls: list[tuple[tuple[int, int], int]]) -> None:
        lost = [(points, ~units_of(self._pressure.tables, preserved)) for points, preserved in calls]
        self.clobbered = reduce(or_, (units for _, units in lost))
        for name, touches in self.by_name.items():
            if isinstance(name, Register):
                for points, units in lost:
                    self._at(name, points).ends |= name.units & units
                self.by_name[name] = dict(sorted(touches.items()))

    def _at(self, name: Name, points: tuple[int, int]) -> Touch:
        touches = self.by_name[name]
        touch = touches.get(points[0])
        if touch is None:
            touch = touches[points[0]] = Touch(*points)
        return touch

    @cached_property
    def overall(self) -> list[tuple[Name, int, int, int]]:
        """For each register, the lanes that the block needs, those that it ends, and those that it leaves."""
        found = []
        for name, touches in self.by_name.items():
            needed = ended = left = 0
            for touch in touches.values():
                needed |= touch.reads & ~ended
                ended |= touch.ends
                left = left & ~touch.ends | touch.writes
            found.append((name, needed, ended, left))
        return found


_touches = analysis_given(_Touches)


@analysis
def _with_subregisters(block: Block) -> set[str]:
    operands = (operand for each in block.instructions for _, operand in each.operation.virtuals)
    return {operand.text for operand in operands if operand.subregister}


@analysis
def unusable_registers(function: Function) -> int:
    """Those that are known to be reserved."""
    return reserved_registers(function).surely | always_reserved(function)


class LiveRanges:
    """Reserved registers have none."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._pressure = pressure = Pressure.of(function.target)
        self.first_rows: Final = [0, *accumulate(len(block.instructions) + 1 for block in function.blocks)]
        """Of each block, and last the number of rows."""
        self.footprints: Final[dict[Name, Footprint]] = {
            name: pressure.of_virtual(virtual) for name, virtual in function.virtuals.items()
        }
        self.changes: Final[defaultdict[Name, list[Change]]] = defaultdict(list)
        """In order. Of several at one point, the last holds."""
        self._touches = {
            block: _touches(
                block, (pressure, {name: self.footprints[name] for name in _with_subregisters(block)})
            )
            for block in function.blocks
        }
        self._shifts: dict[Name, int] = {}
        """Where each register that goes from block to block has its lanes in a set."""
        self._owners: dict[int, Name] = {}
        self._width = 0
        self._number_lanes()
        if function.blocks:
            self._follow()

    def touches(self, block: Block) -> Mapping[Name, Mapping[int, Touch]]:
        return self._touches[block].by_name

    def _number_lanes(self) -> None:
        """Physical registers come first, with their units as they are."""
        function, names = self._function, (n for each in self._touches.values() for n in each.by_name)
        holders = [name for name in names if isinstance(name, Register)] + self._holders(_restored(function))
        for holder in dict.fromkeys(holders):
            if not holder.bit & unusable_registers(function):
                self.footprints[holder] = self._pressure.of_holder(holder)
                self._place(holder, 0)
        crossing = [name for each in self._touches.values() for name, needed, _, _ in each.overall if needed]
        self._units = (1 << self._width) - 1
        for name in chain(crossing, (name for _, name, _ in phi_inputs(function))):
            if name not in self._shifts and name in self.footprints:
                self._place(name, self._width)

    def _place(self, name: Name, shift: int) -> None:
        lanes = self.footprints[name].lanes
        self._shifts[name] = shift
        self._owners.update({shift + lane: name for lane in set_bits(lanes)})
        self._width = max(self._width, shift + lanes.bit_length())

    def _holders(self, registers: Iterable[Register]) -> list[Register]:
        return [holder for register in registers for holder in self._pressure.holders(register)]

    def _bits(self, name: Name, lanes: int = _ALL) -> int:
        return (lanes & self.footprints[name].lanes) << self._shifts[name] if name in self._shifts else 0

    def _bits_of(self, registers: Iterable[Register]) -> int:
        parts = (self._bits(holder, each.units) for each in registers for holder in self._holders([each]))
        return reduce(or_, parts, 0)

    def _follow(self) -> None:
        """A lane is live where some path has written it and some path will read it."""
        function, needs, keeps, leaves = self._function, {}, {}, {}
        for block, touches in self._touches.items():
            needed, ended, left = 0, touches.clobbered & self._units, 0
            for name, its_needed, its_ended, its_left in touches.overall:
                if name in self._shifts:
                    lanes, shift = self.footprints[name].lanes, self._shifts[name]
                    needed |= (its_needed & lanes) << shift
                    ended |= (its_ended & lanes) << shift
                    left |= (its_left & lanes) << shift
            needs[block], keeps[block], leaves[block] = needed, ~ended, left
        wanted = solve_backward(
            function, self._wanted_at_ends(), lambda block, bits: bits & keeps[block] | needs[block], or_
        )
        written = solve(
            forward_order(function),
            function.successors,
            self._written_at_starts(),
            lambda block, bits: bits & keeps[block] | leaves[block],
            or_,
        )
        live = 0
        for block, row in zip(function.blocks, self.first_rows, strict=False):
            self._switch(2 * row, live, written[block] & (wanted[block] & keeps[block] | needs[block]))
            self._walk(block, 2 * row, written[block], wanted[block])
            live = wanted[block] & (written[block] & keeps[block] | leaves[block])
        self._switch(2 * self.first_rows[-1], live, 0)

    def _wanted_at_ends(self) -> dict[Block, int]:
        function = self._function
        wanted, by_caller = dict.fromkeys(function.blocks, 0), self._bits_of(_restored(function))
        for block in function.blocks if by_caller else ():
            if not function.successors[block] and any(each.opcode.is_return for each in block.instructions):
                wanted[block] = by_caller
        for (phi, index), name, predecessor in phi_inputs(function):
            part = phi.operands[index].subregister
            if name in self.footprints:
                lanes = self.footprints[name].lanes_at(part)[0] if part else _ALL
                wanted[predecessor] |= self._bits(name, lanes)
        return wanted

    def _written_at_starts(self) -> dict[Block, int]:
        function, entry = self._function, self._function.blocks[0]
        written = {
            block: self._bits_of(each.register for each in block.live_ins) for block in function.blocks
        }
        if not function.tracks_liveness:
            written[entry] |= self._units
        # Fragments read registers that nothing defines.
        for name, virtual in function.virtuals.items():
            if not virtual.definitions:
                written[entry] |= self._bits(name)
        return written

    def _switch(self, point: int, before: int, after: int) -> None:
        for name in dict.fromkeys(map(self._owners.__getitem__, set_bits(before ^ after))):
            self.changes[name].append((point, after >> self._shifts[name] & self.footprints[name].lanes))

    def _walk(self, block: Block, start: int, written_before: int, wanted_after: int) -> None:
        for name, touches in self._touches[block].by_name.items():
            if name not in self.footprints:
                continue
            lanes, shift = self.footprints[name].lanes, self._shifts.get(name)
            written = wanted = 0
            if shift is not None:
                written, wanted = written_before >> shift & lanes, wanted_after >> shift & lanes
            later = []
            for touch in reversed(touches.values()):
                later.append(wanted)
                wanted = wanted & ~touch.ends | touch.reads
            live, changes = written & wanted, self.changes[name]
            for touch in touches.values():
                if touch.early:
                    changes.append((start + touch.read_point, live := live | touch.early & lanes))
                written = written & ~touch.ends | touch.writes & lanes
                after = written & later.pop()
                # A result that nothing reads still takes a register for a moment.
                if (during := after | touch.writes & lanes) != live:
                    changes.append((start + touch.write_point, during))
                if after != during:
                    changes.append((start + touch.write_point + 1, after))
                live = after


live_ranges = analysis(LiveRanges)


def _restored(function: Function) -> list[Register]:
    """The caller reads these, though no return lists them."""
    if function.is_header_partial and has_frame(function):
        from mirls_backend.analyses.frame.flow import frame_flow

        # A listing does not say what its slots save.
        flow = frame_flow(function)
        return [each for each in flow.followed.callee_saved if flow.saves_of(each)] if flow else []
    slots = function.frame.objects.values()
    return [slot.callee_saved for slot in slots if slot.callee_saved and slot.is_restored]
