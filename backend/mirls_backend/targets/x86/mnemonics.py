"""What X86's opcodes are called in assembly, and which of them compilers write."""

import re

from mirls_backend.facets.descriptions import Usage
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.layouts import CONDITION_NAMES
from mirls_backend.targets.x86.meanings import predicates

_OTHER_CONDITION_NAMES = (
    "z",
    "nz",
    "c",
    "nc",
    "na",
    "nae",
    "nb",
    "nbe",
    "ng",
    "nge",
    "nl",
    "nle",
    "pe",
    "po",
)
_CONDITIONAL = ("j", "set", "setzu", "cmov", "cfcmov", "ccmp", "ctest")
SIZE_LETTERS = {"8": "b", "16": "w", "32": "l", "64": "q"}
# Intel's names, where they are not AT&T's less a letter.
_INTEL = {
    "cbtw": "cbw",
    "cwtl": "cwde",
    "cltq": "cdqe",
    "cwtd": "cwd",
    "cltd": "cdq",
    "cqto": "cqo",
    "movslq": "movsxd",
    "fcompi": "fcomip",
    "fucompi": "fucomip",
}
_OF_PSEUDOS = {
    r"RET$": "ret retq retl",
    r"TAILJMP|TCRETURN": "jmp",
    r"MOV32r0": "xor xorl",
    r"MOV32ri64": "mov movl",
    r"SETB_C": "sbb",
    r"(V|AVX|AVX512_\d+)_SET0": "xorps pxor vxorps vpxor",
}
_PSEUDO = re.compile("|".join(f"({pattern.replace('(', '(?:')})" for pattern in _OF_PSEUDOS))
_STEM = re.compile(r"(?:LOCK_|L(?=XADD|CMPXCHG))?([A-Z]+)")
_COMPARISON = re.compile(r"(v?cmp|vpcmp|vpcom)([ps][sdh]|bf16|u?[bwdq])")
_ASSEMBLED = re.compile(
    r".*(_REV|_BAD|_PREFIX)|(?!V?MOVS[SDH]).*_alt|\w+\d(i8|i16|i32)(?<!PUSH64i32)|MOV\d+(ao\d+|o\d+a)|(JCC|JMP)_[24]"
    r"|(LOCK_)?(AD[CD]|S[BU]B|AND|X?OR|C?CMP|IMUL(ZU)?)\d+[rm]+i8(_\w+)?|(S[AH][LR]|R[OC][LR])\d+[rm]1\w*"
    r"|(PUSH|POP)\d+rmr|XCHG\d+ar|MOV[SZ]X(16r.16|16r.32|32r.32)|MOVZX64r\w+|FAR\w+"
)
_COMMON = re.compile(
    r"(MOV|ADD|SUB|AND|X?OR|CMP|TEST|IMUL|CMOV|SH[LR]|SAR|INC|DEC|NEG|NOT|I?DIV)(32|64)([rm]+(i|i32|CL)?|r0)"
    r"|(MOV|CMP|TEST)8[rm][rmi]|MOVZX32r[rm](8|16)|MOVSX(32r[rm](8|16)|64r[rm]32)|LEA64(_32)?r|(PUSH|POP)64r"
    r"|JCC_1|JMP_1|SETCCr|CALL64(pcrel32|r)|RET(64)?|TCRETURNdi64"
    r"|V?(MOV([AU]PS|DQ[AU]|S[SD])|(ADD|SUB|MUL|DIV)[PS][SD]|P(ADD|SUB)[DQ]|PAND|PX?OR|XORPS)Y?(rr|rm|mr)"
)


def mnemonics(opcode: Opcode) -> tuple[str, ...]:
    mnemonic = opcode.mnemonic
    if not encoding.is_encoded(opcode) or not mnemonic:
        found = _PSEUDO.match(opcode.name)
        return (
            tuple([*_OF_PSEUDOS.values()][found.lastindex - 1].split()) if found and found.lastindex else ()
        )
    if opcode.name.startswith("CMPCCXADD"):
        return ("cmpccxadd", *(f"cmp{name}xadd" for name in CONDITION_NAMES))
    if mnemonic in _CONDITIONAL:
        return _conditional(opcode)
    if encoding.is_vector(opcode):
        return _vector(opcode)
    return tuple(dict.fromkeys(_general(opcode)))


def _conditional(opcode: Opcode) -> tuple[str, ...]:
    mnemonic = opcode.mnemonic
    width = re.search(r"[A-Z](8|16|32|64)", opcode.name)
    sizes = ("", SIZE_LETTERS[width[1]]) if width else ("",)
    names = [mnemonic + name + size for name in (*CONDITION_NAMES, *_OTHER_CONDITION_NAMES) for size in sizes]
    return (f"{mnemonic}cc", *([mnemonic] if len(mnemonic) > 1 else []), *names)


def _vector(opcode: Opcode) -> tuple[str, ...]:
    plain = "v" * opcode.mnemonic.startswith("v") + encoding.operation(opcode)
    names = (plain,) if plain == opcode.mnemonic else (plain, opcode.mnemonic)
    if not (found := _COMPARISON.fullmatch(plain)):
        return names
    return (*names, *(found[1] + condition + found[2] for condition in predicates.BY_MNEMONIC[found[1]]))


def _general(opcode: Opcode) -> list[str]:
    mnemonic, found = opcode.mnemonic.removeprefix("rep;"), _STEM.match(opcode.name)
    stem = found[1].lower() if found else ""
    if mnemonic == "rex64" and stem == "jmp":
        return ["jmp", "jmpq"]
    if mnemonic.startswith("f") and (sized := re.fullmatch(r"(fild|fist+p|f.+(?=.$))(s|l|ll|t)", mnemonic)):
        # The letter gives the size of the value in memory.
        is_sized = re.search(r"\dm$", opcode.name) and not opcode.name.startswith(("FLDCW", "FNST"))
        return [sized[1], mnemonic] if is_sized else [mnemonic]
    names = (
        [stem]
        if stem in (re.sub("[bwlq]$", "", mnemonic), "movsx", "movzx") or mnemonic.startswith("movabs")
        else []
    )
    names += ["nop"] if stem.startswith("noop") else ["movabs"] if mnemonic.startswith("movabs") else []
    names += ["sal"] if stem == "shl" else ["rep"] if stem == "rep" else []
    return [*names, _INTEL.get(mnemonic, mnemonic), mnemonic]


def usage(opcode: Opcode) -> Usage:
    if _COMMON.fullmatch(opcode.name):
        return Usage.COMMON
    return Usage.ASSEMBLED if _ASSEMBLED.fullmatch(opcode.name) else Usage.COMPILED
