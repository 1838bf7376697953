"""What PowerPC's layouts cannot say of its immediates."""

from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.limits import Limit
from mirls_backend.facets.roles import Roles
from mirls_backend.model import Function, Instruction
from mirls_backend.tables import Opcode

LOW_HALF_OPCODES = ("ORI", "ORI8")


class PowerPcImmediates(Immediates):
    def limit(self, opcode: Opcode, index: int) -> Limit | None:
        # Their constant depends on other lines, so it has a check of its own.
        return None if opcode.name in LOW_HALF_OPCODES else super().limit(opcode, index)

    def meaning(self, function: Function, instruction: Instruction, index: int) -> str:
        roles = Roles.of(self.target).roles(instruction.opcode)
        if roles[index] not in ("mask begin", "mask end"):
            return super().meaning(function, instruction, index)
        name = instruction.opcode.name
        bits = 32 if name.startswith("RLW") else 64
        values = {role: instruction.immediate(position) for position, role in enumerate(roles)}
        begin, end = values.get("mask begin", 0), values.get("mask end", bits - 1)
        if name.startswith(("RLDIC", "RLDIMI")) and not name.startswith(("RLDICL", "RLDICR")):
            # These clear the bits that the rotation brings round.
            end = None if values["rotation"] is None else 63 - values["rotation"]
        if begin is None or end is None or not (0 <= begin < bits and 0 <= end < bits):
            return ""
        return f"the mask `{_mask(bits, begin, end):#0{bits // 4 + 2}x}`: bits {begin} to {end}, from the top"


def _mask(bits: int, begin: int, end: int) -> int:
    """It wraps round if it begins after its end."""
    ones = (1 << bits) - 1
    from_begin, to_end = ones >> begin, ones ^ ones >> end + 1
    return from_begin & to_end if begin <= end else from_begin | to_end
