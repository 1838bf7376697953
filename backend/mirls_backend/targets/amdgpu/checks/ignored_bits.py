"""Bits of an immediate that mean nothing on this GPU, or for this opcode."""

from functools import lru_cache

from mirls_backend.checks.kinds import operation_check
from mirls_backend.model import Instruction, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.fields import OP_SEL, OP_SEL_HI, SEXT
from mirls_backend.targets.amdgpu.isa import SDWA, VOP3, VOP3P, Isa

IGNORED_BITS = Rule(
    "amdgpu-ignored-bits",
    "hint",
    "A wait count, a cache policy or a source modifier has a bit set that does nothing here.",
    """
    Each generation lays out wait counts and cache policies anew, so such a bit often shows a number that was
    meant for another GPU. Below, 49279 is `lgkmcnt(0)` on GFX9, but `vmcnt(48) lgkmcnt(7)` on GFX11.
    llc accepts the bit, and passes on what an intrinsic asks for.
    """,
    """
    S_WAITCNT 49279
    """,
    flags="-mtriple=amdgcn -mcpu=gfx1100",
)


def _of_wait(generation: int) -> int:
    return {9: 0x3080, 10: 0x80}.get(generation, 0xF080 if generation < 9 else 8)


def _of_policy(isa: Isa) -> int:
    """Higher bits are out of range."""
    if isa.generation >= 12:
        return 64 if isa.has("gfx1250-insts") else 96
    return 8 | 4 * (isa.generation < 10) | 16 * (not isa.has("gfx90a-insts"))


def _of_modifiers(opcode: Opcode) -> int:
    if opcode.ts_flags & SDWA:
        return OP_SEL | OP_SEL_HI
    types = [part for part in opcode.name.split("_") if part[0] in "BFIU" and part[-1].isdigit()]
    is_plain_float = opcode.ts_flags & (VOP3 | VOP3P) == VOP3 and types and {*types} <= {"F32", "F64"}
    return OP_SEL | OP_SEL_HI | SEXT if is_plain_float and "INTERP" not in opcode.name else 0


@lru_cache(maxsize=4096)
def _ignored(opcode: Opcode, target: Target) -> tuple[tuple[int, int], ...]:
    """Operands, each with the bits that it ignores."""
    isa = Isa.of(target)
    if not (isa.generation and target.is_cpu_known) or opcode.is_target_independent:
        return ()
    if opcode.name in ("S_WAITCNT", "S_WAITCNT_soft"):
        return ((0, _of_wait(isa.generation)),) if isa.generation < 12 else ()
    if policy := isa.among(opcode, "cpol"):
        return ((policy[0], _of_policy(isa)),)
    modifiers = isa.among(opcode, "src0_modifiers", "src1_modifiers", "src2_modifiers")
    bits = _of_modifiers(opcode) if modifiers else 0
    return tuple((index, bits) for index in modifiers if bits)


@operation_check(lambda opcode, target: bool(_ignored(opcode, target)))
def check_ignored_bits(target: Target, instruction: Instruction, report: Report) -> None:
    for index, ignored in _ignored(instruction.opcode, target):
        value, isa = instruction.immediate(index) or 0, Isa.of(target)
        # A negative number starts from all ones on purpose, and a large one is reported as out of range.
        if 0 < value < 2**16 and value & ignored:
            name = isa.name_at(instruction.opcode, index)
            where = f"for `{instruction.opcode.name}`" if name.endswith("_modifiers") else f"on {isa.gpu}"
            message = f"the bits {value & ignored:#x} of `{name}` mean nothing {where}"
            report.add(IGNORED_BITS, (instruction, index), message)
