"""Recovers operand names. An installed LLVM has only numbers for them, which change between releases."""

from .toolchain import Facts

# A well-known instruction and the names of its operands, "_" for one not to learn from it.
# Each name's number is read off here, and then names that operand in every other opcode too.
# An example is passed over if this LLVM gives it another length, or it disagrees with an earlier one.
_EXAMPLES = {
    "AMDGPU": """
        V_FMA_F32_e64 vdst src0_modifiers src0 src1_modifiers src1 src2_modifiers src2 clamp omod
        V_ADD_U32_sdwa vdst src0_modifiers src0 src1_modifiers src1 clamp dst_sel dst_unused src0_sel src1_sel
        V_MOV_B32_dpp vdst old src0 dpp_ctrl row_mask bank_mask bound_ctrl
        V_MOV_B32_dpp8_gfx10 vdst old src0 dpp8 fi
        V_PK_ADD_F16 vdst src0_modifiers src0 src1_modifiers src1 clamp op_sel op_sel_hi neg_lo neg_hi
        V_MFMA_F32_4X4X1F32_e64 vdst src0 src1 src2 cbsz abid blgp
        V_MFMA_SCALE_F32_16X16X128_F8F6F4_f4_f4_e64 vdst src0 src1 src2 cbsz blgp scale_src0 scale_src1 _ _
        V_MADAK_F32 vdst src0 src1 imm
        V_SWAP_B32 vdst vdst1 src0 src1
        V_BITOP3_B32_e64 vdst src0 src1 src2 bitop3
        V_CVT_F32_FP8_OP_SEL_e64 vdst src0 byte_sel
        V_INTERP_P1LL_F16 vdst src0_modifiers src0 attr attrchan high clamp omod
        V_INTERP_P10_F32_inreg vdst src0_modifiers src0 src1_modifiers src1 src2_modifiers src2 clamp waitexp
        V_DUAL_ADD_F32_e32_X_ADD_F32_e32_gfx11 vdstX vdstY src0X vsrc1X src0Y vsrc1Y
        S_MOVK_I32 sdst simm16
        S_BITSET0_B32 sdst src0 sdst_in
        S_LOAD_DWORD_SGPR_IMM sdst sbase soffset offset cpol
        S_STORE_DWORD_IMM sdata sbase offset cpol
        BUFFER_LOAD_DWORD_OFFEN vdata vaddr srsrc soffset offset cpol swz
        BUFFER_ATOMIC_ADD_OFFEN_RTN vdata vdata_in vaddr srsrc soffset offset cpol
        TBUFFER_LOAD_FORMAT_X_OFFEN vdata vaddr srsrc soffset offset format cpol swz
        GLOBAL_LOAD_DWORD_SADDR vdst saddr vaddr offset cpol
        DS_WRITE2_B32 addr data0 data1 offset0 offset1 gds
        DS_READ_U8_D16 vdst addr offset gds vdst_in
        DS_DIRECT_LOAD vdst waitvdst waitvsrc
        EXP tgt src0 src1 src2 src3 vm compr en
        IMAGE_SAMPLE_V1_V1 vdata vaddr srsrc ssamp dmask unorm cpol r128 tfe lwe da d16
        IMAGE_SAMPLE_V1_V1_gfx10 vdata vaddr0 srsrc ssamp dmask dim unorm cpol r128 a16 tfe lwe d16
        IMAGE_SAMPLE_V1_V1_gfx12 vdata vaddr0 rsrc samp dmask dim unorm cpol r128 a16 tfe lwe d16
        IMAGE_BVH_INTERSECT_RAY_a16_nsa_gfx10 _ vaddr0 vaddr1 vaddr2 vaddr3 vaddr4 vaddr5 vaddr6 vaddr7 _ _
        IMAGE_BVH64_INTERSECT_RAY_nsa_gfx10 _ _ _ _ _ _ _ _ _ vaddr8 vaddr9 vaddr10 vaddr11 _ _
        SI_SPILL_S32_SAVE data addr
        SI_INDIRECT_DST_V1 vdst src idx offset val
        SI_CS_CHAIN_TC_W32 src0 callee fpdiff exec
    """,
    "R600": """
        ADD dst update_exec_mask update_pred write omod dst_rel clamp src0 src0_neg src0_rel src0_abs \
            src0_sel src1 src1_neg src1_rel src1_abs src1_sel last pred_sel literal bank_swizzle
        BFE_INT_eg dst _ _ _ _ _ _ _ _ _ _ src2 src2_neg src2_rel src2_sel _ _ _ _
    """,
}


def name_operands(target: str, facts: Facts, positions: Facts) -> Facts:
    """Opcode number to its operands' names in order, separated by spaces; an unknown name is empty."""
    numbered = {}
    for opcode, pairs in positions.items():
        # Numbers past the last name give stray positions, so the lowest number for a position counts.
        by_position = {position: number for number, position in reversed(pairs)}
        numbered[opcode] = [by_position.get(position) for position in range(len(facts["opcodes"][opcode][2]))]
    names = _learn_names(target, {facts["opcodes"][opcode][0]: row for opcode, row in numbered.items()})
    rows = {
        opcode: " ".join(names.get(number, "") for number in row).rstrip() for opcode, row in numbered.items()
    }
    return {opcode: row for opcode, row in rows.items() if row}


def _learn_names(target: str, numbered: dict[str, list[int | None]]) -> dict[int | None, str]:
    names: dict[int | None, str] = {}
    for example in _EXAMPLES.get(target, "").strip().splitlines():
        opcode, *operands = example.split()
        numbers = numbered.get(opcode, [])
        if len(numbers) == len(operands):
            learnt = {number: name for number, name in zip(numbers, operands, strict=True) if name != "_"}
            merged = learnt | names
            if None not in learnt and merged == names | learnt and len(set(merged.values())) == len(merged):
                names = merged
    return names
