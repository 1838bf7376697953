"""How completion finds, ranks and labels AArch64's opcodes."""

import re

from mirls_backend.facets.descriptions import Usage
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.targets.aarch64.addresses import transfer
from mirls_backend.targets.aarch64.elements import BITS, element_bits, real_opcode

_CONDITIONS = ("eq", "ne", "hs", "cs", "lo", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le")
_SCALAR_ALIASES = {
    "ADDS_r[isxr]|ADDSXrx64": "cmn",
    "SUBS_r[ix]|SUBSXrx64": "cmp",
    "SUBS_r[sr]": "cmp negs",
    "SUB_r[sr]": "neg",
    "ADDXri|ORR_r[isr]|MOV[ZN]_i|MOVi(32|64)imm": "mov",
    "ORN_r[sr]": "mvn",
    "ANDS_r[isr]": "tst",
    "SBC_r": "ngc",
    "SBCS_r": "ngcs",
    "MADD_rrr": "mul",
    "MSUB_rrr": "mneg",
    "SMADDLrrr": "smull",
    "UMADDLrrr": "umull",
    "SMSUBLrrr": "smnegl",
    "UMSUBLrrr": "umnegl",
    "CSINC_r": "cset cinc",
    "CSINV_r": "csetm cinv",
    "CSNEG_r": "cneg",
    "UBFMWri": "lsl lsr ubfx ubfiz uxtb uxth",
    "UBFMXri": "lsl lsr ubfx ubfiz",
    "SBFMWri": "asr sbfx sbfiz sxtb sxth",
    "SBFMXri": "asr sbfx sbfiz sxtb sxth sxtw",
    "BFM_ri": "bfi bfxil bfc",
    "EXTR_rri": "ror",
    "Bcc": " ".join(f"b.{each}" for each in _CONDITIONS),
    "BCcc": " ".join(f"bc.{each}" for each in _CONDITIONS),
    "RET_ReallyLR": "ret",
    "TCRETURNdi": "b",
    "TCRETURNri": "br",
    "MOVaddr|LOADgot": "adrp",
    "FMOV[HSD]0": "fmov movi",
    "HINT": "nop yield wfe wfi sev sevl bti csdb esb dgh",
    "DSB": "ssbb pssbb",
    "SYSxt": "dc ic at tlbi",
    "MSRpstatesvcrImm1|MSRpstatePseudo": "smstart smstop",
    "SUBPS": "cmpp",
}
_VECTOR_ALIASES = {
    r"ORRv(16|8)i8|INSv\w+|DUPi\d+|UMOVvi(32|64)|ORR_ZZZ|DUP_Z\w+|DUPM_ZI|CPY_Z\w+|SEL_(ZPZZ_.|PPPP)": "mov",
    r"(AND|ORR)_PPzPP|MOVA_\w+|(INSERT|EXTRACT)_\w+": "mov",
    r"F(DUP|CPY)_Z\w+": "fmov",
    r"NOTv\w+": "not mvn",
    r"EOR_PPzPP": "not",
    r"SSHLLv\w+": "sxtl",
    r"USHLLv\w+": "uxtl",
    r"BSPv\w+": "bsl bit bif",
}
_ALIASES = [
    *(
        (pattern.replace("_r", "[WX]r").replace("_i", "[WX]i"), words)
        for pattern, words in _SCALAR_ALIASES.items()
    ),
    *_VECTOR_ALIASES.items(),
]
_ALIASED = re.compile("|".join(f"(?P<_{row}>{pattern})" for row, (pattern, _) in enumerate(_ALIASES)))
_COMMON = re.compile(
    r"(ADD|SUB|AND|ORR|EOR|BIC)S?[WX]r[irsx]|MOV([KZ][WX]i|i32imm|i64imm|addr)|CS(EL|INC)[WX]r|[SU]BFM[WX]ri"
    r"|M(ADD|SUB)[WX]rrr|(LSL|LSR|ASR)V[WX]r|[SU]DIV[WX]r|(LD|ST)R(S?[BH]?[WX]|BB|HH|[SDQ])(ui|roX)|(LD|ST)P[WXDQ]i"
    r"|B|Bcc|BLR?|[CT]BN?Z[WX]|RET_ReallyLR|ADRP|ADJCALLSTACK\w+|F(ADD|SUB|MUL|DIV|CMP)[SD]rr|FMOV[SD][ri]"
)
_ASSEMBLED = re.compile(
    r"(CPYF?|SETG?O?|MOPSSETG)[PME][A-Z]*|RCW\w+|CB[BH]?[A-Z]{2}[WX]r[ri]|(LD|ST)T[A-Z]\w+|BCcc"
)
_FORMS = {
    "ri": "immediate",
    "rr": "register",
    "rs": "shifted register",
    "rx": "extended register",
    "rx64": "extended 64-bit register",
    "ui": "scaled offset",
    "i": "signed offset",
    "pre": "pre-index",
    "post": "post-index",
    "roW": "32-bit index",
    "roX": "64-bit index",
}
_MARKS = (
    *(("_indexed|lane|_ZZZI|Idx|M.?ZZI", "by element"), ("_shift|_ZP?[mzZ]?I|_ZZI|PPzZI", "immediate")),
    *(("gpr|_ZR_|_ZPmR", "from a general register"), ("rz$|PPzZ0", "with zero"), ("_POST", "post-index")),
    *(("_ZPm", "merging"), ("_ZPz|_ZERO$", "zeroing"), ("_UNDEF", "inactive elements undefined")),
    *(("_ZZZ?(_|$)", "unpredicated"), ("_IMM|_[ZP]RI", "immediate offset"), ("SXTW(?!_Z)", "signed offsets")),
    *(("UXTW(?!_Z)", "unsigned offsets"), ("_SCALED", "scaled"), ("STRIDED", "strided"), ("_WIDE", "wide")),
    *(
        ("VG2|_2Z", "two vectors"),
        ("VG4|_4Z", "four vectors"),
        ("One", "one register"),
        ("Two", "two registers"),
    ),
    *(("Three", "three registers"), ("Four", "four registers"), ("_PP", "predicates")),
)


def mnemonics(tables: Subtarget, opcode: Opcode) -> tuple[str, ...]:
    real = opcode
    if not opcode.mnemonic:
        shifted = tables.opcode(f"{opcode.name[:-1]}s") if opcode.name.endswith("rr") else None
        real = shifted or real_opcode(tables, opcode) or opcode
    found = _ALIASED.fullmatch(opcode.name)
    aliases = _ALIASES[int(found.lastgroup[1:])][1].split() if found and found.lastgroup else []
    return tuple(dict.fromkeys(filter(None, (real.mnemonic.rstrip("."), *aliases))))


def usage(opcode: Opcode) -> Usage:
    if _COMMON.fullmatch(opcode.name):
        return Usage.COMMON
    return Usage.ASSEMBLED if _ASSEMBLED.fullmatch(opcode.name) else Usage.COMPILED


def _width(opcode: Opcode) -> str:
    name = opcode.name
    if lanes := re.search(r"v(\d+)(?:(?:i|b?f)(\d+)|([bhsd]))", name):
        bits = lanes[2] or BITS[lanes[3].upper()]
        return f"{bits}-bit scalar" if lanes[1] == "1" else f"{lanes[1]} x {bits}-bit"
    if change := re.search(r"_([BHSD])[tT]o([BHSD])", name):
        return f"{BITS[change[1]]}-bit to {BITS[change[2]]}-bit"
    if bits := element_bits(name):
        return f"{bits}-bit elements"
    held = [each.register_class.name for each in opcode.operands if each.register_class]
    held = held[1:] if name.endswith(("pre", "post")) else held
    kinds = [
        f"{found[2]}-bit{' FP' * (found[1] == 'f')}"
        for each in held[:2]
        if (found := re.match(r"(g|f)pr(\d+)", each))
    ]
    is_conversion = ("CVT" in name or name.startswith("FMOV")) and len(set(kinds)) == 2
    return " to ".join(kinds[::-1]) if is_conversion else "".join(kinds[:1])


def form(opcode: Opcode) -> str:
    name, parts = opcode.name, [_width(opcode)]
    if moved := transfer(name):
        parts.append("unscaled offset" if name[2:4] == "UR" else _FORMS[moved.mode])
    elif found := re.search(r"CVTZ.S..ri|CVTFS..ri|(BFM)[WX]", name):
        parts.append("bit field" if found[1] else "fixed-point")
    elif found := re.search(r"(?<!CVTF..)[WX](rx64|r[irsx]|i)$", name):
        parts.append(_FORMS["ri" if found[1] == "i" else found[1]])
    else:
        parts += [words for pattern, words in _MARKS if re.search(pattern, name)]
    return ", ".join(filter(None, (*parts, "pseudo" * (opcode.is_pseudo and not opcode.is_pre_isel))))
