"""Calls, of intrinsics too."""

import re

from mirls_backend.selector.attributes import check_call, check_callee, check_parameter, extension_of
from mirls_backend.selector.code import MemoryAccess, Type, Value
from mirls_backend.selector.description.convention import Passed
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


def translate_call(operations: Operations, call: IrInstruction) -> Value | None:
    module, values, convention = operations.module, operations.values, operations.selection.convention
    callee, *arguments = call.operands
    own = module.expanded(callee.attributes)
    check_call([word for word in call.words if word != "..."], own, convention.names)
    for argument in arguments:
        check_parameter(argument.attributes)
    if callee.kind == "global" and callee.text.startswith("llvm."):
        return _intrinsic(operations, call)
    if "..." in call.words and not convention.allows_variadic:
        raise IrError(f"{operations.selection.tables.name}'s calling convention has no variadic calls")
    destination = values.symbol(callee.text) if callee.kind == "global" else values.of(callee)
    # An attribute counts whether the call or the callee has it.
    of_callee = module.function_words(callee.text) if callee.kind == "global" else []
    check_callee(of_callee)
    operations.routine.exposes_returns_twice |= "returns_twice" in (*own, *of_callee)
    declared = module.parameter_attributes(callee.text) if callee.kind == "global" else []
    declared += [()] * len(arguments)
    passed = []
    for argument, attributes in zip(arguments, declared, strict=False):
        check_parameter(attributes)
        passed.append(Passed(values.of(argument), extension_of((*argument.attributes, *attributes))))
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
        node.memory = tuple(MemoryAccess(direction, None, 1, is_volatile) for direction in directions)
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
