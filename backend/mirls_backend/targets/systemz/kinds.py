"""What each operand of a SystemZ opcode is: its name, and its purpose."""

import re
from functools import lru_cache

from mirls_backend.facets.descriptions import OperandWords
from mirls_backend.facets.layouts import by_name
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.targets.systemz.addresses import addresses_of
from mirls_backend.targets.systemz.condition_codes import is_fused_compare
from mirls_backend.targets.systemz.roles import roles_of

_PURPOSES = {
    "result": "the result",
    "base": "the base of the address",
    "displacement": "the constant that is added to the address",
    "index": "the register that is added to the address",
    "length": "the length of the field in bytes",
    "length minus 1": "the length in bytes, less 1",
    "target": "the PC-relative address",
    "CC valid": "the values that CC can have here: 8, 4, 2 and 1 stand for CC 0 to 3",
    "CC mask": "the condition: the values of CC for which it holds",
    "source": "the input",
    "lhs": "the first input",
    "rhs": "the second input",
    "third": "the third input",
    "value": "the value that is stored or inserted",
    "old value": "what the result's register holds before",
    "true value": "the result if the condition holds",
    "false value": "the result if the condition does not hold",
    "immediate": "the immediate",
    "mask": "which bits, bytes or elements take part",
    "start bit": "the first bit of the range, from the left",
    "end bit": "the last bit of the range, from the left",
    "rotation": "by how many bits the source is rotated left",
    "element index": "the number of the element, from the left",
    "element size": "the logarithm of the bytes in an element",
    "format": "the floating-point format of the elements",
    "flags": "a mask of options",
    "rounding mode": "how it rounds",
    "rounding": "how it rounds, as this format numbers its modes",
    "exceptions": "options for floating-point exceptions",
    "classes": "a mask of the floating-point classes that are tested for",
    "alignment hint": "how the address is known to be aligned",
    "byte count": "by how many bytes it shifts",
    "bit count": "by how many bits it shifts",
    "call frame size": "the bytes that the call's arguments take on the stack",
    "unused": "it makes no difference to the code",
    "address": "the register that holds the address",
    "link": "the register that gets the return address",
    "first register": "the first of the range of registers",
    "last register": "the last of the range of registers, which may wrap around",
    "last byte": "the index of the last byte that is accessed",
    "expected": "what memory must hold",
    "new value": "what is stored if memory holds the expected value",
    "counter": "the register that is counted",
    "step": "the increment, with the limit in the odd register of its pair",
    "addend": "what is combined with the product",
    "factor": "one of the factors",
    "magnitude": "the number whose magnitude is kept",
    "sign": "the number whose sign is taken",
    "carry": "the carry or borrow from an earlier step, in its lowest bit",
    "indices": "the places to pick from",
    "high": "the high half",
    "low": "the low half",
    "first area": "where the first operand is in memory",
    "second area": "where the second operand is in memory",
    "character": "the byte that ends the string, or is searched for",
    "shift": "the left rotation that brings the field to the top of the word",
    "shift back": "the rotation that puts the field back",
    "field size": "the bits in the field",
    "size": "the number of bytes",
    "symbol": "the symbol",
    "opcode": "the number of the opcode that is run",
}
_FIELD = "shift, shift back, field size"
_SIZED = "lhs, rhs, element size"

