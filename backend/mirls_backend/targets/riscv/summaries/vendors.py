"""The extensions of single vendors. What is not sure is left out."""

_AT = "`base` + `displacement`"
_FIELD = "extracts bits {msb} down to {lsb} of {source}"
_TH_AT = "`base` + ({index_bits} << `shift`)"
_TH_STEP = "and adds `step` << `shift` to the base {when}"
_TH_PAIR = "`base` + (`offset` << `shift`)"
_SCALED = "`base` + (`index` << `shift`)"

_T_HEAD = {
    "TH_ADDSL": "rd rs1 rs2 shamt: adds {rs2}, shifted left by {shamt}, to {rs1}",
    "TH_SRRI<w>": "rd shifted shamt: rotates {shifted} right by {shamt}{w}",
    "TH_EXT<extends>": f"rd source msb lsb: {_FIELD}, and {{extends}} them",
    "TH_FF1": "rd source: counts the leading zeros of {source}",
    "TH_FF0": "rd source: counts the leading ones of {source}",
    "TH_REV<w>": "rd source: reverses the order of the bytes of {source}{w}",
    "TH_TST": "rd source bit: extracts the single bit of {source} whose number is {bit}, giving 0 or 1",
    "TH_TSTNBZ": "rd source: sets each byte to all ones if that of {source} is zero, and otherwise to zero",
    "TH_MV<zero>": "rd old source tested: selects {source} if {tested} is {zero}, and otherwise {old}",
    "TH_MULA<w>": "rd accumulator factor1 factor2: adds {factor1} * {factor2} to {accumulator}{w}",
    "TH_MULS<w>": "rd accumulator factor1 factor2: subtracts {factor1} * {factor2} from {accumulator}{w}",
    "TH_MULAH": "rd accumulator factor1 factor2: adds the product of two signed halfwords to {accumulator},"
    " in 32 bits",
    "TH_MULSH": "rd accumulator factor1 factor2: subtracts the product of two signed halfwords from"
    " {accumulator}, in 32 bits",
    "TH_L<index_bits>RD": f"loaded base index index_shift: loads a 64-bit doubleword from {_TH_AT}",
    "TH_L<index_bits>R<size><extends>": f"loaded base index index_shift: loads a {{size}} from {_TH_AT}, and"
    " {extends} it",
    "TH_FL<index_bits>R<size>": "loaded base index index_shift: loads a floating-point {size} from"
    f" {_TH_AT}",
    "TH_F?S<index_bits>R<size>": f"value base index index_shift: stores a {{size}} at {_TH_AT}",
    "TH_LDI<when>": "loaded new_base base step step_shift: loads a 64-bit doubleword from {base},"
    f" {_TH_STEP}",
    "TH_L<size><extends>I<when>": "loaded new_base base step step_shift: loads a {size} from {base},"
    f" {{extends}} it, {_TH_STEP}",
    "TH_S<size>I<when>": f"new_base value base step step_shift: stores a {{size}} at {{base}}, {_TH_STEP}",
    "TH_LDD": f"loaded loaded2 base pair_index pair_shift: loads two 64-bit doublewords from {_TH_PAIR}",
    "TH_LW<extends>D": f"loaded loaded2 base pair_index pair_shift: loads two 32-bit words from {_TH_PAIR},"
    " and {extends} them",
    "TH_S<size>D": f"value value2 base pair_index pair_shift: stores two {{size}}s at {_TH_PAIR}",
    "TH_DCACHE_<cache>ALL": ": {cache} the whole data cache",
    "TH_L2CACHE_<cache>ALL": ": {cache} the whole level 2 cache",
    "TH_ICACHE_IALL": ": invalidates the whole instruction cache",
    "TH_ICACHE_IALLS": ": invalidates the instruction caches of all harts",
    "TH_DCACHE_<cache><line>(L1)?": "source: {cache} the line of the data cache {line}",
    "TH_ICACHE_I<line>": "source: invalidates the line of the instruction cache {line}",
    "TH_SFENCE_VMAS": "address space: flushes cached address translations on all harts",
    "TH_SYNC(_I|_S|_IS)?": ": waits until all earlier instructions have retired",
    "(TH_|THVdot)VMAQA<product>_V.": "vd vd_old other vs2 vm: adds to each 32-bit element the dot product of"
    " its four bytes in {other} and {vs2}, {product}",
}

_IF = "if {lhs} is {relation} {rhs}"
_SELECT = "rd lhs rhs true false"

