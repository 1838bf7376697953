"""The state of the frame at every point of a function."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import Final

from mirls_backend.analyses.dataflow import solve
from mirls_backend.analyses.dominators import reverse_post_order
from mirls_backend.analyses.frame.directives import argument_bytes
from mirls_backend.analyses.frame.machine import Exit, Machine, Touch, Trace
from mirls_backend.analyses.frame.probes import finish_probing, probe_loops
from mirls_backend.analyses.frame.registers import STACK_POINTER, Followed, followed_in
from mirls_backend.analyses.frame.state import Cell, State, joined
from mirls_backend.analyses.frame.values import OTHER, Known, Origin
from mirls_backend.analyses.side_edges import side_exits
from mirls_backend.analyses.special_registers import callee_saved_registers
from mirls_backend.analyses.stages import has_frame
from mirls_backend.facets.frame_code import FrameCode
from mirls_backend.facets.frames import has_flag
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.model.compilation import attributes_of, exception_model
from mirls_backend.model.terminators import named_blocks, terminators
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple

_SMALLEST_PROBE = 256


class _Fact(NamedTuple):
    block: Block
    state: State | None
    """None until a path gets here."""
    unwinding: State | None = None
    """At the end of a block, what a landing pad finds."""


@analysis
def frame_flow(function: Function) -> "FrameFlow | None":
    """None before frame layout, and for a target or a kind of function whose frame is not followed."""
    if not has_frame(function):
        return None
    code = FrameCode.of(function.target)
    is_no_function = "naked" in attributes_of(function) or has_flag(function, "isOutlined")
    if is_no_function or function.name.startswith("OUTLINED_FUNCTION") or not code.can_follow(function):
        return None
    callee_saved = callee_saved_registers(function)
    return FrameFlow(
        function, followed_in(function, code.tables.callee_saved if callee_saved is None else callee_saved)
    )


class FrameFlow:
    """Blocks that no path reaches have no state and no trace."""

    def __init__(self, function: Function, followed: Followed) -> None:
        self.function: Final = function
        self.followed: Final = followed
        self.code: Final = followed.code
        self.entry_stack_pointer: Final = followed.entry_values[followed.code.stack_pointer]
        self.frame_address: Final = self.entry_stack_pointer.plus(followed.code.frame_address)
        """The CFA."""
        self.machine: Final = Machine(function, followed)

        order = reverse_post_order(function)
        self._ranks = {block: rank for rank, block in enumerate(order)}
        self._loops = probe_loops(self.machine, order)
        self.successors: Final[Mapping[Block, list[Block]]] = {
            block: self._followed_edges(block) for block in order
        }
        """The edges along which the frame lasts."""
        self._entrances = dict.fromkeys(order, 0) | {order[0]: 1}
        for successors in self.successors.values():
            for successor in successors:
                self._entrances[successor] += 1
        self._ends: dict[Block, _Fact] = {}
        self._traces: dict[Block, Trace] = {}
        self._jumps: dict[tuple[Block, Block], _Fact] = {}
        self._probing: dict[Block, Known] = {}
        """The loops that lower the stack pointer to an unknown depth, each with the pointer at its head."""
        facts = self._solved(order)
        # Until such a loop was found, the blocks after it were given a stack pointer that they never have.
        facts = self._solved(order) if self._probing else facts
        self.starts: Final[Mapping[Block, State]] = {b: state for b in order if (state := facts[b].state)}
        self.traces: Final[Mapping[Block, Trace]] = {block: self._traces[block] for block in self.starts}
        """In reverse post-order."""
        self._befores: dict[Block, list[State]] = {}

    # Questions

    def before(self, instruction: Instruction) -> State | None:
        states = self.states_in(instruction.block)
        return states[instruction.index] if states else None

    def after(self, instruction: Instruction) -> State | None:
        states = self.states_in(instruction.block)
        return states[instruction.index + 1] if states else None

    def states_in(self, block: Block) -> list[State]:
        """The one before each instruction, and then the one at the end; none if no path gets there."""
        if block in self.starts and block not in self._befores:
            states = self._befores[block] = []
            self.machine.run(block, self.starts[block], lambda _, state: states.append(state.copy()))
            states.append(self.traces[block].end)
        return self._befores.get(block, [])

    def on_edge(self, source: Block, destination: Block) -> State | None:
        """None if no path takes it."""
        end = self._jumps.get((source, destination)) or self._ends.get(source)
        if end is None or destination not in self.successors[source]:
            return None
        return end.unwinding or end.state if destination.is_landing_pad else end.state

    @cached_property
    def touches(self) -> Mapping[Instruction, list[Touch]]:
        """What each instruction reads and writes in the stack."""
        found: dict[Instruction, list[Touch]] = {}
        for trace in self.traces.values():
            for touch in trace.touches:
                found.setdefault(touch.instruction, []).append(touch)
        return found

    @cached_property
    def saves(self) -> Mapping[Known, list[Touch]]:
        """By entry value, the stores that put it in the stack."""
        found: dict[Known, list[Touch]] = {}
        for trace in self.traces.values():
            for touch in trace.touches:
                value = touch.value
                if (
                    touch.is_store
                    and touch.address
                    and touch.address.is_on_stack
                    and type(value) is Known
                    and value.entry_value_of
                ):
                    found.setdefault(value, []).append(touch)
        return found

    def saves_of(self, register: Register) -> list[Touch]:
        entry_value = self.followed.entry_values.get(register)
        return self.saves.get(entry_value, []) if entry_value else []

    def is_save(self, touch: Touch) -> bool:
        """Whether it looks like a save or a restore, and not like an access to a variable."""
        return self.machine.may_save_or_restore(touch.instruction)

    def is_followed(self, register: Register) -> bool:
        """False if it may have been saved in a way that is not understood."""
        owner = self.followed.entry_values[register].entry_value_of
        return owner not in self.machine.unfollowed or bool(self.saves_of(register))

    def spelling(self, value: Known) -> str:
        """An address counts from the CFA where it can, as slots and unwind directives do."""
        distance = value.distance_from(self.frame_address)
        return str(value) if distance is None else f"CFA{distance.terms}"

    def exits(self) -> Iterator[Exit]:
        return (each for trace in self.traces.values() for each in trace.exits)

    # Solving

    def _solved(self, order: list[Block]) -> dict[Block, _Fact]:
        initial = {block: _Fact(block, self._on_entry(block)) for block in order}
        return solve(order, self.successors, initial, self._through, self._join, self._by_asm_goto())

    def _followed_edges(self, block: Block) -> list[Block]:
        """Windows runs a handler as a function of its own, and goes on with a frame that it has rebuilt."""
        successors = dict.fromkeys(self.function.successors[block])
        last = block.instructions[-1] if block.instructions else None
        if (last and last.opcode.is_eh_scope_return) or not block.opcode_names.isdisjoint(self.code.dead_ends):
            return []
        # After a call that grows the stack, a block returns and still lists the body as its successor.
        if last and last.opcode.is_return and last.opcode.is_barrier and not self.code.condition(last):
            named = {other for each in terminators(block) for _, other in named_blocks(self.function, each)}
            successors = {each: None for each in successors if each in named or each.is_landing_pad}
        is_windows = any(each.is_landing_pad for each in successors) and self._has_handlers
        return [
            each
            for each in successors
            if not (is_windows and each.is_landing_pad) and not (each is block and block in self._loops)
        ]

    @cached_property
    def _has_handlers(self) -> bool:
        function = self.function
        personality = function.ir.personality or "" if function.ir else ""
        is_itanium = (
            personality.startswith(("__gxx_", "__gcc_", "rust_")) or exception_model(function) != "windows"
        )
        return has_flag(function, "hasEHFunclets", "hasEHScopes") or not is_itanium

    def _on_entry(self, block: Block) -> State | None:
        if self._ranks[block] and "ehfunclet-entry" not in block.attributes:
            return None
        followed = self.followed
        state = State(followed, block, followed.on_entry[:], {})
        if self.code.is_link_pushed:
            state.cells = {
                self.entry_stack_pointer: Cell(self.code.word, followed.entry_values[followed.link])
            }
            state.values[followed.places[followed.link]] = OTHER
        return state

    def _through(self, block: Block, fact: _Fact) -> _Fact:
        if fact.state is None:
            return fact
        trace = self._traces[block] = self.machine.run(block, fact.state)
        if block in self._loops:
            finish_probing(self.machine, self._loops[block], fact.state, trace.end)
        may_unwind = trace.stops and any(each.is_landing_pad for each in self.successors[block])
        end = self._ends[block] = _Fact(block, trace.end, self._unwinding(trace) if may_unwind else None)
        return end

    def _by_asm_goto(self) -> dict[Block, dict[Block, Callable[[_Fact], _Fact]]]:
        return {
            block: {to: partial(self._up_to, jump, to) for to, jump in exits.items() if not to.is_landing_pad}
            for block, exits in side_exits(self.function).items()
        }

    def _up_to(self, jump: Instruction, destination: Block, fact: _Fact) -> _Fact:
        if fact.state is None:
            return fact
        states: list[State] = []
        trace = self.machine.run(jump.block, fact.state, lambda _, state: states.append(state.copy()))
        end = self._jumps[jump.block, destination] = _Fact(jump.block, [*states, trace.end][jump.index + 1])
        return end

    def _unwinding(self, trace: Trace) -> State | None:
        """The unwinder restores what the last call preserves, and removes that call's arguments."""
        state, arguments = None, 0
        for instruction, before in trace.stops:
            plan = self.machine.plans.of(instruction)
            if plan.is_call:
                state = before.copy()
                state.values[STACK_POINTER] = before.stack_pointer.plus(arguments)
                for place in plan.writes:
                    state.values[place] = OTHER
            elif (told := argument_bytes(instruction)) is not None:
                arguments = told
        return state

    def _join(self, known: _Fact, arriving: _Fact) -> _Fact:
        block, first = known.block, known.state
        second = arriving.unwinding or arriving.state if block.is_landing_pad else arriving.state
        if second is None:
            return known
        if block in self._probing:
            second = second.copy()
            second.values[STACK_POINTER] = self._probing[block]
        if first is None or self._entrances[block] == 1:
            is_same = first and first.values == second.values and first.cells == second.cells
            return known if is_same else _Fact(block, second)
        stack_pointer = first.stack_pointer
        if stack_pointer != second.stack_pointer:
            stack_pointer = self._common_stack_pointer(
                stack_pointer, second.stack_pointer, arriving.block, block
            )
        return _Fact(block, joined(first, second, stack_pointer))

    def _common_stack_pointer(self, first: Known, second: Known, source: Block, block: Block) -> Known:
        """Where they have no business to differ, the first stands, and a check reports the edge."""
        machine, distance, origins = self.machine, second.distance_from(first), (first.origin, second.origin)
        if Origin.LOST in origins:
            return machine.anchor(Origin.LOST, block)
        if Origin.DYNAMIC in origins:
            return machine.anchor(Origin.DYNAMIC, block)
        is_back_edge = self._ranks[source] >= self._ranks[block]
        if is_back_edge and distance and (distance.offset <= -_SMALLEST_PROBE or distance.scaled):
            is_realigning = first.origin is Origin.ENTRY and machine.is_realigned
            pointer = machine.anchor(Origin.REALIGNED if is_realigning else Origin.LOST, block)
            return self._probing.setdefault(block, pointer)
        if distance is None and Origin.REALIGNED in origins and not is_back_edge:
            return machine.anchor(Origin.REALIGNED, block)
        is_excused = distance is None or machine.has_dynamic_slot or block not in self._returning
        if is_excused or has_flag(self.function, "hasOpaqueSPAdjustment", "exposesReturnsTwice"):
            return machine.anchor(Origin.LOST, block)
        return first

    @cached_property
    def _returning(self) -> set[Block]:
        """The blocks that lead to a return. LLVM leaves the stack untidy on the way to the others."""
        function = self.function
        work = [block for block in self._ranks if any(each.opcode.is_return for each in block.instructions)]
        found = set(work)
        while work:
            fresh = [each for each in function.predecessors[work.pop()] if each not in found]
            found.update(fresh)
            work += fresh
        return found
