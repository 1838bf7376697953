"""Operands that may not share a register."""

from collections.abc import Iterable
from itertools import combinations

from mirls_backend.facets import Facet
from mirls_backend.model import Instruction
from mirls_backend.tables import Opcode

Pairs = Iterable[tuple[int, int]]
"""Positions of operands. Those that do not hold a register are passed over."""


class Overlaps(Facet):
    module = "overlaps"

    def forbidden(self, instruction: Instruction) -> Pairs:
        """Where the architecture leaves it unpredictable, or traps, if the two overlap."""
        return ()

    def is_harmless(self, instruction: Instruction, index: int) -> bool:
        """Whether this input may overlap a result that is `early-clobber` for the sake of other cases."""
        return False

    def is_encoded(self, opcode: Opcode) -> bool:
        """Whether its operands go into one machine instruction, so that even an `undef` one can overlap."""
        return not opcode.is_pseudo


def all_differ(*positions: int) -> Pairs:
    return combinations(positions, 2)


def differs_from(position: int, others: Iterable[int]) -> Pairs:
    return [(position, other) for other in others if other != position]


def written_back(opcode: Opcode) -> Pairs:
    """The base that an access updates, against each register that it loads or stores."""
    base = next((index for index, operand in enumerate(opcode.operands) if operand.tied_to is not None), 0)
    result = opcode.operands[base].tied_to
    return differs_from(base, (index for index in range(base) if index != result))
