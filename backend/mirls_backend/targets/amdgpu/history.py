"""The operands that AMDGPU's opcodes have gained and lost."""

from typing import ClassVar

from mirls_backend.facets.history import History
from mirls_backend.model import Instruction
from mirls_backend.tables import Opcode, Subtarget

_OFF_AT_ZERO = (
    "src0_modifiers",
    "src1_modifiers",
    "src2_modifiers",
    "op_sel",
    "op_sel_hi",
    "clamp",
    "omod",
    "cpol",
)


class AmdgpuHistory(History):
    respellings: ClassVar = {"TENSOR_(?:LOAD_TO|STORE_FROM)_LDS": r"\g<0>_d4"}

    def neutral_value(self, tables: Subtarget, opcode: Opcode, index: int) -> str | None:
        name = next((name for name, place in tables.named_operands(opcode).items() if place == index), "")
        # The last operand of a load into LDS says whether it is asynchronous.
        is_asynchrony = (
            "_LDS_" in opcode.name and "_LOAD_" in opcode.name and index == len(opcode.operands) - 1
        )
        if name in _OFF_AT_ZERO or (is_asynchrony and name in ("", "IsAsync")):
            return "0"
        return super().neutral_value(tables, opcode, index)

    def heir_of(self, instruction: Instruction) -> str | None:
        """`_t16` once held its halves in 32-bit registers, as `_fake16` still does."""
        name = instruction.opcode.name
        return name.replace("_t16_", "_fake16_") if "_t16_" in name else None
