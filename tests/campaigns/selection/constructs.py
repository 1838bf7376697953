"""Counts the constructs in IR, by text alone, to show what a run has covered."""

import re
from collections import Counter

_INSTRUCTIONS = """add sub mul sdiv udiv srem urem shl lshr ashr and or xor fadd fsub fmul fdiv frem fneg
    trunc zext sext fptrunc fpext fptosi fptoui sitofp uitofp ptrtoint inttoptr bitcast icmp fcmp select phi
    switch load store alloca freeze ret indirectbr extractvalue atomicrmw cmpxchg fence shufflevector"""
_INTRINSICS = """smin smax umin umax abs fshl fshr fmuladd memcpy memmove memset lifetime ctpop ctlz cttz bswap
    stacksave va_start va_copy va_end sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow
    smul.with.overflow umul.with.overflow sadd.sat ssub.sat bitreverse floor ceil trunc round rint lround sin pow
    minnum maximum is.fpclass threadlocal.address vector.reduce"""
_BODY = r"^  (?!#dbg).*"
CONSTRUCTS = {
    **{name: rf"^  (?:%\S+ = )?{name} " for name in _INSTRUCTIONS.split()},
    **{f"llvm.{name}": rf"{_BODY}@llvm\.{name}\." for name in _INTRINSICS.split()},
    **{
        name: rf"{_BODY}\b{name}\b"
        for name in ("i1", "i8", "i16", "i32", "i64", "i128", "float", "double", "fp128")
    },
    "other integer widths": rf"{_BODY}\bi(?!(?:1|8|16|32|64|128)\b)\d+\b",
    "integer constant": r"= (?:add|mul|and|or|xor) .*, -?\d+",
    "float constant": r"= f(?:add|sub|mul|div) .*, (?:0x|-?\d\.)",
    "constant expression": rf"{_BODY}getelementptr [a-z ]*\(",
    "struct element": r"= getelementptr [a-z ]*%struct",
    "array element": r"= getelementptr [a-z ]*\[",
    "dynamic alloca": r"= alloca \w+, i64 %",
    "global": r"^  (?:%\S+ = load|store) .*ptr @",
    "branch": r"^  br label",
    "conditional branch": r"^  br i1",
    "call": r"call [^@\n]*@(?!llvm\.)\w+\(",
    "indirect call": r"call [^@(\n]*%\w+\(",
    "variadic call": r"call .*\.\.\.\) @",
    "arguments passed on the stack": r"call .*@(?:outside|many)\(",
    "arguments received on the stack": r"^define .*@(?:inside|many)\(",
    "setjmp": r"call .*@_setjmp\(",
    "builtin setjmp": r"call .*@llvm\.eh\.sjlj\.setjmp\(",
    "table of labels": r"^@.*blockaddress\(",
    "struct by value": r"call .*@turn\(",
    "128-bit division": r"= [su](?:div|rem) i128",
    "atomic load": r"= load atomic ",
    "atomic store": r"^  store atomic ",
    "atomic byte or half": r"= (?:atomicrmw|cmpxchg) .*, i(?:8|16) ",
    "vector": rf"{_BODY}<\d+ x ",
    "debug record": r"^    #dbg_",
}


def count_constructs(ir: str) -> Counter[str]:
    return Counter({name: len(re.findall(pattern, ir, re.MULTILINE)) for name, pattern in CONSTRUCTS.items()})
