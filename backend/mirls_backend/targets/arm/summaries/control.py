"""Branches, calls, system instructions and pseudos."""

_CALL = "and puts the return address in the link register `$lr`"
_TABLE = "branches through `jump table`"
_UNWIND = "tells Windows' unwinder that"
_TO_COPROCESSOR = "coprocessor opc1:opcode Rt:value"
_REGISTERS = "CRn:coprocessor_register CRm:coprocessor_register opc2:opcode"
_ENTRY = " | label pool_entry:symbol size"

FAMILIES = {
    "B|Bfar": "branches unconditionally to `target`",
    "B_pred": "branches to `target`, unconditionally unless `condition` predicates it",
    "DCPS<number>": "changes to exception level <number>, in debug state",
    r"PseudoARMInitUndef\w+": "gives an undefined value a register of its own, so that it overlaps no result",
    "Bcc": "branches to `target` if `condition` holds for the flags (a conditional branch)",
    "CBZ": "compares with zero, and branches forward to `target` if {n:tested} is zero",
    "CBNZ": "compares with zero, and branches forward to `target` if {n:tested} is not zero",
    "BL(_pred)?|BMOVPCB_CALL": f"calls `target`, {_CALL}",
    "BLXi": f"calls `target`, switching between ARM and Thumb, {_CALL}",
    "BLXr?(_pred)?(_noip)?|BX_CALL|BMOVPCRX_CALL": "calls the address in {m:callee} (an indirect call), "
    f"{_CALL}",
    "BLXNS(r|_CALL)": "calls the non-secure function whose address is in {m:callee}",
    "BL_PUSHLR": "pushes `$lr` and calls `target`, as the profiler's `mcount` expects | return_address:value "
    "target",
    "CALL_BTI": "calls `target`, which may return twice, and marks its return address as a target for "
    "indirect jumps",
    "BX(_pred|J)?": "branches to the address in {m:callee} (an indirect jump), whose low bit selects ARM or "
    "Thumb",
    "BXNS": "branches to the address in {m:callee}, leaving the secure state if its low bit is clear",
    "MOVPCRX|BRIND": "branches to the address in {m:callee} (an indirect jump), by moving it to the PC",
    "BX_RET|MOVPCLR": "returns to the address in the link register `$lr`",
    "BX_RET_vararg": "returns to the address in {m:callee}",
    "BXNS_RET": "returns from a secure entry function to its non-secure caller",
    "BXAUT_RET": "authenticates the return address in `$lr`, and returns to it",
    "SUBS_PC_LR": "returns from an exception, to `$lr` less `imm`",
    "ERET": "returns from an exception",
    r"RFE\w+": "returns from an exception, by loading the PC and the status from memory at `base` | base",
    r"SRS\w+": "stores `$lr` and the saved status on the stack of `mode` | mode",
    "TAILJMPd(ND)?": "jumps to `target`, as a tail call",
    "TAILJMPr4?": "jumps to the address in {m:callee}, as a tail call",
    "TCRETURNdi": "makes a tail call of `target`, and so returns | target stack_change",
    r"TCRETURNri\w*": "makes an indirect tail call of the address in `Rm`, and so returns "
    "| Rm:callee stack_change",
    "BR_JTr": f"{_TABLE}, to the address in `Rm` | Rm:callee jump_table",
    "BR_JT": f"{_TABLE}, to the address in `Rm` | Rm:callee entry jump_table",
    "BR_JTadd": f"{_TABLE}, to the sum of `Rn` and `Rm` | Rn Rm jump_table",
    r"BR_JTm_\w+": f"{_TABLE}, to an address that it loads | offset jump_table",
    "TB<size>": "branches forward by twice the <size> that `index` picks from the table at the base",
    "TB<size>_JT": f"{_TABLE}, by twice the <size> that `index` picks from it | base index jump_table label",
    "BCCi64": "compares two 64-bit values, and branches to `target` if `condition` holds "
    "| left_low:left left_high:left right_low:right right_high:right",
    "BCCZi64": "compares a 64-bit value with zero, and branches to `target` if `condition` holds "
    "| low:left high:left",
    "IT": "makes up to four following instructions conditional on `condition` or its opposite, "
    "as `mask` says (if-then)",
    "DLS": "starts a low-overhead loop, with the count {n:counter} in `$lr`",
    "WLS": "starts a low-overhead loop, with the count {n:counter} in `$lr`, or branches to `target` if that "
    "is zero",
    "LE": "ends an endless low-overhead loop: branches back to `target`",
    "LEUpdate|LoopEndDec": "ends a low-overhead loop: decrements {n:counter}, and branches back to `target` "
    "unless it is done",
    "DoLoopStart(TP)?": "marks the start of a low-overhead loop that runs `count` times "
    "| count:counter elements",
    "WhileLoopSetup": "sets up the count {n:counter} of a low-overhead loop that may not run at all",
    "WhileLoopStart(LR)?": "starts a low-overhead loop, or branches to `target` if its count {n:counter} is "
    "zero",
    "WhileLoopStartTP": "starts a tail-predicated loop, or branches to `target` if its `count` is zero "
    "| count:counter elements",
    "LoopDec": "decrements the loop's {n:counter} by `imm`",
    "LoopEnd": "branches back to `target` if the loop's {n:counter} is not zero",
    "CATCHRET": "returns from a catch funclet, to continue at `target` | target origin:target",
    "CLEANUPRET": "returns from a cleanup funclet",
    "DMB": "a data memory barrier (fence): it orders the memory accesses before it against those after it",
    "DSB": "a data synchronization barrier: it waits until the memory accesses before it are complete",
    "ISB": "an instruction synchronization barrier: it flushes the pipeline",
    "SB": "a speculation barrier: no later instruction takes effect speculatively",
    "TSB": "a trace synchronization barrier",
    "HINT": "gives the `hint`, such as `nop` or `yield`",
    "DBG": "gives the hint `imm` to a debugger",
    "BKPT": "raises a breakpoint exception | comment",
    "HLT": "halts for an external debugger | comment",
    "UDF|TRAP(NaCl)?|__brkdiv0": "permanently undefined, and so traps | comment",
    "SVC": "makes a supervisor call (system call) | comment",
    "HVC": "makes a hypervisor call | comment",
    "SMC": "makes a secure monitor call | comment",
    "CPS1p": "changes the processor's `mode` | mode",
    "CPS([23]p)?": "masks or unmasks interrupts | effect:value interrupts:value mode",
    "SETEND": "sets the byte order of data accesses",
    "SETPAN": "sets or clears privileged access never (PAN)",
    "MRS(_AR)?": "reads the status register (APSR or CPSR)",
    "MRSsys(_AR)?": "reads the saved status register (SPSR)",
    "MRS(banked|_M)": "reads `special register` | special_register",
    "MSR(banked|_M|_AR)?": "writes `Rn` to `special register` | special_register Rn:value",
    "MSRi": "writes the immediate `imm` to `special register` | special_register",
    "MCR2?": f"moves `Rt` to a register of a coprocessor | {_TO_COPROCESSOR} {_REGISTERS}",
    "MCRR2?": f"moves `Rt` and `Rt2` to a register of a coprocessor | {_TO_COPROCESSOR} Rt2:value "
    "CRm:coprocessor_register",
    "MRC2?": f"reads a register of a coprocessor | coprocessor opc1:opcode {_REGISTERS}",
    "MRRC2?": "reads a 64-bit register of a coprocessor | coprocessor opc1:opcode CRm:coprocessor_register",
    "CDP2?": "has a coprocessor run an operation | coprocessor opc1:opcode CRd:coprocessor_register "
    f"{_REGISTERS}",
    "TTA?T?": "gives the security state and the permissions of the address in {n:pointer}",
    "SG": "a secure gateway: the place at which non-secure code may enter",
    "CLRM": "zeroes the list `registers` | registers",
    "BTI": "a target for indirect branches",
    "PAC": "puts a signature of `$lr` and `$sp` in `$r12`",
    "PACBTI": "puts a signature of `$lr` and `$sp` in `$r12`, and is a target for indirect branches",
    "AUT": "faults unless `$r12` holds the signature of `$lr` and `$sp`",
    "PACG": "computes the signature of {n:pointer} with the modifier {m:value}",
    "AUTG": "faults unless `Ra` is the signature of `Rn` with the modifier `Rm` | Ra:value Rn:pointer "
    "Rm:value",
    "BXAUT": "branches to `Rn` if `Ra` is its signature with the modifier `Rm`, or else faults "
    "| Ra:value Rn:callee Rm:value",
    "ADJCALLSTACKDOWN": "starts a call sequence, which takes `size` bytes of stack for arguments "
    "| size pushed",
    "ADJCALLSTACKUP": "ends a call sequence, and releases its `size` bytes of stack | size popped",
    "CONSTPOOL_ENTRY": f"places an entry of the constant pool in the code{_ENTRY}",
    r"JUMPTABLE_\w+": "places `jump table` in the code | label jump_table size",
    "TPsoft": "calls `__aeabi_read_tp`, which gives the thread pointer in `$r0`",
    "SPACE": "takes up `size` bytes of code, for tests of branch ranges | size Rn:source",
    "SpeculationBarrier(ISBDSB|SB)EndBB": "stops straight-line speculation past the end of the block",
    "Int_eh_sjlj_setjmp(_nofp)?": "saves a place to resume at in `buffer`, as `setjmp` does "
    "| buffer:pointer scratch",
    "Int_(WIN_)?eh_sjlj_longjmp": "resumes at the place that `buffer` holds, as `longjmp` does "
    "| buffer:pointer scratch",
    "Int_eh_sjlj_(dispatchsetup|setup_dispatch)": "prepares the dispatch of exceptions that use `setjmp` and "
    "`longjmp`",
    "WIN__CHKSTK": "probes the stack by Windows' `__chkstk`",
    "WIN__DBZCHK": "traps if {n:divisor} is zero",
    r"KCFI_CHECK_\w+": "traps unless the function at `pointer` has the hash `type` before it "
    "| pointer type:value",
    "SEH_StackAlloc": f"{_UNWIND} `size` bytes of stack are allocated | size wide",
    "SEH_SaveRegs(_Ret)?": f"{_UNWIND} the registers of `mask` are saved | mask:value wide",
    "SEH_SaveFRegs": f"{_UNWIND} the D registers from `first` to `last` are saved | first:value last:value",
    "SEH_SaveSP": f"{_UNWIND} `$sp` is copied to `register` | register:value",
    "SEH_SaveLR": f"{_UNWIND} `$lr` is saved, and `$sp` moves by `offset` | offset",
    "SEH_Nop(_Ret)?": f"{_UNWIND} an instruction does nothing that must be undone | wide",
    "SEH_PrologEnd": f"{_UNWIND} the prologue ends here",
    "SEH_EpilogStart": f"{_UNWIND} an epilogue starts here",
    "SEH_EpilogEnd": f"{_UNWIND} an epilogue ends here",
}
