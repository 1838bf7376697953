"""System instructions, pointer authentication, and the pseudos of addresses, frames and unwinding."""

_DISCRIMINATED = "discriminator address_discriminator"
_ENCODING = "op1 CRn CRm op2"
_UNWIND = "tells Windows' unwinder that"
_PAIR = " | register second_register:register offset:frame"
_ONE = " | register offset:frame"

SYSTEM = {
    "HINT": "gives the `hint`, such as `nop`, `yield` or `bti`; a CPU that lacks it does nothing",
    "NOP": "does nothing (no operation)",
    "DMB": "a data memory barrier (fence): it orders the memory accesses before it against those after it",
    "DSB": "a data synchronization barrier: it waits until the memory accesses before it are complete",
    "DSBnXS": "a data synchronization barrier that does not wait for accesses with the XS attribute",
    "ISB": "an instruction synchronization barrier: it flushes the pipeline, so later instructions are "
    "fetched anew",
    "SB": "a speculation barrier: no later instruction takes effect speculatively",
    "TSB": "a trace synchronization barrier",
    "BRK": "raises a breakpoint exception (a trap) | comment",
    "HLT": "halts for an external debugger | comment",
    "UDF": "permanently undefined, and so traps | comment",
    "SVC": "makes a supervisor call (system call), an exception to EL1 | comment",
    "HVC": "makes a hypervisor call, an exception to EL2 | comment",
    "SMC": "makes a secure monitor call, an exception to EL3 | comment",
    "DCPS<number>": "changes to exception level <number>, in debug state | comment",
    "DRPS": "restores PSTATE from SPSR, in debug state",
    "ERET": "returns from an exception, to the address in ELR and with the state in SPSR",
    "ERETA<key>": "authenticates the address in ELR with key <key> and `$sp`, and returns from an exception "
    "to it",
    "MRS": "reads `system register` into a general register",
    "MSR": "writes {t:value} to `system register`",
    "MRRS": "reads the 128-bit `system register` into a pair of general registers",
    "MSRR": "writes the pair {t:value} to the 128-bit `system register`",
    "MRS_<control>": "reads the <control>",
    "MSR_<control>": "writes {t:value} to the <control>",
    "MSRpstateImm[14]": "writes the immediate `imm` to `field` of the processor state (PSTATE)",
    "MSRpstatesvcrImm1": "turns SME's streaming mode, its ZA storage or both on or off",
    "MSRpstatePseudo": "turns SME's streaming mode, its ZA storage or both on or off, "
    "under the condition `when`",
    "SYSxt": "runs a system operation, such as cache or TLB maintenance, with the argument `Rt` "
    f"| {_ENCODING} Rt:value",
    "SYSLxt": f"runs a system operation that puts a result in `Rt` | Rt:value {_ENCODING}",
    "SYSPxt(_XZR)?": f"runs a system operation with the 128-bit argument `Rt` | {_ENCODING} Rt:value",
    "WFET": "waits for an event, or until the virtual timer reaches {t:value}",
    "WFIT": "waits for an interrupt, or until the virtual timer reaches {t:value}",
    "CHKFEAT": "clears the bits of `$x16` whose features are enabled",
    "TRCIT": "writes {t:value} to the trace, as an instrumentation packet",
    "BRB_IALL": "invalidates all branch records",
    "BRB_INJ": "injects a record into the branch record buffer",
    "APAS": "associates the location that {t:value} describes with a physical address space",
    "STSHH": "hints that other cores will read what the next store writes",
    "TSTART": "starts a memory transaction, and gives 0, or the cause if it has failed",
    "TTEST": "gives the nesting depth of memory transactions",
    "TCOMMIT": "commits the current memory transaction",
    "TCANCEL": "cancels the current memory transaction, with the reason `imm`",
    "GCSPUSHM": "pushes {t:value} on the guarded control stack",
    "GCSPOPM": "pops a return address off the guarded control stack, or keeps {d} if that stack is disabled",
    "GCSPUSHX": "pushes an exception's return record on the guarded control stack",
    "GCSPOPX": "pops an exception's return record off the guarded control stack",
    "GCSPOPCX": "pops an exception's return record off the guarded control stack, and checks it",
    "GCSSS1": "starts a switch to the guarded control stack at {t:pointer}",
    "GCSSS2": "ends a switch of guarded control stacks, and gives the old one's pointer, "
    "or keeps {d} if disabled",
    "GCSST<unprivileged>R": "stores `Rt` at `Rn` on a guarded control stack<unprivileged> | Rt Rn:pointer",
}

