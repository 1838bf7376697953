"""Registers that an instruction changes, though its opcode does not say so."""

from mirls_backend.facets import Facet
from mirls_backend.facets.register_ranges import RegisterRanges
from mirls_backend.model import Instruction
from mirls_backend.tables import Opcode, Register
from mirls_grammar.named_tuple import NamedTuple


class HiddenWrite(NamedTuple):
    register: Register
    reason: str
    """Follows the opcode's name in a message, as in "runs `XC`, which sets it"."""
    is_early: bool = False
    """Whether it comes before the instruction's own inputs are read."""


class HiddenWrites(Facet):
    module = "hidden_writes"

    opcodes: tuple[str, ...] = ()
    """All that `of_instruction` has an answer for."""
    overstating: tuple[str, ...] = ()
    """The other way round: opcodes whose definitions leave a part of the earlier value in place."""

    def may_hide(self, opcode: Opcode) -> bool:
        return opcode.name in self.opcodes

    def of_instruction(self, instruction: Instruction) -> list[HiddenWrite]:
        """Whether or not its operands list them."""
        loaded = RegisterRanges.of(self.target).members(instruction)
        return [HiddenWrite(register, "loads it with the rest of its range") for register in loaded]

    def named(self, names: list[str], reason: str, *, is_early: bool = False) -> list[HiddenWrite]:
        return [
            HiddenWrite(each, reason, is_early) for each in filter(None, map(self.tables.register, names))
        ]
