"""Calls of intrinsics."""

import re

from mirls_backend.selector.code import BOOLEAN, REFINED, MemoryAccess, Type, Value
from mirls_backend.selector.translate.operations import Operations
from mirls_backend.selector.translate.reductions import ACROSS_LANES, across_lanes
from mirls_grammar.llvm_ir.syntax import IrError, IrInstruction


def _family(prefix: str, kinds: str, names: str) -> dict[str, tuple[str, str]]:
    return {name: (prefix + name.replace(".", "").upper(), kinds) for name in names.split()}


# An intrinsic's opcode, and the kinds of its results and of its operands. Further operands are only hints.
_INTRINSICS = {
    **_family("G_", "i=i", "abs ctpop ctlz cttz bswap bitreverse"),
    **_family(
        "G_", "i=ii", "smin smax umin umax scmp ucmp uadd.sat usub.sat sadd.sat ssub.sat ushl.sat sshl.sat"
    ),
    **_family("G_", "i=iii", "fshl fshr"),
    **{
        f"{name}.with.overflow": (f"G_{name.upper()}O", "ii=ii")
        for name in ("sadd", "uadd", "ssub", "usub", "smul", "umul")
    },
    **_family("G_F", "f=f", "sqrt floor ceil rint nearbyint canonicalize exp exp2 exp10 log log2 log10"),
    **_family("G_F", "f=f", "sin cos tan asin acos atan sinh cosh tanh"),
    **_family("G_F", "f=ff", "copysign pow atan2 minnum maxnum minimum maximum minimumnum maximumnum"),
    **_family("G_F", "f=fi", "powi ldexp"),
    **_family("G_", "f=fff", "fma fmuladd"),
    **_family("G_", "i=f", "lround llround"),
    **_family("G_INTRINSIC_", "f=f", "trunc round roundeven"),
    **_family("G_INTRINSIC_", "i=f", "lrint llrint"),
    "fabs": ("G_FABS", "f=f"),
    "frexp": ("G_FFREXP", "fi=f"),
    "modf": ("G_FMODF", "ff=f"),
    "sincos": ("G_FSIN", "ff=f"),
    "is.fpclass": ("G_IS_FPCLASS", "i=fi"),
    **dict.fromkeys(("expect", "expect.with.probability", "annotation"), ("COPY", "i=i")),
    **dict.fromkeys(("threadlocal.address", "ptr.annotation"), ("COPY", "p=p")),
    "is.constant": ("G_CONSTANT", "i="),
    "ptrmask": ("G_PTRMASK", "p=pi"),
    "stacksave": ("G_STACKSAVE", "p="),
    "stackrestore": ("G_STACKRESTORE", "=p"),
    "load.relative": ("G_PTR_ADD", "p=pi"),
    **_family("G_", "=", "trap"),
    **_family("G_", "=ppi", "memcpy memmove"),
    **_family("G_", "=pii", "memset"),
    "eh.sjlj.setjmp": ("G_INTRINSIC_W_SIDE_EFFECTS", "i=p"),
    "eh.sjlj.longjmp": ("G_INTRINSIC_W_SIDE_EFFECTS", "=p"),
}
_DROPPED = (
    "lifetime.start",
    "lifetime.end",
    "donothing",
    "prefetch",
    "sideeffect",
    "var.annotation",
    "fake.use",
)
_LITERALS = ("integer", "real", "zero", "undefined")
_OVERLOADS = re.compile(r"(\.(v\d+)?[ifp]\d+\w*)+$")


def intrinsic_name(instruction: IrInstruction) -> str:
    """Without `llvm.` and its types. Empty for anything but a call of an intrinsic."""
    callee = instruction.operands[0] if instruction.opcode == "call" else None
    if callee is None or callee.kind != "global" or not callee.text.startswith("llvm."):
        return ""
    return _OVERLOADS.sub("", callee.text).removeprefix("llvm.") or callee.text


