"""Pseudos that have no instruction of their own, and the target's generic opcodes."""

_FILES = {"S": "SGPRs", "V": "VGPRs", "A": "AGPRs", "AV": "VGPRs or AGPRs"}
_FILES |= {f"WWM_{file}": f"{_FILES[file]}, in every lane," for file in ("V", "AV")}
_REDUCTIONS = {
    "F?ADD": "sum",
    "F?SUB": "negated sum",
    "[FU]?MIN": "minimum",
    "[FU]?MAX": "maximum",
    "AND": "AND",
    "OR": "OR",
    "XOR": "XOR",
}
_G = "G_AMDGPU_"
_THREE = "of the three {} src0, src1 and src2"
_KINDS = {"S": "signed integers", "U": "unsigned integers", "F": "floats"}

FAMILIES = {
    r"ADJCALLSTACKUP": "begins a call sequence, and reserves stack for its arguments",
    r"ADJCALLSTACKDOWN": "ends a call sequence, and frees the stack of its arguments",
    r"(G_)?SI_CALL": "calls the function whose address is in src0, and writes the return address to dst",
    r"SI_CALL_ISEL": (
        "calls the function whose address is in src0, before a register is chosen for the return address"
    ),
    r"SI_TCRETURN(_GFX|_CHAIN|_GFX_WholeWave)?": (
        "makes a tail call: jumps to the function whose address is in src0"
    ),
    r"SI_CS_CHAIN_TC_W(?P<size>\d+)": (
        "makes a tail call to the next shader of a chain, with exec as its {size}-lane mask"
    ),
    r"SI_CS_CHAIN_TC_W(32|64)_DVGPR": (
        "asks for numvgprs VGPRs and makes a tail call to the next shader of a chain, or to fbcallee if that"
        " fails"
    ),
    r"SI_RETURN": "returns from the function to its caller",
    r"SI_RETURN_TO_EPILOG": (
        "returns from a shader by falling through to the epilogue that the driver appends"
    ),
    r"(SI|G_AMDGPU)_WHOLE_WAVE_FUNC_SETUP": (
        "turns on every lane at the start of a whole-wave function, and gives the caller's EXEC"
    ),
    r"(SI|G_AMDGPU)_WHOLE_WAVE_FUNC_RETURN": (
        "restores the caller's EXEC, and returns from a whole-wave function"
    ),
    r"SI_IF": (
        "begins a divergent `if`: keeps only the lanes of the mask vcc active, saves in dst the lanes to"
        " turn on later, and branches to target if none is left"
    ),
    r"SI_ELSE": (
        "begins a divergent `else`: switches EXEC to the lanes saved in src, saves the others in dst, and"
        " branches to target if none is active"
    ),
    r"SI_IF_BREAK": (
        "adds the active lanes of the mask vcc to src, the mask of those that have left a divergent loop"
    ),
    r"SI_LOOP": (
        "ends an iteration of a divergent loop: turns off the lanes in saved, and branches back to target"
        " while any is active"
    ),
    r"SI_END_CF": "ends a region of divergent control flow: turns the lanes in saved back on in EXEC",
    r"SI_WATERFALL_LOOP": (
        "branches back to target while any lane is active, in a loop over the distinct values of a divergent"
        " operand"
    ),
    r"SI_NON_UNIFORM_BRCOND_PSEUDO": "branches on a condition that may differ between lanes",
    r"SI_BR_UNDEF": "branches on an undefined condition",
    r"SI_MASKED_UNREACHABLE": (
        "marks a place that no active lane reaches, though the wave may pass through it"
    ),
    r"SI_EARLY_TERMINATE_SCC0": "ends the wave if SCC is 0, which here means that no lane is alive",
    r"SI_KILL_I1_\w+": "kills (discards) the lanes in which src equals killvalue",
    r"SI_KILL_F32_COND_IMM_\w+": (
        "kills (discards) the lanes in which the float src0 and the constant src1 fail the comparison cond"
    ),
    r"SI_DEMOTE_I1": "demotes to helper lanes those in which src equals killvalue",
    r"SI_PS_LIVE": "gives the mask of the lanes that were real pixels, not helpers, when the shader began",
    r"SI_LIVE_MASK": "gives the mask of the lanes that are now alive, and not helpers",
    r"SI_INIT_EXEC": "sets EXEC to the constant src at the start of a shader",
    r"SI_INIT_EXEC_FROM_INPUT": (
        "turns on as many lanes as the 7-bit count at bit shift of input says, at the start of a shader"
    ),
    r"SI_INIT_WHOLE_WAVE": (
        "turns on every lane at the start of a function, and gives the mask of those that were active"
    ),
    r"SI_INIT_M0": "sets M0 to src",
    r"SI_PC_ADD_REL_OFFSET(64)?": (
        "computes the 64-bit address of a symbol, by adding its offset to the program counter"
    ),
    r"SI_INDIRECT_SRC_V(?P<size>\d+)": "reads element idx + offset of the {size}-element VGPR tuple src",
    r"SI_INDIRECT_DST_V(?P<size>\d+)": (
        "gives the {size}-element VGPR tuple src with element idx + offset replaced by val"
    ),
    r"SI_ILLEGAL_COPY": (
        "stands for a copy that cannot be made, such as from a VGPR to an SGPR, after its error is reported"
    ),
    r"SI_SPILL_S32_TO_VGPR": "spills the SGPR src0 to lane src1 of a VGPR",
    r"SI_RESTORE_S32_FROM_VGPR": "reloads a spilled SGPR from lane src1 of the VGPR src0",
    r"SI_BLOCK_SPILL_V1024(_CFI)?_SAVE": (
        "spills those of a block of 32 VGPRs that mask names to a stack slot"
    ),
    r"SI_BLOCK_SPILL_V1024_RESTORE": "reloads those of a block of 32 VGPRs that mask names from a stack slot",
    **{
        rf"SI_SPILL_{file}(?P<size>\d+)_SAVE": f"spills (stores) {{size}} bits of {words} to a stack slot"
        for file, words in _FILES.items()
    },
    **{
        rf"SI_SPILL_{file}(?P<size>\d+)_CFI_SAVE": (
            f"spills (stores) {{size}} bits of {words} to a stack slot, and tells the unwinder so"
        )
        for file, words in _FILES.items()
    },
    **{
        rf"SI_SPILL_{file}(?P<size>\d+)_RESTORE": (
            f"reloads (restores) {{size}} bits of {words} from a stack slot"
        )
        for file, words in _FILES.items()
    },
    r"WQM": "copies src0, and has it computed in whole quad mode, with helper lanes on",
    r"SOFT_WQM": "copies src0, and has it computed in whole quad mode if the shader uses that mode anyway",
    r"STRICT_WQM": (
        "copies src0, and has it computed for whole quads, even in lanes that control flow has turned off"
    ),
    r"STRICT_WWM": "copies src0, and has it computed in whole wave mode, with every lane on",
    r"WWM_COPY": "copies src0 in every lane, active or not",
    r"ENTER_STRICT_WWM": "saves EXEC in sdst, and turns on every lane (whole wave mode)",
    r"ENTER_STRICT_WQM": "saves EXEC in sdst, and turns on every quad that has an active lane",
    r"EXIT_STRICT_W[QW]M": "restores EXEC from src0, ending whole wave or whole quad mode",
    r"ATOMIC_FENCE": "orders memory accesses, as a fence of the given ordering and scope",
    r"WAVE_BARRIER": (
        "keeps the compiler from moving memory accesses across it, for lanes of one wave that share data"
    ),
    r"SCHED_BARRIER": "keeps the scheduler from moving instructions across it, except the kinds in mask",
    r"SCHED_GROUP_BARRIER": (
        "asks the scheduler for a group of size instructions of the kinds in mask, in order with the other"
        " groups of its syncid"
    ),
    r"IGLP_OPT": "asks the scheduler to interleave the region's instructions by a fixed strategy",
    r"ASYNCMARK": "marks the asynchronous transfers begun so far, for a later wait",
    r"WAIT_ASYNCMARK": (
        "waits until at most the given number of marked groups of asynchronous transfers are unfinished"
    ),
    r"ENDPGM_TRAP": "traps by ending the program, where there is no trap handler",
    r"SIMULATED_TRAP": "traps by signalling the queue and halting the wave, where `S_TRAP` may be ignored",
    r"GET_GROUPSTATICSIZE": "gives the number of bytes of LDS that the kernel allocates statically",
    r"GET_STACK_BASE|G_AMDGPU_SPONENTRY": "gives the address at which the function's stack begins",
    r"FPTRUNC_ROUND_<type>_<other>(_SALU)?_PSEUDO": (
        "converts the {other} src0 to a {type}, in the rounding mode round"
    ),
    r"(G_)?FPTRUNC(_ROUND)?_UPWARD(_PSEUDO)?": (
        "converts the float src0 to a narrower one, rounding toward +infinity"
    ),
    r"(G_)?FPTRUNC(_ROUND)?_DOWNWARD(_PSEUDO)?": (
        "converts the float src0 to a narrower one, rounding toward -infinity"
    ),
    **{
        rf"WAVE_REDUCE_{name}_PSEUDO_<type>": (
            f"reduces the {{type}} src of the active lanes to their {words}, in a scalar register"
        )
        for name, words in _REDUCTIONS.items()
    },
    rf"{_G}ATOMIC_CMPXCHG": (
        "atomically compares and swaps the value at addr, with the new and the expected value packed in one"
        " vector, and gives the old value"
    ),
    rf"{_G}CLAMP": "clamps the float src0 to the range from 0.0 to 1.0",
    rf"{_G}COPY_SCC_VCC": "turns a lane mask that is the same in all active lanes into a scalar boolean",
    rf"{_G}COPY_VCC_SCC": "turns a scalar boolean into a lane mask",
    rf"{_G}READANYLANE": "copies a value that is the same in all lanes from a VGPR to an SGPR",
    rf"{_G}WAVE_ADDRESS": (
        "turns a stack address that counts for the whole wave into one for a single lane, by dividing by the"
        " wave's size"
    ),
    rf"{_G}F<extreme>_LEGACY": "takes the {extreme} of the floats src0 and src1, or src1 if either is a NaN",
    rf"{_G}RCP_IFLAG": "approximates the reciprocal of the float src0, for an integer division",
    **{rf"{_G}{letter}MED3": f"takes the median {_THREE.format(kind)}" for letter, kind in _KINDS.items()},
    **{
        rf"{_G}{letter}<extreme>3": f"takes the {{extreme}} {_THREE.format(kind)}"
        for letter, kind in _KINDS.items()
    },
    rf"{_G}F<extreme>IMUM3": f"takes the {{extreme}} {_THREE.format('floats')}, or gives NaN if any is one",
    rf"{_G}MAD_[IU]64_<integer>": (
        "multiplies the {integer}s src0 and src1, and adds the 64-bit src2, with a carry out"
    ),
    rf"{_G}S_MUL_I64_I32": (
        "multiplies the uniform src0 and src1, both sign-extended from 32 bits, giving all 64 bits"
    ),
    rf"{_G}S_MUL_U64_U32": (
        "multiplies the uniform src0 and src1, both zero-extended from 32 bits, giving all 64 bits"
    ),
    rf"{_G}LOAD_D16_<half>": (
        "loads 16 bits into the {half} half of the result, and takes the other half from src"
    ),
    rf"{_G}LOAD_D16_<half>_<integer>": (
        "loads a {integer}, extended to 16 bits, into the {half} half of the result, and takes the other"
        " half from src"
    ),
    rf"{_G}(FLAT|GLOBAL)_LOAD_MONITOR": "loads from addr, and asks to be told when that memory changes",
    rf"{_G}INTRIN_IMAGE_LOAD(_D16|_NORET)?": "stands for a legalized image intrinsic that reads the image",
    rf"{_G}INTRIN_IMAGE_STORE(_D16)?": "stands for a legalized image intrinsic that stores to the image",
    rf"{_G}(INTRIN_)?BVH(8|_DUAL)?_INTERSECT_RAY": "tests a ray against nodes of a bounding volume hierarchy",
}
