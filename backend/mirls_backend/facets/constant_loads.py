"""The instructions that put a constant in a register."""

from collections.abc import Iterable, Sequence

from mirls_backend.facets import Facet
from mirls_backend.model import Function, Instruction, Operand, RegisterOperand
from mirls_backend.tables import Opcode, Register
from mirls_grammar.named_tuple import NamedTuple

SO_FAR = RegisterOperand(None)
"""Among a piece's inputs, it stands for the result of the piece before."""


class Constant(NamedTuple):
    value: int | None
    """None if the operand is out of range, and it is not clear what is meant."""
    bits: int
    """Of the result."""
    stray: int | None = None
    """The position of the operand, if the opcode cannot hold it."""


class Piece(NamedTuple):
    opcode: str
    inputs: Sequence[Operand] = ()
    part: Register | None = None
    """Of a physical result, the part that it names. It clears the rest."""


class ConstantLoads(Facet):
    module = "constant_loads"

    least_size = 4
    """In bytes, of the shortest load."""
    expanded: tuple[str, ...] = ()
    """Pseudos that stand for whatever instructions their constant takes."""

    def loaded(self, instruction: Instruction) -> Constant | None:
        """If it loads a number and does nothing else."""
        return None

    def continued(self, instruction: Instruction, constant: Constant) -> int | None:
        """Its result, if that follows from its first input alone, which holds the constant."""
        return None

    def ways(
        self, function: Function, load: Instruction | None, result: RegisterOperand, value: int, bits: int
    ) -> Iterable[Sequence[Piece]]:
        """To load a value that is given unsigned, the shortest first. `load` is what does so now.

        The action passes over those that need a missing feature or change live flags.
        """
        return ()

    def in_ssa_form(self, pieces: Sequence[Piece]) -> Sequence[Piece]:
        """What several pieces become where each has a register of its own."""
        return pieces

    def size(self, opcode: Opcode) -> int:
        return opcode.size


def signed(value: int, bits: int) -> int:
    """Its low bits in two's complement."""
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)
