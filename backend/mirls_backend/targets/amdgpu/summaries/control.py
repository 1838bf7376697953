"""Program control: branches, waits, barriers, messages and modes."""

from mirls_backend.targets.amdgpu.decoding.waiting import COUNTED

_BARRIER = "(IMM|M0)"

FAMILIES = {
    r"S_NOP": "does nothing for simm16 + 1 wait states",
    r"S_ENDPGM": "ends the program: the wave terminates",
    r"S_ENDPGM_SAVED": "ends a wave whose context has been saved",
    r"S_ENDPGM_ORDERED_PS_DONE": "ends the pixel shader's ordered section, and then the wave",
    r"S_CODE_END": "pads the end of the code, and traps if it is run",
    r"S_BRANCH": "branches unconditionally to simm16",
    r"S_CBRANCH_SCC0": "branches if SCC is 0 (clear)",
    r"S_CBRANCH_SCC1": "branches if SCC is 1 (set)",
    r"S_CBRANCH_VCCZ": "branches if VCC is zero",
    r"S_CBRANCH_VCCNZ": "branches if VCC is not zero",
    r"S_CBRANCH_EXECZ": "branches if EXEC is zero, so that no lane is active",
    r"S_CBRANCH_EXECNZ": "branches if EXEC is not zero, so that some lane is active",
    r"S_CBRANCH_CDBGSYS": "branches if the system's debug flag is set",
    r"S_CBRANCH_CDBGUSER": "branches if the user's debug flag is set",
    r"S_CBRANCH_CDBGSYS_OR_USER": "branches if the system's or the user's debug flag is set",
    r"S_CBRANCH_CDBGSYS_AND_USER": "branches if both the system's and the user's debug flags are set",
    r"S_CBRANCH_[GI]_FORK": (
        "branches for the lanes of a mask, and pushes the other path on the branch stack if the lanes diverge"
    ),
    r"S_CBRANCH_JOIN": "ends a fork: takes a pending path from the branch stack, or goes on if there is none",
    r"S_SUBVECTOR_LOOP_BEGIN": "begins a section that runs once for each half of a 64-lane wave",
    r"S_SUBVECTOR_LOOP_END": "ends a section that runs once for each half of a 64-lane wave",
    r"S_GETPC_B64": "writes the address of the next instruction (the program counter) to sdst",
    r"S_SETPC_B64": "jumps to the address in src0",
    r"S_ADD_PC_I64": "jumps by adding src0 to the program counter",
    r"S_SWAPPC_B64": "calls the address in src0, and writes the return address to sdst",
    r"S_CALL_B64": "calls a nearby address, and writes the return address to sdst",
    r"S_RFE(_RESTORE)?_B64": "returns from the trap handler to the address in src0",
    r"S_TRAP": "enters the trap handler, with simm16 as the trap's number",
    r"S_WAITCNT": (
        "waits until the counts of outstanding memory operations and exports fall to those in simm16"
    ),
    r"S_WAITCNT_DEPCTR": "waits until the counters of register dependences fall to those in simm16",
    **{
        rf"S_WAIT(CNT)?_{name.upper()}": (
            f"waits until `{name}`, which counts each outstanding {noun}, falls to the given number"
        )
        for name, noun in COUNTED.items()
    },
    r"S_WAIT_LOADCNT_DSCNT": (
        "waits until the counts of outstanding vector memory loads and LDS operations fall to those in simm16"
    ),
    r"S_WAIT_STORECNT_DSCNT": (
        "waits until the counts of outstanding vector memory stores and LDS operations fall to those in"
        " simm16"
    ),
    r"S_WAIT_IDLE": "waits until all that the wave has started is finished",
    r"S_WAIT_EVENT": "waits for an event, such as the wave's turn to export",
    r"S_DELAY_ALU": (
        "delays up to two of the next instructions until the earlier ALU results that they need are ready"
    ),
    r"S_CLAUSE": (
        "begins a clause: the next instructions issue back to back, with no other wave's between them"
    ),
    r"S_SINGLEUSE_VDST": "hints that the results of the next vector instructions are read only once",
    r"S_BARRIER": "waits until every wave of the workgroup has reached this barrier",
    rf"S_BARRIER_SIGNAL_{_BARRIER}": "signals that this wave has arrived at a barrier, without waiting",
    rf"S_BARRIER_SIGNAL_ISFIRST_{_BARRIER}": (
        "signals that this wave has arrived at a barrier, and sets SCC to whether it is the first"
    ),
    r"S_BARRIER_WAIT": "waits until every member wave has signalled the barrier",
    rf"S_BARRIER_INIT_{_BARRIER}": "initializes a named barrier with its number of members",
    rf"S_BARRIER_JOIN_{_BARRIER}": "makes this wave join a named barrier",
    r"S_BARRIER_LEAVE(_IMM)?": "makes this wave leave the named barrier that it has joined",
    rf"S_GET_BARRIER_STATE_{_BARRIER}": "reads the state of a barrier into sdst",
    rf"S_WAKEUP_BARRIER_{_BARRIER}": "wakes the sleeping waves that have joined a named barrier",
    r"S_WAKEUP": "wakes the sleeping waves of the workgroup",
    r"S_SLEEP": "puts the wave to sleep for about 64 times simm16 cycles",
    r"S_SLEEP_VAR": "puts the wave to sleep for about 64 times src0 cycles",
    r"S_MONITOR_SLEEP": "puts the wave to sleep until monitored memory changes, or its time is up",
    r"S_SETHALT": "halts the wave, or lets it resume",
    r"S_SETKILL": "sets or clears the wave's kill flag",
    r"S_SETPRIO": "sets the wave's scheduling priority",
    r"S_SETPRIO_INC_WG": "sets the wave's scheduling priority, and raises that of its workgroup",
    r"S_SENDMSG": "sends the message simm16 to the rest of the GPU or the host, with M0 as its data",
    r"S_SENDMSGHALT": "sends the message simm16, and then halts the wave",
    r"S_SENDMSG_RTN_<bits>": "sends the message src0, and writes its {bits}-bit answer to sdst",
    r"S_GETREG_B32": "reads the bit field of a hardware register that simm16 names into sdst",
    r"S_SETREG_B32": "writes sdst to the bit field of a hardware register that simm16 names",
    r"S_SETREG_IMM32_B32": (
        "writes the constant imm to the bit field of a hardware register that simm16 names"
    ),
    r"S_ROUND_MODE": "sets the floating-point rounding mode",
    r"S_DENORM_MODE": "sets whether floating-point denormals are flushed to zero",
    r"S_SETVSKIP": "sets the mode that skips vector instructions to bit number src1 of src0",
    r"S_SET_GPR_IDX_ON": "turns on VGPR indexing, with the index src0, for the operands that src1 names",
    r"S_SET_GPR_IDX_OFF": "turns off VGPR indexing",
    r"S_SET_GPR_IDX_IDX": "sets the index for VGPR indexing to src0",
    r"S_SET_GPR_IDX_MODE": "chooses the operands to which VGPR indexing applies",
    r"S_SET_VGPR_MSB": "sets the high bits of the VGPR numbers in the next instructions",
    r"S_ALLOC_VGPR": "asks to change the number of the wave's VGPRs to src0; SCC is set on success",
    r"S_ICACHE_INV": "invalidates the instruction cache",
    r"S_INST_PREFETCH": "sets how far ahead instructions are prefetched",
    r"S_INCPERFLEVEL": "increments the performance counter simm16",
    r"S_DECPERFLEVEL": "decrements the performance counter simm16",
    r"S_TTRACEDATA": "sends M0 to the thread trace",
    r"S_TTRACEDATA_IMM": "sends the constant simm16 to the thread trace",
    r"S_VERSION": "tells tools which version of the instruction set the code is for, and does nothing",
    r"S_MEMTIME|S_GET_SHADER_CYCLES_U64|GET_SHADERCYCLESHILO": (
        "reads the 64-bit counter of shader clock cycles"
    ),
    r"S_MEMREALTIME": "reads the 64-bit real-time clock, whose rate is constant",
    r"S_GET_WAVEID_IN_WORKGROUP": "reads the wave's number within its workgroup",
}
