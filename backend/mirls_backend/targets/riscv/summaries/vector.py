"""The vector extension's machine instructions. A pseudo takes its words from the one that it becomes."""

_TWO = "vd vs2 other vm:"
_BITS = "vd vs2 other_extended vm:"
_SHIFT = "vd vs2 other_count vm:"
_ONE = "vd vector vm:"
_EACH = "element by element"
_FLOATS = "as floating-point elements"
_TEST = (
    "mask_result vs2 other_extended vm: compares, and sets the result's bit for each element where {vs2} is"
)
_REDUCE = "vd vector start vm: reduces {vector} to element 0 of the result, which gets"
_WITH_START = "of its elements and element 0 of {start}"
_MASKS = "mask_result mask2 mask1:"
_ACCUMULATE = "vd vd_old other vs2 vm:"
_FUSED = f"{_ACCUMULATE} is a fused multiply-add of floating-point elements, which rounds once:"
_WIDE_FUSED = (
    f"{_ACCUMULATE} is a widening fused multiply-add into floating-point elements of twice the width:"
)
_PRODUCT, _OWN_PRODUCT = "{other_name} * `vs2`", "{other_name} * `vd`"
_DOUBLE = "widening to elements of twice the width"
_FIXED = "rounding as `vxrm` says"
_GROUPS = "in each group of elements"

_BY_WIDTH, _BY_INDEX = r"E(?P<bits>\d+)", r"EI(?P<bits>\d+)"
_SEGMENTS = r"SEG(?P<n>\d)"
_FIELDS = "segments of {n} {bits}-bit fields"
_FAULT = ", fault-only-first: a fault after the first one does not trap, but shortens `vl`"
_INDEXED = "`base` plus each {bits}-bit offset in {offsets}, {ordered}"