# The operands that `Roles` does not name, in order. The first pattern that fits their number counts.
_KINDS = (
    (r"SEL.*", "false value, true value"),
    (r"Select.*", "true value, false value"),
    (r"LOC.*", "false value, true value"),
    (r"LOC.*", "false value"),
    (r"STUR[AG]", "value, address"),
    (r"LURAG?", "address"),
    (r"ST[NO]SM", "mask"),
    (r"(ST|LM|VSTM|TRAC[EG]).*", "first register, last register"),
    (r"VST(L|RLR)", "value, last byte"),
    (r"VL(L|RLR)", "last byte"),
    (r"VLRL|VPKZ", "last byte"),
    (r"VSTRL|VUPKZ", "value, last byte"),
    (r"VST(BR|ER)", "value, element size"),
    (r"ST.*|V(ST|SCE).*|CondStore.*|NTSTG|CVD[GY]?|MV[GH]?HI|MVIY?|LA[ANOX]L?G?", "value"),
    (r"CD?S[GY]?", "expected, new value"),
    (r"ATOMIC_CMP_SWAPW", f"expected, new value, {_FIELD}"),
    (r"ATOMIC_.*", f"value, {_FIELD}"),
    (r"Call(BASR|BR|BCR).*|B(CR|R)(Asm.*)?|EH_SjLj_.*Jmp", "address"),
    (r"C.*BCall", "lhs, rhs, address"),
    (r"BRASL?|BA[SL]", "link"),
    (r"BA[SL]R|BASSM|BSM", "link, address"),
    (r"BRCT.?|BCTG?", "counter"),
    (r"BCTG?R", "counter, address"),
    (r"BR?X.*", "counter, step"),
    (r"R[INOX]SB.*", "old value, source"),
    (r"II.*|VLEI.", "old value, value"),
    (r"IC.*|VLEI?(BR)?[BHFG]|VGE[FG]", "old value"),
    (r"VLVG[BHFG]", "old value, value"),
    (r"VLVG", "old value, value, element size"),
    (r"VLVGP(32)?|PAIR128", "high, low"),
    (r"M[AS][EDY][BHL]?R", "addend, factor, factor"),
    (r"M[AS][EDY][BHL]?(_MemFold.*)?", "addend, factor"),
    (r"CPSDR..", "magnitude, sign"),
    (r"DI[ED]BR", "lhs, rhs, rounding mode"),
    (r"[ASMD][DX]TRA|(QA|RR)[DX]TR", "lhs, rhs, rounding"),
    (r"(C|FI|L)[A-Z]{1,4}(?<!^C.)BRA?", "source, exceptions"),
    (r"(C|FI|L)[A-Z]+TRA?", "rounding, source, flags"),
    (r"(C[FG][EDX]T?|TBE?D)R", "rounding, source"),
    (r"(CLST|MVST|SRST)Loop", "first area, second area, character"),
    (r"(MVC|CLC|[NOX]C)Reg", "length minus 1"),
    (r"Memset.*", "size, value"),
    (r"CKSM", "old value, second area"),
    (r"C(LCL.?|LST|MPSC|U.*)|KM[CFO]?|MV(CL.?|ST)|SRSTU?|TR(E|[OT][OT].*)", "first area, second area"),
    (r"CU.*|TR[OT][OT]", "first area, second area, flags"),
    (r"ADJCALLSTACK.*", "unused"),
    (r"TLS_.DCALL", "symbol"),
    (r"ADA_ENTRY.*", "symbol, base, displacement"),
    (r"EXRL_Pseudo", "opcode, length minus 1"),
    (r"PROBED_STACKALLOC", "size"),
    (r"PROBED_ALLOCA", "source, size"),
    (r"POPCNTOpt|VISTR[BHF]|[VW]FPSO.B|VCVB[GQ]?|VCLZDP|VUPKZ.", "source, flags"),
    (r"VPERM", "lhs, rhs, indices"),
    (r"VBPERM", "source, indices"),
    (r"VSEL|VBLEND.", "lhs, rhs, mask"),
    (r"VBLEND", "lhs, rhs, mask, element size"),
    (r"VFPSO", "source, format, flags, flags"),
    (r"VSTR[CS]", "lhs, rhs, third, element size, flags"),
    (r"VISTR", "source, element size, flags"),
    (r"VC(V.*|FN|LFN.|NF)", "source, immediate, flags"),
    (r"VPSOP|VSRP", "source, immediate, immediate, flags"),
    (r"V(ACC?C?|SB(CB)?I)Q", "lhs, rhs, carry"),
    (r"V(ACC?C?|SB(CB)?I)", "lhs, rhs, carry, element size"),
    (r"VERIM.", "old value, source, mask, rotation"),
    (r"VERIM", "old value, source, mask, rotation, element size"),
    (r"[VW]FN?M[AS].B|VMA.*|VGFMA.", "factor, factor, addend"),
    (r"VFN?M[AS]", "factor, factor, addend, flags, format"),
    (r"VMA.*|VGFMA", "factor, factor, addend, element size"),
    (r"[VW]FTCI.B", "source, classes"),
    (r"VFTCI", "source, classes, format, flags"),
    (r"[VW](C..?.B|FI.B|FLR.|LEDB)", "source, exceptions, rounding mode"),
    (r"VCDL?G|VCL?GD|VCFP[LS]|VC[LS]FP|VFI|VFLR|VLED", "source, format, exceptions, rounding mode"),
    (r"VF(LL|SQ)|VLDE", "source, format, flags"),
    (r"VF[ASMD]|WF[CK]", "lhs, rhs, format, flags"),
    (r"VF(CE|CHE?|MAX|MIN)", "lhs, rhs, format, flags, flags"),
    (r"V(CEQ|CHL?|[DR]L?|FAE|FEN?E|PKL?S)", f"{_SIZED}, flags"),
    (r"V([DR]L?[FGQ]|FAE.*|FEN?E.|CP|PDI|SCH.P)|[VW]FM(AX|IN).B", "lhs, rhs, flags"),
    (r"VSTR[CS].+", "lhs, rhs, third, flags"),
    (r"VS[LR]D", "lhs, rhs, bit count"),
    (r"VGM", "start bit, end bit, element size"),
    (r"VREP", "source, element index, element size"),
    (r"VREPI", "immediate, element size"),
    (r"VL(BR|BRREP|ER|LEBRZ|LEZ|REP)", "element size"),
    (r"V(C[LT]Z|GEM|L[CP]|POPCT|SEG|UP[HL]|UPL[HL]|ERLL|ESL|ESR[AL]|LGV)", "source, element size"),
    (r"V([AS]|ACC|AVGL?|E...?V|ECL?|GFM|M[EHLO]|ML[EHO]|M[NX]L?|MR[HL]|PK|SCBI|SUM[GQ]?)", _SIZED),
)
_SKIPS_2 = r"A\w+IK|BRX\w+|VREP.?"
_NUMBERED_OTHERWISE = (
    r".*Asm.+|M[AS][EDY][BHL]?R|MY[HL]?R|CPSDR..|(IE|QA|RR)[DX]TR|DI[ED]BR|KM(A|CTR)|LPTEA"
    r"|BC?R(Asm)?|NOPR|(CRDTE|IDTE|RDP)(Opt)?"
)
_REGISTER_RANGES = r"(V?LM[GHYD]?|LAMY?|LCTLG?)(Align)?"


