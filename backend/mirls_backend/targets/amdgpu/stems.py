"""What an opcode's name tells. Capitals name the operation; lower case marks a form or an encoding."""

from mirls_backend.tables import Opcode
from mirls_grammar.lazy_pattern import lazy_pattern

_MARK = lazy_pattern(r"_([a-z][a-z0-9]*|16bank)")
# Some encodings have their mnemonic and then their pseudo, as `V_ADD_NC_I16V_ADD_I16` has.
_MNEMONIC_IN_FRONT = lazy_pattern(r"^V_\w+\d(?=V_)")
_ENDS_IN_FLOAT = lazy_pattern(r"_(BF16|F16|F32|F64)(_OP_SEL|_PSEUDO|_COND_IMM_\w+)?$|_MIX")
_INTEGER_SOURCES = (
    (lazy_pattern(r"V_(LDEXP|TRIG_PREOP|CMPX?_CLASS|CVT_PKACCUM|CVT_PK_U8|CVT_SR_(?!PK))"), (1, 2)),
    (lazy_pattern(r"V_CVT_SR_PK_"), (2,)),
    (lazy_pattern(r"V_CVT_SCALEF32_SR_"), (1,)),
)


def stem(opcode: Opcode) -> str:
    """`V_ADD_F32` for `V_ADD_F32_e64_gfx10`."""
    return _MNEMONIC_IN_FRONT.sub("", _MARK.sub("", opcode.name))


def marks(opcode: Opcode) -> list[str]:
    """`e64` and `gfx10` for `V_ADD_F32_e64_gfx10`."""
    return _MARK.findall(opcode.name)


def operation_at(opcode: Opcode, operand: str) -> str:
    """The stem. Of a dual issue, it is that of the half to which an operand such as `src0Y` belongs."""
    name = stem(opcode)
    if not name.startswith("V_DUAL_"):
        return name
    first, _, second = name.removeprefix("V_DUAL_").partition("_X_")
    has_constant = operand in ("imm", "bitop3") and second.startswith(("FMAAK", "FMAMK", "BITOP"))
    return f"V_{second if 'Y' in operand or has_constant else first}"


def float_type(operation: str, source: int) -> str:
    """Such as `F32`, if the source of that number is a float; otherwise empty."""
    if any(source in numbers and pattern.match(operation) for pattern, numbers in _INTEGER_SOURCES):
        return ""
    if operation.startswith("V_CVT_SCALEF32") and source > 0 and not _ENDS_IN_FLOAT.search(operation):
        return "F32"
    found = _ENDS_IN_FLOAT.search(operation)
    return (found[1] or "F32") if found else ""


def has_sign(operation: str, source: int) -> bool:
    """Whether the source can take `neg` and `abs`. Those of a select are taken to be floats."""
    return bool(float_type(operation, source)) or "CNDMASK" in operation
