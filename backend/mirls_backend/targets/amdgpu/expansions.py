"""What the pseudos that have no encoding become."""

from mirls_backend.facets.layouts import by_name
from mirls_backend.tables import Opcode

_NOTHING = "nothing: it emits no code"
_SCRATCH = "scratch or buffer"

_EXPANSIONS = {
    r"ADJCALLSTACK.*": "nothing, or an `S_ADD_I32` that moves the stack pointer",
    r"SI_CALL_ISEL": "`SI_CALL`",
    r"SI_RETURN": "`S_SETPC_B64_return` of `$sgpr30_sgpr31`",
    r"SI_CS_CHAIN_TC_W\d+": "a move to EXEC, and a tail call",
    r"SI_CS_CHAIN_TC_W\d+_DVGPR": "`S_ALLOC_VGPR`, selects of the callee and of EXEC, and a tail call",
    r"SI_WHOLE_WAVE_FUNC_SETUP": "code in the prologue that saves EXEC and turns on every lane",
    r"SI_WHOLE_WAVE_FUNC_RETURN": "code in the epilogue that restores EXEC, and `SI_RETURN`",
    r"SI_RETURN_TO_EPILOG": "nothing, or a branch to the end of the function",
    r"SI_IF": "a copy of EXEC, an `S_AND` with the condition, usually an `S_XOR`, and `S_CBRANCH_EXECZ`",
    r"SI_ELSE": "`S_OR_SAVEEXEC`, `S_AND` and `S_XOR` on EXEC, and `S_CBRANCH_EXECZ`",
    r"SI_IF_BREAK": "an `S_OR` of the masks, after an `S_AND` with EXEC where that is needed",
    r"SI_LOOP": "`S_ANDN2` on EXEC, and `S_CBRANCH_EXECNZ`",
    r"SI_END_CF": "an `S_OR` of the saved mask into EXEC",
    r"SI_WATERFALL_LOOP": "`S_CBRANCH_EXECNZ`",
    r"SI_BR_UNDEF": "`S_CBRANCH_SCC1` on an undefined SCC",
    r"SI_EARLY_TERMINATE_SCC0": "`S_CBRANCH_SCC0` to a block that ends the program",
    r"SI_KILL_\w+_PSEUDO": "its `_TERMINATOR` twin, at the end of a block",
    r"SI_KILL_\w+|SI_DEMOTE_I1": (
        "updates of the mask of live lanes and of EXEC, and an early exit if none is left"
    ),
    r"SI_PS_LIVE|SI_LIVE_MASK": "a copy of the mask of live lanes",
    r"SI_INIT_EXEC|EXIT_STRICT_\w+": "an `S_MOV` to EXEC",
    r"SI_INIT_EXEC_FROM_INPUT": "`S_BFE_U32`, an `S_BFM` to EXEC, and a conditional move for a full wave",
    r"SI_INIT_WHOLE_WAVE|ENTER_STRICT_WWM": "`S_OR_SAVEEXEC` with -1",
    r"ENTER_STRICT_WQM": "an `S_MOV` from EXEC, and an `S_WQM` on it",
    r"SI_INIT_M0": "a move to `$m0`",
    r"SI_PC_ADD_REL_OFFSET": "a bundle of `S_GETPC_B64`, `S_ADD_U32` and `S_ADDC_U32`",
    r"SI_PC_ADD_REL_OFFSET64": "a bundle of `S_GETPC_B64` and `S_ADD_U64`",
    r"S_GETPC_B64_pseudo": (
        "`S_GETPC_B64`, and `S_SEXT_I32_I16` of the high word on a GPU that zero-extends the address"
    ),
    r"SI_INDIRECT_\w+": "an indexed move, in a loop over the distinct indices if `idx` is in a VGPR",
    r"S_INDIRECT_REG_WRITE_\w+": "`S_MOVRELD_B32` or `S_MOVRELD_B64`",
    r"V_INDIRECT_REG_WRITE_MOVREL_\w+": "`V_MOVRELD_B32_e32`",
    r"V_INDIRECT_REG_\w+": "a bundle of `S_SET_GPR_IDX_ON`, a move and `S_SET_GPR_IDX_OFF`",
    r"SI_SPILL_S\d+(_CFI)?_SAVE": "a `V_WRITELANE_B32` for each SGPR, to a VGPR that may itself be stored",
    r"SI_SPILL_S\d+_RESTORE": "a `V_READLANE_B32` for each SGPR, from a VGPR that may first be loaded",
    r"SI_BLOCK_SPILL_\w+_SAVE": "a move of the mask to `$m0`, and a scratch block store",
    r"SI_BLOCK_SPILL_\w+_RESTORE": "a move of the mask to `$m0`, and a scratch block load",
    r"SI_SPILL_\w+_SAVE": f"{_SCRATCH} stores, or copies to spare registers",
    r"SI_SPILL_\w+_RESTORE": f"{_SCRATCH} loads, or copies from spare registers",
    r"(SOFT_|STRICT_)?W[QW]M|WWM_COPY|S_INVERSE_BALLOT_\w+": "a copy",
    r"V_SET_INACTIVE_\w+": "a move or a select that runs with the inactive lanes on",
    r"ATOMIC_FENCE": "the waits, write-backs and cache invalidations that its ordering and scope need",
    r"WAVE_BARRIER|SCHED_\w+|IGLP_OPT|SI_MASKED_UNREACHABLE|SI_ILLEGAL_COPY|ASYNCMARK": _NOTHING,
    r"ENDPGM_TRAP": "`S_ENDPGM`, in a block of its own if code follows",
    r"GET_GROUPSTATICSIZE": "`S_MOV_B32` of a constant",
    r"GET_SHADERCYCLESHILO": "three `S_GETREG_B32`, and a select in case the low word wrapped",
    r"FPTRUNC_\w+": "a conversion, with changes of the rounding mode around it",
    r"WAVE_REDUCE_\w+": "scalar code if the source is uniform, and otherwise a pass over the active lanes",
    r"S_MOV_B64_IMM_PSEUDO": "`S_MOV_B64` if the constant can be encoded, and otherwise two `S_MOV_B32`",
    r"V_MOV_B64_PSEUDO": "two `V_MOV_B32_e32`, or one 64-bit move where the GPU and the source allow it",
    r"V_MOV_B64_DPP_PSEUDO": "two `V_MOV_B32_dpp`, or `V_MOV_B64_dpp` where the GPU and the control allow it",
    r"AV_MOV_\w+": "vector moves for a VGPR, or `V_ACCVGPR_WRITE_B32_e64` for an AGPR",
    r"V_CNDMASK_B64_PSEUDO": "a `V_CNDMASK_B32_e64` for each half",
    r"S_ADD_U64_PSEUDO": "`S_ADD_U32` and `S_ADDC_U32`, or `S_ADD_U64` where the GPU has it",
    r"S_SUB_U64_PSEUDO": "`S_SUB_U32` and `S_SUBB_U32`, or `S_SUB_U64` where the GPU has it",
    r"V_ADD_U64_PSEUDO": (
        "`V_ADD_CO_U32_e64` and `V_ADDC_U32_e64`, or one 64-bit addition where the GPU has it"
    ),
    r"V_SUB_U64_PSEUDO": (
        "`V_SUB_CO_U32_e64` and `V_SUBB_U32_e64`, or one 64-bit subtraction where the GPU has it"
    ),
    r"S_U(ADD|SUB)O_PSEUDO": "a scalar addition or subtraction, and an `S_CSELECT` of the carry",
    r"S_(ADD|SUB)_CO_PSEUDO": (
        "a compare that sets SCC, `S_ADDC_U32` or `S_SUBB_U32`, and an `S_CSELECT` of the carry"
    ),
    r"S_MUL_\w+_PSEUDO": "`S_MUL_U64`",
    r"S_WAIT\w+_soft": "the wait of the same name, unless `si-insert-waitcnts` finds that less will do",
    r"(DS|FLAT|GLOBAL|SCRATCH|BUFFER)_\w+_t16\w*|V_FMA_MIX_\w+_t16": (
        "the opcode for the low or the high half of a VGPR, as its register is one or the other"
    ),
}


def expansion(opcode: Opcode) -> str:
    return by_name(opcode, _EXPANSIONS.items()) or ""
