"""Counts the constructs in IR, by text alone, to show what a run has covered."""

import re
from collections import Counter

_INSTRUCTIONS = """add sub mul sdiv udiv srem urem shl lshr ashr and or xor fadd fsub fmul fdiv frem fneg
    trunc zext sext fptrunc fpext fptosi fptoui sitofp uitofp ptrtoint inttoptr bitcast icmp fcmp select phi
    switch load store alloca freeze ret"""
_INTRINSICS = (
    "smin smax umin umax abs fshl fshr fmuladd memcpy memmove memset lifetime ctpop ctlz cttz bswap stacksave"
)
_BODY = r"^  (?!#dbg).*"
CONSTRUCTS = {
    **{name: rf"^  (?:%\S+ = )?{name} " for name in _INSTRUCTIONS.split()},
    **{f"llvm.{name}": rf"{_BODY}@llvm\.{name}\." for name in _INTRINSICS.split()},
    **{name: rf"{_BODY}\b{name}\b" for name in ("i1", "i8", "i16", "i32", "i64", "float", "double")},
    "other integer widths": rf"{_BODY}\bi(?!(?:1|8|16|32|64)\b)\d+\b",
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
    "debug record": r"^    #dbg_",
}


def count_constructs(ir: str) -> Counter[str]:
    return Counter({name: len(re.findall(pattern, ir, re.MULTILINE)) for name, pattern in CONSTRUCTS.items()})
