"""Words for an operand's place, and for what belongs there."""

from collections.abc import Sequence

from mirls_backend.facets.roles import Roles
from mirls_backend.model import Target
from mirls_backend.tables import Opcode


def place(target: Target, opcode: Opcode, index: int) -> str:
    """Such as "operand 3 (index) of `L`". Operands count from 0, results included, as they do in llc."""
    role = Roles.of(target).roles(opcode)[index] if index < len(opcode.operands) else ""
    return f"operand {index}{f' ({role})' if role else ''} of `{opcode.name}`"


def expectation(target: Target, opcode: Opcode, index: int) -> str:
    operand = opcode.operands[index]
    if operand.register_class is not None:
        absent = " or `$noreg`" if Roles.of(target).may_be_absent(opcode, index) else ""
        return f"a register of class `{operand.register_class.name}`{absent}"
    if index < opcode.num_defs or operand.kind in ("register", "generic"):
        return "a register"
    if operand.kind == "pcrel":
        return "a block or symbol"
    return "an operand" if operand.kind == "unknown" else "an immediate"


def parameters(opcode: Opcode, roles: Sequence[str]) -> list[str]:
    names = []
    for operand, role in zip(opcode.operands, roles, strict=True):
        kind = operand.register_class.name if operand.register_class else ""
        fallback = {"generic": "register", "register": "register", "pcrel": "label", "unknown": "operand"}
        names.append(":".join(filter(None, (role, kind))) or fallback.get(operand.kind, "immediate"))
    return names


def signature(target: Target, opcode: Opcode, roles: Sequence[str] = ()) -> str:
    """Such as "result:gr32bit = L base:addr64bit, displacement, index:addr64bit"."""
    names = parameters(opcode, roles or Roles.of(target).roles(opcode))
    results, inputs = names[: opcode.num_defs], names[opcode.num_defs :] + ["..."] * opcode.is_variadic
    return f"{', '.join(results)}{' = ' if results else ''}{opcode.name} {', '.join(inputs)}".rstrip()
