"""Calls, of intrinsics too."""

import re
from collections.abc import Iterable

from mirls_backend.selector.code import Access, Type, Value
from mirls_backend.selector.description.convention import Convention, Passed
from mirls_backend.selector.translate.operations import Operations
from mirls_grammar.llvm_ir.syntax import VOID, IrError, IrInstruction

# An intrinsic's opcode, and the kinds of its result and operands. Further operands are only hints.
_INTRINSICS = {
    **{name: (f"G_{name.upper()}", "iii") for name in ("smin", "smax", "umin", "umax", "scmp", "ucmp")},
    **{name: (f"G_{name.upper()}", "ii") for name in ("abs", "ctpop", "ctlz", "cttz", "bswap")},
    "uadd.sat": ("G_UADDSAT", "iii"),
    "usub.sat": ("G_USUBSAT", "iii"),
    "fshl": ("G_FSHL", "iiii"),
    "fshr": ("G_FSHR", "iiii"),
    "fabs": ("G_FABS", "ff"),
    "sqrt": ("G_FSQRT", "ff"),
    "copysign": ("G_FCOPYSIGN", "fff"),
    "fma": ("G_FMA", "ffff"),
    "fmuladd": ("G_FMA", "ffff"),
    "expect": ("COPY", "ii"),
    "stacksave": ("G_STACKSAVE", "p"),
    "stackrestore": ("G_STACKRESTORE", "-p"),
    "load.relative": ("G_PTR_ADD", "ppi"),
    "trap": ("G_TRAP", "-"),
    "memcpy": ("G_MEMCPY", "-ppi"),
    "memmove": ("G_MEMMOVE", "-ppi"),
    "memset": ("G_MEMSET", "-pii"),
}
_OVERLOADS = re.compile(r"(\.(v\d+)?[ifp]\d+\w*)+$")
_CHANGES_THE_CALL = re.compile(
    r"(musttail|byval|byref|inalloca|preallocated|inreg|nest|swift\w+|naked|addrspace)(\(.*)?", re.DOTALL
)
_CONVENTION = re.compile(r"\w*cc\d*|\w+_(kernel|func|device)|amdgpu_\w+|\w+_(vector|sve_vector)_pcs")


def extension_of(attributes: Iterable[str], convention: Convention) -> str:
    """Refuses the attributes that would change how values are passed."""
    for word in attributes:
        if found := _CHANGES_THE_CALL.fullmatch(word):
            raise IrError(f"`{found[1]}` is not supported")
        if _CONVENTION.fullmatch(word) and word not in convention.names:
            raise IrError(f"the calling convention `{word}` is not supported")
    return "G_SEXT" if "signext" in attributes else "G_ZEXT" if "zeroext" in attributes else "G_ANYEXT"


def translate_call(operations: Operations, call: IrInstruction) -> Value | None:
    values, convention = operations.values, operations.selection.convention
    callee, *arguments = call.operands
    if callee.kind == "global" and callee.text.startswith("llvm."):
        return _intrinsic(operations, call)
    extension_of(call.words, convention)
    if "..." in call.words and not convention.allows_variadic:
        raise IrError(f"{operations.selection.tables.name}'s calling convention has no variadic calls")
    destination = values.symbol(callee.text) if callee.kind == "global" else values.of(callee)
    # An extension counts whether the call or the callee asks for it.
    declared = operations.module.parameter_attributes(callee.text) if callee.kind == "global" else []
    declared += [()] * len(arguments)
    passed = [
        Passed(values.of(each), extension_of((*each.attributes, *own), convention))
        for each, own in zip(arguments, declared, strict=False)
    ]
    result = None if call.type == VOID else Value(operations.layout.value_type(call.type))
    convention.call(operations.code, destination, passed, result)
    return result


def _intrinsic(operations: Operations, call: IrInstruction) -> Value | None:
    code, (callee, *arguments) = operations.code, call.operands
    name = _OVERLOADS.sub("", callee.text).removeprefix("llvm.")
    if name in ("lifetime.start", "lifetime.end", "donothing"):
        return None
    if name not in _INTRINSICS:
        raise IrError(f"the intrinsic `{callee.text}` is not supported")
    opcode, kinds = _INTRINSICS[name]
    operands = [operations.values.of(each) for each in arguments[: len(kinds) - 1]]
    type = None if call.type == VOID else operations.layout.value_type(call.type)
    if "".join([type.kind if type else "-", *(each.type.kind for each in operands)]) != kinds:
        raise IrError(f"`{callee.text}` does not take or give these types")
    if name.startswith("mem"):
        is_volatile = len(arguments) > 3 and arguments[3].text != "0"
        length = code.resized(operands[2], operations.layout.index, "G_ZEXT")
        directions = ("store",) if name == "memset" else ("store", "load")
        node = code.emit(opcode, *operands[:2], length, 0)
        node.memory = tuple(Access(direction, None, 1, is_volatile) for direction in directions)
        return None
    if type is None:
        code.emit(opcode, *operands)
        return None
    if name == "load.relative":
        operands[1] = _table_entry(operations, *operands)
    if name == "fmuladd" and opcode not in operations.selection.patterns:
        return code.value("G_FADD", type, code.value("G_FMUL", type, *operands[:2]), operands[2])
    return code.value(opcode, type, *operands)


def _table_entry(operations: Operations, table: Value, offset: Value) -> Value:
    """An entry of a relative table is a 32-bit distance from the table."""
    code, index, entry = operations.code, operations.layout.index, Value(Type("i", 32))
    address = code.value("G_PTR_ADD", table.type, table, code.resized(offset, index, "G_SEXT"))
    code.access("load", entry, address, 4, False)
    return code.resized(entry, index, "G_SEXT")
