"""The intrinsics that make one value of a vector's lanes. clang's vectoriser ends its loops with them."""

from functools import partial, reduce

from mirls_backend.selector.code import BOOLEAN, Type, Value
from mirls_backend.selector.translate.operations import Operations
from mirls_grammar.llvm_ir.syntax import IrError, IrInstruction

_ON_INTEGERS = ("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")
_OPCODES = {
    **{
        f"vector.reduce.{name}": f"G_{name.upper()}"
        for name in (*_ON_INTEGERS, "fadd", "fmul", "fminimum", "fmaximum")
    },
    "vector.reduce.fmin": "G_FMINNUM",
    "vector.reduce.fmax": "G_FMAXNUM",
}
_FIRST_SET, _LAST_ACTIVE = "experimental.cttz.elts", "experimental.vector.extract.last.active"
ACROSS_LANES = frozenset({*_OPCODES, _FIRST_SET, _LAST_ACTIVE})


def across_lanes(operations: Operations, name: str, call: IrInstruction) -> Value:
    code, result = operations.code, operations.layout.value_type(call.type)
    operands = [operations.values.of(each) for each in call.operands[1:]]
    if result.lanes or not _is_well_typed(name, result, [each.type for each in operands]):
        raise IrError(f"`{call.operands[0].text}` does not take or give these types")
    lanes = [[operations.lane(each, n) for n in range(each.type.lanes)] or [each] for each in operands]
    if name == _FIRST_SET:
        found = code.constant(result, len(lanes[0]))
        for number, lane in reversed(list(enumerate(lanes[0]))):
            found = code.choose(code.test("eq", lane, 0), found, number)
    elif name == _LAST_ACTIVE:
        found = operands[2]
        for lane, is_active in zip(lanes[0], lanes[1], strict=True):
            found = code.choose(is_active, lane, found)
    else:
        # In order, which is right for floats too.
        found = reduce(partial(code.apply, _OPCODES[name]), [lane for each in lanes for lane in each])
    return found


def _is_well_typed(name: str, result: Type, operands: list[Type]) -> bool:
    count = max((each.lanes for each in operands), default=0)
    vector = result._replace(lanes=count)
    if name == _FIRST_SET:
        return count > 0 and operands[1:] == [BOOLEAN] and result.kind == operands[0].kind == "i"
    if name == _LAST_ACTIVE:
        return count > 0 and operands == [vector, BOOLEAN._replace(lanes=count), result]
    start = [result] * (_OPCODES[name] in ("G_FADD", "G_FMUL"))
    kind = "f" if _OPCODES[name].startswith("G_F") else "i"
    return count > 0 and operands == [*start, vector] and result.kind == kind
