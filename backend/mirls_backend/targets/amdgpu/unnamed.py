"""LLVM's names for the operands that its own table of names leaves out."""

from mirls_backend.facets.layouts import by_name
from mirls_backend.tables import Opcode

_BUFFER = "rsrc vindex voffset soffset offset"
_REUSE = "matrix_a_reuse matrix_b_reuse"
_SCALES = f"matrix_a_scale matrix_b_scale matrix_a_scale_fmt matrix_b_scale_fmt {_REUSE}"

# The names of the gaps, in order. There may be more names than gaps.
_GAPS = {
    r"S_.*_CO_PSEUDO|S_U(ADD|SUB)O_PSEUDO": "sdst scc_out src0 src1 scc_in",
    r"S_INVERSE_BALLOT_.*": "sdst mask",
    r"[SV]_INDIRECT_REG_WRITE_MOVREL_.*": "vdst vsrc val subreg",
    r"V_INDIRECT_REG_WRITE_.*": "vdst vsrc val idx subreg",
    r"V_INDIRECT_REG_READ_.*": "vdst vsrc idx subreg",
    r"S_BITSET.*": "sdst src0 sdst_in",
    r"S_MOVRELD_.*": "sdst src0",
    r"V_CMPX_.*": "src0 src1",
    r"V_SET_INACTIVE_.*": "vdst src inactive",
    r"V_(ADD|SUB)_U64_PSEUDO|V_MOV_B32_.*|(SOFT_|STRICT_)?W[QW]M(_COPY)?": "vdst src0 src1",
    r"V_INTERP_P2_F32.*": "vdst src0 vsrc attr attrchan",
    r"V_INTERP_.*": "vdst vsrc attr attrchan",
    r"V_PERMLANE\d+_SWAP_.*": "src0_out",
    r"V_CVT_SCALE_.*": "scale_sel",
    r"V_SWMMAC_.*": f"srcTiedDef index_key {_REUSE}",
    r"V_WMMA_SCALE.*_F8F6F4_.*": f"matrix_a_fmt matrix_b_fmt {_SCALES}",
    r"V_WMMA_(LD_)?SCALE.*": _SCALES,
    r"V_WMMA_.*_F8F6F4_.*": "matrix_a_fmt matrix_b_fmt",
    r"V_WMMA_.*": _REUSE,
    r"V_MFMA_SCALE_.*": "scale_src0_opsel scale_src1_opsel",
    r"DS_BVH_STACK_.*": "addr_in",
    r"IMAGE_BVH.*": "ray_origin_out ray_dir_out",
    r"(BUFFER|GLOBAL)_LOAD_.*LDS.*": "IsAsync",
    r"ADJCALLSTACK.*": "size popped",
    r"ATOMIC_FENCE": "ordering scope",
    r"(ENTER|EXIT)_STRICT_.*|GET_.*": "sdst src0",
    r"FPTRUNC_.*_e64": "round",
    r"FPTRUNC_.*": "vdst src0 round",
    r"IGLP_OPT|SCHED_.*|SI_BLOCK_SPILL_.*": "mask size syncid",
    r"WAVE_REDUCE_.*": "sdst src strategy",
    r"SI_BR_UNDEF": "simm16",
    r"SI_CALL_ISEL": "src0 callee",
    r"SI_CS_CHAIN_.*": "numvgprs fbexec fbcallee",
    r"SI_DEMOTE_I1|SI_KILL_I1_.*": "src killvalue",
    r"SI_KILL_F32_.*": "src0 src1 cond",
    r"SI_IF": "dst vcc target",
    r"SI_IF_BREAK": "dst vcc src",
    r"SI_ELSE|SI_ILLEGAL_COPY": "dst src target",
    r"SI_LOOP|SI_END_CF": "saved target",
    r"SI_NON_UNIFORM_BRCOND_PSEUDO": "vcc target",
    r"SI_WATERFALL_LOOP": "target",
    r"SI_INIT_(EXEC|M0)": "src",
    r"SI_INIT_EXEC_FROM_INPUT": "input shift",
    r"SI_PC_ADD_REL_OFFSET": "dst ptr_lo ptr_hi",
    r"SI_PC_ADD_REL_OFFSET64": "dst ptr",
    r"SI_RESTORE_S32_FROM_VGPR": "sdst src0 src1",
    r"SI_SPILL_S32_TO_VGPR": "vdst src0 src1 vdst_in",
    r"(SI|G_AMDGPU)_WHOLE_WAVE_FUNC_RETURN|SI_TCRETURN_GFX_WholeWave": "orig_exec",
    r"(G_)?SI_.*": "dst",
    r"G_AMDGPU_ATOMIC_CMPXCHG": "oldval addr cmpval_newval",
    r"G_AMDGPU_BUFFER_ATOMIC_CMPSWAP": f"dst vdata cmp {_BUFFER} cachepolicy idxen",
    r"G_AMDGPU_BUFFER_ATOMIC_.*": f"dst vdata {_BUFFER} cachepolicy idxen",
    r"G_AMDGPU_BUFFER_LOAD.*": f"dst {_BUFFER} cachepolicy idxen",
    r"G_AMDGPU_BUFFER_STORE.*": f"vdata {_BUFFER} cachepolicy idxen",
    r"G_AMDGPU_TBUFFER_LOAD.*": f"dst {_BUFFER} format cachepolicy idxen",
    r"G_AMDGPU_TBUFFER_STORE.*": f"vdata {_BUFFER} format cachepolicy idxen",
    r"G_AMDGPU_S_BUFFER_LOAD.*": "dst rsrc offset cachepolicy",
    r"G_AMDGPU_S_BUFFER_PREFETCH": "rsrc offset len",
    r"G_AMDGPU_BVH(8|_DUAL)_.*": "dst ray_origin ray_dir opcode",
    r"G_AMDGPU_BVH_.*": "dst opcode",
    r"G_AMDGPU_INTRIN_IMAGE_(STORE.*|LOAD_NORET)": "intrin",
    r"G_AMDGPU_INTRIN_.*": "dst intrin",
    r"G_AMDGPU_MAD_.*": "dst carry_out src0 src1 src2",
    r"G_AMDGPU_LOAD_D16_.*|G_AMDGPU_.*_MONITOR": "dst addr src",
    r"G_AMDGPU_.*|G_FPTRUNC_ROUND_.*": "dst src0 src1 src2",
}


def with_gaps_filled(opcode: Opcode, names: list[str]) -> list[str]:
    """`names` has an empty string for each gap. One that no rule covers stays."""
    if opcode.name.startswith("V_DUAL_"):
        return _of_dual_issue(opcode, names)
    row = by_name(opcode, _GAPS.items())
    if row is None and opcode.name.startswith("S_"):
        row = "sdst src0 src1" if opcode.num_defs else "src0 src1"
    spare = (name for name in (row or "").split() if name not in names)
    return [name or next(spare, "") for name in names]


def _of_dual_issue(opcode: Opcode, names: list[str]) -> list[str]:
    """A gap is a third source, the modifiers of the next source, or the first half's copy of the literal."""
    filled, half = [*names], "X"
    is_wide = "_e96" in opcode.name
    for index, name in enumerate(names):
        half = "Y" if name == "src0Y" else half
        if not name and opcode.operands[index].register_class:
            is_tied = opcode.operands[index].tied_to is not None
            filled[index] = f"src2{half}" if is_tied else f"vsrc2{half}"
    for index, name in enumerate(filled[:-1]):
        filled[index] = name or (f"{filled[index + 1]}_modifiers" if is_wide else "immX")
    return filled