FAMILIES = {
    "VSETI?VLI": "new_vl wanted vtype: sets `vtype`, and sets the vector length `vl` to as many of the"
    " {wanted} elements as it takes at once",
    "VSETVL": "new_vl wanted vtype: sets `vtype` from a register, and sets the vector length `vl` to as many"
    " of the {wanted} elements as it takes at once",
    # Memory
    f"VL{_BY_WIDTH}_V": "vd base vm: loads consecutive {bits}-bit elements from {base} (unit-stride)",
    f"VL{_BY_WIDTH}FF_V": f"vd base vm: loads consecutive {{bits}}-bit elements from {{base}}{_FAULT}",
    f"VS{_BY_WIDTH}_V": "vs3 base vm: stores consecutive {bits}-bit elements at {base} (unit-stride)",
    f"VLS{_BY_WIDTH}_V": "vd base stride vm: is a strided load of {bits}-bit elements from {base}, {stride}"
    " bytes apart",
    f"VSS{_BY_WIDTH}_V": "vs3 base stride vm: is a strided store of {bits}-bit elements at {base}, {stride}"
    " bytes apart",
    f"VL<ordered>X{_BY_INDEX}_V": "vd base offsets vm: is an indexed load: it gathers elements from"
    f" {_INDEXED}",
    f"VS<ordered>X{_BY_INDEX}_V": "vs3 base offsets vm: is an indexed store: it scatters elements to"
    f" {_INDEXED}",
    f"VL{_SEGMENTS}{_BY_WIDTH}_V": f"vd base vm: loads consecutive {_FIELDS} from {{base}}, and"
    " deinterleaves them into {n} vectors",
    f"VL{_SEGMENTS}{_BY_WIDTH}FF_V": f"vd base vm: loads consecutive {_FIELDS} from {{base}} into {{n}}"
    f" vectors{_FAULT}",
    f"VS{_SEGMENTS}{_BY_WIDTH}_V": f"vs3 base vm: interleaves {{n}} vectors, and stores them as consecutive"
    f" {_FIELDS} at {{base}}",
    f"VLS{_SEGMENTS}{_BY_WIDTH}_V": f"vd base stride vm: is a strided load of {_FIELDS}, {{stride}} bytes"
    " apart, into {n} vectors",
    f"VSS{_SEGMENTS}{_BY_WIDTH}_V": f"vs3 base stride vm: is a strided store of {{n}} vectors as {_FIELDS},"
    " {stride} bytes apart",
    f"VL<ordered>X{_SEGMENTS}{_BY_INDEX}_V": "vd base offsets vm: is an indexed load into {n} vectors: it"
    f" gathers segments of {{n}} fields from {_INDEXED}",
    f"VS<ordered>X{_SEGMENTS}{_BY_INDEX}_V": "vs3 base offsets vm: is an indexed store of {n} vectors: it"
    f" scatters segments of {{n}} fields to {_INDEXED}",
    "VLM_V": "mask_result base: loads a mask, with one bit for each element, from {base}",
    "VSM_V": "vs3 base: stores a mask, with one bit for each element, at {base}",
    r"VL1RE\d+_V": "vd base: loads 1 whole vector register from {base}, whatever `vl` is",
    r"VL(?P<n>\d)RE\d+_V": "vd base: loads {n} whole vector registers from {base}, whatever `vl` is",
    "VS1R_V": "vs3 base: stores 1 whole vector register at {base}, whatever `vl` is",
    r"VS(?P<n>\d)R_V": "vs3 base: stores {n} whole vector registers at {base}, whatever `vl` is",
    # Moves and permutations
    "VMV1R_V": "vd vector: copies 1 whole vector register, whatever `vl` is",
    r"VMV(?P<n>\d)R_V": "vd vector: copies {n} whole vector registers, whatever `vl` is",
    "VMV_V_V": "vd copied: copies the elements of the vector {copied}",
    "VF?MV_V_[XIF]": "vd other: splats (broadcasts) {other} to every element of a vector",
    "VF?MV_S_[XF]": "vd passthru single: moves {single} into element 0 of a vector",
    "VMV_X_S": "rd vector: moves element 0 of {vector} to an integer register, sign-extended if it is"
    " narrower",
    "VFMV_F_S": "rd vector: moves element 0 of {vector} to a floating-point register",
    "VF?MERGE_V.M": "vd vs2 other choice: merges: it selects {other} for each element where the mask `v0`"
    " has a 1, and otherwise {vs2}",
    "VSLIDEUP_V.": "vd vector slide vm: slides {vector} up: element i goes to i + {slide}, and those below"
    " {slide} keep their value",
    "VSLIDEDOWN_V.": "vd vector slide vm: slides {vector} down: element i comes from i + {slide}, or is 0 if"
    " that is past the end of the register group",
    "VF?SLIDE1UP_V.": "vd vector single vm: slides {vector} up by one element, and puts {single} in element"
    " 0",
    "VF?SLIDE1DOWN_V.": "vd vector single vm: slides {vector} down by one element, and puts {single} in"
    " element `vl` - 1",
    "VRGATHER_VV": "vd vector indices vm: gathers (permutes) the elements of {vector} by those of {indices};"
    " one that is out of range gives 0",
    "VRGATHEREI16_VV": "vd vector indices vm: gathers (permutes) the elements of {vector} by the 16-bit ones"
    " of {indices}; one that is out of range gives 0",
    "VRGATHER_V[XI]": "vd vector element vm: gathers the one element of {vector} at {element} into every"
    " element, or 0 if that is out of range",
    "VCOMPRESS_VM": "vd vector mask1: compresses {vector}: the elements where the mask {mask1} has a 1 are"
    " packed at the start",
    "VID_V": "vd vm: gives each element of a vector its own index: 0, 1, 2 and so on",
    # Integers
    "VADD_V.": f"{_TWO} adds {{vs2}} and {{other}}, {_EACH}",
    "VSUB_V.": f"{_TWO} subtracts {{other}} from {{vs2}}, {_EACH}",
    "VRSUB_V.": f"{_TWO} subtracts in reverse: {{vs2}} from {{other}}, {_EACH}",
    "VWADD<u>_V.": f"{_TWO} adds {{vs2}} and {{other}}, as {{u}} numbers, {_DOUBLE}",
    "VWSUB<u>_V.": f"{_TWO} subtracts {{other}} from {{vs2}}, as {{u}} numbers, {_DOUBLE}",
    "VWADD<extends>_W.": f"{_TWO} is a widening add: it {{extends}} {{other}}, and adds it to {{vs2}}, whose"
    " elements have twice the width",
    "VWSUB<extends>_W.": f"{_TWO} is a widening subtraction: it {{extends}} {{other}}, and subtracts it from"
    " {vs2}, whose elements have twice the width",
    r"V<extension>EXT_VF(?P<n>\d)": f"{_ONE} {{extension}} each element of {{vector}} from SEW / {{n}} bits"
    " to SEW",
    "VADC_V.M": f"vd vs2 other carry: adds {{vs2}}, {{other}} and the carry in `v0`, {_EACH}",
    "VSBC_V.M": f"vd vs2 other carry: subtracts {{other}} and the borrow in `v0` from {{vs2}}, {_EACH}",
    "VMADC_V.M": "mask_result vs2 other carry: gives a mask of the carries out of adding {vs2}, {other} and"
    " the carry in `v0`",
    "VMADC_V.": "mask_result vs2 other: gives a mask of the carries out of adding {vs2} and {other}",
    "VMSBC_V.M": "mask_result vs2 other carry: gives a mask of the borrows out of subtracting {other} and the"
    " borrow in `v0` from {vs2}",
    "VMSBC_V.": "mask_result vs2 other: gives a mask of the borrows out of subtracting {other} from {vs2}",
    "V<extreme><u>_V.": f"{_TWO} gives the {{u}} {{extreme}} of {{vs2}} and {{other}}, {_EACH}",
    "VMUL_V.": f"{_TWO} multiplies {{vs2}} by {{other}}, {_EACH}, and keeps the low half of each product",
    "VMULH<product>_V.": f"{_TWO} multiplies {{vs2}} by {{other}}, {{product}}, and keeps the high half of"
    " each product",
    "VWMUL<product>_V.": f"{_TWO} multiplies {{vs2}} by {{other}}, {{product}}, {_DOUBLE}",
    "VDIV<u>_V.": f"{_TWO} divides {{vs2}} by {{other}}, as {{u}} numbers, {_EACH}",
    "VREM<u>_V.": f"{_TWO} gives the remainders of dividing {{vs2}} by {{other}}, as {{u}} numbers",
    "VMACC_V.": f"{_ACCUMULATE} multiplies and accumulates, {_EACH}: {_PRODUCT} + `vd`",
    "VNMSAC_V.": f"{_ACCUMULATE} multiplies and subtracts from the accumulator, {_EACH}: `vd` - {_PRODUCT}",
    "VMADD_V.": f"{_ACCUMULATE} multiplies the destination and adds, {_EACH}: {_OWN_PRODUCT} + `vs2`",
    "VNMSUB_V.": f"{_ACCUMULATE} multiplies the destination and subtracts, {_EACH}: `vs2` - {_OWN_PRODUCT}",
    "VWMACC<product>_V.": f"{_ACCUMULATE} multiplies, {{product}}, and accumulates, {_DOUBLE}: {_PRODUCT} +"
    " `vd`",
    "VABS_V": f"{_ONE} gives the absolute value of each element of {{vector}}",
    "VABD<u>_VV": f"{_TWO} gives the absolute differences of the {{u}} elements of {{vs2}} and {{other}}",
    "V(QDOT|DOT4A)<product>_V.": "vd vd_old vs2 other vm: adds to each 32-bit element the dot product"
    " of its four bytes in {vs2} and {other}, {product}",
    "VMS<equality>_V.": f"{_TEST} {{equality}} {{other_extended}}",
    "VMS<relation><u>_V.": f"{_TEST} {{relation}} {{other_extended}}, as {{u}} numbers",
    # Bits
    "V<logic>_V.": f"{_BITS} {{logic}} {{vs2}} with {{other_extended}}, bit by bit",
    "VANDN_V.": f"{_TWO} ANDs {{vs2}} with the complement of {{other}}, bit by bit",
    "VSLL_V.": f"{_SHIFT} shifts each element of {{vs2}} left by {{other_count}}",
    "VWSLL_V.": f"{_SHIFT} zero-extends {{vs2}}, {_DOUBLE}, and shifts each left by {{other_count}}",
    "VSR<fill>_V.": f"{_SHIFT} shifts each element of {{vs2}} right by {{other_count}}, {{fill}}",
    "VNSR<fill>_W.": f"{_SHIFT} shifts each element of {{vs2}} right by {{other_count}}, {{fill}}, and"
    " narrows it to half its width",
    "VRO<side>_V.": f"{_SHIFT} rotates each element of {{vs2}} {{side}} by {{other_count}}",
    "VC<end>Z_V": f"{_ONE} counts the {{end}} zeros in each element of {{vector}}",
    "VCPOP_V": f"{_ONE} counts the bits that are set in each element of {{vector}}",
    "VBREV_V": f"{_ONE} reverses the order of the bits in each element of {{vector}}",
    "VBREV8_V": f"{_ONE} reverses the order of the bits in each byte of {{vector}}",
    "VREV8_V": f"{_ONE} reverses the order of the bytes in each element of {{vector}}",
    "VCLMUL_V.": f"{_TWO} gives the low half of each carry-less product of {{vs2}} and {{other}}",
    "VCLMULH_V.": f"{_TWO} gives the high half of each carry-less product of {{vs2}} and {{other}}",
    # Fixed point
    "VSADD<u>_V.": f"{_BITS} adds {{vs2}} and {{other_extended}}, as {{u}} numbers, saturating",
    "VSSUB<u>_V.": f"{_TWO} subtracts {{other}} from {{vs2}}, as {{u}} numbers, saturating",
    "VAADD<u>_V.": f"{_TWO} averages {{vs2}} and {{other}}, as {{u}} numbers: it adds and halves, {_FIXED}",
    "VASUB<u>_V.": f"{_TWO} is an averaging subtraction of {{u}} numbers: it halves {{vs2}} minus {{other}},"
    f" {_FIXED}",
    "VSMUL_V.": f"{_TWO} multiplies {{vs2}} by {{other}}, as signed fractions, saturating, and {_FIXED}",
    "VSSR<fill>_V.": f"{_SHIFT} is a scaling shift of {{vs2}} right by {{other_count}}, {{fill}}, and"
    f" {_FIXED}",
    "VNCLIP<u>_W.": f"{_SHIFT} shifts each {{u}} element of {{vs2}} right by {{other_count}}, {_FIXED}, and"
    " narrows it to half its width, saturating (clipping)",
    # Reductions
    "VREDSUM_VS": f"{_REDUCE} the sum {_WITH_START}",
    "VWREDSUM<u>_VS": f"{_REDUCE} the {{u}} sum {_WITH_START}, widening to twice the width",
    "VRED(?P<operation>AND|OR|XOR)_VS": f"{_REDUCE} the bitwise {{operation}} {_WITH_START}",
    "VRED<extreme><u>_VS": f"{_REDUCE} the {{u}} {{extreme}} {_WITH_START}",
    "VFRED<extreme>_VS": f"{_REDUCE} the floating-point {{extreme}} {_WITH_START}",
    "VFRED<ordered>SUM_VS": f"{_REDUCE} the floating-point sum {_WITH_START}, {{ordered}}",
    "VFWRED<ordered>SUM_VS": f"{_REDUCE} the floating-point sum {_WITH_START}, {{ordered}}, widening to"
    " twice the width",
    # Masks
    "VM<logic>_MM": f"{_MASKS} {{logic}} the masks {{mask2}} and {{mask1}}",
    "VM<logic>N_MM": f"{_MASKS} {{logic}} the mask {{mask2}} with the complement of {{mask1}}",
    "VMN<logic>_MM": f"{_MASKS} {{logic}} the masks {{mask2}} and {{mask1}}, and inverts the result",
    "VMXNOR_MM": f"{_MASKS} XORs the masks {{mask2}} and {{mask1}}, and inverts the result",
    "VCPOP_M": "rd mask2 vm: counts the bits that are set in the mask {mask2}: its population count",
    "VFIRST_M": "rd mask2 vm: gives the index of the first bit that is set in the mask {mask2}, or -1 if"
    " none is",
    "VMSBF_M": "mask_result mask2 vm: sets the bits before the first one that is set in the mask {mask2}",
    "VMSIF_M": "mask_result mask2 vm: sets the bits up to and including the first one that is set in the mask"
    " {mask2}",
    "VMSOF_M": "mask_result mask2 vm: sets only the first bit that is set in the mask {mask2}",
    "VIOTA_M": "vd mask2 vm: gives each element the number of bits that are set before it in the mask"
    " {mask2}: a prefix sum",
    # Floating point
    "VFADD_V.": f"{_TWO} adds {{vs2}} and {{other}}, {_FLOATS}",
    "VFSUB_V.": f"{_TWO} subtracts {{other}} from {{vs2}}, {_FLOATS}",
    "VFRSUB_VF": f"{_TWO} subtracts in reverse: {{vs2}} from {{other}}, {_FLOATS}",
    "VFMUL_V.": f"{_TWO} multiplies {{vs2}} by {{other}}, {_FLOATS}",
    "VFDIV_V.": f"{_TWO} divides {{vs2}} by {{other}}, {_FLOATS}",
    "VFRDIV_VF": f"{_TWO} divides in reverse: {{other}} by {{vs2}}, {_FLOATS}",
    "VFWADD_V.": f"{_TWO} adds {{vs2}} and {{other}}, in floating point, {_DOUBLE}",
    "VFWSUB_V.": f"{_TWO} subtracts {{other}} from {{vs2}}, in floating point, {_DOUBLE}",
    "VFWMUL_V.": f"{_TWO} multiplies {{vs2}} by {{other}}, in floating point, {_DOUBLE}",
    "VFWADD_W.": f"{_TWO} widens {{other}}, and adds it to {{vs2}}, whose floating-point elements have twice"
    " the width",
    "VFWSUB_W.": f"{_TWO} widens {{other}}, and subtracts it from {{vs2}}, whose floating-point elements"
    " have twice the width",
    "VFMACC_V.": f"{_FUSED} {_PRODUCT} + `vd`",
    "VFNMACC_V.": f"{_FUSED} -({_PRODUCT}) - `vd`",
    "VFMSAC_V.": f"{_FUSED} {_PRODUCT} - `vd`",
    "VFNMSAC_V.": f"{_FUSED} -({_PRODUCT}) + `vd`",
    "VFMADD_V.": f"{_FUSED} {_OWN_PRODUCT} + `vs2`",
    "VFNMADD_V.": f"{_FUSED} -({_OWN_PRODUCT}) - `vs2`",
    "VFMSUB_V.": f"{_FUSED} {_OWN_PRODUCT} - `vs2`",
    "VFNMSUB_V.": f"{_FUSED} -({_OWN_PRODUCT}) + `vs2`",
    "VFWMACC_V.": f"{_WIDE_FUSED} {_PRODUCT} + `vd`",
    "VFWMACCBF16_V.": f"{_WIDE_FUSED} {_PRODUCT} + `vd`, with bfloat16 factors",
    "VFWNMACC_V.": f"{_WIDE_FUSED} -({_PRODUCT}) - `vd`",
    "VFWMSAC_V.": f"{_WIDE_FUSED} {_PRODUCT} - `vd`",
    "VFWNMSAC_V.": f"{_WIDE_FUSED} -({_PRODUCT}) + `vd`",
    "VF<extreme>_V.": f"{_TWO} gives the {{extreme}} of {{vs2}} and {{other}}, {_FLOATS}",
    "VFSGNJ<injected>_V.": f"{_TWO} injects signs: it copies each floating-point element of {{vs2}}, with"
    " {injected} of {other}",
    "VFSQRT_V": f"{_ONE} takes the square root of each floating-point element of {{vector}}",
    "VFREC7_V": f"{_ONE} estimates the reciprocal of each floating-point element of {{vector}}, to 7 bits",
    "VFRSQRT7_V": f"{_ONE} estimates the reciprocal square root of each floating-point element of"
    " {vector}, to 7 bits",
    "VFCLASS_V": f"{_ONE} classifies each floating-point element of {{vector}}, by setting one of 10 bits",
    "VMF<relation>_V.": f"{_TEST} {{relation}} {{other_extended}}, as floating-point numbers",
    "VF<conversion>CVT_<rtz><x>_F_.": f"{_ONE} converts the floating-point elements of {{vector}} to {{x}}"
    " integers{conversion}{rtz}",
    "VF<conversion>CVT_F_<x>_.": f"{_ONE} converts the {{x}} integers in {{vector}} to floating-point"
    " numbers{conversion}",
    "VF<conversion>CVT_F_F_[VW]": f"{_ONE} converts the floating-point elements of {{vector}}{{conversion}}",
    "VFNCVT_ROD_F_F_W": f"{_ONE} narrows the floating-point elements of {{vector}} to half the size,"
    " rounding to odd",
    "VFNCVT_F_F_Q": f"{_ONE} narrows the floating-point elements of {{vector}} to a quarter of the size",
    "VFNCVT_SAT_F_F_Q": f"{_ONE} narrows the floating-point elements of {{vector}} to a quarter of the size,"
    " saturating",
    "VFWCVTBF16_F_F_V": f"{_ONE} widens the elements of {{vector}}: bfloat16 to single precision or, at SEW"
    " 8, 8-bit floating point to bfloat16",
    "VFNCVTBF16_F_F_W": f"{_ONE} narrows the elements of {{vector}}: single precision to bfloat16 or, at SEW"
    " 8, bfloat16 to 8-bit floating point",
    "VFNCVTBF16_SAT_F_F_W": f"{_ONE} narrows the bfloat16 elements of {{vector}} to 8-bit floating point,"
    " saturating",
    # Cryptography
    "VAES<cipher><stage>_VV": f"vd vd_old vector: does {{stage}} round of AES {{cipher}} {_GROUPS}, with its"
    " key from {vector}",
    "VAES<cipher><stage>_VS": f"vd vd_old vector: does {{stage}} round of AES {{cipher}} {_GROUPS}, with the"
    " first group of {vector} as the key",
    "VAESZ_VS": "vd vd_old vector: does AES's round zero: it XORs the key in the first group of {vector}"
    " into each group of elements",
    "VAESKF1_VI": f"vd vector round: computes the next round key of AES-128 {_GROUPS}",
    "VAESKF2_VI": f"vd vd_old vector round: computes the next round key of AES-256 {_GROUPS}",
    "VGHSH_V.": f"vd vd_old vs2 vs1: does a step of GHASH {_GROUPS}: it XORs {{vs1}} into the hash, and"
    " multiplies that by the key in {vs2}",
    "VGMUL_V.": f"vd vd_old vector: multiplies the destination by {{vector}} in GHASH's field, {_GROUPS}",
    "VSHA2MS_VV": f"vd vd_old vs2 vs1: computes four words of SHA-2's message schedule {_GROUPS}",
    "VSHA2C[HL]_VV": f"vd vd_old vs2 vs1: does two rounds of SHA-2's compression {_GROUPS}",
    "VSM3ME_VV": f"vd vs2 vs1: computes eight words of SM3's message expansion {_GROUPS}",
    "VSM3C_VI": f"vd vd_old vector round: does two rounds of SM3's compression {_GROUPS}",
    "VSM4K_VI": f"vd vector round: computes four round keys of SM4 {_GROUPS}",
    "VSM4R_V.": f"vd vd_old vector: does four rounds of the SM4 cipher {_GROUPS}, with keys from {{vector}}",
}