_OTHERS = {
    # Qualcomm
    "QC_B<equality>I": "source imm target: branches to {target} if {source} is {equality} the immediate",
    "QC_E_B<equality>I": "source imm target: branches to {target} if {source} is {equality} the 16-bit"
    " immediate",
    "QC_(E_)?B<relation><u>I": "source imm target: branches to {target} if {source} is {relation} the"
    " immediate, as {u} numbers",
    "QC_(E_)?LI": "rd imm: loads the immediate",
    "QC_E_ADDA?I": "rd source imm: adds {source} and a long immediate",
    "QC_E_<logic>A?I": "rd source imm: {logic} {source} with a long immediate",
    "QC_E_J": "target: jumps to {target}, with a 32-bit offset",
    "QC_E_JAL": "target: calls {target}, with a 32-bit offset, and leaves the return address in `ra`",
    "QC_E_LW": f"loaded base displacement: loads a 32-bit word from {_AT}, which has 26 bits",
    "QC_E_L<narrow><extends>": f"loaded base displacement: loads a {{narrow}} from {_AT}, which has 26 bits,"
    " and {extends} it",
    "QC_E_S<size>": f"value base displacement: stores a {{size}} at {_AT}, which has 26 bits",
    "QC_LRW": f"loaded base index index_shift: loads a 32-bit word from {_SCALED}",
    "QC_LR<narrow><extends>": f"loaded base index index_shift: loads a {{narrow}} from {_SCALED}, and"
    " {extends} it",
    "QC_SR<size>": f"value base index index_shift: stores a {{size}} at {_SCALED}",
    "QC_LWMI?": f"loaded base words displacement: loads {{words}} words from {_AT} into consecutive"
    " registers",
    "QC_SWMI?": f"value base words displacement: stores {{words}} consecutive registers at {_AT}",
    "QC_SETWMI?": f"value base words displacement: fills {{words}} words at {_AT} with {{value}}",
    "QC_(MV|LI)<equality>I?": "rd false lhs rhs true: selects {true} if {lhs} is {equality} {rhs}, and"
    " otherwise {false}",
    "QC_(MV|LI)<relation><u>I?": f"rd false lhs rhs true: selects {{true}} {_IF}, as {{u}} numbers, and"
    " otherwise {false}",
    "QC_C_MVEQZ": "rd old source: selects {source} if {old} is zero, and otherwise {old}",
    "QC_SELECTI?I?<relation>I?": f"{_SELECT}: selects {{true}} {_IF}, and otherwise {{false}}",
    "QC_ADD<u>SAT": "rd rs1 rs2: adds {rs1} and {rs2}, as {u} numbers, saturating",
    "QC_SUB<u>SAT": "rd rs1 rs2: subtracts {rs2} from {rs1}, as {u} numbers, saturating",
    "QC_SHL<u>SAT": "rd shifted rs2: shifts the {u} number {shifted} left by {rs2}, saturating",
    "QC_(C_)?MULIADD": "rd accumulator source imm: adds {source} times the immediate to {accumulator}",
    "QC_EXT<extends>": "rd source width lsb: extracts {width} bits of {source} from {lsb} up, and {extends}"
    " them",
    "QC_INSBI?": "rd old input width lsb: inserts the low {width} bits of {input} into {old} at {lsb}",
    "QC_C<end>O": "rd source: counts the {end} ones of {source}",
    "QC_BREV32": "rd source: reverses the order of the bits of {source}",
    "QC_C_MILEAVERET": ": restores what was saved on entry to an interrupt, and returns from it",
    "QC_C_MIENTER(_NEST)?": ": saves registers on the stack on entry to an interrupt",
    # Andes
    "NDS_BBC": "source bit target: branches to {target} if the bit of {source} whose number is {bit} is"
    " clear",
    "NDS_BBS": "source bit target: branches to {target} if the bit of {source} whose number is {bit} is set",
    "NDS_B<equality>C": "source imm target: branches to {target} if {source} is {equality} the immediate",
    "NDS_BFO<extension>": f"rd source msb lsb: {_FIELD}, and {{extension}} them; other orders of the two bits"
    " deposit a field instead",
    "NDS_LEA_<size>": "rd rs2 rs1: adds {rs2}, times the size of a {size}, to {rs1}",
    "NDS_LEA_<size>_ZE": "rd rs2 rs1: adds the low 32 bits of {rs2}, zero-extended and times the size of a"
    " {size}, to {rs1}",
    "NDS_ADDIGP": "rd imm: adds the immediate to the global pointer",
    "NDS_LDGP": "loaded imm: loads a 64-bit doubleword from the global pointer plus the immediate",
    "NDS_L<size><extends>GP": "loaded imm: loads a {size} from the global pointer plus the immediate, and"
    " {extends} it",
    "NDS_S<size>GP": "value imm: stores a {size} at the global pointer plus the immediate",
    "NDS_FCVT_<format>_<from_format>": "rd source: converts a {from_format} floating-point number to a"
    " {format} one",
    "NDS_VF[WN]CVT_<format>_<from_format>": "vd vector: converts the {from_format} elements of {vector} to"
    " {format} ones",
    "NDS_VD4DOT(S|U|SU)_VV": "*: adds to each element the dot product of its four quarters in two vectors",
    # MIPS
    "(MIPS_)?CCMOV": "rd true selector false: selects {true} if {selector} is not zero, and otherwise"
    " {false}",
    "(MIPS_)?L<size>P": f"loaded loaded2 base displacement: loads two {{size}}s from {_AT}",
    "(MIPS_)?S<size>P": f"value value2 base displacement: stores two {{size}}s at {_AT}",
    "MIPS_PREF(ETCH)?": f"base displacement imm: prefetches the memory at {_AT}, as the immediate directs",
    # Ventana
    "VT_MASKC": "rd source tested: selects {source} if {tested} is not zero, and otherwise zero",
    "VT_MASKCN": "rd source tested: selects {source} if {tested} is zero, and otherwise zero",
    # Rivos
    "RI_VEXTRACT": "rd vector element: moves the element of {vector} at {element} to an integer register",
    "RI_VINSERT": "vd passthru single element: moves {single} into a vector at {element}",
    "RI_VZIPEVEN_VV": "vd vs2 vs1 vm: interleaves the even elements of {vs2} and {vs1}",
    "RI_VZIPODD_VV": "vd vs2 vs1 vm: interleaves the odd elements of {vs2} and {vs1}",
    "RI_VZIP2A_VV": "vd vs2 vs1 vm: interleaves the first halves of {vs2} and {vs1}",
    "RI_VZIP2B_VV": "vd vs2 vs1 vm: interleaves the second halves of {vs2} and {vs1}",
    "RI_VUNZIP2A_VV": "vd vs2 vs1 vm: gives the even elements of {vs2}, and then those of {vs1}",
    "RI_VUNZIP2B_VV": "vd vs2 vs1 vm: gives the odd elements of {vs2}, and then those of {vs1}",
    # SiFive
    "SF_CEASE": ": stops the hart until it is reset",
    "SF_CFLUSH_D_L1": "address: writes back and invalidates a line of the level 1 data cache, or all for"
    " `$x0`",
    "SF_CDISCARD_D_L1": "address: invalidates a line of the level 1 data cache, or all for `$x0`, with no"
    " write-back",
    r"(SF_)?VC_V_\w+": "*: sends an instruction to SiFive's vector coprocessor (VCIX), which gives a vector",
    r"(SF_)?VC_\w+": "*: sends an instruction to SiFive's vector coprocessor (VCIX), which gives no result",
    r"(SF_)?VQMACC<product>_\w+": "*: multiplies small matrices of bytes, {product}, and accumulates in 32"
    " bits",
    "(SF_)?VFWMACC_4x4x4": "*: multiplies 4 by 4 matrices of bfloat16 numbers, and accumulates in single"
    " precision",
    "(SF_)?VFNRCLIP_<x>_F_QF": "vd vs2 scalar vm: converts the single-precision elements of {vs2} to {x}"
    " bytes, clipped to the bounds in {scalar}",
    "SF_VFEXP_V": "vd vector vm: raises e to the power of each floating-point element of {vector}",
    r"SF_MM_\w+": "*: multiplies two matrices in vector registers, and adds the product to a tile",
    r"SF_VLTE(?P<bits>\d+)": "*: loads {bits}-bit elements into a row or column of a tile",
    r"SF_VSTE(?P<bits>\d+)": "*: stores the {bits}-bit elements of a row or column of a tile",
    "SF_VTMV_T_V": "*: copies a vector to a row or column of a tile",
    "SF_VTMV_V_T": "*: copies a row or column of a tile to a vector",
    "SF_VTZERO_T": "*: clears a tile",
    "SF_VTDISCARD": ": discards the contents of all tiles",
    r"SF_VSETT(?P<n>[KMN])(T(X0)*)?": "*: sets the dimension {n} of matrix operations",
}

FAMILIES = _T_HEAD | _OTHERS
