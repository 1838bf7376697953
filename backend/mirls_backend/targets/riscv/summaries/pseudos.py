"""Pseudos that are not merely one instruction under another name, and RISC-V's own generic opcodes."""

_LOOP = "and gives the old value"
_ATOMIC = "previous scratch address operand ordering: atomically"
_PART = "a byte or halfword inside an aligned word, and gives the old word"
_MASKED = "previous scratch address operand field_mask ordering: atomically"
_SLIDE = "vd passthru vector slide vm avl policy: slides {vector}"
_WORDS = ", on the low 32 bits, and sign-extends the result to 64"
_INDIRECT = "Indirect(NonX7|X7|LpadAlign)?"

FAMILIES = {
    # Control
    "PseudoRET": ": returns from the function, to the address in `ra`",
    "PseudoBR": "target: jumps to {target}, unconditionally",
    "PseudoBRIND(NonX7|X7)?": "base displacement: jumps indirectly to `base` + `displacement`",
    "PseudoJump": "scratch target: jumps to {target}, within 2 GiB, through a scratch register",
    "PseudoCALL": "callee: calls a function by its symbol, and leaves the return address in `ra`",
    "PseudoCALLLpadAlign": "callee label: calls a function by its symbol, with a landing pad for its return",
    "PseudoCALLReg": "link callee: calls a function by its symbol, and leaves the return address in {link}",
    f"PseudoCALL{_INDIRECT}": "address: calls the function whose address is in a register (an indirect call)",
    "PseudoCALLIndirectLpadAlign": "address label: calls the function whose address is in a register, with a"
    " landing pad for its return",
    "PseudoTAIL": "callee: makes a tail call to a symbol",
    f"PseudoTAIL{_INDIRECT}": "address: makes an indirect tail call to the address in a register",
    "ADJCALLSTACKDOWN": "frame unused: marks the start of a call sequence, with the stack space for its"
    " arguments",
    "ADJCALLSTACKUP": "frame unused: marks the end of a call sequence, and frees the stack space of its"
    " arguments",
    r"Select_\w+_UImmLog2XLen_NDS": "rd lhs bit condition true false: selects {true} if a bit of {lhs} is as"
    " the condition demands, and otherwise {false}",
    r"Select_\w+": "rd lhs rhs condition true false: selects {true} if the condition holds between {lhs} and"
    " {rhs}, and otherwise {false}",
    "PseudoMERGE": "*: takes each bit from one of two registers, by a mask in a third",
    "KCFI_CHECK": "address check: traps unless the type hash in front of the function at {address} is"
    " {check}",
    "HWASAN_CHECK_MEMACCESS_SHORTGRANULES": "address check: checks the tag of {address} against that of its"
    " memory, for the address sanitizer",
    "PROBED_STACKALLOC(_DYN)?": "*: lowers the stack pointer to the address in a register, touching each"
    " page",
    "PROBED_STACKALLOC_RVV": "*: allocates the stack space for vectors, touching each page",
    # Constants and addresses
    "PseudoLI|PseudoMovImm|PseudoLL?AImm": "rd imm: loads a constant that may take several instructions",
    "PseudoMovAddr": "rd hi lo: loads the absolute address of a symbol, from its upper and lower bits",
    "PseudoLLA": "rd symbol: gives the address of a local symbol, PC-relative",
    "PseudoLGA": "rd symbol: loads the address of a symbol from the global offset table (GOT)",
    "PseudoLA": "rd symbol: gives the address of a symbol, from the global offset table if the code is"
    " position-independent",
    "PseudoLA_TLS_IE": "rd symbol: loads a thread-local variable's offset from the thread pointer, from the"
    " global offset table (initial-exec TLS)",
    "PseudoLA_TLS_GD": "rd symbol: gives the address of a thread-local variable's entry in the global offset"
    " table, for `__tls_get_addr` (general-dynamic TLS)",
    "PseudoLA_TLSDESC": "rd symbol: gives the address of a thread-local variable, by a call through its TLS"
    " descriptor",
    "PseudoTLSDESCCall": "link base displacement symbol: calls the resolver of a TLS descriptor, marked for"
    " the linker",
    "PseudoAddTPRel": "rd rs1 rs2 symbol: adds the thread pointer to the upper bits of a thread-local"
    " variable's offset, marked for the linker (local-exec TLS)",
    "Pseudo(QC_E_|CV_E)?L<size>U?(_RV32)?": "loaded symbol: loads a {size} from the address of a symbol",
    "PseudoFL<size>": "scratch loaded symbol: loads a floating-point {size} from the address of a symbol",
    "Pseudo(QC_E_|F)?S<size>(_RV32)?": "scratch value symbol: stores a {size} at the address of a symbol",
    "PseudoRV32ZdinxLD": "loaded base displacement: loads a 64-bit number from `base` + `displacement` into a"
    " register pair",
    "PseudoRV32ZdinxSD": "value base displacement: stores a 64-bit number from a register pair at `base` +"
    " `displacement`",
    "PseudoLD_RV32_OPT": "loaded loaded2 base displacement: loads two consecutive 32-bit words from `base` +"
    " `displacement`",
    "PseudoSD_RV32_OPT": "value value2 base displacement: stores two consecutive 32-bit words at `base` +"
    " `displacement`",
    "PseudoQCAccess(C_)?L<size>U?": "loaded base displacement symbol: loads a {size} from `base` +"
    " `displacement`, with the symbol noted for the linker",
    "PseudoQCAccess(C_)?S<size>": "value base displacement symbol: stores a {size} at `base` +"
    " `displacement`, with the symbol noted for the linker",
    "Pseudo<extension>EXT_<size>": "rd source: {extension} the low {size} of {source}",
    r"PseudoClear[GF]PR\d*": "rd: clears a register",
    "(Pseudo)?C_ADDI_NOP": "*: does nothing: it is a hint in the encoding of `c.addi`",
    r"C_\w+_HINT\w*": "*: does nothing: it is a hint in the encoding of a compressed instruction",
    r"Insn\w+": "*: stands for the assembler's `.insn` directive, which encodes an instruction from its"
    " fields",
    # Atomics
    r"PseudoAtomicSwap(?P<bits>\d+)": f"{_ATOMIC} swaps {{operand}} into {{bits}} bits of memory, {_LOOP}",
    r"PseudoAtomicLoad<update>(?P<bits>\d+)": f"{_ATOMIC} replaces {{bits}} bits of memory by {{update}}"
    f" {{operand}}, {_LOOP}",
    "PseudoMaskedAtomicSwap32": f"{_MASKED} swaps {{operand}} into {_PART}",
    "PseudoMaskedAtomicLoad(?=[ASN])<update>32": f"{_MASKED} puts {{update}} {{operand}} in {_PART}",
    "PseudoMaskedAtomicLoad(?=U)<update>32": "previous scratch scratch address operand field_mask ordering:"
    f" atomically puts {{update}} {{operand}} in {_PART}",
    "PseudoMaskedAtomicLoad<update>32": "previous scratch scratch address operand field_mask sign_shift"
    f" ordering: atomically puts {{update}} {{operand}} in {_PART}",
    r"PseudoCmpXchg(?P<bits>\d+)": "previous scratch address expected desired ordering: is an atomic"
    " compare-and-swap: it replaces {bits} bits of memory by {desired} if they equal {expected},"
    f" {_LOOP}",
    "PseudoMaskedCmpXchg32": "previous scratch address expected desired field_mask ordering: is an atomic"
    f" compare-and-swap of {_PART}",
    # Floating point and control registers
    "BuildPairF64Pseudo": "rd low high: makes a double-precision number of the bits of two 32-bit integer"
    " registers",
    "SplitF64Pseudo": "low high source: splits the bits of a double-precision number into two 32-bit integer"
    " registers",
    r"PseudoMV_FPR(?P<bits>\d+)INX": "rd source: copies a {bits}-bit floating-point number between integer"
    " registers",
    "PseudoFROUND_<format>": "rd source bound rounding: rounds a {format} number to an integral value in the"
    " same format",
    "PseudoQuietF<relation>_<format>": "rd rs1 rs2: gives 1 if {rs1} is {relation} {rs2}, as {format}"
    " floating-point numbers, and otherwise 0; the comparison is quiet",
    "Read<state>": "rd: reads {state}",
    "WriteFRMImm": "rounding: sets the floating-point rounding mode `frm`",
    "SwapFRMImm": "old_csr rounding: sets the floating-point rounding mode `frm`, and gives the old one",
    "WriteVXRMImm": "fixed_rounding: sets the vector fixed-point rounding mode `vxrm`",
    "Write<state>(Imm)?": "written: writes {written} to {state}",
    "Set<state>(Imm)?": "written: sets the bits of {state} that are 1 in {written}",
    "Clear<state>(Imm)?": "written: clears the bits of {state} that are 1 in {written}",
    "ReadCounterWide": "low high csr csr: reads a 64-bit counter from its two 32-bit halves, again if the"
    " high one changes meanwhile",
    # Vectors
    "PseudoReadVL": "rd: reads the current vector length `vl`",
    "PseudoReadVLENB|G_READ_VLENB": "rd: reads `vlenb`, the size of a vector register in bytes (VLEN / 8)",
    "PseudoReadVLENBViaVSETVLIX0": "rd imm: gives the size of a vector register in bytes, times the"
    " immediate, by a `vsetvli`",
    "PseudoVSETVLIX0": "new_vl most vtype: sets `vtype`, and sets the vector length `vl` to the most that"
    " fits (VLMAX); with `$x0` as the result, it keeps `vl`",
    "PseudoVSETVLIX0X0": "unused unused vtype: sets `vtype`, and keeps the vector length `vl`",
    r"PseudoRVVInitUndefM\d": "vd: stands for an undefined vector, so that it gets a register of its own",
    r"PseudoVSPILL(?P<n>\d)_\w+": "vs3 base: spills a tuple of {n} vector register groups to the stack",
    r"PseudoVRELOAD(?P<n>\d)_\w+": "vd base: reloads a tuple of {n} vector register groups from the stack",
    r"PseudoVMCLR_M_\w+": "mask_result avl sew: clears every bit of a mask",
    r"PseudoVMSET_M_\w+": "mask_result avl sew: sets every bit of a mask",
    r"PseudoVFROUND_NOEXCEPT_V_\w+": "vd passthru vector vm avl sew policy: rounds the active floating-point"
    " elements of {vector} to integral values, and leaves the exception flags as they were",
    r"PseudoVMS<relation><u>_V[XI](_M|_M_T)?": "*: is the assembler's comparison of {u} elements for being"
    " {relation} a scalar, which has no encoding of its own",
    # Generic
    "G_SLLW": f"rd shifted amount: shifts {{shifted}} left by {{amount}}{_WORDS}",
    "G_SR<fill>W": f"rd shifted amount: shifts {{shifted}} right by {{amount}}, {{fill}}{_WORDS}",
    "G_RO<side>W": f"rd shifted amount: rotates {{shifted}} {{side}} by {{amount}}{_WORDS}",
    "G_DIV<u>W": f"rd dividend divisor: divides {{dividend}} by {{divisor}}, as {{u}} numbers{_WORDS}",
    "G_REMUW": "rd dividend divisor: gives the remainder of dividing {dividend} by {divisor}, as unsigned"
    f" numbers{_WORDS}",
    "G_C<end>ZW": "rd source: counts the {end} zeros in the low 32 bits of {source}",
    "G_CLSW": "rd source: counts the leading bits under bit 31 of {source} that equal it",
    "G_BREV8": "rd source: reverses the order of the bits in each byte of {source}",
    "G_FCVT_<integer>_RV64": "rd source rounding: converts a floating-point number to {integer} integer, and"
    " sign-extends that to 64 bits",
    "G_FCLASS": "rd source: classifies a floating-point number, by setting one of 10 bits for its sign and"
    " class",
    "G_VMCLR_VL": "mask_result avl: clears every bit of a mask",
    "G_VMSET_VL": "mask_result avl: sets every bit of a mask",
    "G_VMV_V_V_VL": "vd passthru copied avl: copies the elements of the vector {copied}",
    "G_SPLAT_VECTOR_SPLIT_I64_VL": "vd passthru low high avl: splats a 64-bit number, given as two 32-bit"
    " halves, to every element of a vector",
    "G_VSLIDEUP_VL": f"{_SLIDE} up: element i goes to i + {{slide}}",
    "G_VSLIDEDOWN_VL": f"{_SLIDE} down: element i comes from i + {{slide}}",
}
