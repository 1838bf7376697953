"""Inputs of an instruction that may change places, and what else must then change."""

from collections.abc import Mapping, Sequence

from mirls_backend.facets import Facet
from mirls_backend.model import Function, Instruction, Operand, RegisterOperand
from mirls_backend.tables import Opcode
from mirls_grammar.named_tuple import NamedTuple

Pair = tuple[int, int]
"""The positions of two inputs, the lower first."""


class Commuted(NamedTuple):
    """What keeps the result the same once two inputs have changed places."""

    opcode: str = ""
    """Empty if it stays."""
    operands: Mapping[int, Operand] = {}
    """By position, the others that change: a condition, or the modifiers that belong to the two."""
    mirrors_flags: bool = False
    """Whether it is a compare, so that whatever tests the flags must test them the other way round."""

    def applied_to(self, operands: Sequence[Operand], pair: Pair) -> list[Operand]:
        first, second = pair
        changed = {first: operands[second], second: operands[first], **self.operands}
        return [changed.get(index, operand) for index, operand in enumerate(operands)]


class Commuting(Facet):
    """The default has none: `isCommutable` says neither which inputs are meant nor what else changes."""

    module = "commuting"

    flags_register = ""
    """The one that `mirrors_flags` speaks of."""

    def pairs(self, opcode: Opcode) -> Sequence[Pair]:
        """Those that may change places in some instruction with this opcode."""
        return ()

    def commuted(self, function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
        """Or the reason against it. The action itself sees to ties, register classes and features."""
        return Commuted()

    def mirrored(self, compare: Instruction, reader: Instruction) -> Mapping[int, Operand] | None:
        """The operands with which it has the same outcome after the compare's inputs have changed places."""
        return None


def is_unused(function: Function, result: RegisterOperand | None) -> bool:
    """Whether nothing reads it, so that a subtraction serves only as a compare."""
    if result is None or result.virtual is None:
        return result is not None and (
            result.is_dead or bool(result.physical and result.physical.is_constant)
        )
    return not function.virtuals[result.virtual].uses
