"""Runs instructions on a state."""

from collections.abc import Callable
from typing import Final

from mirls_backend.analyses.frame.callee_pops import CalleePops
from mirls_backend.analyses.frame.plans import Plan, plans_for
from mirls_backend.analyses.frame.registers import STACK_POINTER, Followed
from mirls_backend.analyses.frame.state import Cell, State, joined
from mirls_backend.analyses.frame.values import OTHER, UNKNOWN, Anchor, Known, Origin, Value
from mirls_backend.facets.frame_code import Condition
from mirls_backend.facets.frame_steps import Assign, Compute, Leave, Multiply, Step, Sum, Transfer
from mirls_backend.facets.frames import has_dynamic_slot, needs_realignment
from mirls_backend.model import Block, Function, Instruction
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple

_ZERO = Known(None)
_MOST_CELLS = 512
"""Each store looks at them all. No convention saves half as many registers."""


class Touch(NamedTuple):
    """A load or a store that is in the stack, or a store that may be."""

    instruction: Instruction
    is_store: bool
    address: Known | None
    size: int | None
    is_scalable: bool
    register: Register | None
    """The one that is moved, if it is followed."""
    value: Value
    stack_pointer: Known


class Exit(NamedTuple):
    """A return or a tail call, with the state in which the caller or the callee finds things."""

    instruction: Instruction
    state: State
    link: Register


class Trace:
    """What happens in a block, in order."""

    __slots__ = ("end", "exits", "stops", "touches")

    def __init__(self, end: State) -> None:
        self.end = end
        self.touches: list[Touch] = []
        self.stops: list[tuple[Instruction, State]] = []
        """The calls and unwind directives, each with the state before it."""
        self.exits: list[Exit] = []


Watcher = Callable[[Instruction, State], object]


