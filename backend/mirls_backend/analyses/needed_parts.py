"""Which parts of physical registers hold a value between any two instructions, by the blocks' `liveins:`.

A gap has the index of the instruction that follows it. Unlike `live_registers`, this sees through a
definition that only keeps LLVM's books, such as the `implicit-def` of a tuple on the move of its last part.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

from mirls_backend.analyses.free_registers import widest
from mirls_backend.analyses.live_registers import EVERYTHING, is_conditional, masks_of, parts_of
from mirls_backend.analyses.special_registers import callee_saved_registers, has_prologue
from mirls_backend.analyses.stages import Milestone, has_frame, is_sure_to_come
from mirls_backend.facets.hidden_writes import HiddenWrites
from mirls_backend.facets.register_ranges import RegisterRanges
from mirls_backend.facets.renaming import Renaming
from mirls_backend.model import Block, Function, Instruction, RegisterOperand, Template, analysis
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple


class Effect(NamedTuple):
    """On parts of registers."""

    reads: int = 0
    writes: int = 0
    """Those that it may change."""
    ends: int = 0
    """Those that surely lose their value."""
    booked: int = 0
    """Those that it claims to define, and leaves as they are."""
    flagged: int = 0
    """Those that `killed` and `dead` give up."""
    fixed_reads: int = 0
    """Whatever its operands say."""
    fixed_writes: int = 0
    named: int = 0


def all_parts(registers: Iterable[Register]) -> int:
    return reduce(or_, map(parts_of, registers), 0)


def is_extra(instruction: Instruction, operand: RegisterOperand) -> bool:
    """Whether it is an implicit operand that its opcode does not bring."""
    opcode = instruction.opcode
    own = opcode.implicit_defs if operand.is_def else opcode.implicit_uses
    return operand.is_implicit and not opcode.is_call and operand.physical not in own


def needs_value(instruction: Instruction, operand: RegisterOperand) -> bool:
    """A return may call its address `undef`, and yet goes there."""
    return not operand.is_def and (not operand.is_undef or instruction.opcode.is_return)


@analysis
def are_saves_to_come(function: Function) -> bool:
    """Whether a pass will yet save and restore the callee-saved registers that the function writes."""
    return (
        Renaming.of(function.target).saves_with_frame
        and is_sure_to_come(function, Milestone.FRAME_LAYOUT)
        and not (has_prologue(function) or has_frame(function))
    )


class NeededParts:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._effects: dict[Template, Effect] = {}
        self._gaps: dict[Block, list[int]] = {}
        self.listed = {
            block: all_parts(each.register for each in block.live_ins) for block in function.blocks
        }
        self.at_exit = 0 if are_saves_to_come(function) else all_parts(callee_saved_registers(function) or ())
        """What a return hands back without naming it."""

    def effect(self, instruction: Instruction) -> Effect:
        template = instruction.operation.template
        effect = self._effects.get(template)
        if effect is None:
            effect = self._effects[template] = (
                Effect() if instruction.is_debug else self._effect_of(instruction)
            )
        # The members of a bundle may run at once, or on a condition.
        return effect._replace(ends=0, booked=0, flagged=0) if instruction.is_bundled else effect

    def gaps(self, block: Block) -> Sequence[int]:
        """What is needed in each."""
        if block not in self._gaps:
            self._gaps[block] = self._walk(block)
        return self._gaps[block]

    def exits(self, block: Block, gap: int) -> Iterator[Block]:
        """The blocks that control may go to from a gap."""
        earlier = block.instructions[gap - 1].opcode if gap else None
        is_branch = earlier is not None and (earlier.is_branch or earlier.name == "INLINEASM_BR")
        for successor in self._function.successors[block]:
            may_throw = earlier is not None and earlier.is_call and successor.is_landing_pad
            if gap == len(block.instructions) or is_branch or may_throw:
                yield successor

    def _walk(self, block: Block) -> list[int]:
        """What is needed only through a booked definition has no value where a flag says so."""
        gaps, surely, perhaps = [], 0, 0
        for instruction in reversed(block.instructions):
            effect = self.effect(instruction)
            for successor in self.exits(block, instruction.index + 1):
                surely |= self.listed[successor]
            perhaps &= ~effect.flagged
            gaps.append(surely | perhaps)
            perhaps = (perhaps | surely & effect.booked) & ~effect.ends
            surely = surely & ~(effect.ends | effect.booked) | effect.reads
        for successor in self.exits(block, 0):
            surely |= self.listed[successor]
        return [surely | perhaps | self.listed[block], *reversed(gaps)]

    def _effect_of(self, instruction: Instruction) -> Effect:
        opcode, target = instruction.opcode, self._function.target
        hidden, in_range = HiddenWrites.of(target), all_parts(RegisterRanges.of(target).members(instruction))
        unlisted = hidden.of_instruction(instruction) if hidden.may_hide(opcode) else []
        fixed_reads = all_parts(opcode.implicit_uses) | (0 if opcode.num_defs else in_range)
        fixed_reads |= self.at_exit if opcode.is_return else 0
        fixed_writes = all_parts([*opcode.implicit_defs, *(each.register for each in unlisted)])
        fixed_writes |= in_range if opcode.num_defs else 0
        reads = named = written = booked = filled = flagged = kept = 0
        for _, operand in instruction.operation.physicals:
            assert operand.physical is not None
            parts = parts_of(operand.physical)
            named |= parts
            reads |= parts if needs_value(instruction, operand) else 0
            flagged |= parts if operand.is_killed or operand.is_dead else 0
            kept |= parts if operand.is_def and not operand.is_dead else 0
            if operand.is_def and is_extra(instruction, operand):
                booked |= parts
            elif operand.is_def:
                written |= parts
                filled |= parts_of(widest(target.tables, operand.physical))
        # `implicit-def $rax` beside `$eax` is true, unless the instruction takes the rest from its input.
        written |= booked & filled & ~reads
        if opcode.name == "KILL" or opcode.name in hidden.overstating:
            written, booked = 0, booked | written
        masks = masks_of(instruction.operation)
        clobbered = reduce(or_, (~preserved for preserved in masks), 0)
        is_sure = not is_conditional(instruction)
        return Effect(
            reads | fixed_reads,
            EVERYTHING if opcode.is_call and not masks else written | booked | clobbered | fixed_writes,
            written | clobbered if is_sure else 0,
            booked & ~written if is_sure else 0,
            flagged & ~kept,
            fixed_reads,
            fixed_writes,
            named,
        )


needed_parts = analysis(NeededParts)
