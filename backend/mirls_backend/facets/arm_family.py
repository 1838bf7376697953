"""Encodings that ARM and AArch64 share."""

from mirls_backend.facets.layouts import Field, between, names
from mirls_backend.tables import Subtarget

condition_name = names(
    "`eq`: equal",
    "`ne`: not equal",
    "`hs`: unsigned higher or same",
    "`lo`: unsigned lower",
    "`mi`: negative",
    "`pl`: positive or zero",
    "`vs`: overflow",
    "`vc`: no overflow",
    "`hi`: unsigned higher",
    "`ls`: unsigned lower or same",
    "`ge`: signed greater or equal",
    "`lt`: signed less",
    "`gt`: signed greater",
    "`le`: signed less or equal",
    "`al`: always",
    "`nv`: always",
)
CONDITIONS = tuple(words[1:3] for words in condition_name.values())


SHIFT_WORDS = {
    "lsl": "shift left",
    "lsr": "logical shift right",
    "asr": "arithmetic shift right",
    "ror": "rotate right",
}


def shift_meaning(kind: str, distance: int) -> str:
    return f"`{kind} #{distance}`: {f'{SHIFT_WORDS[kind]} by {distance}' if distance else 'no shift'}"


def small_float(encoded: int) -> float:
    """A sign, three bits of exponent and four of fraction."""
    exponent = (encoded >> 4 & 7 ^ 4) - 3
    return (-1 if encoded >> 7 else 1) * (16 + (encoded & 15)) / 16 * 2.0**exponent


SMALL_FLOAT = Field(
    "encoded float",
    between(0, 255),
    lambda value: f"`#{small_float(value)}`: a floating-point constant",
    offered=(*range(112, 128), *range(112), *range(240, 256), *range(128, 240)),
)


def byte_mask(value: int) -> int:
    return sum(255 << 8 * bit for bit in range(8) if value >> bit & 1)


def angles(*degrees: int) -> Field:
    return Field("rotation", meanings=names(*(f"`#{each}`: rotate by {each} degrees" for each in degrees)))


def conditional_alias(text: str) -> str:
    """With one source, `csinc`, `csinv` and `csneg` are named for what the opposite condition does."""
    mnemonic, result, first, second, condition = text.replace(",", "").split()
    if first != second or condition in CONDITIONS[14:]:
        return text
    opposite = CONDITIONS[CONDITIONS.index(condition) ^ 1]
    if first in ("zr", "wzr", "xzr") and mnemonic != "csneg":
        return f"{'cset' if mnemonic == 'csinc' else 'csetm'} {result}, {opposite}"
    return f"c{mnemonic[2:]} {result}, {first}, {opposite}"


def rotate_right(value: int, distance: int, bits: int) -> int:
    return (value >> distance | value << bits - distance) & (1 << bits) - 1


def scaled(unit: int, allowed: tuple[int, int] | None = None) -> Field:
    """A displacement that counts units of so many bytes."""
    field = Field("displacement", between(*allowed) if allowed else None, unit=unit)
    return field if unit == 1 else field._replace(meanings=lambda n: f"{n * unit} bytes, in units of {unit}")


def is_darwin(tables: Subtarget) -> bool:
    return tables.os in ("darwin", "macosx", "ios", "tvos", "watchos", "xros", "bridgeos", "driverkit")
