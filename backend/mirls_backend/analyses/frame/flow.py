"""The state of the frame at every point of a function."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Final

from mirls_backend.analyses.frame.machine import Exit, Machine, Touch
from mirls_backend.analyses.frame.registers import Followed, followed_in
from mirls_backend.analyses.frame.solution import Solution
from mirls_backend.analyses.frame.state import State
from mirls_backend.analyses.frame.values import Known
from mirls_backend.analyses.special_registers import callee_saved_registers
from mirls_backend.analyses.stages import has_frame
from mirls_backend.facets.frame_code import FrameCode
from mirls_backend.facets.frames import is_outlined
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.model.compilation import attributes_of
from mirls_backend.tables import Register


@analysis
def frame_flow(function: Function) -> "FrameFlow | None":
    """None before frame layout, and for a target or a kind of function whose frame is not followed."""
    if not has_frame(function):
        return None
    code = FrameCode.of(function.target)
    if "naked" in attributes_of(function) or is_outlined(function) or not code.can_follow(function):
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
        solution = Solution(self.machine)
        self.successors: Final = solution.successors
        """The edges along which the frame lasts."""
        self.starts: Final = solution.starts
        self.traces: Final = solution.traces
        """Both are in reverse post-order."""
        self.on_edge: Final = solution.on_edge
        self._befores: dict[Block, list[State]] = {}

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

    def is_in_funclet(self, block: Block) -> bool:
        """A funclet's addresses count from the stack pointer on entry to the funclet."""
        return self.starts[block].entry is not self.function.blocks[0]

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