AUTHENTICATION = {
    "<sign><pointer><key>": "<sign> the pointer {d:pointer} with <pointer> key <key> and the modifier "
    "{n:modifier}",
    "<sign><pointer>Z<key>": "<sign> the pointer {d:pointer} with <pointer> key <key> and a zero modifier",
    "<sign>I<key>SP": "<sign> the return address in `$lr` with key <key> and the modifier `$sp`",
    "<sign>I<key>Z": "<sign> the return address in `$lr` with key <key> and a zero modifier",
    "<sign>I<key>1716": "<sign> the pointer in `$x17` with instruction key <key> and the modifier `$x16`",
    "<sign>I<key>171615": "<sign> the pointer in `$x17` with instruction key <key> and the modifiers `$x16` "
    "and `$x15`",
    "PAC(NB)?I<key>SPPC": "signs the return address in `$lr` with key <key>, and `$sp` and its own address "
    "as modifiers",
    "AUTI<key>SPPC<signer>": "authenticates the return address in `$lr` with key <key>, `$sp` and <signer>",
    "RETA<key>SPPC<signer>": "authenticates the return address with key <key>, `$sp` and <signer>, "
    "and returns to it",
    "RETA<key>": "authenticates the return address in `$lr` with key <key> and `$sp`, and returns to it",
    "PACM": "makes the next signing or authentication take a second modifier",
    "PACGA": "computes a 32-bit authentication code of {n:value} with the generic key and the modifier "
    "{m:modifier}",
    "XPAC<pointer>": "strips the signature from the <pointer> pointer {d:pointer}, without checking it",
    "XPACLRI": "strips the signature from the return address in `$lr`, without checking it",
    "BRA<key>": "authenticates {n:callee} with key <key> and the modifier {m:modifier}, and branches to it",
    "BRA<key>Z": "authenticates {n:callee} with key <key> and a zero modifier, and branches to it",
    "BLRA<key>": "authenticates {n:callee} with key <key> and the modifier {m:modifier}, and calls it",
    "BLRA<key>Z": "authenticates {n:callee} with key <key> and a zero modifier, and calls it",
    "BRA": f"authenticates the pointer `Rn` with `key`, and branches to it | Rn:callee {_DISCRIMINATED}",
    "BLRA": f"authenticates the pointer `Rn` with `key`, and calls it | Rn:callee {_DISCRIMINATED}",
    "BLRA_RVMARKER": "authenticates the pointer `Rn` and calls it, and then calls the Objective-C runtime "
    "function "
    f"that takes over its result | Rn:callee key {_DISCRIMINATED}",
    "AUTH_TCRETURN(_BTI)?": "authenticates the pointer `Rn` with `key`, and makes a tail call of it "
    f"| Rn:callee stack_change {_DISCRIMINATED}",
    "AUT(x16x17)?": f"authenticates the pointer in `$x16` with `key` | {_DISCRIMINATED}",
    "AUTxMxN": f"authenticates `pointer` with `key` | result:=Rd scratch = pointer {_DISCRIMINATED}",
    "PAC": f"signs `pointer` with `key` | pointer {_DISCRIMINATED}",
    "AUTPAC": "authenticates the pointer in `$x16` with one key and discriminator, and signs it again with "
    "another "
    f"| {_DISCRIMINATED} new_discriminator:discriminator new_address_discriminator:address_discriminator",
    "PAUTH_BLEND": "blends the constant `discriminator` into the top 16 bits of `pointer` "
    "| pointer discriminator",
    "PAUTH_PROLOGUE": "signs the return address, at the start of the function",
    "PAUTH_EPILOGUE": "authenticates the return address, at the end of the function",
    "EMITBKEY": "tells the unwinder that the return address is signed with key B",
    "MOVaddrPAC": "puts the address of `symbol`, signed with `key`, in `$x16` | symbol address_discriminator "
    "discriminator",
    "LOADgotPAC": "loads the address of `symbol` from the GOT into `$x16`, and signs it with `key` "
    "| symbol address_discriminator discriminator",
    "LOADgotAUTH": "loads the address of `symbol` from a signed GOT entry, and authenticates it | symbol",
    "LOADauthptrstatic": "loads a signed address of `symbol` that the loader has prepared "
    "| symbol discriminator",
}

