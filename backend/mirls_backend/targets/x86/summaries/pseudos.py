"""Pseudos, and X86's own generic opcodes. Those of the x87 unit and of tiles are with their instructions."""

_ADJUSTS = ", after moving the stack pointer by {b:adjustment}"
_UNWIND = "tells the Windows unwinder that"

FAMILIES = {
    # Constants.
    "MOV32r0": "sets a 32-bit register to zero, and clobbers the flags",
    "MOV32r1": "sets a 32-bit register to 1 in few bytes, and clobbers the flags",
    "MOV32r_1": "sets a 32-bit register to -1 in few bytes, and clobbers the flags",
    "MOV32ri64": "moves a 32-bit immediate, {a:constant}, zero-extended to 64 bits, into a register",
    "MOV<w>ImmSExti8": "moves an 8-bit immediate, {a:constant}, sign-extended to <w> bits, into a register,"
    " in few bytes",
    "SETB_C<w>r": "fills a <w>-bit register with the carry flag: all ones (-1) if that is set, and otherwise"
    " zero",
    "MMX_SET0": "sets an MMX register to zero",
    "V_SET0": "sets a 128-bit vector register to all zeros",
    "AVX_SET0": "sets a 256-bit vector register to all zeros",
    "V_SETALLONES": "sets a 128-bit vector register to all ones",
    "AVX[12]_SETALLONES": "sets a 256-bit vector register to all ones",
    "AVX512_<length>_SET0": "sets a <length>-bit vector register to all zeros",
    "AVX512_<length>_SETALLONES": "sets a <length>-bit vector register to all ones",
    "AVX512_512_SEXT_MASK_<w>": "sign-extends each bit of the mask {a} to a <w>-bit element of a 512-bit"
    " vector",
    "(AVX512_)?FsFLD0(S[HSD]|F128)": "sets a scalar floating-point register to zero (+0.0)",
    "KSET0[BWDQ]": "sets a mask register to all zeros",
    "KSET1[BWDQ]": "sets a mask register to all ones",
    # Arithmetic and moves.
    "ADD<w>r(r|i|i32)_DB": "adds {a} and {b} as <w>-bit integers that have no set bit in common, so that a"
    " bitwise OR does as well, and clobbers the flags",
    "SH<way>DROT<w>ri": "rotates the <w> bits of {a:shifted} <way> by {b:count}, and clobbers the flags",
    "CMOV_\\w+": "is a conditional move that needs a branch: it selects {b:if-true} if {c:condition} holds,"
    " and otherwise {a:if-false}",
    "PLEA<w>r": "computes an effective address as a <w>-bit value, to note where the stack arguments are",
    "VMOV<alignment>PSZ<length>rm_NOVLX": "loads a <length>-bit vector from <alignment> memory, into a"
    " register that only AVX-512 may reach",
    "VMOV<alignment>PSZ<length>mr_NOVLX": "stores the <length>-bit vector {b:stored} to <alignment> memory,"
    " from a register that only AVX-512 may reach",
    "MOVSHPrm": "reloads a half-precision value from memory",
    "MOVSHPmr": "spills the half-precision value {b:stored} to memory",
    "MASKPAIR16LOAD": "loads a pair of 16-bit masks from memory",
    "MASKPAIR16STORE": "stores the pair of 16-bit masks {b:stored} to memory",
    "PTILEPAIRLOAD": "loads a pair of AMX tiles from memory",
    "PTILEPAIRSTORE": "stores the pair of AMX tiles {b:stored} to memory",
    "RDFLAGS<w>": "copies the flags to a <w>-bit register",
    "WRFLAGS<w>": "copies {a} to the flags",
    "LCMPXCHG16B_NO_RBX": "does an atomic 128-bit compare-and-exchange, with {b:desired} in place of `$rbx`",
    "LCMPXCHG16B_SAVE_RBX": "does an atomic 128-bit compare-and-exchange, with {b:desired} in place of"
    " `$rbx`, which it then restores from {c:saved}",
    "MWAITX": "waits for a store to the watched address, with {a}, {b} and {c} for `$ecx`, `$eax` and `$ebx`",
    "MWAITX_SAVE_RBX": "waits for a store to the watched address, with {a} for `$ebx`, and then restores"
    " `$rbx` from {b:saved}",
    "XBEGIN": "starts a memory transaction, and gives -1, or the status if it aborts",
    "XABORT_DEF": "marks that an aborted transaction has left its status in `$eax`",
    # Calls and returns.
    "RET": "returns from the function, and releases {a:popped} bytes of stack arguments",
    "IRET": "returns from an interrupt handler, after releasing {a:popped} bytes of stack",
    "ADJCALLSTACKDOWN<w>": "marks the start of a call sequence, whose call frame needs {a:call-frame} bytes"
    " of stack for its arguments // {b:prepared}{c:pushes}",
    "ADJCALLSTACKUP<w>": "marks the end of a call sequence, and frees its call frame: {a:call-frame} bytes of"
    " stack for its arguments // {b:callee-popped}",
    "TCRETURNdi(64)?": "makes a tail call to {a:callee}" + _ADJUSTS,
    "TCRETURNdi(64)?cc": "makes a tail call to {a:callee} if {c:condition} holds // {b:adjustment}",
    "TCRETURN(_WIN64|_HIPE32)?ri(64)?(_ImpCall)?": "makes an indirect tail call to the address in {a:callee}"
    + _ADJUSTS,
    "TCRETURN(_WIN)?mi(64)?": "makes an indirect tail call to an address that it loads from memory"
    + _ADJUSTS,
    "TAILJMPd(64)?": "makes a tail call, by jumping to {a:callee}",
    "TAILJMPd(64)?_CC": "makes a tail call, by jumping to {a:callee} if {b:condition} holds",
    "TAILJMPr(64)?(_REX)?": "makes an indirect tail call, by jumping to the address in {a:callee}",
    "TAILJMPm(64)?(_REX)?": "makes an indirect tail call, by jumping to an address that it loads from memory",
    "INDIRECT_THUNK_CALL<w>": "calls the address in {a:callee} through a thunk, such as a retpoline",
    "INDIRECT_THUNK_TCRETURN<w>": "makes a tail call to the address in {a:callee} through a thunk, such as a"
    " retpoline // {b:adjustment}",
    "CALL64r_ImpCall": "calls the address in {a:callee}, in a form that the Windows loader can patch",
    "CALL64(r|pcrel32)_RVMARKER": "calls {b:callee}, and hands the result to Objective-C's {a:runtime}",
    "CALL64m_RVMARKER": "calls an address that it loads from memory, and hands the result to Objective-C's"
    " {a:runtime}",
    "JCC_SELF": "jumps to itself, forever, if {x:condition} holds",
    "MORESTACK_RET": "returns after `__morestack` has run the function on a new stack segment",
    "MORESTACK_RET_RESTORE_R10": "returns after `__morestack` has run the function on a new stack segment,"
    " which first restores `$r10`",
    "MOVPC32r": "gives the program counter, as the base for position-independent code // {a:ignored}",
    "TLS_addr(32|64|X32)": "calls the runtime for the address of a thread-local variable (general dynamic)",
    "TLS_base_addr(32|64|X32)": "calls the runtime for the address of this module's thread-local storage"
    " (local dynamic)",
    "TLS_desc<w>": "calls through a TLS descriptor for the offset of a thread-local variable",
    "TLSCall_<w>": "calls Darwin's accessor for the address of a thread-local variable",
    # The stack.
    "DYN_ALLOCA_<w>": "allocates {a:size} bytes on the stack, probing the pages if need be",
    "PROBED_ALLOCA_<w>": "allocates {a:size} bytes on the stack, touching each page, and gives their address",
    "SEG_ALLOCA_<w>": "allocates {a:size} bytes on a segmented stack or else the heap, and gives their"
    " address",
    "STACKALLOC_W_PROBING": "allocates a frame of {a:size} bytes, touching each page",
    "XOR<w>_FP": "mixes the frame's address into the stack protector's guard {a}, by an exclusive OR",
    "VAARG_(64|X32)": "gives the address of the next variadic argument, and advances the `va_list` in memory"
    " // {b:size}{c:argument-area}{e:alignment}",
    "VASTART_SAVE_XMM_REGS": "saves the vector argument registers to memory for `va_start`, unless"
    " {a:vector-count} is zero",
    # Exceptions and sanitizers.
    "EH_RETURN(64)?": "returns to an exception handler, whose address is on the stack at {a:pointer} !",
    "CATCHRET": "returns from a catch funclet, to go on at {a:target} // {b:parent}",
    "CLEANUPRET": "returns from a cleanup funclet",
    "EH_SjLj_SetJmp<w>": "saves in memory the place that `__builtin_longjmp` returns to; it gives 0 now, and"
    " 1 then",
    "EH_SjLj_LongJmp<w>": "jumps to the place that `__builtin_setjmp` saved in memory",
    "EH_SjLj_Setup": "marks {a:target} as the block that `__builtin_longjmp` returns to",
    "Int_eh_sjlj_setup_dispatch": "sets up the block that dispatches setjmp/longjmp exceptions to landing"
    " pads",
    "SEH_PushReg": f"{_UNWIND} the prologue has pushed the register {{a:register}}",
    "SEH_Push2Regs": f"{_UNWIND} the prologue has pushed the registers {{a:register}} and {{b:register}}",
    "SEH_Save(Reg|XMM)": f"{_UNWIND} the register {{a:register}} is saved at {{b:frame-offset}}",
    "SEH_SetFrame": f"{_UNWIND} the frame pointer is {{a:register}}, at {{b:frame-offset}}",
    "SEH_StackAlloc": f"{_UNWIND} the prologue has allocated {{a:size}} bytes of stack",
    "SEH_StackAlign": f"{_UNWIND} the prologue has aligned the stack to {{a:alignment}} bytes",
    "SEH_PushFrame": f"{_UNWIND} an interrupt has pushed a machine frame, with an error code if {{a}} is 1",
    "SEH_EndPrologue": f"{_UNWIND} the prologue ends here",
    "SEH_(Begin)?Epilogue": f"{_UNWIND} an epilogue starts here",
    "SEH_EndEpilogue": f"{_UNWIND} an epilogue ends here",
    "SEH_UnwindV2Start": f"{_UNWIND} the epilogue's pops start here",
    "SEH_UnwindVersion": f"{_UNWIND} this function's tables have the version {{a}}",
    "SEH_SplitChained(AtEndOfBlock)?": "starts a new, chained part of the function's Windows unwind tables",
    "KCFI_CHECK": "traps unless the function at the address in {a:callee} has the type hash {b:hash}",
    "ASAN_CHECK_MEMACCESS": "has AddressSanitizer check an access at the address in {a:pointer} //"
    " {b:access}",
    "UBSAN_UD1": "traps, with {a:code} to say which check of undefined behavior failed",
    # GlobalISel.
    "G_FILD": "loads a signed integer from the address {a:pointer}, and converts it to an x87 floating-point"
    " value",
    "G_FIST": "converts the x87 value {a:stored} to a signed integer, and stores that at the address"
    " {b:pointer}",
    "G_FLDCW16": "loads the x87 control word from the address {a:pointer}",
    "G_FNSTCW16": "stores the x87 control word at the address {a:pointer}",
    "G_WRAPPER_RIP": "marks the address {a} as relative to `$rip`",
}
