"""The CORE-V extensions."""

_AT = "`base` + `displacement`"
_POST = "and then adds {step} to the base (post-increment)"
_LANES = "rd rs1 second:"
_EACH = "<partner>_<lanes>"
_NORMALIZED = "and shifts the {u} result right by"

FAMILIES = {
    "CV_ABS": "rd source: gives the absolute value of {source}",
    "CV_SLET?<u>": "rd rs1 rs2: gives 1 if {rs1} is less than or equal to {rs2}, as {u} numbers, and"
    " otherwise 0",
    "CV_<extreme><u>": "rd rs1 rs2: gives the {extreme} of {rs1} and {rs2}, as {u} numbers",
    "CV_EXT<narrow><extension>": "rd source: {extension} the low {narrow} of {source}",
    "CV_CLIP": "rd source bits: clamps {source} to the signed numbers that have {bits} bits",
    "CV_CLIPU": "rd source bits: clamps {source} to the signed numbers that have {bits} bits and are not"
    " negative",
    "CV_CLIPR": "rd rs1 rs2: clamps {rs1} between -({rs2} + 1) and {rs2}",
    "CV_CLIPUR": "rd rs1 rs2: clamps {rs1} between 0 and {rs2}",
    "CV_ADD<u><rounded>N": f"rd rs1 rs2 shamt: adds {{rs1}} and {{rs2}}, {_NORMALIZED} {{shamt}}{{rounded}}",
    "CV_SUB<u><rounded>N": f"rd rs1 rs2 shamt: subtracts {{rs2}} from {{rs1}}, {_NORMALIZED}"
    " {shamt}{rounded}",
    "CV_ADD<u><rounded>NR": f"rd old source amount: adds {{source}} to {{old}}, {_NORMALIZED} {{amount}}"
    "{rounded}",
    "CV_SUB<u><rounded>NR": f"rd old source amount: subtracts {{source}} from {{old}}, {_NORMALIZED}"
    " {amount}{rounded}",
    "CV_MAC": "rd accumulator factor1 factor2: adds {factor1} * {factor2} to {accumulator}",
    "CV_MSU": "rd accumulator factor1 factor2: subtracts {factor1} * {factor2} from {accumulator}",
    "CV_MUL<halves><su><rounded>N": "rd factor1 factor2 shamt: multiplies the {su} {halves} halfwords of two"
    " registers, and shifts the product right by {shamt}{rounded}",
    "CV_MAC<halves><su><rounded>N": "rd accumulator factor1 factor2 shamt: adds the product of two {su}"
    " {halves} halfwords to {accumulator}, and shifts the sum right by {shamt}{rounded}",
    "CV_EXTRACT<extends>": "rd source width_less_1 lsb: extracts a bit field of {source}, and {extends} it",
    "CV_EXTRACT<extends>R": "rd rs1 rs2: extracts the bit field of {rs1} that {rs2} describes, and {extends}"
    " it",
    "CV_INSERT": "rd old source width_less_1 lsb: inserts the low bits of {source} into a bit field of {old}",
    "CV_INSERTR": "rd old rs1 rs2: inserts the low bits of {rs1} into the bit field of {old} that {rs2}"
    " describes",
    "CV_BCLR": "rd source width_less_1 lsb: clears a bit field of {source}",
    "CV_BSET": "rd source width_less_1 lsb: sets a bit field of {source}",
    "CV_BCLRR": "rd rs1 rs2: clears the bit field of {rs1} that {rs2} describes",
    "CV_BSETR": "rd rs1 rs2: sets the bit field of {rs1} that {rs2} describes",
    "CV_BITREV": "rd source imm shamt: shifts {source} left by {shamt}, and reverses the order of its bits,"
    " or of groups of them",
    "CV_CNT": "rd source: counts the bits of {source} that are set",
    "CV_FF1": "rd source: gives the position of the lowest bit of {source} that is set, or 32 if none is",
    "CV_ROR": "rd shifted amount: rotates {shifted} right by {amount}",
    "CV_B<equality>IMM": "source imm target: branches to {target} if {source} is {equality} the immediate",
    "CV_ELW": f"loaded base displacement: loads a 32-bit word from {_AT}, and may sleep until an event",
    "CV_LW_rr": "loaded base index: loads a 32-bit word from `base` + `index`",
    "CV_L<narrow><extends>_rr": "loaded base index: loads a {narrow} from `base` + `index`, and {extends} it",
    "CV_LW_r._inc": f"loaded new_base base step: loads a 32-bit word from {{base}}, {_POST}",
    "CV_L<narrow><extends>_r._inc": "loaded new_base base step: loads a {narrow} from {base}, {extends} it,"
    f" {_POST}",
    "CV_S<size>_rr": "value base index: stores a {size} at `base` + `index`",
    "CV_S<size>_r._inc": f"new_base value base step: stores a {{size}} at {{base}}, {_POST}",
    f"CV_ADD{_EACH}": f"{_LANES} adds the packed {{lanes}} of {{rs1}} and {{partner}}",
    f"CV_SUB{_EACH}": f"{_LANES} subtracts, from the packed {{lanes}} of {{rs1}}, {{partner}}",
    f"CV_AVG<u>{_EACH}": f"{_LANES} averages the packed {{u}} {{lanes}} of {{rs1}} and {{partner}}",
    f"CV_<extreme><u>{_EACH}": f"{_LANES} gives the {{extreme}} of the packed {{u}} {{lanes}} of {{rs1}} and"
    " {partner}",
    f"CV_<logic>{_EACH}": f"{_LANES} {{logic}} the packed {{lanes}} of {{rs1}} with {{partner}}",
    f"CV_SLL{_EACH}": f"{_LANES} shifts the packed {{lanes}} of {{rs1}} left by {{partner}}",
    f"CV_SR<fill>{_EACH}": f"{_LANES} shifts the packed {{lanes}} of {{rs1}} right by {{partner}}, {{fill}}",
    f"CV_CMP<equality>{_EACH}": f"{_LANES} gives all ones where the packed {{lanes}} of {{rs1}} are"
    " {equality} {partner}",
    f"CV_CMP<relation><u>{_EACH}": f"{_LANES} gives all ones where the packed {{u}} {{lanes}} of {{rs1}} are"
    " {relation} {partner}",
    f"CV_DOT<dot>{_EACH}": f"{_LANES} gives the dot product, {{dot}}, of the packed {{lanes}} of {{rs1}} and"
    " {partner}",
    f"CV_SDOT<dot>{_EACH}": "rd accumulator rs1 second: adds to {accumulator} the dot product, {dot}, of the"
    " packed {lanes} of {rs1} and {partner}",
    "CV_ABS_<lanes>": "rd source: gives the absolute values of the packed {lanes} of {source}",
    "CV_EXTRACT<extends>_<narrow>": "rd source element: extracts the {narrow} of {source} at {element}, and"
    " {extends} it",
    "CV_INSERT_<narrow>": "rd old source element: puts the low {narrow} of {source} in {old} at {element}",
    "CV_SHUFFLE(_SCI)?_<lanes>": f"{_LANES} rearranges the {{lanes}} of {{rs1}} by the indices in {{second}}",
    r"CV_ADD_DIV(?P<n>\d)": "rd rs1 rs2: adds the packed halfwords of {rs1} and {rs2}, and divides each sum"
    " by {n}",
    r"CV_SUB_DIV(?P<n>\d)": "rd rs1 rs2: subtracts the packed halfwords of {rs2} from those of {rs1}, and"
    " divides each difference by {n}",
    "CV_CPLXCONJ": "rd source: gives the conjugate of a complex number that is made of two halfwords",
    r"CV_CPLXMUL_R(_DIV\d)?": "rd old rs1 rs2: puts the real part of a complex fixed-point product in the"
    " low halfword",
    r"CV_CPLXMUL_I(_DIV\d)?": "rd old rs1 rs2: puts the imaginary part of a complex fixed-point product in"
    " the high halfword",
    "CV_PACK": "rd rs1 rs2: packs the low halfwords of {rs1} and {rs2}, with that of {rs2} lowest",
    "CV_PACK_H": "rd rs1 rs2: packs the high halfwords of {rs1} and {rs2}, with that of {rs2} lowest",
    "CV_SHUFFLE2_<lanes>": "rd old rs1 rs2: picks {lanes} from {rs1} and {old}, by the indices in {rs2}",
}
