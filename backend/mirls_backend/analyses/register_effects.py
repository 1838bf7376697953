"""What each instruction does to physical registers, as bit sets over register numbers.

A set that holds a register holds its subregisters too, and a register counts as present if any part of it is.
That is how llc's verifier sees them.
"""

from collections.abc import Container, Sequence
from functools import reduce
from operator import and_
from typing import Final

from mirls_backend.analyses.live_registers import masks_of
from mirls_backend.model import Block, Function, Instruction, Operation, RegisterOperand, Template, analysis
from mirls_backend.tables import Register


class Effect:
    __slots__ = ("becomes_live", "preserved", "reads", "renamable", "stays_live", "written")

    def __init__(
        self,
        reads: Sequence[tuple[int, Register]] = (),
        stays_live: int = -1,
        becomes_live: int = 0,
        preserved: int = -1,
        written: int = 0,
        renamable: int = 0,
    ) -> None:
        self.reads: Final = reads
        """The operands that need a value, each with its index."""
        self.stays_live: Final = stays_live
        """All but what is killed, dead or clobbered."""
        self.becomes_live: Final = becomes_live
        self.preserved: Final = preserved
        """By its masks. This and `written` take no notice of flags."""
        self.written: Final = written
        self.renamable: Final = renamable
        """Without subregisters."""


Step = tuple[Instruction, Effect]

_EFFECTS: dict[Template, Effect] = {}
_MOST_EFFECTS = 50_000
_NOTHING = Effect()
_UNKNOWN = Effect(becomes_live=-1, written=-1)


@analysis
def steps(function: Function) -> dict[Block, list[Step]]:
    """The instructions that have an effect. A bundle changes registers only at its end."""
    found = {block: sound_steps(block) for block in function.blocks}
    for block in function.broken.blocks:
        found[block] = _steps_of(block, function.broken.instructions)
    return found


@analysis
def sound_steps(block: Block) -> list[Step]:
    return _steps_of(block, ())


def _steps_of(block: Block, broken: Container[Instruction]) -> list[Step]:
    found: list[Step] = []
    bundle_start = 0
    for instruction in block.instructions:
        operation = instruction.operation
        effect = _UNKNOWN if instruction in broken else _EFFECTS.get(operation.template) or _learnt(operation)
        if not instruction.is_inside_bundle:
            bundle_start = len(found)
        if effect is _NOTHING:
            continue
        if bundle_start < len(found):
            previous, earlier = found[-1]
            found[-1] = previous, Effect(earlier.reads, renamable=earlier.renamable)
            effect = Effect(
                effect.reads,
                effect.stays_live & earlier.stays_live,
                effect.becomes_live | earlier.becomes_live,
                effect.preserved & earlier.preserved,
                effect.written | earlier.written,
                effect.renamable,
            )
        found.append((instruction, effect))
    return found


def effect_of(operation: Operation) -> Effect:
    return _EFFECTS.get(operation.template) or _learnt(operation)


def _learnt(operation: Operation) -> Effect:
    if len(_EFFECTS) > _MOST_EFFECTS:
        _EFFECTS.clear()
    effect = _EFFECTS[operation.template] = _effect_of(operation)
    return effect


def _effect_of(operation: Operation) -> Effect:
    opcode = operation.opcode
    if not (
        operation.physicals
        or opcode.implicit_defs
        or opcode.is_call
        or operation.explicit_count > len(opcode.operands)
    ):
        return _NOTHING
    reads = []
    ended = live = written = renamable = 0
    for index, operand in operation.physicals:
        register = operand.physical
        assert register is not None
        if operand.is_def:
            written |= register.with_subregisters
            if operand.is_dead:
                ended |= register.with_subregisters
            else:
                live |= register.with_subregisters
        elif operand.reads:
            reads.append((index, register))
            if operand.is_killed:
                ended |= register.with_subregisters
        if operand.flags and is_renamable(operation, operand):
            renamable |= register.bit
    if opcode.is_debug:
        return Effect(renamable=renamable)
    # Leaving one of these out is an error of its own, for which later readers are not to blame.
    for register in () if operation.opcode.is_call else operation.opcode.implicit_defs:
        if not register.bit & written:
            live |= register.with_subregisters
            written |= register.with_subregisters
    if not operation.template.has_masks:
        return Effect(reads, ~ended, live, -1, live if live == written else written, renamable)
    preserved = reduce(and_, masks_of(operation))
    # Control passes a conditional tail call only when the call is not made, though llc applies its mask.
    really_preserved = -1 if operation.opcode.is_return and not operation.opcode.is_barrier else preserved
    return Effect(reads, preserved & ~ended, live, really_preserved, written, renamable)


def is_renamable(operation: Operation, operand: RegisterOperand) -> bool:
    """llc ignores the flag on opcodes that are particular about registers, as all are on some targets."""
    opcode = operation.opcode
    return "renamable" in operand.flags and not (
        opcode.has_extra_def_alloc_requirement if operand.is_def else opcode.has_extra_src_alloc_requirement
    )


def is_covered(operation: Operation, register: Register) -> bool:
    """Whether an implicit operand names a larger register, which then answers for this one."""
    for _, operand in operation.physicals:
        other = operand.physical
        if operand.is_implicit and other and other is not register and not register.units & ~other.units:
            return True
    return False


def listed_live_ins(function: Function, block: Block) -> int:
    if block in function.broken.live_ins or block in function.broken.labels:
        return -1
    listed = 0
    for live_in in block.live_ins:
        listed |= live_in.register.with_subregisters
    return listed


@analysis
def has_broken_edges(function: Function) -> bool:
    """Whether a reported mistake may have added or hidden an edge between blocks."""
    broken = function.broken
    return bool(broken.successors or broken.labels) or any(
        not block.lists_successors and _has_broken_end(function, block) for block in broken.blocks
    )


def _has_broken_end(function: Function, block: Block) -> bool:
    """Successors that are not listed come from the last instruction and the branches before it."""
    return len(function.blocks) > 1 and any(
        i in function.broken.instructions
        and (i.opcode.is_terminator or i.index + 2 >= len(block.instructions))
        for i in block.instructions
    )
