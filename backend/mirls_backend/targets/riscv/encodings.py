"""How the assembler spells each encoded immediate. An empty text means that the value has no spelling."""

from mirls_backend.targets.riscv.register_lists import FIRST_LIST, LAST_LIST, listed_by
from mirls_backend.targets.riscv.vector_types import VectorType

ROUNDINGS = {0: "rne", 1: "rtz", 2: "rdn", 3: "rup", 4: "rmm", 7: "dyn"}

_QUARTERS = [base * quarters / 4 for base in (0.25, 0.5, 1) for quarters in (4, 5, 6, 7)]
_CONSTANTS = (
    *(-1.0, "min", 2**-16, 2**-15, 2**-8, 2**-7, 2**-4, 2**-3),
    *_QUARTERS,
    *(2.0, 2.5, 3.0, 4.0, 8.0, 16.0, 128.0, 256.0, 32768.0, 65536.0, "inf", "nan"),
)


def float_constant(index: int) -> str:
    """The operand of an `FLI`."""
    return str(_CONSTANTS[index]) if 0 <= index < len(_CONSTANTS) else ""


def fence_set(value: int) -> str:
    kinds = "".join(kind for place, kind in enumerate("iorw") if value & 8 >> place)
    return (kinds or "0") if 0 <= value < 16 else ""


def vector_type(value: int) -> str:
    """Bit 8 is `altfmt`, for elements of 8 and 16 bits."""
    width = value >> 3 & 7
    if not 0 <= value < 512 or value & 7 == 4 or width > (1 if value & 256 else 3):
        return ""
    return str(VectorType.of(value)).replace(",", "alt,", value >> 8)


def register_list(code: int) -> str:
    if not FIRST_LIST <= code <= LAST_LIST:
        return ""
    last = len(listed_by(code)) - 2
    return "{ra}" if last < 0 else "{ra, s0}" if last == 0 else f"{{ra, s0-s{last}}}"


def pushed_bytes(code: int, *, is_64_bit: bool) -> int:
    """The stack that a register list takes, which stays aligned."""
    return -(-len(listed_by(code)) * (8 if is_64_bit else 4) // 16) * 16


SPELLINGS = {
    "constant": float_constant,
    "predecessors": fence_set,
    "successors": fence_set,
    "vtype": vector_type,
    "list": register_list,
}
"""By the kind of operand."""
