"""Carries states along the edges until they settle."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Final

from mirls_backend.analyses.dataflow import solve
from mirls_backend.analyses.dominators import reverse_post_order
from mirls_backend.analyses.frame.directives import argument_bytes
from mirls_backend.analyses.frame.edges import frame_successors, returning_blocks
from mirls_backend.analyses.frame.machine import Machine, Trace
from mirls_backend.analyses.frame.probes import finish_probing, probe_loops
from mirls_backend.analyses.frame.registers import STACK_POINTER
from mirls_backend.analyses.frame.state import Cell, State, joined
from mirls_backend.analyses.frame.values import OTHER, Known, Origin
from mirls_backend.analyses.side_edges import side_exits
from mirls_backend.facets.frames import has_flag
from mirls_backend.model import Block, Instruction
from mirls_grammar.named_tuple import NamedTuple

_SMALLEST_PROBE = 256


class _Fact(NamedTuple):
    block: Block
    state: State | None
    """None until a path gets here."""
    unwinding: State | None = None
    """At the end of a block, what a landing pad finds."""


class Solution:
    def __init__(self, machine: Machine) -> None:
        self.machine: Final = machine
        self.function: Final = machine.function
        order = reverse_post_order(self.function)
        self._ranks = {block: rank for rank, block in enumerate(order)}
        self._loops = probe_loops(machine, order)
        self.successors: Final[Mapping[Block, list[Block]]] = {
            block: [
                each
                for each in frame_successors(self.function, block)
                if each is not block or block not in self._loops
            ]
            for block in order
        }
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

    def on_edge(self, source: Block, destination: Block) -> State | None:
        """None if no path takes it."""
        end = self._jumps.get((source, destination)) or self._ends.get(source)
        if end is None or destination not in self.successors[source]:
            return None
        return end.unwinding or end.state if destination.is_landing_pad else end.state

    def _solved(self, order: list[Block]) -> dict[Block, _Fact]:
        initial = {block: _Fact(block, self._on_entry(block)) for block in order}
        return solve(order, self.successors, initial, self._through, self._join, self._by_asm_goto())

    def _on_entry(self, block: Block) -> State | None:
        if self._ranks[block] and "ehfunclet-entry" not in block.attributes:
            return None
        followed = self.machine.followed
        state = State(followed, block, followed.on_entry[:], {})
        if followed.code.is_link_pushed:
            state.cells = {
                state.stack_pointer: Cell(followed.code.word, followed.entry_values[followed.link])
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
            plan = self.machine.plan_of(instruction)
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
        is_excused = (
            distance is None or machine.has_dynamic_slot or block not in returning_blocks(self.function)
        )
        # The first turn of a probing loop may have been peeled off.
        is_excused |= any(each in self._loops for each in self.function.predecessors[block])
        if is_excused or has_flag(self.function, "hasOpaqueSPAdjustment", "exposesReturnsTwice"):
            return machine.anchor(Origin.LOST, block)
        return first