@lru_cache(maxsize=4096)
def kinds_of(opcode: Opcode) -> tuple[str, ...]:
    """Each is the operand's name too."""
    kinds = list(roles_of(opcode))
    free = [index for index, kind in enumerate(kinds) if not kind]
    fitting = ((pattern, names) for pattern, names in _KINDS if names.count(",") + 1 == len(free))
    stated = by_name(opcode, fitting)
    for index, kind in zip(free, stated.split(", ") if stated else _plain_kinds(opcode, free), strict=True):
        kinds[index] = kind
    if re.fullmatch(_REGISTER_RANGES, opcode.name):
        kinds[:2] = "first register", "last register"
    return tuple(kinds)


def _plain_kinds(opcode: Opcode, free: list[int]) -> list[str]:
    is_register = [
        opcode.operands[index].register_class is not None or opcode.operands[index].kind == "register"
        for index in free
    ]
    reads_memory = any(not each.is_number for each in addresses_of(opcode))
    is_alone = sum(is_register) == 1 and len(free) == 1 and not reads_memory
    names = iter(("source",) if is_alone else ("lhs", "rhs", "third"))
    return [next(names, "source") if each else "immediate" for each in is_register]


def _field_name(tables: Subtarget, opcode: Opcode, index: int) -> str:
    """The manual numbers registers as the assembler lists them, but keeps 2 for an address or a number."""
    operands, addresses = opcode.operands, addresses_of(opcode)
    in_addresses = {place for each in addresses for place in each.positions}
    listed = map(int, re.findall(r"%\{(\d)", tables.assembly_syntax(opcode) or ""))
    places = [place for place in listed if place not in in_addresses]
    own, found = operands[index].tied_to, operands[index].register_class
    place = index if own is None else own
    if place not in places or found is None or re.fullmatch(_NUMBERED_OTHERWISE, opcode.name):
        return ""
    is_third = place == places[-1] != places[0] and re.fullmatch(_SKIPS_2, opcode.name)
    has_gap = is_third or (addresses and place != places[0] and not is_fused_compare(opcode))
    letter = "V" if opcode.name[0] in "VW" and found.name[0] in "vf" else "R"
    return f"{letter}{3 if has_gap else places.index(place) + 1}"


def words_of(tables: Subtarget, opcode: Opcode, index: int) -> OperandWords:
    kind = kinds_of(opcode)[index]
    address = next((each for each in addresses_of(opcode) if index in each.positions), None)
    if address and address.is_number and kind in ("base", "displacement"):
        part = "register" if kind == "base" else "constant"
        return OperandWords(kind, f"the {part} part of a sum that is a count or a number, and no address")
    if address and len(addresses_of(opcode)) == 2:
        which = "first" if address is addresses_of(opcode)[0] else "second"
        return OperandWords(kind, f"{_PURPOSES[kind]}, for the {which} operand in memory")
    field = _field_name(tables, opcode, index)
    return OperandWords(kind, f"`{field}`, {_PURPOSES[kind]}" if field else _PURPOSES[kind])
