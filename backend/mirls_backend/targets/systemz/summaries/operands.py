"""Words for the operands of an opcode, which a family's template may use."""

from mirls_backend.tables import Opcode, OperandInfo
from mirls_backend.targets.systemz.addresses import addresses_of
from mirls_backend.targets.systemz.kinds import kinds_of

_REGISTERS = {
    "grh32bit": "the high word of a register",
    "grx32bit": "a low or high word register",
    "gr128bit": "a register pair",
    "fp128bit": "a floating-point register pair",
    "vr128bit": "a vector register",
}
_SIZES = {1: "a byte", 2: "a halfword", 4: "a word", 8: "a doubleword", 16: "16 bytes"}


def operand_words(opcode: Opcode) -> dict[str, str]:
    """`first` is `lhs` or operand 0, `memory` the access, and `second` the last input, of any kind.

    `signed` and `unsigned` are `second`, with the extension that it gets if it is the narrower.
    """
    if not opcode.operands:
        return {}
    kinds = kinds_of(opcode)
    first, last = opcode.operands[kinds.index("lhs") if "lhs" in kinds else 0], opcode.operands[-1]
    # Two registers are told apart by their names.
    lhs, rhs = (" (`lhs`)", " (`rhs`)") if kinds[-1] == "rhs" else ("", "")
    addresses = addresses_of(opcode)
    size = addresses[0].size if addresses else None
    memory = f"{_SIZES[size]} in memory" if size in _SIZES else "memory"
    if last.kind == "immediate":
        second, bits = "an immediate", None
    elif last.kind == "memory":
        second, bits = memory, size and 8 * size
    else:
        second, bits = _register(last) + rhs, last.register_class.size_bits if last.register_class else None
    own_bits = first.register_class.size_bits if first.register_class else 0
    is_narrower = bits and bits < own_bits <= 64
    return {
        "first": memory if first.kind == "memory" else _register(first) + lhs,
        "memory": memory,
        "rhs": "`rhs`" if "rhs" in kinds else "a number in memory",
        "second": second,
        "signed": f"{second}, sign-extended," if is_narrower else second,
        "unsigned": f"{second}, zero-extended," if is_narrower else second,
    }


def _register(operand: OperandInfo) -> str:
    found = operand.register_class
    if found is None:
        return "an operand"
    if found.name.startswith("vr") and found.size_bits < 128:
        return f"the first {found.size_bits} bits of a vector register"
    kind = "floating-point register" if found.name.startswith("fp") else "register"
    return _REGISTERS.get(found.name, f"a {found.size_bits}-bit {kind}")
