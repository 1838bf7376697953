"""The immediates that llc's verifier looks at."""

from collections.abc import Callable

from mirls_backend.facets.limits import Limit, limit_of
from mirls_backend.tables import ImmediateRange, Opcode
from mirls_backend.tables.versions import (
    AMDGPU_CHECKS_DPP_BY_FEATURE_SINCE,
    AMDGPU_CHECKS_GFX1250_SINCE,
    AMDGPU_CHECKS_SDWA_SELECTIONS_SINCE,
)
from mirls_backend.targets.amdgpu.fields import (
    ABS,
    DIMENSIONS,
    NEG,
    SCALE_OFFSET,
    SDWA_PARTS,
    SEXT,
    dpp_control,
)
from mirls_backend.targets.amdgpu.isa import DS, FLAT, SCRATCH, SDWA, SMEM, SOPK, Isa
from mirls_backend.targets.amdgpu.register_files import VGPR, files_of_class

_BYTE_CONVERSIONS = tuple(f"V_CVT_{to}F32_{byte}_sdwa" for to in ("", "PK_") for byte in ("FP8", "BF8"))
_WIDE_MULTIPLIES = ("V_MUL_LO_U32_e64", "V_MUL_HI_U32_e64", "V_MUL_HI_I32_e64", "V_MAD_U32_e64")


def verified_limit(isa: Isa, opcode: Opcode, name: str) -> Limit | None:
    """For the operand of that name."""
    flags = opcode.ts_flags
    if name == "dpp_ctrl":
        return _dpp_limit(isa, opcode)
    if name == "dim":
        return _limit(lambda value: value % 256 < len(DIMENSIONS), f"from 0 to {len(DIMENSIONS) - 1}")
    if name == "cpol":
        return _scaling_limit(isa, opcode)
    if name.endswith("_modifiers") and opcode.name in ("V_DIV_SCALE_F32_e64", "V_DIV_SCALE_F64_e64"):
        return _limit(lambda value: not value & ABS, f"free of `abs` ({ABS})")
    if flags & SDWA:
        return _sdwa_limit(isa, opcode, name)
    if flags & SOPK and name == "simm16" and not opcode.is_branch:
        return limit_of(sopk_range(opcode))
    if flags & FLAT and name == "offset" and isa.lacks("flat-inst-offsets"):
        return _zero(isa)
    return _zero(isa) if flags & DS and name == "gds" and isa.lacks("gds") else None


def sopk_range(opcode: Opcode) -> ImmediateRange:
    is_unsigned = opcode.name.endswith("_U32") or opcode.name in ("S_GETREG_B32", "S_GETREG_B32_const")
    least = 0 if is_unsigned else -0x8000
    return ImmediateRange(least, least + 0xFFFF, 1, is_verified=True)


def _limit(accepts: Callable[[int], bool], words: str) -> Limit:
    return Limit(accepts, words, is_verified=True)


def _zero(isa: Isa) -> Limit:
    return _limit(lambda value: value == 0, f"0 on {isa.gpu}")


def _sdwa_limit(isa: Isa, opcode: Opcode, name: str) -> Limit | None:
    if (
        name in ("dst_sel", "src0_sel", "src1_sel")
        and isa.tables.llvm_version >= AMDGPU_CHECKS_SDWA_SELECTIONS_SINCE
    ):
        return _limit(lambda value: 0 <= value < len(SDWA_PARTS), f"from 0 to {len(SDWA_PARTS) - 1}")
    if name == "src0_modifiers" and opcode.name in _BYTE_CONVERSIONS:
        return _limit(lambda value: not value & (NEG | ABS | SEXT), "free of `neg`, `abs` and `sext`")
    if name == "omod" and isa.lacks("sdwa-omod"):
        return _zero(isa)
    is_compare = opcode.name.startswith("V_CMP")
    return (
        _zero(isa) if name in ("clamp", "omod") and is_compare and isa.lacks("sdwa-out-mods-vopc") else None
    )


def _scaling_limit(isa: Isa, opcode: Opcode) -> Limit | None:
    if isa.tables.llvm_version < AMDGPU_CHECKS_GFX1250_SINCE:
        return None
    flags, names = opcode.ts_flags, isa.positions(opcode)
    if flags & SMEM:
        can_scale = "BUFFER" not in opcode.name
    else:
        can_scale = bool(flags & FLAT and "vaddr" in names and (flags & SCRATCH or "saddr" in names))
    if can_scale and not isa.lacks("gfx1250-insts"):
        return None
    words = f"free of `scale_offset` ({SCALE_OFFSET})" + f" on {isa.gpu}" * can_scale
    return _limit(lambda value: not value & SCALE_OFFSET, words)


def _dpp_limit(isa: Isa, opcode: Opcode) -> Limit:
    if _is_double_rate(isa, opcode):
        can_share = not (isa.lacks("gfx90a-insts") and isa.lacks("gfx10-insts"))
        words = "a broadcast within the row (336 to 351), since the operation is 64 bits wide"
        return _limit(lambda value: can_share and 0x150 <= value % 2**32 <= 0x15F, words)
    absent: tuple[str, ...] = ()
    if isa.generation >= 10:
        absent = ("wave_", "row_bcast")
    elif isa.target.is_cpu_known:
        absent = ("row_xmask",) if isa.has("gfx90a-insts") else ("row_xmask", "row_share")
    if isa.tables.llvm_version >= AMDGPU_CHECKS_DPP_BY_FEATURE_SINCE:
        needs = {"wave_": "dpp-wavefront-shifts", "row_bcast": "dpp-row-bcast"}
        absent += tuple(pattern for pattern, feature in needs.items() if isa.lacks(feature))

    def accepts(value: int) -> bool:
        control = dpp_control(value % 2**32)
        return bool(control) and not control.startswith(absent)

    return _limit(accepts, f"a lane pattern that {isa.gpu} has")


def _is_double_rate(isa: Isa, opcode: Opcode) -> bool:
    if opcode.name == "V_MOV_B64_DPP_PSEUDO":
        return False
    if isa.tables.llvm_version >= AMDGPU_CHECKS_GFX1250_SINCE:
        if not isa.has("dpp-64bit"):
            return False
        if opcode.name.startswith(_WIDE_MULTIPLIES):
            return isa.has("gfx1250-insts")
    classes = (opcode.operands[i].register_class for i in isa.among(opcode, "vdst", "src0", "src1", "src2"))
    return any(own and own.size_bits == 64 and files_of_class(own) == VGPR for own in classes)
