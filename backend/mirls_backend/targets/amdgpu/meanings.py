"""What an AMDGPU immediate says, mostly in the words of assembly."""

import struct

from mirls_backend.model import Instruction, Target
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.constants import Constants, Source
from mirls_backend.targets.amdgpu.fields import (
    ABS,
    DIMENSIONS,
    NEG,
    OP_SEL,
    OP_SEL_HI,
    SCALE_OFFSET,
    SDWA_PARTS,
    SEXT,
    dpp_control,
)
from mirls_backend.targets.amdgpu.isa import SMEM, VOP3P, Isa
from mirls_backend.targets.amdgpu.waits import in_words, unpacked

_CHOICES = {
    "omod": ("the result as it is", "the result times 2", "the result times 4", "the result halved"),
    "dst_sel": SDWA_PARTS,
    "src0_sel": SDWA_PARTS,
    "src1_sel": SDWA_PARTS,
    "dst_unused": ("other bits are cleared", "other bits are sign-extended", "other bits are preserved"),
    "dim": tuple(dimension.name for dimension in DIMENSIONS),
    "attrchan": ("x", "y", "z", "w"),
}
_SCOPES = ("compute unit", "shader engine", "device", "system")
_FLOAT_CODES = {"b32": ">f", "f64": ">d", "f16": ">e"}


def meaning(target: Target, instruction: Instruction, index: int) -> str:
    isa, opcode, value = Isa.of(target), instruction.opcode, instruction.immediate(index)
    if value is None or index >= len(opcode.operands):
        return ""
    if source := Constants.of(isa.target).source(opcode.operands[index]):
        return _constant(isa, opcode, source, value)
    name = isa.name_at(opcode, index)
    if name in _CHOICES:
        return _CHOICES[name][value] if 0 <= value < len(_CHOICES[name]) else ""
    if name.endswith("_modifiers"):
        return _modifiers(opcode, value)
    if name == "cpol":
        return _cache_policy(isa, opcode, value)
    if name == "dpp_ctrl":
        control = dpp_control(value)
        control = control.replace("row_share", "row_newbcast") if isa.has("gfx90a-insts") else control
        return control and f"`{control}`"
    if name == "dmask":
        return _set_bits(value, {1: "x", 2: "y", 4: "z", 8: "w"}) or "no channel"
    if name == "offset" and opcode.ts_flags & SMEM and isa.generation in (6, 7):
        return f"{4 * value} bytes"
    if name in ("offset0", "offset1"):
        unit = (8 if "B64" in opcode.name else 4) * (64 if "ST64" in opcode.name else 1)
        return f"{unit * (value % 256)} bytes"
    return _control_word(isa, opcode, value) if name == "simm16" else ""


def _set_bits(value: int, names: dict[int, str]) -> str:
    return ", ".join(f"`{name}`" for bit, name in names.items() if value & bit)


def _constant(isa: Isa, opcode: Opcode, source: Source, value: int) -> str:
    inline = Constants.of(isa.target).inline_name(value, source.format)
    if inline and source.takes != "only-literal":
        return f"the inline constant {inline}"
    code = _FLOAT_CODES.get(source.format)
    if code and {"F16", "F32", "F64"} & set(opcode.name.split("_")[-2:]):
        size = struct.calcsize(code)
        (number,) = struct.unpack(code, (value % 256**size).to_bytes(size))
        return f"a literal, {number:.7g} as a float"
    return "a literal"


def _modifiers(opcode: Opcode, value: int) -> str:
    if opcode.ts_flags & VOP3P and "_MIX" not in opcode.name:
        names = {NEG: "neg_lo", ABS: "neg_hi", OP_SEL: "op_sel", OP_SEL_HI: "op_sel_hi"}
    else:
        high = "op_sel_hi" if opcode.ts_flags & VOP3P else "op_sel of the result"
        names = {NEG: "neg", ABS: "abs", OP_SEL: "op_sel", OP_SEL_HI: high, SEXT: "sext"}
    return _set_bits(value, names) or "no modifier"


def _cache_policy(isa: Isa, opcode: Opcode, value: int) -> str:
    if isa.generation >= 12:
        words = f"temporal hint {value & 7}, {_SCOPES[value >> 3 & 3]} scope"
        return ", ".join(filter(None, (words, _set_bits(value, {32: "nv", SCALE_OFFSET: "scale_offset"}))))
    is_renamed = isa.has("gfx940-insts") and not opcode.ts_flags & SMEM
    names = {1: "sc0", 2: "nt", 16: "sc1"} if is_renamed else {1: "glc", 2: "slc", 4: "dlc", 16: "scc"}
    return _set_bits(value, names) or "the default cache policy"


def _control_word(isa: Isa, opcode: Opcode, value: int) -> str:
    if opcode.name in ("S_WAITCNT", "S_WAITCNT_soft"):
        counts = unpacked(isa.generation, value)
        return f"`{in_words(counts)}`" if counts else "no wait"
    if opcode.name.startswith(("S_GETREG", "S_SETREG")):
        first, width = value >> 6 & 31, (value >> 11 & 31) + 1
        return f"bits {first} to {first + width - 1} of hardware register {value & 63}"
    if opcode.name == "S_NOP" and value >= 0:
        return f"{value + 1} wait state{'s' * (value > 0)}"
    return ""
