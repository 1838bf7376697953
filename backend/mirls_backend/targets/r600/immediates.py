"""The values that each kind of R600 operand can encode."""

import struct

from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.roles import Roles
from mirls_backend.model import Function, Instruction
from mirls_backend.tables import ImmediateRange, Opcode

_FIELDS = {
    role: ImmediateRange(least, most, 1, False)
    for roles, (least, most) in {
        "write clamp last update_exec_mask update_pred dst_rel normalized end_of_program": (0, 1),
        "src0_neg src1_neg src2_neg src0_rel src1_rel src2_rel src0_abs src1_abs": (0, 1),
        "omod kcache_mode export_type": (0, 3),
        "bank_swizzle": (0, 5),
        "swizzle": (0, 7),
        "kcache_bank": (0, 15),
        "texel_offset": (-16, 31),
        "sampler": (0, 31),
        "resource kcache_line buffer": (0, 255),
        "array_base": (0, 2**13 - 1),
        "displacement": (-(2**15), 2**16 - 1),
        "literal": (-(2**31), 2**32 - 1),
    }.items()
    for role in roles.split()
}
_CHOICES = {
    "omod": ("the result as it is", "the result times 2", "the result times 4", "the result halved"),
    "swizzle": ("x", "y", "z", "w", "the constant 0", "the constant 1", "", "masked"),
    "bank_swizzle": tuple(
        f"sources are read in cycles {order}" for order in ("012", "021", "120", "102", "201", "210")
    ),
}


class R600Immediates(Immediates):
    def range(self, opcode: Opcode, index: int) -> ImmediateRange | None:
        return _FIELDS.get(Roles.of(self.target).roles(opcode)[index])

    def meaning(self, function: Function, instruction: Instruction, index: int) -> str:
        role, value = (
            Roles.of(self.target).roles(instruction.opcode)[index],
            instruction.immediate(index) or 0,
        )
        if role == "literal" and abs(value) >= 2**23:
            return f"{struct.unpack('>f', (value % 2**32).to_bytes(4))[0]:.7g} as a float"
        choices = _CHOICES.get(role, ())
        return choices[value] if 0 <= value < len(choices) else ""
