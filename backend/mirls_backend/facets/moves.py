"""The instructions that move a register's value to a slot and back, or to another register."""

from collections.abc import Sequence

from mirls_backend.facets import Facet
from mirls_backend.model import FrameIndex, Function, Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.tables import Opcode, Register, RegisterClass
from mirls_grammar.named_tuple import NamedTuple

Step = tuple[str, list[Operand]]
"""An opcode's name and its operands."""


class Spill(NamedTuple):
    load: str
    store: str
    slot_size: int
    is_scalable: bool = False
    """Whether the size is the least of a vector that may be longer."""


class Moves(Facet):
    """None of them may change the flags."""

    module = "moves"

    is_described = False
    """Without a target's answers, no action asks."""
    spills_wider_results = False
    """Whether a result such as `$eax` is spilled as the `$rax` that an implicit operand defines with it."""

    def spill(self, function: Function, held: RegisterClass | Register) -> Spill | str | None:
        """For a register, or any register of a class. None if no single instruction stores it, and the
        reason if something else stands in the way.
        """
        return None

    def slot_operands(self, opcode: Opcode, register: RegisterOperand, slot: FrameIndex) -> list[Operand]:
        """Of the load or store of a `Spill`."""
        return [register, slot, Immediate(0)][: len(opcode.operands)]

    def copy_steps(self, function: Function, copy: Instruction) -> Sequence[Step] | str | None:
        """For a `COPY` between two physical registers that differ. None and a reason mean as in `spill`.

        A step that writes the whole result has the copy's own operand for it.
        """
        return None

    def holds(self, class_name: str, held: RegisterClass | Register) -> bool:
        """Whether the class has the register, or those of a class whose values are as wide as its own."""
        whole = self.tables.register_class(class_name)
        if whole is None or isinstance(held, Register):
            return whole is not None and isinstance(held, Register) and whole.contains(held)
        return whole.has_subclass(held) and whole.spill_bytes == held.spill_bytes


def ends_of(copy: Instruction) -> tuple[RegisterOperand, Register, RegisterOperand, Register]:
    """Of a physical `COPY`: the result and its register, then the source and its register."""
    result, source = copy.register(0), copy.register(1)
    assert result and result.physical and source and source.physical
    return result, result.physical, source, source.physical


def in_safe_order(moves: Sequence[tuple[Register, Register]]) -> Sequence[tuple[Register, Register]]:
    """Moves of a tuple's parts, each a destination and a source, so that none overwrites a later source."""
    is_spoilt = any(to.units & later.units for n, (to, _) in enumerate(moves) for _, later in moves[n + 1 :])
    return moves[::-1] if is_spoilt else moves