def translate_intrinsic(operations: Operations, name: str, call: IrInstruction) -> list[Value]:
    callee, *arguments = call.operands
    if name in _DROPPED:
        return []
    if name in ACROSS_LANES:
        return [across_lanes(operations, name, call)]
    if name not in _INTRINSICS:
        raise IrError(f"the intrinsic `{callee.text}` is not supported")
    opcode, kinds = _INTRINSICS[name]
    if operations.selection.tables.opcode(REFINED.get(opcode, opcode)) is None:
        raise IrError(f"the intrinsic `{callee.text}` is not supported for this version of LLVM")
    operands = [operations.values.of(each) for each in arguments[: len(kinds.partition("=")[2])]]
    types = operations.layout.part_types(call.type)
    given = f"{''.join(each.kind for each in types)}={''.join(each.type.kind for each in operands)}"
    if given != kinds or not _do_types_agree(name, types, [each.type for each in operands]):
        raise IrError(f"`{callee.text}` does not take or give these types")
    if name.startswith("mem"):
        is_volatile = len(arguments) > 3 and arguments[3].text != "0"
        length = operations.code.resized(operands[2], operations.layout.index, "G_ZEXT")
        directions = ("store",) if name == "memset" else ("store", "load")
        node = operations.code.emit(opcode, *operands[:2], length, 0)
        node.memory = tuple(MemoryAccess(direction, None, 1, is_volatile) for direction in directions)
        return []
    if name == "is.constant":
        return [operations.code.constant(types[0], all(each.kind in _LITERALS for each in arguments))]
    return _results(operations, name, types, operands)


def _do_types_agree(name: str, results: list[Type], operands: list[Type]) -> bool:
    """Beyond their kinds."""
    if name.endswith(".with.overflow"):
        return {*operands} == {results[0]} and results[1] == BOOLEAN._replace(lanes=results[0].lanes)
    if name in ("scmp", "ucmp"):
        return operands[0] == operands[1]
    if name == "is.constant":
        return results == [BOOLEAN]
    if name == "is.fpclass":
        return results[0].element == BOOLEAN
    if name.startswith("mem") or name in ("load.relative", "eh.sjlj.setjmp"):
        return not any(type.lanes for type in (*results, *operands))
    types = {*results, *operands}
    return len(types) == len({type.kind for type in types})


def _results(operations: Operations, name: str, types: list[Type], operands: list[Value]) -> list[Value]:
    code, (opcode, _) = operations.code, _INTRINSICS[name]
    if name == "load.relative":
        return [code.apply(opcode, operands[0], _table_entry(operations, *operands))]
    if name == "fmuladd" and "G_FMA" not in operations.selection.patterns:
        return [code.apply("G_FADD", code.apply("G_FMUL", *operands[:2]), operands[2])]
    if name == "sincos":
        return [code.apply("G_FSIN", operands[0]), code.apply("G_FCOS", operands[0])]
    if name == "is.fpclass":
        if operands[1].constant is None:
            raise IrError("the classes of `llvm.is.fpclass` must be a constant")
        return code.values(opcode, types, operands[0], operands[1].constant)
    # llc does not infer this for the builtin, and may then update a spill slot that the second return needs.
    operations.routine.exposes_returns_twice |= name == "eh.sjlj.setjmp"
    named = [f"intrinsic(@llvm.{name})"] if opcode == "G_INTRINSIC_W_SIDE_EFFECTS" else []
    return code.values(opcode, types, *named, *operands)


def _table_entry(operations: Operations, table: Value, offset: Value) -> Value:
    """An entry of a relative table is a 32-bit distance from the table."""
    code, index = operations.code, operations.layout.index
    address = code.apply("G_PTR_ADD", table, code.resized(offset, index, "G_SEXT"))
    return code.resized(code.load(Type("i", 32), address, 0, 4), index, "G_SEXT")
