"""RISC-V's kinds of operand. LLVM renumbers them in each release, so each is known by an example."""

import re
from functools import cached_property

from mirls_backend.facets.layouts import (
    BASE,
    Address,
    Field,
    Layout,
    Layouts,
    between,
)
from mirls_backend.facets.limits import Limit, among, limit_of
from mirls_backend.tables import Opcode, OperandInfo, Subtarget
from mirls_backend.tables.versions import RISCV_TYPES_VECTOR_OPERANDS_SINCE

DYNAMIC_ROUNDING = 7


def _only(*values: int) -> Limit:
    return among(*values, is_verified=True)


def _not_zero(least: int, most: int, step: int = 1) -> Field:
    accepts, words, _ = limit_of(between(least, most, step))
    return Field(limit=Limit(lambda value: value != 0 and accepts(value), f"{words} and not 0", True))


ROUNDING = Field("rounding", limit=_only(0, 1, 2, 3, 4, DYNAMIC_ROUNDING))
VECTOR_ROUNDING = ROUNDING._replace(role="vector rounding")
_FIXED_POINT_ROUNDING = Field("fixed-point rounding")
_LENGTH = Field("vector length")
_COMPRESSED_UPPER = Limit(
    lambda value: 0 < value < 32 or 0xFFFE0 <= value <= 0xFFFFF,
    "from 1 to 31 or from 1048544 to 1048575",
    True,
)
_KINDS = (
    ("PseudoVADD_VV_M1", 4, _LENGTH),
    ("PseudoVADD_VV_M1", 5, Field("element width", between(3, 6, is_verified=True))),
    ("PseudoVADD_VV_M1", 6, Field("policy")),
    ("PseudoVCPOP_M_B1", 3, Field("element width", limit=_only(0))),
    ("PseudoVFADD_VV_M1_E32", 4, VECTOR_ROUNDING),
    ("VSETVLI", 2, Field("vector type")),
    ("VSETIVLI", 2, Field("vector type")),
    ("FADD_D", 3, ROUNDING),
    ("FCVTMOD_W_D", 2, ROUNDING._replace(limit=_only(1))),
    ("Select_GPR_Using_CC_GPR", 3, Field("condition")),
    ("PseudoAtomicLoadNand32", 4, Field("ordering", limit=_only(0, 1, 2, 4, 5, 6, 7))),
    ("C_LUI", 1, Field(limit=_COMPRESSED_UPPER)),
    ("C_NOP_HINT", 0, _not_zero(-32, 31)),
    ("C_ADDI16SP", 2, _not_zero(-512, 496, 16)),
    ("C_ADDI_HINT_IMM_ZERO", 2, Field(limit=_only(0))),
    ("QC_BNEI", 1, _not_zero(-16, 15)),
    ("QC_E_BNEI", 1, _not_zero(-32768, 32767)),
    ("BNEI", 1, _not_zero(-1, 31)),
    ("TH_LWD", 4, Field(limit=_only(3))),
    ("TH_LDD", 4, Field(limit=_only(4))),
    ("PseudoSF_VTZERO_T", 4, Field("widening", limit=_only(1, 2, 4))),
    # The probe finds no valid form of some opcodes that have these.
    ("TH_SWIB", 4, Field("", between(0, 3, is_verified=True))),
    ("VSLL_VI", 2, Field("", between(0, 31, is_verified=True))),
    ("VXOR_VI", 2, Field("", between(-16, 15, is_verified=True))),
)
_RELOCATED = (("ADDI", 2), ("LUI", 1), ("AUIPC", 1), ("QC_E_LI", 1))


def _type_of(tables: Subtarget, name: str, index: int) -> int | None:
    opcode = tables.opcode(name)
    operands = opcode.operands[index:] if opcode else ()
    return operands[0].type if operands and operands[0].kind == "target" else None


def is_relocated(tables: Subtarget, operand: OperandInfo) -> bool:
    """Whether a linker can fill in this kind of immediate."""
    return any(operand.type == _type_of(tables, name, index) for name, index in _RELOCATED)


class RiscvLayouts(Layouts):
    @cached_property
    def _kinds(self) -> dict[int | None, Field]:
        return {_type_of(self.tables, name, index): field for name, index, field in _KINDS}

    def find(self, opcode: Opcode) -> Layout:
        fields = {}
        for index, operand in enumerate(opcode.operands):
            if operand.kind == "memory":
                fields[index] = BASE
            elif operand.kind == "target":
                field = self._kinds.get(operand.type, Field())
                if field is VECTOR_ROUNDING and self.tables.immediate_range(opcode, index):
                    field = _FIXED_POINT_ROUNDING
                is_offset = (
                    fields.get(index - 1) is BASE and operand.register_class is None and not field.role
                )
                fields[index] = field._replace(role="displacement") if is_offset else field
        if self.tables.llvm_version < RISCV_TYPES_VECTOR_OPERANDS_SINCE:
            fields |= _flagged_fields(opcode)
        return Layout(fields, _addresses(opcode))


def _flagged_fields(opcode: Opcode) -> dict[int, Field]:
    """The last operands of a vector pseudo, each with the bit of its flags that announces it."""
    rounding = _FIXED_POINT_ROUNDING if opcode.ts_flags >> 20 & 1 else VECTOR_ROUNDING._replace(limit=None)
    width = Field("element width", limit=_only(0, 3, 4, 5, 6))
    policy = Field("policy", between(0, 3, is_verified=True))
    last_first = [(15, policy), (13, width), (14, _LENGTH), (19, rounding)]
    present = [field for bit, field in last_first if opcode.ts_flags >> bit & 1]
    return {len(opcode.operands) - 1 - place: field for place, field in enumerate(present)}


def _addresses(opcode: Opcode) -> tuple[Address, ...]:
    if scalar := re.fullmatch(r"F?[LS]([BHWDQ])(U|_INX)?", opcode.name):
        return (Address(1, 2, 1 << "BHWDQ".index(scalar[1]), data=0),)
    is_whole_vector = re.fullmatch(r"V(L\dRE\d+|S\dR)_V", opcode.name)
    return (Address(1, None, None, data=0),) if is_whole_vector else ()