class Machine:
    def __init__(self, function: Function, followed: Followed) -> None:
        self.function: Final = function
        self.followed: Final = followed
        self._plans: Final = plans_for(followed)
        self.unfollowed: Final[set[Register]] = set()
        """Those whose entry value has gone where it is not followed."""
        self.has_dynamic_slot: Final = has_dynamic_slot(function)
        self.is_realigned: Final = followed.code.realigns and needs_realignment(
            function, function.target.tables.stack_alignment
        )
        self.has_forgotten = False
        """Whether there have been too many saves to follow."""
        self._places = followed.places
        self.anchors: Final[dict[tuple[Origin, Instruction | Block], Known]] = {}
        self.ceilings: Final[dict[Anchor | None, Known]] = {}
        """For a realigned stack pointer, the address that was rounded down to give it."""
        self._leaps: dict[Anchor | None, tuple[Known, Known]] = {}
        """By the unknown amount that has been added to the stack pointer, that pointer before and after."""
        self._pops = CalleePops(function, followed.code, self.plan_of)
        self._half = 1 << function.target.tables.pointer_bits() - 1
        reserved = function.target.tables.maybe_reserved
        self._frame_pointers = [self._places[each] for each in followed.callee_saved if each.bit & reserved]

    def anchor(self, origin: Origin, source: Instruction | Block) -> Known:
        """A stack pointer that is at no known distance from the earlier ones."""
        if (origin, source) not in self.anchors:
            self.anchors[origin, source] = Known(
                Anchor(origin, source, is_on_stack=origin is not Origin.LEAP)
            )
        return self.anchors[origin, source]

    def plan_of(self, instruction: Instruction) -> Plan:
        if instruction in self.function.broken.instructions:
            return Plan(instruction, self.followed, is_sound=False)
        return self._plans.of(instruction)

    def run(self, block: Block, start: State, watch: Watcher | None = None) -> Trace:
        """`watch` sees the state before each instruction, and must copy it to keep it."""
        state, plans, broken = start.copy(), self._plans, self.function.broken.instructions
        trace = Trace(state)
        fork: tuple[Condition, State] | None = None
        for instruction in block.instructions:
            plan = (None if broken else plans.get(instruction.operation.template)) or self.plan_of(
                instruction
            )
            if watch:
                watch(instruction, fork[1] if fork and plan.condition == fork[0] else state)
            if fork or plan.condition:
                state, fork = self._run_predicated(instruction, plan, state, fork, trace)
            elif plan.is_plain:
                values = state.values
                for place in plan.writes:
                    values[place] = OTHER
            else:
                self._execute(instruction, plan, state, trace)
        trace.end = self._merged(state, fork[1], block) if fork else state
        return trace

    # Predicated instructions. While one condition is tested, a second state holds for when it is true.

    def _run_predicated(
        self,
        instruction: Instruction,
        plan: Plan,
        state: State,
        fork: tuple[Condition, State] | None,
        trace: Trace,
    ) -> tuple[State, tuple[Condition, State] | None]:
        condition = plan.condition
        if fork and not plan.is_idle and not (condition and condition.test == fork[0].test):
            state, fork = self._merged(state, fork[1], instruction), None
        if condition is None:
            self._execute(instruction, plan, state, trace)
            return state, fork
        if fork is None:
            fork = condition, state.copy()
        elif fork[0] != condition:
            state, fork = fork[1], (condition, state)
        self._execute(instruction, plan, fork[1], trace)
        if instruction.opcode.is_return:
            return state, None
        return (self._merged(state, fork[1], instruction), None) if plan.sets_flags else (state, fork)

    def _merged(self, first: State, second: State, place: Instruction | Block) -> State:
        if first.stack_pointer == second.stack_pointer:
            return joined(first, second, first.stack_pointer).copy()
        # The rest of a predicated epilogue may follow.
        values = [
            one if one == other else UNKNOWN for one, other in zip(first.values, second.values, strict=True)
        ]
        values[STACK_POINTER] = self.anchor(Origin.LOST, place)
        return State(self.followed, first.entry, values, first.cells)

    # One instruction

    def _execute(self, instruction: Instruction, plan: Plan, state: State, trace: Trace) -> None:
        if plan.is_call or plan.is_directive:
            trace.stops.append((instruction, state.copy()))
        elif instruction.opcode.is_return:
            # Whatever follows it runs only if it does not.
            state = state.copy()
        for register in plan.exports:
            self._export(state.value_of(register))
        for step in plan.steps:
            if type(step) is Transfer:
                self._transfer(instruction, step, state, trace)
            elif type(step) is Leave:
                trace.exits.append(Exit(instruction, state, step.link))
            else:
                self._calculate(instruction, step, state)
        if plan.writes:
            self._write_rest(instruction, plan, state)
        if plan.sets_stack_pointer:
            opcode = instruction.opcode
            is_arithmetic = not (opcode.may_load or opcode.may_store or opcode.is_pseudo or opcode.is_call)
            self.set_stack_pointer(instruction, state, OTHER if is_arithmetic else UNKNOWN)
        elif plan.is_call and (popped := self._pops.at(instruction)) != 0:
            self.set_stack_pointer(
                instruction, state, state.stack_pointer.plus(popped) if popped else UNKNOWN
            )

    def _write_rest(self, instruction: Instruction, plan: Plan, state: State) -> None:
        values, opcode = state.values, instruction.opcode
        may_restore = (
            plan.is_outlined
            or not plan.is_sound
            or (
                opcode.may_load
                and not (plan.is_understood or opcode.is_call)
                and self.may_save_or_restore(instruction)
            )
        )
        # LLVM may not save a frame pointer or a base pointer that the program has asked to have clobbered.
        pointers = self._frame_pointers if plan.is_call or instruction.is_inline_asm else ()
        lost = [
            n for n in pointers if n in plan.writes and type(held := values[n]) is Known and held.is_on_stack
        ]
        for place in plan.writes:
            values[place] = UNKNOWN if may_restore or place in lost else OTHER

    def _calculate(self, instruction: Instruction, step: Step, state: State) -> None:
        assert not isinstance(step, (Transfer, Leave))
        value: Value = OTHER
        if isinstance(step, Assign):
            value = self._total(step.value, state)
        elif isinstance(step, Compute):
            source = state.value_of(step.source)
            if type(source) is Known and not (source.anchor or source.scaled):
                value = Known(None, self._wrapped(step.result(source.offset)))
        elif isinstance(step, Multiply):
            value = _product(state.value_of(step.first), state.value_of(step.second))
        else:
            kind, _, number = (self.followed.code.literal(self.function, step.name) or "").partition(" ")
            if kind.startswith("i") and number.lstrip("-").isdecimal() and len(number) < 30:
                value = Known(None, self._wrapped(int(number)))
        before = state.stack_pointer
        self._set(instruction, state, step.target, value)
        if value is OTHER and isinstance(step, Assign) and self._places.get(step.target) == STACK_POINTER:
            self._relate_source(instruction, state, step.value, before)

    def _relate_source(self, instruction: Instruction, state: State, total: Sum, before: Known) -> None:
        """The register that gave the stack pointer a new anchor now says where it is, or how far it went."""
        base, other = (self._places.get(each) if each else None for each in (total.base, total.other))
        if base and total == Sum(total.base):
            state.values[base] = state.stack_pointer
        elif other and base == STACK_POINTER and total == Sum(total.base, 0, total.other):
            leap = state.values[other] = self.anchor(Origin.LEAP, instruction)
            self._leaps[leap.anchor] = before, state.stack_pointer

    def _total(self, total: Sum, state: State) -> Value:
        base, offset, other, factor, scaled = total
        start = _ZERO if base is None else state.value_of(base)
        added = _ZERO if other is None else state.value_of(other)
        if type(start) is not Known or type(added) is not Known:
            return UNKNOWN if start is UNKNOWN or added is UNKNOWN else OTHER
        if added.anchor in self._leaps:
            before, after = self._leaps[added.anchor]
            is_undone = factor == -1 and start.anchor is after.anchor
            return before.plus(offset + start.offset - added.offset) if is_undone else OTHER
        anchor = start.anchor
        if added.anchor:
            if factor != (1 if anchor is None else -1) or anchor not in (None, added.anchor):
                return OTHER
            anchor = None if anchor else added.anchor
        offset += start.offset + added.offset * factor
        return Known(anchor, self._wrapped(offset), scaled + start.scaled + added.scaled * factor)

    def _wrapped(self, number: int) -> int:
        half = self._half
        return number if -half <= number < half else (number + half) % (2 * half) - half

    def _set(self, instruction: Instruction, state: State, register: Register, value: Value) -> None:
        place = self._places.get(register)
        if place == STACK_POINTER:
            self.set_stack_pointer(instruction, state, value)
        elif place is not None:
            if not register.is_constant:
                state.values[place] = value
        else:
            for place in self.followed.overlapping(register):
                state.values[place] = (
                    self.anchor(Origin.LOST, instruction) if place == STACK_POINTER else OTHER
                )

    def set_stack_pointer(self, instruction: Instruction, state: State, value: Value) -> None:
        if type(value) is not Known or not value.is_on_stack:
            value = self.anchor(self._origin(instruction, state, value), instruction)
            if value.origin is Origin.REALIGNED:
                self._note_ceiling(instruction, state, value)
        state.values[STACK_POINTER] = value

    def _note_ceiling(self, instruction: Instruction, state: State, realigned: Known) -> None:
        """Of an instruction that rounds one register down."""
        read = _read_by(instruction)
        source = state.value_of(self.followed.code.whole(read[0])) if len(read) == 1 else OTHER
        if type(source) is Known and source.is_on_stack:
            self.ceilings[realigned.anchor] = source

    def _origin(self, instruction: Instruction, state: State, value: Value) -> Origin:
        """Of a stack pointer that is set to something other than a known address."""
        flags, earlier = instruction.operation.flags, state.stack_pointer
        if value is UNKNOWN or earlier.origin is Origin.LOST:
            return Origin.LOST
        if (type(value) is Known and value.origin is not Origin.LEAP) or (
            instruction.opcode.may_load and not instruction.memory_operands
        ):
            return Origin.STRAY
        if "frame-destroy" in flags:
            return Origin.LOST
        # Realigning may take two shifts, or a probing loop and a last step after it.
        is_after_loop = earlier.anchor and type(earlier.anchor.source) is Block
        is_second_step = is_after_loop or _read_by(instruction) == [self.followed.code.stack_pointer]
        if self.is_realigned and (
            earlier.origin is Origin.ENTRY or (earlier.origin is Origin.REALIGNED and is_second_step)
        ):
            return Origin.REALIGNED
        return Origin.DYNAMIC if self.has_dynamic_slot and "frame-setup" not in flags else Origin.LOST

    # Memory

    def _transfer(self, instruction: Instruction, step: Transfer, state: State, trace: Trace) -> None:
        is_store, register, total, size, is_scalable = step
        found = UNKNOWN if total is None else self._total(total, state)
        address = found if type(found) is Known and found.anchor else None
        stack_pointer = state.stack_pointer
        if is_store:
            value = OTHER if register is None else state.value_of(register)
            if address:
                if is_scalable and size and address.scaled == -size:
                    # However long a vector is, this one ends at a plain offset.
                    self._store(instruction, state, Known(address.anchor, address.offset - size), size, OTHER)
                self._store(instruction, state, address, 0 if is_scalable else size or 1, value)
            elif type(value) is Known:
                self._export(value)
        else:
            value = OTHER if register is None else self._load(instruction, state, address)
            if register:
                self._set(instruction, state, register, value)
        if address and (address.is_on_stack or any(memory.slot for memory in instruction.memory_operands)):
            trace.touches.append(
                Touch(instruction, is_store, address, size, is_scalable, register, value, stack_pointer)
            )
        elif is_store and all(memory.slot for memory in instruction.memory_operands if memory.is_store):
            trace.touches.append(
                Touch(instruction, True, None, size, is_scalable, register, value, stack_pointer)
            )

    def _load(self, instruction: Instruction, state: State, address: Known | None) -> Value:
        if address and (cell := state.cells.get(address)):
            return cell.value
        is_exact = address and address.is_on_stack and address.origin in (Origin.ENTRY, Origin.REALIGNED)
        return OTHER if is_exact or not self.may_save_or_restore(instruction) else UNKNOWN

    def may_save_or_restore(self, instruction: Instruction) -> bool:
        """As far as the instruction itself says."""
        objects = self.function.frame.objects
        slots = (objects.get(memory.slot or "") for memory in instruction.memory_operands)
        return instruction.is_frame_code or all(
            slot and (slot.callee_saved or slot.is_fixed or self.function.is_header_partial) for slot in slots
        )

    def _store(self, instruction: Instruction, state: State, address: Known, size: int, value: Value) -> None:
        anchor, start, scaled = address
        hit = [
            place
            for place, cell in state.cells.items()
            if start - (cell.size or 1) < place.offset < start + (size or 1)
            and place.anchor is anchor
            and place.scaled == scaled
        ]
        if hit and not self._may_be_out_of_bounds(instruction, address):
            state.cells = {place: cell for place, cell in state.cells.items() if place not in hit}
        if value is not OTHER and self._is_worth_keeping(instruction, state, value):
            if len(state.cells) < _MOST_CELLS:
                state.cells = {**state.cells, address: Cell(size, value)}
            else:
                self.has_forgotten = True

    def _may_be_out_of_bounds(self, instruction: Instruction, address: Known) -> bool:
        """An unrolled loop may overrun its array on a path that is never taken."""
        if not any(
            memory.is_store and memory.pointee.startswith("%ir.") for memory in instruction.memory_operands
        ):
            return False
        offset = address.offset - self.followed.code.frame_address
        return address.origin is not Origin.ENTRY or not any(
            slot.offset <= offset < slot.offset + slot.size and slot.kind == "default" and not slot.is_fixed
            for slot in self.function.frame.objects.values()
        )

    def _is_worth_keeping(self, instruction: Instruction, state: State, value: Value) -> bool:
        if type(value) is not Known:
            return not instruction.memory_operands or "frame-setup" in instruction.operation.flags
        if value.entry_value_of:
            return True
        return value.is_on_stack and (
            value == state.stack_pointer
            or not instruction.memory_operands
            or "frame-setup" in instruction.operation.flags
        )

    def _export(self, value: Value) -> None:
        if type(value) is Known and (register := value.entry_value_of):
            self.unfollowed.add(register)


def _read_by(instruction: Instruction) -> list[Register]:
    return [each.physical for _, each in instruction.operation.physicals if each.reads and each.physical]


def _product(first: Value, second: Value) -> Value:
    if type(first) is not Known or type(second) is not Known or first.anchor or second.anchor:
        return OTHER
    plain, other = (second, first) if first.scaled else (first, second)
    if plain.scaled or abs(plain.offset) >> 32:
        return OTHER
    return Known(None, plain.offset * other.offset, plain.offset * other.scaled)
