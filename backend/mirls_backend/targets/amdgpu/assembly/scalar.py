"""Scalar arithmetic and program control."""

from mirls_backend.facets.symbols import Unprintable
from mirls_backend.tables.versions import AMDGPU_PRINTS_GFX13_SINCE
from mirls_backend.targets.amdgpu.assembly.line import Line, certain
from mirls_backend.targets.amdgpu.decoding import hardware, waiting
from mirls_backend.targets.amdgpu.decoding.control import indexing_text
from mirls_backend.targets.amdgpu.isa import SOPK

_IN_HEXADECIMAL = (
    "S_WAIT_",
    "S_CLAUSE",
    "S_INST_PREFETCH",
    "S_ROUND_MODE",
    "S_TTRACEDATA_IMM",
    "S_SINGLEUSE",
)


def scalar_text(line: Line) -> str:
    if "_pad_s_nop" in line.opcode.name or not line.stem.startswith("S_"):
        raise Unprintable
    if line.stem == "S_ENDPGM":
        return line.joined([str(code)] if (code := line.value("simm16") & 0xFFFF) else [])
    if line.stem.startswith("S_SETREG"):
        order = ["simm16", "sdst", "imm"]
    elif line.opcode.ts_flags & SOPK:
        order = ["sdst", "simm16"]
    elif line.stem.startswith("S_FMAMK"):
        order = ["sdst", "src0", "imm", "src1"]
    else:
        order = ["sdst", "src0", "src1", "imm", "simm16"]
    operands = [_operand(line, name) for name in order if name in line]
    return line.joined([*operands, "m0"] if line.stem.endswith("_M0") else operands)


def _operand(line: Line, name: str) -> str:
    operation = line.stem
    if name == "sdst" or not line.is_number(name):
        return line.text(name)
    value = line.value(name)
    if operation.startswith("S_SENDMSG"):
        return hardware.message_text(line.isa, value)
    if (operation, name) in (("S_SET_GPR_IDX_ON", "src1"), ("S_SET_GPR_IDX_MODE", "simm16")):
        return indexing_text(value) if 0 <= value < 16 else hex(value % 2**32)
    return _word(line, value) if name == "simm16" else line.text(name)


def _word(line: Line, value: int) -> str:
    isa, operation = line.isa, line.stem
    if operation == "S_WAITCNT":
        return waiting.wait_count_text(isa, value)
    if operation == "S_WAITCNT_DEPCTR":
        return waiting.dependence_text(isa, value)
    if operation == "S_DELAY_ALU":
        return certain(waiting.delay_text(value))
    if operation.startswith(("S_GETREG", "S_SETREG")):
        return hardware.register_text(isa, value)
    if operation == "S_WAIT_EVENT" and isa.tables.llvm_version >= AMDGPU_PRINTS_GFX13_SINCE:
        field, bit = ("export_ready", 2) if isa.generation >= 12 else ("dont_wait_export_ready", 1)
        if not value & ~bit:
            return f"{{ {field}: {value // bit} }}"
    if line.opcode.is_branch or line.opcode.is_call or "FORK" in operation or "SUBVECTOR" in operation:
        return str(value)
    if line.opcode.ts_flags & SOPK or operation.startswith(_IN_HEXADECIMAL):
        return hex(value % (2**16 if -(2**15) <= value < 2**16 else 2**32))
    return line.text("simm16")
