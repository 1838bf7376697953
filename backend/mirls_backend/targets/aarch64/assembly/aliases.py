"""The shorter spellings that llc prefers, as rules on an instruction's full text."""

import re
from functools import cache

from mirls_backend.facets.arm_family import conditional_alias
from mirls_backend.targets.aarch64.assembly.line import Line

# In a rule's pattern, `_` is any one operand, and `ZR` the zero register.
_WORDS = {"_": r"([^ ,\[]+)", "ZR": "[wx]zr"}
_ATOMIC = r"LD(ADD|CLR|EOR|SET|[SU]MAX|[SU]MIN|TADD|TCLR|TSET)L?[BHWX]"
# The opcodes, the text, and what that becomes. Every rule that fits is applied, in this order.
_RULES = (
    (r".*", r"(.*), lsl #0", r"\1"),
    (r"(ADD|SUB)S?Xrx(64)?", r"(\w+ (?:sp, \S+|\S+ sp,) \S+), uxtx( #\d)?", r"\1, lsl\2"),
    (r"(ADD|SUB)S?Wrx", r"(\w+ (?:wsp, \S+|\S+ wsp,) \S+), uxtw( #\d)?", r"\1, lsl\2"),
    (r"(ADD|SUB)S?[WX]rx.*", r"(.*), lsl", r"\1"),
    (r"ADD[WX]ri", r"add (w?sp, \S+|\S+ w?sp), #0", r"mov \1"),
    (r"ADDS[WX]r.*", r"adds ZR, (.*)", r"cmn \1"),
    (r"SUBS[WX]r.*", r"subs ZR, (.*)", r"cmp \1"),
    (r"ANDS[WX]r.*", r"ands ZR, (.*)", r"tst \1"),
    (r"SUBS?[WX]rs", r"sub(s?) _, ZR, (.*)", r"neg\1 \2, \3"),
    (r"SBCS?[WX]r", r"sbc(s?) _, ZR, _", r"ngc\1 \2, \3"),
    (r"ORN[WX]rs", r"orn _, ZR, (.*)", r"mvn \1, \2"),
    (r"ORR[WX]rs", r"orr _, ZR, _", r"mov \1, \2"),
    (r"[SU]?MADD[WXL]rrr", r"([su]?)madd(l?) (.*), ZR", r"\1mul\2 \3"),
    (r"[SU]?MSUB[WXL]rrr", r"([su]?)msub(l?) (.*), ZR", r"\1mneg\2 \3"),
    (r"EXTR[WX]rri", r"extr _, _, \2, _", r"ror \1, \2, \3"),
    (r"NOP", r".*", r"nop"),
    (r"RET", r"ret x30", r"ret"),
    (r"IRG|GCSPOPM", r"(.*?),? xzr", r"\1"),
    (r"CLREX|ISB|DCPS.", r"(clrex(?= #15)|isb(?= sy)|dcps.(?= #0$)) .*", r"\1"),
    (r"DSB", r"dsb #0", r"ssbb"),
    (r"DSB", r"dsb #4", r"pssbb"),
    (_ATOMIC, r"ld(\w+) _, ZR, (.*)", r"st\1 \2, \3"),
    # Addresses
    (r".*roX", r"(.*), lsl\]", r"\1]"),
    (r"(?!.*(pre|PreIndex|writeback)$).*", r"(.*), #0(?:, mul vl)?\]", r"\1]"),
    (r"LDFF1.*|LDNT1.*ZZR.*|STNT1.*ZZR.*|(GLD|SST)1Q|(LD|ST)1_MXIPXX.*", r"(.*), xzr(, lsl #\d)?\]", r"\1]"),
    # Vectors
    (r"NOTv.*", r"not (.*)", r"mvn \1"),
    (r"ORRv(8|16)i8|ORR_ZZZ", r"orr _, _, \2", r"mov \1, \2"),
    (r"INSvi.*|UMOVvi(32|64).*|(DUP|CPY)_Z.*|(EXTRACT|INSERT|MOVA)_.*", r"\w+ (.*)", r"mov \1"),
    (r"F(DUP|CPY)_Z.*", r"\w+ (.*)", r"fmov \1"),
    (r"DUP_ZZI_.", r"mov _, z(\d+)\.(.)\[0\]", r"mov \1, \3\2"),
    (r"SEL_(PPPP|ZPZZ_.)", r"sel _, _, _, \1", r"mov \1, \2/m, \3"),
    (r"ANDS?_PPzPP", r"and(s?) _, _, _, \4", r"mov\1 \2, \3, \4"),
    (r"EORS?_PPzPP", r"eor(s?) _, _/z, _, \3\.b", r"not\1 \2, \3/z, \4"),
    (r"ORRS?_PPzPP", r"orr(s?) _, _/z, \3\.b, \3\.b", r"mov\1 \2, \3.b"),
    (r".*_[XWZ]Pi(Wd)?I", r"(.*?)(, all)?, mul #1", r"\1"),
    (r"PTRUES?_.", r"(.*), all", r"\1"),
    (r"PMOV_(PZI|ZIP)_B", r"(.*)\[0\](.*)", r"\1\2"),
    (r"MOVT(_TIZ)?", r"movt zt0\[0, mul vl\], _", r"movt zt0, \1"),
)
_BYTES = {"b": 1, "h": 2, "s": 4, "d": 8}


def preferred(line: Line, text: str) -> str:
    if line.tables.llvm_version < 22 and re.match("LDT(ADD|CLR|SET)", line.name):
        return text
    for pattern, replacement in _rules_of(line.name):
        if found := pattern.fullmatch(text):
            text = found.expand(replacement)
    if line.name == "DSB" and text == "dsb #12" and line.has_feature("v8r"):
        return "dfb"
    if line.name.endswith("_POST") and text.endswith(", xzr"):
        return f"{text.removesuffix('xzr')}#{_bytes_moved(line.name, text)}"
    return conditional_alias(text) if line.name.startswith(("CSINC", "CSINV", "CSNEG")) else text


@cache
def _rules_of(name: str) -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile(re.sub("_|ZR", lambda word: _WORDS[word[0]], pattern)), replacement)
        for opcodes, pattern, replacement in _RULES
        if re.fullmatch(opcodes, name)
    ]


def _bytes_moved(name: str, text: str) -> int:
    """By a load or store of structures, which is what its address advances by when no register says."""
    lanes, size = re.findall(r"\.(\d*)([bhsd]) \}", text)[0]
    words = (count for count, word in enumerate(("One", "Two", "Three", "Four"), 1) if word in name)
    return next((count * int(lanes) for count in words), int(name[2])) * _BYTES[size]
