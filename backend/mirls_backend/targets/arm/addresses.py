"""ARM's addressing modes: what the number in an address may be, and how many bytes it stands for."""

from collections.abc import Callable

from mirls_backend.facets.arm_family import scaled, shift_meaning
from mirls_backend.facets.layouts import (
    Field,
    between,
)
from mirls_backend.facets.limits import Limit
from mirls_backend.tables import Opcode
from mirls_backend.targets.arm.operations import is_shift, shift_words
from mirls_grammar.named_tuple import NamedTuple


class Mode(NamedTuple):
    field: Field
    to_bytes: Callable[[int], int] | None = None
    """None if the number is about an index register."""
    index_may_be_absent: bool = False


def _in_bytes(least: int, most: int, step: int = 1, *, is_verified: bool = False) -> Mode:
    return Mode(Field("displacement", between(least, most, step, is_verified=is_verified)), int)


def _in_units(unit: int, most: int) -> Mode:
    return Mode(scaled(unit, (0, most)), lambda value: value * unit)


def _sign_and_size(bits: int, unit: int = 1, *, end: int = 0) -> Mode:
    """The bit above the size means "subtract". An access that updates its base may have further bits."""
    sign = 1 << bits

    def to_bytes(value: int) -> int:
        return value % sign * (-unit if value & sign else unit)

    units = "bytes" if unit == 1 else f"{unit}-byte units"
    words = f"a count of {units} below {sign}, plus {sign} to subtract it"
    limit = Limit(lambda value: 0 <= value < (end or 2 * sign), words)
    field = Field("displacement", limit=limit, meanings=lambda value: f"an offset of {to_bytes(value)} bytes")
    return Mode(field, to_bytes, index_may_be_absent=True)


def _shifted_index(end: int) -> Mode:
    def accepts(value: int) -> bool:
        return 0 <= value < end and is_shift(value >> 13 & 7, value & 4095)

    def explain(value: int) -> str:
        spelling, _, shift = shift_words(value >> 13 & 7, value & 4095).strip("`").partition("`: ")
        sign, verb = ("-", "subtract") if value & 4096 else ("", "add")
        return f"`{sign}{spelling}`: {verb} the index, with {shift}"

    words = (
        "a distance below 32, plus 4096 to subtract the index, plus 8192 times a kind of shift from 1 to 5"
    )
    shifts = [0, *(kind << 13 | distance for kind in (2, 3, 1, 4) for distance in range(1, 32))]
    offered = [sign | shift for sign in (0, 4096) for shift in shifts]
    return Mode(Field("shift", limit=Limit(accepts, words), meanings=explain, offered=offered))


_ALIGNMENTS = {
    0: "no alignment is promised",
    **{size: f"`:{8 * size}`: the address is aligned to {size} bytes" for size in (2, 4, 8, 16, 32)},
}
_TWELVE_BITS = _in_bytes(-4095, 4095)
_BY_NUMBER = {
    3: _sign_and_size(8),
    5: _sign_and_size(8, 4),
    6: Mode(Field("alignment", meanings=_ALIGNMENTS), lambda value: 0),
    7: _in_units(1, 31),
    8: _in_units(2, 31),
    9: _in_units(4, 31),
    10: _in_units(4, 255),
    11: _in_bytes(0, 4095, is_verified=True),
    12: _in_bytes(-255, 255, is_verified=True),
    13: _in_bytes(0, 255, is_verified=True),
    14: _in_bytes(-255, -1, is_verified=True),
    15: Mode(Field("shift", between(0, 3), lambda value: shift_meaning("lsl", value), offered=range(4))),
    16: _TWELVE_BITS,
    17: _in_bytes(-1020, 1020, 4, is_verified=True),
    18: _TWELVE_BITS,
    19: _sign_and_size(8, 2),
    20: _in_units(4, 255),
    21: _in_bytes(-508, 508, 4, is_verified=True),
    22: _in_bytes(-254, 254, 2, is_verified=True),
    23: _in_bytes(-127, 127, is_verified=True),
}
"""By the number in the opcode's flags."""
_BY_SUFFIX = {
    "rs": _shifted_index(1 << 16),
    "_REG": _shifted_index(1 << 18),
    "_PRE_IMM": _TWELVE_BITS,
    "_POST_IMM": _sign_and_size(12, end=1 << 18),
}
"""ARM's own word and byte accesses, which the flags do not tell apart."""
_UPDATING_HALFWORD = _sign_and_size(8, end=1 << 11)


def mode_of(opcode: Opcode) -> Mode | None:
    number, name = opcode.ts_flags & 31, opcode.name
    if number in (0, 2) and name.startswith(("LDR", "STR", "PL")):
        return next((mode for suffix, mode in _BY_SUFFIX.items() if name.endswith(suffix)), None)
    if number == 3 and opcode.num_defs and ("_P" in name or "T" in name[3:]):
        return _UPDATING_HALFWORD if "_P" in name else None
    return _BY_NUMBER.get(number)


def address_parts(opcode: Opcode) -> tuple[list[int], int | None]:
    """The positions of the base and index registers, and of the number."""
    registers: list[int] = []
    for index, operand in enumerate(opcode.operands):
        if operand.kind == "memory":
            if operand.register_class is None:
                return registers, index
            registers.append(index)
    return registers, None
