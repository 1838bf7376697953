"""What has been reported as wrong in a function. Each phase hands it to the next, which passes over
whatever depends on it, so that one mistake gives one finding.
"""

from collections.abc import Iterable, Set

from mirls_backend.model.block import Block, Instruction
from mirls_grammar.named_tuple import NamedTuple


class Damage(NamedTuple):
    instructions: Set[Instruction] = frozenset()
    """Their opcode, operands or the order of those cannot be trusted. Their register operands are still
    a fair guess at what they read and write."""
    blocks: Set[Block] = frozenset()
    """Those that hold such an instruction, or a bundle that does not end."""
    labels: Set[Block] = frozenset()
    successors: Set[Block] = frozenset()
    live_ins: Set[Block] = frozenset()
    virtuals: Set[str] = frozenset()
    """Their class or type cannot be trusted."""
    header: bool = False
    """A key could not be read, so what the header seems to lack may be there."""
    frame: bool = False
    """Likewise for an entry of the frame."""


NO_DAMAGE = Damage()


def broken_instruction(instruction: Instruction) -> Damage:
    return Damage({instruction}, {instruction.block})


def broken_end(block: Block) -> Damage:
    """Successors that were inferred from a wrong branch may not be the ones meant."""
    return NO_DAMAGE if block.lists_successors else Damage(successors={block})


def joined(damages: Iterable[Damage]) -> Damage:
    some = [damage for damage in damages if damage is not NO_DAMAGE]
    if len(some) < 2:
        return some[0] if some else NO_DAMAGE
    *parts, header, frame = zip(*some, strict=True)
    instructions, blocks, labels, successors, live_ins, virtuals = (
        frozenset().union(*each) for each in parts
    )
    return Damage(instructions, blocks, labels, successors, live_ins, virtuals, any(header), any(frame))
