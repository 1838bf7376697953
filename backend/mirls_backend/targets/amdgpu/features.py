"""The features that whole families of AMDGPU opcodes need. MIR holds pseudos, which cannot be probed."""

from functools import lru_cache

from mirls_backend.facets.features import Features
from mirls_backend.facets.layouts import by_name
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu import isa

_BY_ENCODING = {
    isa.MATRIX: "mai-insts",
    isa.SWMMAC: "gfx12-insts or swmmac-gfx1200-insts",
    isa.WMMA: "gfx11-insts",
    isa.GLOBAL: "flat-global-insts",
    isa.SCRATCH: "flat-scratch-insts",
    isa.FLAT: "flat-address-space",
    isa.DPP: "dpp",
    isa.VIMAGE | isa.VSAMPLE: "gfx12-insts",
    isa.GWS: "gws",
}
_BY_NAME = {
    r"V_DUAL_.*": "vopd",
    r"V_PK_MOV_B32|V_FMAC_F64_e(32|64)": "gfx90a-insts or gfx1250-insts",
    r"V_PK_(ADD|MUL|FMA)_F32": "packed-fp32-ops",
    r"V_PK_(ADD|MUL|FMA|MIN_NUM|MAX_NUM)_F64": "packed-fp64-ops",
    r"V_PK_(ADD_NC|SUB_NC|LSHL_ADD)_U64": "packed-u64-ops",
    r"V_PK_.*": "vop3p",
    r"V_(MAD|MAC)_F32_e(32|64)|V_MAD[AM]K_F32": "mad-mac-f32-insts",
    r"S_(ADD|SUB|MUL|MIN|MAX|FMAC|CEIL|FLOOR|TRUNC|RNDNE)_F(16|32)": "salu-float",
    r"S_(BUFFER_)?LOAD_DWORDX3_.*": "scalar-dwordx3-loads",
    r"V_(ADD|SUB|SUBREV)_U32_e(32|64)": "add-no-carry-insts",
    r"V_(ADD3_U32|OR3_B32|AND_OR_B32|LSHL_OR_B32|LSHL_ADD_U32|ADD_LSHL_U32|XAD_U32)_e64": "gfx9-insts",
    r"S_MUL_HI_[IU]32": "gfx9-insts",
    r"V_(ADD|SUB|SUBREV|MUL|MUL_LO|MIN|MAX|FMA|MAD)_[FIU]16_e(32|64)": "16-bit-insts",
    r"V_.*_(t16|fake16)_e(32|64)": "true16",
    r"V_MOVREL.*": "movrel",
    r"S_SET_GPR_IDX_.*": "vgpr-index-mode",
    r"S_(BUFFER_)?STORE_DWORD.*": "scalar-stores",
    r"S_WAITCNT_VSCNT.*": "vscnt",
    r"S_WAIT_(LOAD|STORE|SAMPLE|BVH|KM|DS|EXP)CNT(_DSCNT)?": "gfx12-insts",
    r"S_CLAUSE|S_DENORM_MODE|S_ROUND_MODE": "gfx10-insts",
    r"S_DELAY_ALU": "gfx11-insts",
    r"T?BUFFER_.*_ADDR64.*": "southern-islands or sea-islands",
}


@lru_cache(maxsize=4096)
def _required(opcode: Opcode) -> tuple[str, ...]:
    for flags, feature in _BY_ENCODING.items():
        if opcode.ts_flags & flags:
            return (feature,)
    need = by_name(opcode, _BY_NAME.items())
    return (need,) if need else ()


class AmdgpuFeatures(Features):
    is_checked = True

    def required(self, opcode: Opcode) -> tuple[str, ...]:
        """Without the alternatives that only a later LLVM has."""
        known = self.tables.feature_names
        return tuple(
            " or ".join(name for name in need.split(" or ") if name in known) or need
            for need in _required(opcode)
        )

    def missing(self, opcode: Opcode) -> tuple[str, ...]:
        # The default GPU is no real one: a file that names none is not meant to be run.
        return super().missing(opcode) if isa.Isa.of(self.target).generation else ()