PSEUDOS = {
    "ADJCALLSTACKDOWN": "starts a call sequence, which takes `size` bytes of stack for arguments "
    "| size pushed",
    "ADJCALLSTACKUP": "ends a call sequence, and releases its `size` bytes of stack | size popped",
    "MOVaddr<addressed>": "computes the address of <addressed>, from its page and its offset in the page "
    "| page page_offset",
    "LOADgot": "loads the address of `symbol` from the global offset table (GOT) | symbol",
    "MOVMCSym": "moves the 32-bit value of the assembler's `symbol` into a register | symbol",
    "MOVbaseTLS": "reads the thread pointer, the base of thread-local storage",
    "ADDlowTLS": "adds the low 12 bits of the thread-local `symbol` to `Rn` | Rn:source symbol",
    "TLSDESC(_AUTH)?_CALLSEQ": "calls the TLS descriptor of `symbol`, which leaves its offset from the "
    "thread pointer in `$x0` | symbol",
    "TLSDESCCALL": "marks the next call, for the linker, as that of the TLS descriptor of `symbol` | symbol",
    "EMITMTETAGGED": "tells the unwinder that this frame has memory tags",
    "HOM_Prolog": "saves the listed callee-saved registers, by a helper that functions share",
    "HOM_Epilog": "restores the listed callee-saved registers, by a helper that functions share",
    "PROBED_STACKALLOC": "allocates `size` bytes of stack, and probes each page "
    "| scratch = size offset:frame scalable_offset:frame",
    "PROBED_STACKALLOC_(VAR|DYN)": "lowers `$sp` to the address in {n:pointer}, and probes each page on the "
    "way",
    "SPACE": "takes up `size` bytes of code, for tests of branch ranges | size Rn:source",
    "StoreSwiftAsyncContext": "stores Swift's async context {t} at the base plus an offset, signed on arm64e",
    "KCFI_CHECK": "traps unless the function at `pointer` has the type hash `type` before it | pointer type",
    r"HWASAN_CHECK_MEMACCESS\w*": "checks for HWASan that the tag of `pointer` matches that of its memory "
    "| pointer access shadow",
    "SpeculationSafeValue<r>": "copies the <r>-bit {n}, or gives zero under a mispredicted branch",
    "SpeculationBarrier(ISBDSB|SB)EndBB": "stops straight-line speculation past the end of the block",
    r"COALESCER_BARRIER_FPR\d+": "passes {n} on unchanged, and keeps it from being coalesced across a switch "
    "of streaming mode",
    r"READ_REGISTER_.PR64": "copies the 64-bit physical register whose number is `register` | register",
    "SEH_StackAlloc": f"{_UNWIND} `size` bytes of stack are allocated | size",
    "SEH_AllocZ": f"{_UNWIND} stack for `imm` SVE vectors is allocated",
    "SEH_SaveFPLR": f"{_UNWIND} `$fp` and `$lr` are saved at `offset` from `$sp` | offset:frame",
    "SEH_SaveFPLR_X": f"{_UNWIND} `$fp` and `$lr` are saved at `offset` from `$sp`, which moves there "
    "| offset:frame",
    "SEH_Save<saved>": f"{_UNWIND} the <saved> register `register` is saved at `offset` from `$sp`{_ONE}",
    "SEH_Save<saved>_X": f"{_UNWIND} the <saved> register `register` is saved at `offset` from `$sp`, "
    f"which moves there{_ONE}",
    "SEH_Save<saved>P": f"{_UNWIND} a pair of <saved> registers is saved at `offset` from `$sp`{_PAIR}",
    "SEH_Save<saved>P_?X": f"{_UNWIND} a pair of <saved> registers is saved at `offset` from `$sp`, "
    f"which moves there{_PAIR}",
    "SEH_SetFP": f"{_UNWIND} `$fp` is set to `$sp`",
    "SEH_AddFP": f"{_UNWIND} `$fp` is set to `$sp` plus `offset` | offset:frame",
    "SEH_Nop": f"{_UNWIND} an instruction does nothing that must be undone",
    "SEH_PACSignLR": f"{_UNWIND} the return address is signed",
    "SEH_PrologEnd": f"{_UNWIND} the prologue ends here",
    "SEH_EpilogStart": f"{_UNWIND} an epilogue starts here",
    "SEH_EpilogEnd": f"{_UNWIND} an epilogue ends here",
}

