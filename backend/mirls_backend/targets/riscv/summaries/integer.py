"""The base instructions, and the scalar extensions that work on integer registers."""

_AT = "`base` + `displacement`"
_COMPARED = "as {u} numbers"
_AMO = "previous operand base: atomically"
_OLD = "and gives the old value{order}"

FAMILIES = {
    # Arithmetic
    "ADDI?<w>|ADDI16SP": "rd rs1 second: adds {rs1} and {second}{w}",
    "ADDI4SPN": "rd source imm: adds the immediate, a multiple of 4, to the stack pointer",
    "SUB<w>": "rd rs1 rs2: subtracts {rs2} from {rs1}{w}",
    "LUI": "rd upper: loads the immediate, shifted left by 12, as the upper 20 bits of a 32-bit"
    " value{widened}",
    "AUIPC": "rd upper: adds the immediate, shifted left by 12 into the upper 20 bits, to this instruction's"
    " address, the PC",
    "LI": "rd imm: loads the immediate",
    "MV": "rd source: copies {source}",
    "NOT": "rd source: inverts every bit of {source}",
    "NOP": ": does nothing",
    "MUL<w>": "rd factor1 factor2: multiplies {factor1} by {factor2} and keeps the low half of the"
    " product{w}",
    "MULH<u>": "rd factor1 factor2: multiplies {factor1} by {factor2}, as {u} numbers, and keeps the high"
    " {xlen} bits of the product",
    "MULHSU": "rd factor1 factor2: multiplies the signed {factor1} by the unsigned {factor2}, and keeps the"
    " high {xlen} bits of the product",
    "DIV<u><w>": f"rd dividend divisor: divides {{dividend}} by {{divisor}}, {_COMPARED}, rounding towards"
    " zero{w}",
    "REM<u><w>": "rd dividend divisor: gives the remainder of dividing {dividend} by {divisor},"
    f" {_COMPARED}{{w}}",
    "<extreme><u>": f"rd rs1 rs2: gives the {{extreme}} of {{rs1}} and {{rs2}}, {_COMPARED}",
    "SLTI?<u>": f"rd rs1 extended: sets the result to 1 if {{rs1}} is less than {{extended}}, {_COMPARED},"
    " and otherwise to 0",
    "SH(?P<n>[123])ADD": "rd rs1 rs2: shifts {rs1} left by {n}, and adds {rs2}",
    "SH(?P<n>[123])ADD_UW": "rd rs1 rs2: zero-extends the low 32 bits of {rs1}, shifts them left by {n}, and"
    " adds {rs2}",
    "ADD_UW": "rd rs1 rs2: zero-extends the low 32 bits of {rs1}, and adds {rs2}",
    "CZERO_<zero>": "rd source tested: selects zero if {tested} is {zero}, and otherwise {source}",
    # Bits
    "<logic>I?": "rd rs1 extended: {logic} {rs1} with {extended}, bit by bit",
    "<logic>N": "rd rs1 rs2: {logic} {rs1} with the complement of {rs2}, bit by bit",
    "XNOR": "rd rs1 rs2: XORs {rs1} with {rs2}, and inverts the result",
    "SLLI?<w>": "rd shifted count: shifts {shifted} left by {count}{w}",
    "SR<fill>I?<w>": "rd shifted count: shifts {shifted} right by {count}, {fill}{w}",
    "SLLI_UW": "rd shifted shamt: zero-extends the low 32 bits of {shifted}, and shifts them left by {shamt}",
    "RO<side>I?<w>": "rd shifted count: rotates {shifted} {side} by {count}{w}",
    "C<end>Z": "rd source: counts the {end} zeros of {source}",
    "C<end>ZW": "rd source: counts the {end} zeros in the low 32 bits of {source}",
    "CPOP": "rd source: counts the bits of {source} that are set: its population count",
    "CPOPW": "rd source: counts the bits that are set in the low 32 bits of {source}: their population count",
    "<extension>EXT_<size>": "rd source: {extension} the low {size} of {source}",
    "BSETI?": "rd source bit: sets the single bit of {source} whose number is {bit}",
    "BCLRI?": "rd source bit: clears the single bit of {source} whose number is {bit}",
    "BINVI?": "rd source bit: inverts the single bit of {source} whose number is {bit}",
    "BEXTI?": "rd source bit: extracts the single bit of {source} whose number is {bit}, giving 0 or 1",
    "REV8": "rd source: reverses the order of the bytes of {source}: a byte swap",
    "BREV8": "rd source: reverses the order of the bits in each byte of {source}",
    "ORC_B": "rd source: sets each byte to all ones if that of {source} is not zero, and otherwise to zero",
    "PACK": "rd rs1 rs2: packs the low halves of {rs1} and {rs2}, with that of {rs1} lowest",
    "PACKH": "rd rs1 rs2: packs the low bytes of {rs1} and {rs2}, with that of {rs1} lowest, and clears the"
    " rest",
    "PACKW": "rd rs1 rs2: packs the low 16 bits of {rs1} and {rs2}, with those of {rs1} lowest, and"
    " sign-extends the 32 bits",
    "ZIP": "rd source: interleaves the bits of {source}: the low half goes to the even bits, and the high"
    " half to the odd ones",
    "UNZIP": "rd source: gathers the even bits of {source} in the low half, and the odd ones in the high"
    " half",
    "XPERM(?P<n>[48])": "rd rs1 rs2: replaces each {n}-bit index in {rs2} by that {n}-bit element of {rs1},"
    " or by zero if there is none",
    "CLMUL": "rd factor1 factor2: gives the low half of the carry-less product of {factor1} and {factor2}",
    "CLMULH": "rd factor1 factor2: gives the high half of the carry-less product of {factor1} and {factor2}",
    "CLMULR": "rd factor1 factor2: gives the reversed carry-less product of {factor1} and {factor2}: the"
    " {xlen} bits under its top one",
    # Memory
    "L<narrow><extends>(SP)?": f"loaded base displacement: loads a {{narrow}} from {_AT}, and {{extends}} it",
    "LW(SP)?": f"loaded base displacement: loads a 32-bit word from {_AT}{{widened}}",
    "LWU": f"loaded base displacement: loads a 32-bit word from {_AT}, and zero-extends it to 64 bits",
    "LD(SP)?": f"loaded base displacement: loads a 64-bit doubleword from {_AT}",
    "LD(SP)?_RV32": f"loaded base displacement: loads a 64-bit doubleword from {_AT} into a register pair",
    "SD(SP)?": f"value base displacement: stores {{value}}, a 64-bit doubleword, at {_AT}",
    "SD(SP)?_RV32": f"value base displacement: stores the register pair {{value}} at {_AT}",
    "S<size>(SP)?": f"value base displacement: stores the low {{size}} of {{value}} at {_AT}",
    "L<size>(SP)?_INX": f"loaded base displacement: loads a floating-point {{size}} from {_AT} into an"
    " integer register",
    "S<size>(SP)?_INX": "value base displacement: stores a floating-point {size} from an integer register at"
    f" {_AT}",
    # Atomics
    "L<narrow><order>": "loaded base: atomically loads a {narrow} from {base}, and sign-extends it{order}",
    "L<size><order>": "loaded base: atomically loads a {size} from {base}{widened}{order}",
    "S<size><order>": "value base: atomically stores the low {size} of {value} at {base}{order}",
    "LR_<size><order>": "loaded base: is a load-reserved: it loads a {size} from {base}{widened}, and"
    " reserves the address{order}",
    "SC_<size><order>": "status value base: is a store-conditional: it stores a {size} at {base} if the"
    " reservation still holds, and gives 0 on success{order}",
    "AMOADD_<size><order>": f"{_AMO} adds {{operand}} to the {{size}} at {{base}}, {_OLD}",
    "AMO<logic>_<size><order>": f"{_AMO} {{logic}} {{operand}} into the {{size}} at {{base}}, {_OLD}",
    "AMO<extreme><u>_<size><order>": f"{_AMO} replaces the {{size}} at {{base}} by the {{u}} {{extreme}} of"
    f" it and {{operand}}, {_OLD}",
    "AMOSWAP_<size><order>": f"{_AMO} swaps {{operand}} into the {{size}} at {{base}}, {_OLD}",
    "AMOCAS_<size>(_RV..)?<order>": "previous expected desired base: is an atomic compare-and-swap: it"
    f" replaces the {{size}} at {{base}} by {{desired}} if that equals {{expected}}, {_OLD}",
    "SSAMOSWAP_<size><order>": f"{_AMO} swaps {{operand}} into the {{size}} of a shadow stack at {{base}},"
    f" {_OLD}",
    # Control
    "B<equality>": "rs1 rs2 target: branches to {target} if {rs1} is {equality} {rs2}",
    "B<relation><u>": "rs1 rs2 target: branches to {target} if {rs1} is {relation} {rs2},"
    f" {_COMPARED}",
    "B<equality>I": "source imm target: branches to {target} if {source} is {equality} the immediate",
    "B<zero>": "source target: branches to {target} if {source} is {zero}",
    "J": "target: jumps to {target}",
    "JAL": "link target: jumps to {target}, within 1 MiB, and links: {link} gets the return address",
    "JALR": f"link base displacement: jumps indirectly to {_AT}, and links: {{link}} gets the return address",
    "C_JAL": "target: calls {target}, and leaves the return address in `ra`",
    "C_JALR": "address: calls the address in a register, and leaves the return address in `ra`",
    "C_JR": "address: jumps to the address in a register",
    "CM_JT": "entry: jumps to the address in an entry of the table at `jvt`",
    "CM_JALT": "entry: calls the address in an entry of the table at `jvt`, and leaves the return address in"
    " `ra`",
    "CM_PUSH": "list extra: pushes `ra` and a run of saved registers, and lowers the stack pointer past them"
    " and the extra bytes",
    "CM_PUSHFP": "list extra: pushes `ra` and a run of saved registers, lowers the stack pointer past them"
    " and the extra bytes, and leaves its old value in `s0`",
    "CM_POP": "list extra: pops `ra` and a run of saved registers, and frees the extra bytes of stack",
    "CM_POPRET": "list extra: pops `ra` and a run of saved registers, frees the extra bytes of stack, and"
    " returns",
    "CM_POPRETZ": "list extra: pops `ra` and a run of saved registers, frees the extra bytes of stack, and"
    " returns with zero in `a0`",
    "CM_MVA01S": "rs1 rs2: copies two saved registers to `a0` and `a1`",
    "CM_MVSA01": "result result: copies `a0` and `a1` to two saved registers",
    # Cryptography
    "AES32<cipher>S<stage>I": "rd rs1 rs2 byte: does one byte's share of {stage} round of AES {cipher}, on a"
    " byte of {rs2}, and XORs that into {rs1}",
    "AES64<cipher>S<stage>": "rd rs1 rs2: computes half of the next state in {stage} round of AES {cipher}",
    "AES64IM": "rd source: applies AES's inverse MixColumns to two columns, for the keys of decryption",
    "AES64KS1I": "rd source round: does the step of the AES key schedule that has the S-box and the round"
    " constant",
    "AES64KS2": "rd rs1 rs2: does the step of the AES key schedule that XORs words of the key",
    "SHA(?P<bits>256|512)<hash>(?P<n>[01])": "rd source: computes SHA-{bits}'s function {hash} {n} of"
    " {source}",
    "SHA512<hash>(?P<n>[01])[HLR]": "rd rs1 rs2: computes one half of SHA-512's function {hash} {n}, from the"
    " halves of its input",
    "SM3P(?P<n>[01])": "rd source: computes the SM3 hash's permutation P{n} of {source}",
    "SM4ED": "rd rs1 rs2 byte: does one byte's share of a round of the SM4 cipher, and XORs that into {rs1}",
    "SM4KS": "rd rs1 rs2 byte: does one byte's share of a step of SM4's key schedule, and XORs that into"
    " {rs1}",
}
