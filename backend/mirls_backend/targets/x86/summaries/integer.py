"""Arithmetic, logic and moves on the general registers."""

_CLOBBERS = " ! it leaves the flags undefined"
_TESTS = "computes the bitwise AND of {a} and {b} in <w> bits, sets the flags by it, and discards it"
_COMPARES = (
    "compares {a} with {b} as <w>-bit integers: it subtracts the second from the first, sets the flags,"
    " and discards the difference"
)
_OTHERWISE = ", if {x:flag-condition} holds; otherwise it sets the flags to {y:default-flags} !"
_CARRIES = "adds {a}, {b} and the %s as unsigned <w>-bit integers ! it sets only that flag"
_STEPS = ", and steps %s by its size, backwards if DF is set"

FAMILIES = {
    # Moves.
    "MOV<w>rr": "copies the <w>-bit register {a} to the result",
    "MOV64ri32": "moves a 32-bit immediate, {a:constant}, sign-extended to 64 bits, into a register",
    "MOV<w>ri": "moves the immediate {a:constant} into a <w>-bit register",
    "MOV<w>rm": "loads <w> bits from memory into a register",
    "MOV64mi32": "stores a 32-bit immediate, {b:stored}, sign-extended to 64 bits, to memory",
    "MOV<w>mi": "stores the <w>-bit immediate {b:stored} to memory",
    "MOV<w>mr": "stores the <w>-bit register {b:stored} to memory",
    "MOV<w>ao<w2>": "loads <acc@w> from memory at a <w2>-bit absolute address // {a:absolute}{b:segment}",
    "MOV<w>o<w2>a": "stores <acc@w> to memory at a <w2>-bit absolute address // {a:absolute}{b:segment}",
    "MOV<w><special>r": "copies the general register {a} to a <special> register",
    "MOV<w>r<special>": "copies the <special> register {a} to a general register",
    "MOV16sm": "loads a segment register from memory",
    "MOV16ms": "stores the segment register {b:stored} to memory",
    "MOVSX(16rr16|16rr32|32rr32) MOVZX16rr16": "copies the low bits of {a}: there is nothing to extend",
    "MOVSX(16rm16|16rm32|32rm32) MOVZX16rm16": "loads a register from memory: there is nothing to extend",
    "MOVSX<w>rr<w2>": "sign-extends {a} from <w2> to <w> bits",
    "MOVZX<w>rr<w2>": "zero-extends {a} from <w2> to <w> bits",
    "MOVSX<w>rm<w2>": "loads <w2> bits from memory and sign-extends them to <w> bits",
    "MOVZX<w>rm<w2>": "loads <w2> bits from memory and zero-extends them to <w> bits",
    "MOVBE<w>rm": "loads <w> bits from memory and reverses their byte order",
    "MOVBE<w>mr": "stores the <w> bits of {b:stored} to memory with their byte order reversed",
    "BSWAP16r_BAD": "is the encoding of a 16-bit byte swap, whose result is undefined",
    "BSWAP<w>r MOVBE<w>rr": "reverses the byte order of the <w>-bit value {a}",
    "MOVNTImr": "stores the 32 bits of {b:stored} to memory, with a non-temporal hint to bypass the cache",
    "MOVNTI_64mr": "stores the 64 bits of {b:stored} to memory, with a non-temporal hint to bypass the cache",
    "MOVRS<w>rm": "loads <w> bits from memory, hinting that they are shared for reading",
    "MOVDIRI<w>": "stores the <w> bits of {b:stored} to memory as a direct store, which bypasses the cache",
    "MOVDIR64B<w>": "copies 64 bytes from memory to the address in {a:to}, as one direct store",
    "LEA(64_)?<w>r": "computes the effective address, base + scale * index + displacement, as a <w>-bit"
    " value, without touching memory or the flags",
    "CBW": "sign-extends `$al` into `$ax`",
    "CWDE": "sign-extends `$ax` into `$eax`",
    "CDQE": "sign-extends `$eax` into `$rax`",
    "CWD": "sign-extends `$ax` into `$dx:$ax`, as a signed division needs",
    "CDQ": "sign-extends `$eax` into `$edx:$eax`, as a signed division needs",
    "CQO": "sign-extends `$rax` into `$rdx:$rax`, as a signed division needs",
    "XLAT": "loads into `$al` the byte at index `$al` of the table that `$ebx` or `$rbx` points to",
    # Conditions.
    "CMOV<w>r[rm]": "is a <w>-bit conditional move: it selects {b:if-true} if {c:condition} holds, and"
    " otherwise {a:if-false}",
    "CFCMOV<w>r[rm]:g=g[gm]i": "is a <w>-bit conditional move: it selects {b:if-true} if {c:condition} holds,"
    " and otherwise {a:if-false}, in which case nothing can fault",
    "CFCMOV<w>r[rm]": "is a <w>-bit conditional move: it selects {a:if-true} if {b:condition} holds, and"
    " otherwise zero, in which case nothing can fault",
    "CFCMOV<w>mr": "stores the <w> bits of {b:stored} to memory if {c:condition} holds; otherwise nothing can"
    " fault",
    "SETCCr": "sets a byte register to 1 if {a:condition} holds, and otherwise to 0",
    "SETZUCCr": "sets a byte register to 1 if {a:condition} holds, and otherwise to 0, and zeroes the rest of"
    " the 64-bit register",
    "SET(ZU)?CCm": "stores a byte to memory: 1 if {b:condition} holds, and otherwise 0",
    "CMP<w><form>": f"{_COMPARES} !",
    "TEST<w><form>": f"{_TESTS} !",
    "CCMP<w><form>": "is a conditional compare: it sets the flags by comparing {a} with {b} as <w>-bit"
    " integers" + _OTHERWISE,
    "CTEST<w><form>": "is a conditional test: it sets the flags by the <w>-bit bitwise AND of {a} and {b}"
    + _OTHERWISE,
    # Arithmetic.
    "ADD<w><form>": "adds {a} and {b} as <w>-bit integers",
    "ADC<w><form>": "adds {a}, {b} and the carry flag as <w>-bit integers",
    "SUB<w><form>": "subtracts {b:subtrahend} from {a:minuend} as <w>-bit integers",
    "SBB<w><form>": "subtracts {b:subtrahend} and the borrow (the carry flag) from {a:minuend} as <w>-bit"
    " integers",
    "ADCX<w>r[rm]": _CARRIES % "carry flag",
    "ADOX<w>r[rm]": _CARRIES % "overflow flag, which serves as a second carry,",
    "INC<w>[rm]": "increments {a} by 1, as a <w>-bit integer ! it sets the flags, except for the carry",
    "DEC<w>[rm]": "decrements {a} by 1, as a <w>-bit integer ! it sets the flags, except for the carry",
    "NEG<w>[rm]": "negates {a} as a <w>-bit two's-complement integer",
    "MUL<w>[rm]": "multiplies <acc@w> by {a:factor} as unsigned <w>-bit integers, and puts the full product"
    " in <pair@w>",
    "IMUL<w>[rm]": "multiplies <acc@w> by {a:factor} as signed <w>-bit integers, and puts the full product in"
    " <pair@w>",
    "IMUL<w>r[rm](i|i8|i32)?": "multiplies {a:factor} by {b:factor} as signed integers, and keeps the low <w>"
    " bits of the product",
    "IMULZU<w>r[rm]i(8|32)?": "multiplies {a:factor} by {b:factor} as signed integers, keeps the low <w> bits"
    " of the product, and zeroes any upper bits of the register",
    "MULX<w>r[rm]": "multiplies <high@w> by {a:factor} as unsigned <w>-bit integers, and puts the halves of"
    " the product in {d:high} and {d2:low}, leaving the flags unchanged",
    "MULX<w>Hr[rm]": "multiplies <high@w> by {a:factor} as unsigned <w>-bit integers, and keeps the high half"
    " of the product, leaving the flags unchanged",
    "DIV<w>[rm]": "divides <pair@w> by {a:divisor} as unsigned integers, and puts the <w>-bit quotient in"
    " <acc@w> and the remainder in <high@w>" + _CLOBBERS,
    "IDIV<w>[rm]": "divides <pair@w> by {a:divisor} as signed integers, and puts the <w>-bit quotient in"
    " <acc@w> and the remainder in <high@w>" + _CLOBBERS,
    # Logic and shifts.
    "OR32mi8Locked": "atomically ORs {b} into 32 bits of memory; with 0, that serves as a full fence",
    "<logic><w><form>": "computes the <w>-bit bitwise <logic> of {a} and {b}",
    "NOT<w>[rm]": "inverts every bit of {a} (a <w>-bit bitwise NOT), leaving the flags unchanged",
    "ANDN<w>r[rm]": "computes the <w>-bit bitwise AND of the complement (NOT) of {a:inverted} and {b}",
    "<shift><w>[rm]<count>": "shifts the <w> bits of {a:shifted} <shift>",
    "<shifted>X<w>r[rm]": "shifts the <w> bits of {a:shifted} <shifted> by {b:count}, leaving the flags"
    " unchanged",
    "RO<way><w>[rm]<count>": "rotates the <w> bits of {a:shifted} <way> by <count>",
    "RC<way><w>[rm]<count>": "rotates the <w> bits of {a:shifted} <way> through the carry flag, by <count>",
    "RORX<w>[rm]i": "rotates the <w> bits of {a:shifted} right by {b:count}, leaving the flags unchanged",
    "SHLD<w>[rm]r<count>": "is a double (funnel) shift: it shifts the <w> bits of {a:shifted} left by"
    " <count>, filling with the high bits of {b:fill}",
    "SHRD<w>[rm]r<count>": "is a double (funnel) shift: it shifts the <w> bits of {a:shifted} right by"
    " <count>, filling with the low bits of {b:fill}",
    # Bits.
    "BT<bit><w>mr BT<bit>_RM<w>rm": "tests bit {b:bit} of the bit string in memory, copying it to the carry"
    " flag<bit> !",
    "BT<bit><w>(rr|ri8|mi8|m)": "tests bit {b:bit} of {a}, a <w>-bit value, copying it to the carry flag<bit>"
    " !",
    "BSF<w>r[rm]:g=g[gm]": "scans {b} forward for its lowest set bit, and gives that bit's index in <w> bits;"
    " if there is none, it sets ZF and gives {a:fallback} !",
    "BSR<w>r[rm]:g=g[gm]": "scans {b} in reverse for its highest set bit, and gives that bit's index in <w>"
    " bits; if there is none, it sets ZF and gives {a:fallback} !",
    "BSF<w>r[rm]": "scans {a} forward for its lowest set bit, and gives that bit's index in <w> bits; if"
    " there is none, it sets ZF !",
    "BSR<w>r[rm]": "scans {a} in reverse for its highest set bit, and gives that bit's index in <w> bits; if"
    " there is none, it sets ZF !",
    "LZCNT<w>r[rm]": "counts the leading zero bits of {a}, which gives <w> for zero",
    "TZCNT<w>r[rm]": "counts the trailing zero bits of {a}, which gives <w> for zero",
    "POPCNT<w>r[rm]": "counts the set bits (the population count) in the <w> bits of {a}",
    "BEXTRI?<w>(rr|rm|ri|mi)": "extracts a bit field from the <w> bits of {a}, with the start and length that"
    " {b:field} gives",
    "BZHI<w>r[rm]": "copies the <w> bits of {a}, and zeroes the high ones from position {b:bit} up",
    "PDEP<w>r[rm]": "deposits the low bits of {a} at the positions of the set bits of {b:positions}, and"
    " zeroes the others of the <w> bits",
    "PEXT<w>r[rm]": "extracts the bits of {a} at the positions of the set bits of {b:positions}, and packs"
    " them at the low end of the <w> bits",
    "BLSI<w>r[rm]": "isolates the lowest set bit of {a}: `x & -x` in <w> bits",
    "BLSR<w>r[rm]": "clears (resets) the lowest set bit of {a}: `x & (x - 1)` in <w> bits",
    "BLSMSK<w>r[rm]": "makes a mask up to and including the lowest set bit of {a}: `x ^ (x - 1)` in <w> bits",
    "BLSFILL<w>r[rm]": "sets the bits below the lowest set bit of {a}: `x | (x - 1)` in <w> bits",
    "BLSIC<w>r[rm]": "isolates the lowest set bit of {a}, and complements that: `~x | (x - 1)` in <w> bits",
    "BLCFILL<w>r[rm]": "clears the bits below the lowest clear bit of {a}: `x & (x + 1)` in <w> bits",
    "BLCI<w>r[rm]": "sets every bit but the lowest clear bit of {a}: `x | ~(x + 1)` in <w> bits",
    "BLCIC<w>r[rm]": "sets only the bit that is the lowest clear one of {a}: `~x & (x + 1)` in <w> bits",
    "BLCMSK<w>r[rm]": "makes a mask up to and including the lowest clear bit of {a}: `x ^ (x + 1)` in <w>"
    " bits",
    "BLCS<w>r[rm]": "sets the lowest clear bit of {a}: `x | (x + 1)` in <w> bits",
    "T1MSKC<w>r[rm]": "sets every bit but the trailing ones of {a}: `~x | (x + 1)` in <w> bits",
    "TZMSK<w>r[rm]": "makes a mask of the trailing zeros of {a}: `~x & (x - 1)` in <w> bits",
    "CRC32r(32|64)[rm]<w>": "accumulates the <w> bits of {b:data} into the CRC-32C checksum {a:checksum}",
    # Exchanges and atomics.
    "XCHG<w>rr": "exchanges (swaps) the <w>-bit registers {a} and {b} // {d:first}{d2:second}",
    "XCHG<w>ar": "exchanges (swaps) {a} with <acc@w>",
    "XCHG<w>rm": "atomically exchanges (swaps) {a} with <w> bits of memory, and gives their old value",
    "XADD<w>rr": "exchanges the <w>-bit registers {a} and {b}, and puts their sum in the first"
    " // {d:first}{d2:second}",
    "XADD<w>rm LXADD<w>": "adds {a} to <w> bits of memory, and gives their old value (fetch-and-add)",
    "CMPXCHG<w>rr": "is a compare-and-exchange: if the result register equals <acc@w>, it gets {a:desired};"
    " otherwise <acc@w> gets its value",
    "CMPXCHG<w>rm LCMPXCHG<w>": "does a <w>-bit compare-and-exchange: if memory equals <acc@w>, it stores"
    " {b:desired} and sets ZF; otherwise it loads <acc@w> and clears ZF !",
    "L?CMPXCHG8B": "does a 64-bit compare-and-exchange: if memory equals `$edx:$eax`, it stores `$ecx:$ebx`"
    " and sets ZF; otherwise it loads `$edx:$eax` and clears ZF !",
    "L?CMPXCHG16B": "does a 128-bit compare-and-exchange: if memory equals `$rdx:$rax`, it stores `$rcx:$rbx`"
    " and sets ZF; otherwise it loads `$rdx:$rax` and clears ZF !",
    "CMPCCXADDmr<w>": "atomically compares <w> bits of memory with {a}, adds {c:addend} to them if"
    " {e:condition} then holds, and gives their old value",
    "AADD<w>mr": "atomically adds {b} to <w> bits of memory, with weak ordering",
    "A<logic><w>mr": "atomically combines {b} into <w> bits of memory by a bitwise <logic>, with weak"
    " ordering",
    # Strings.
    "MOVS<string>": "copies <string> value from the address in {b:from} to that in {a:to}"
    + _STEPS % "both"
    + " // {c:segment}",
    "CMPS<string>": "compares <string> value at the address in {b:from} with one at that in {a:pointer}"
    + _STEPS % "both"
    + " // {c:segment}",
    "LODS<string>": "loads <held@string> from the address in {a:from}" + _STEPS % "that" + " // {b:segment}",
    "STOS<string>": "stores <held@string> at the address in {a:to}" + _STEPS % "that",
    "SCAS<string>": "compares <held@string> with memory at the address in {a:pointer}" + _STEPS % "that",
    "REP_MOVS<string>_32": "copies a block of memory from `$esi` to `$edi`: <string> value, repeated `$ecx`"
    " times",
    "REP_MOVS<string>_64": "copies a block of memory from `$rsi` to `$rdi`: <string> value, repeated `$rcx`"
    " times",
    "REP_STOS<string>_32": "fills a block of memory at `$edi`: it stores <held@string>, repeated `$ecx`"
    " times",
    "REP_STOS<string>_64": "fills a block of memory at `$rdi`: it stores <held@string>, repeated `$rcx`"
    " times",
    # Flags and decimal digits.
    "CLC": "clears the carry flag !",
    "STC": "sets the carry flag !",
    "CMC": "complements the carry flag !",
    "CLD": "clears the direction flag, so that string instructions step forwards",
    "STD": "sets the direction flag, so that string instructions step backwards",
    "LAHF": "copies the low byte of the flags to `$ah`",
    "SAHF": "copies `$ah` to the low byte of the flags !",
    "SALC": "fills `$al` with the carry flag",
    "AAA": "adjusts `$ax` after an addition of unpacked decimal digits",
    "AAS": "adjusts `$ax` after a subtraction of unpacked decimal digits",
    "DAA": "adjusts `$al` after an addition of packed decimal digits",
    "DAS": "adjusts `$al` after a subtraction of packed decimal digits",
    "AAD8i8": "joins the digits in `$ah` and `$al` into one number, in base {a:radix}",
    "AAM8i8": "splits `$al` into two digits in `$ah` and `$al`, in base {a:radix}",
}