GENERIC = {
    "G_ADD_LOW": "adds the low 12 bits of the address of `symbol` to its page, which `ADRP` gives "
    "| page:pointer symbol",
    "G_AARCH64_PREFETCH": "prefetches memory at `address`, as the encoded `prefetch` says "
    "| prefetch address:pointer",
    "G_AARCH64_RANGE_PREFETCH": "prefetches a range of memory from `address` on | prefetch address:pointer "
    "range",
    "G_DUP": "duplicates (splats) the scalar {n} into every lane of a vector",
    "G_DUPLANE<entry>": "duplicates (splats) the <entry>-bit lane `lane` of `Vn` into every lane "
    "| Vn:source lane",
    "G_EXT": "extracts a vector from `Vn` followed by `Vm`, starting at byte `start` | Vn Vm start",
    "G_REV<entry>": "reverses the order of the lanes within each <entry> bits of {n}",
    "G_ZIP<half>": "interleaves the lanes of the <half> halves of {n} and {m}",
    "G_UZP<half>": "takes the <half.1> lanes of {n}, and then those of {m} (it deinterleaves)",
    "G_TRN<half>": "takes the <half.1> lanes of {n} and of {m} in turn (it transposes)",
    "G_VASHR": "shifts each lane of `Vn` right by the immediate `amount`, arithmetically | Vn:shifted amount",
    "G_VLSHR": "shifts each lane of `Vn` right by the immediate `amount`, logically | Vn:shifted amount",
    "G_<signed>RSHR_I": "shifts each <signed> lane of {n:shifted} right by the constant {m:amount}, rounding",
    "G_SQSHLU_I": "shifts each signed lane of {n:shifted} left by the constant {m:amount}, "
    "and saturates to the unsigned range",
    "G_SLI": "shifts each lane of {n:shifted} left by {m:amount} and inserts it into {d}, "
    "whose bits below are kept",
    "G_SRI": "shifts each lane of {n:shifted} right by {m:amount} and inserts it into {d}, "
    "whose bits above are kept",
    "G_FCM<float_relation>": "gives all ones in each floating-point lane where {n:left} is <float_relation> "
    "{m:right}, otherwise zero",
    "G_FCM<float_relation>Z": "gives all ones in each floating-point lane where {n} is <float_relation> "
    "zero, otherwise zero",
    "G_<signed>ITOF": "converts the <signed> integer {n}, which is in a floating-point register, to a float",
    "G_FPTRUNC_ODD": "converts the float {n} to a narrower one, rounding to odd",
    "G_BSP": "selects each bit from {n} where the mask {d:selector} is set, otherwise from {m}",
    "G_<signed>MULL": "multiplies the <signed> lanes of {n:factor} and {m:by}, giving lanes of twice the "
    "width",
    "G_PMULL": "multiplies the lanes of {n:factor} and {m:by} as polynomials (carry-less), "
    "giving lanes of twice the width",
    "G_<signed>ADDLP": "adds each pair of adjacent <signed> lanes of {n}, giving lanes of twice the width",
    "G_<signed>ADDLV": "adds all <signed> lanes of {n} into one wider sum",
    "G_<signs>DOT": "adds to each lane of {d:da} the dot product of four bytes of {n} and of {m}, <signs>",
}
