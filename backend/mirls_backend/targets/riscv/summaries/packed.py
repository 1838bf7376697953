"""The draft extension for numbers that are packed in integer registers. What is not sure is left out."""

_PAIR = "rd rs1 rs2:"
_INTO = "rd accumulator rs1 rs2: adds to {accumulator}"

FAMILIES = {
    "ABS<w>": "rd source: gives the absolute value of {source}{w}",
    "CLS": "rd source: counts the leading bits under the sign of {source} that equal it",
    "CLSW": "rd source: counts the leading bits under bit 31 of {source} that equal it",
    "REV": "rd source: reverses the order of the bits of {source}",
    "REV16": "rd source: reverses the order of the 16-bit halfwords of {source}",
    "SADD<u>": f"{_PAIR} adds {{rs1}} and {{rs2}}, as {{u}} numbers, saturating",
    "SSUB<u>": f"{_PAIR} subtracts {{rs2}} from {{rs1}}, as {{u}} numbers, saturating",
    "AADD<u>": f"{_PAIR} halves the sum of {{rs1}} and {{rs2}}, as {{u}} numbers",
    "ASUB<u>": f"{_PAIR} halves {{rs1}} minus {{rs2}}, as {{u}} numbers",
    "ADDD": f"{_PAIR} adds the register pairs {{rs1}} and {{rs2}}, as 64-bit numbers",
    "SUBD": f"{_PAIR} subtracts the register pair {{rs2}} from {{rs1}}, as 64-bit numbers",
    "WADD<u>": f"{_PAIR} adds {{rs1}} and {{rs2}}, as {{u}} numbers, widening to a register pair",
    "WSUB<u>": f"{_PAIR} subtracts {{rs2}} from {{rs1}}, as {{u}} numbers, widening to a register pair",
    "WMUL<product>": f"{_PAIR} multiplies {{rs1}} by {{rs2}}, {{product}}, widening to a register pair",
    "PLI_D?<lanes>": "rd imm: fills the result with {lanes} that each hold the immediate",
    "PADD_D?<lanes>": f"{_PAIR} adds the packed {{lanes}} of {{rs1}} and {{rs2}}",
    "PADD_D?<lanes>S": f"{_PAIR} adds the scalar {{rs2}} to each of the packed {{lanes}} of {{rs1}}",
    "PSUB_D?<lanes>": f"{_PAIR} subtracts the packed {{lanes}} of {{rs2}} from those of {{rs1}}",
    "PSADD<u>_D?<lanes>": f"{_PAIR} adds the packed {{u}} {{lanes}} of {{rs1}} and {{rs2}}, saturating",
    "PSSUB<u>_D?<lanes>": f"{_PAIR} subtracts the packed {{u}} {{lanes}} of {{rs2}} from those of {{rs1}},"
    " saturating",
    "PAADD<u>_D?<lanes>": f"{_PAIR} halves the sums of the packed {{u}} {{lanes}} of {{rs1}} and {{rs2}}",
    "PASUB<u>_D?<lanes>": f"{_PAIR} halves the packed {{u}} {{lanes}} of {{rs1}} minus those of {{rs2}}",
    "PABD<u>_D?<lanes>": f"{_PAIR} gives the absolute differences of the packed {{u}} {{lanes}} of {{rs1}}"
    " and {rs2}",
    "PSABS_D?<lanes>": "rd source: gives the absolute values of the packed {lanes} of {source}, saturating",
    "P<extreme><u>_D?<lanes>": f"{_PAIR} gives the {{extreme}} of each two packed {{u}} {{lanes}} of {{rs1}}"
    " and {rs2}",
    "PMSEQ_D?<lanes>": f"{_PAIR} gives all ones where the packed {{lanes}} of {{rs1}} and {{rs2}} are equal",
    "PMSLT<u>_D?<lanes>": f"{_PAIR} gives all ones where the packed {{u}} {{lanes}} of {{rs1}} are less than"
    " those of {rs2}",
    "PSLLI?_D?<lanes>S?": "rd shifted by: shifts each of the packed {lanes} of {shifted} left by {by}",
    "PSR<fill>I?_D?<lanes>S?": "rd shifted by: shifts each of the packed {lanes} of {shifted} right by {by},"
    " {fill}",
    "PMULH<rounded><product>_<lanes>": f"{_PAIR} multiplies the packed {{lanes}} of {{rs1}} and {{rs2}},"
    " {product}, and keeps the high halves{rounded}",
    "PWADD<u>_<lanes>": f"{_PAIR} adds the packed {{u}} {{lanes}} of {{rs1}} and {{rs2}}, widening to a"
    " register pair",
    "PWSUB<u>_<lanes>": f"{_PAIR} subtracts the packed {{u}} {{lanes}} of {{rs2}} from those of {{rs1}},"
    " widening to a register pair",
    "PWMUL<product>_<lanes>": f"{_PAIR} multiplies the packed {{lanes}} of {{rs1}} and {{rs2}}, {{product}},"
    " widening to a register pair",
    "MSEQ": f"{_PAIR} gives all ones if {{rs1}} equals {{rs2}}, and otherwise 0",
    "MSLT<u>": f"{_PAIR} gives all ones if {{rs1}} is less than {{rs2}}, as {{u}} numbers, and otherwise 0",
    "MULHR<product>": f"{_PAIR} multiplies {{rs1}} by {{rs2}}, {{product}}, and keeps the high half,"
    " rounding",
    "MUL<product>_<part><place><other_place>": f"{_PAIR} multiplies the {{place}} {{part}} of {{rs1}} by the"
    " {other_place} one of {rs2}, {product}",
    "MACC<product>_<part><place><other_place>": f"{_INTO} the product, {{product}}, of the {{place}}"
    " {part} of {rs1} and the {other_place} one of {rs2}",
    "MH<rounded>ACC<product>": f"{_INTO} the high half of {{rs1}} * {{rs2}}, {{product}}{{rounded}}",
    "WMACC<product>": f"{_INTO} the whole of {{rs1}} * {{rs2}}, {{product}}, in a register pair",
    "WADDA<u>": f"{_INTO} the sum of the {{u}} numbers {{rs1}} and {{rs2}}, in a register pair",
    "WSUBA<u>": f"{_INTO} {{rs1}} minus {{rs2}}, as {{u}} numbers, in a register pair",
    "NSR<fill><rounded>I?": "rd shifted by: shifts the register pair {shifted} right by {by},"
    " {fill}{rounded}, and keeps the low 32 bits",
    "NCLIP<rounded>I?<u>": "rd shifted by: shifts the {u} register pair {shifted} right by {by}{rounded},"
    " and narrows it to 32 bits, saturating",
    "SRARI": "rd shifted shamt: shifts {shifted} right by {shamt}, arithmetically, and rounds",
    "PSRARI_D?<lanes>": "rd shifted shamt: shifts each of the packed {lanes} of {shifted} right by {shamt},"
    " arithmetically, and rounds",
    "PSSLAI_D?<lanes>": "rd shifted shamt: shifts each of the packed signed {lanes} of {shifted} left by"
    " {shamt}, saturating",
    "PSH1ADD_D?<lanes>": f"{_PAIR} doubles the packed {{lanes}} of {{rs1}}, and adds those of {{rs2}}",
    "PREDSUM<u>_D?<lanes>S": f"{_PAIR} adds all the packed {{u}} {{lanes}} of {{rs1}} to {{rs2}}",
    "PSEXT_D?<lanes>_<part>": "rd source: sign-extends the low {part} in each of the packed {lanes} of"
    " {source}",
    "PPAIR<parity>_D?<lanes>": f"{_PAIR} interleaves the {{parity}} {{lanes}} of {{rs1}} and {{rs2}}",
    "PM(?P<n>[24])ADD<product>_<lanes>": f"{_PAIR} multiplies the packed {{lanes}} of {{rs1}} and {{rs2}},"
    " {product}, and adds up each {n} neighbouring products",
    "PM(?P<n>[24])ADDA<product>_<lanes>": f"{_INTO} each {{n}} neighbouring products, {{product}}, of the"
    " packed {lanes} of {rs1} and {rs2}",
}
