"""The immediates of ARM and Thumb instructions that compute."""

from collections.abc import Iterable

from mirls_backend.facets.arm_family import (
    SHIFT_WORDS,
    SMALL_FLOAT,
    condition_name,
    rotate_right,
    scaled,
    shift_meaning,
)
from mirls_backend.facets.layouts import (
    Field,
    between,
    bit_pattern,
    by_name,
)
from mirls_backend.facets.limits import Limit
from mirls_backend.tables import Opcode

SHIFTS = ("", "asr", "lsl", "lsr", "ror", "rrx")
_WORD = 0xFFFFFFFF


def is_shift(kind: int, distance: int) -> bool:
    name = SHIFTS[kind] if kind < len(SHIFTS) else None
    return name is not None and 0 <= distance <= {"": 0, "rrx": 0, "asr": 32, "lsr": 32}.get(name, 31)


def shift_words(kind: int, distance: int) -> str:
    """A distance of 0 is how a shift right by 32 is encoded, and `rrx` too."""
    name = SHIFTS[kind]
    if name == "rrx" or (name == "ror" and not distance):
        return "`rrx`: rotate right by 1 through the carry flag"
    return shift_meaning(name or "lsl", distance or 32 * name.endswith("sr"))


def _is_word(value: int) -> bool:
    return -(1 << 31) <= value <= _WORD


def _arm_rotation(value: int) -> int | None:
    """How far to the right a byte must be rotated to give the value."""
    rotations = range(0, 32, 2) if _is_word(value) else ()
    return next((n for n in rotations if rotate_right(value & _WORD, 32 - n, 32) < 256), None)


def _arm_words(value: int) -> str:
    rotation = _arm_rotation(value)
    if not rotation:
        return ""
    return f"the byte `{rotate_right(value & _WORD, 32 - rotation, 32):#x}` rotated right by {rotation}"


def _thumb_parts(value: int) -> str | None:
    """How Thumb-2 makes the value out of a byte; None if it cannot."""
    word = value & _WORD
    if not _is_word(value):
        return None
    if word < 256:
        return ""
    distance = word.bit_length() - 8
    if word >> distance << distance == word:
        return f"the byte `{word >> distance:#x}` shifted left by {distance}"
    for pattern, places in (
        (0x01010101, "every byte"),
        (0x00010001, "bytes 0 and 2"),
        (0x01000100, "bytes 1 and 3"),
    ):
        if word % pattern == 0 and word // pattern < 256:
            return f"`{word // pattern:#x}` in {places}"
    return None


def _is_inverted_run(value: int) -> bool:
    run = ~value & _WORD
    return _is_word(value) and run != 0 and (run + (run & -run)) & run == 0


def _run_words(value: int) -> str:
    run = ~value & _WORD
    return f"bits {(run & -run).bit_length() - 1} to {run.bit_length() - 1}"


def _up_to(most: int, role: str = "") -> Field:
    return Field(role, between(0, most))


CONDITION = Field("condition", between(0, 14), condition_name)
_ARM_CONSTANT = Field(
    limit=Limit(lambda value: _arm_rotation(value) is not None, "a byte rotated by an even distance"),
    meanings=_arm_words,
)
_THUMB_CONSTANT = Field(
    limit=Limit(lambda value: _thumb_parts(value) is not None, "a byte that is shifted left or repeated"),
    meanings=lambda value: _thumb_parts(value) or "",
)
_KINDS = "1 for `asr`, 2 for `lsl`, 3 for `lsr` or 4 for `ror`"
_SHIFT = Field(
    "shift",
    limit=Limit(lambda value: is_shift(value & 7, value >> 3), f"8 times a distance below 32, plus {_KINDS}"),
    meanings=lambda value: shift_words(value & 7, value >> 3),
    offered=(*(8 * distance + kind for kind in (2, 3, 1, 4) for distance in range(1, 32)), 5),
)
_REGISTER_SHIFT = Field(
    "shift",
    limit=Limit(range(1, 5).__contains__, _KINDS),
    meanings={
        kind: f"`{SHIFTS[kind]}`: {SHIFT_WORDS[SHIFTS[kind]]} by the register" for kind in (2, 3, 1, 4)
    },
)
_ROTATION = Field("rotation", between(0, 3), lambda value: shift_meaning("ror", 8 * value), offered=range(4))
_BIT_FIELD = Field(
    "inverted mask", limit=Limit(_is_inverted_run, "all ones but for one run of zeros"), meanings=_run_words
)
_WIDTH = Field("width less one", between(0, 31), lambda value: f"a width of {value + 1}")
_SATURATION_SHIFT = Field(
    "shift",
    between(0, 63),
    lambda value: shift_words(1 if value & 32 else 2, value & 31),
    offered=range(64),
)


def block_mask(mnemonic: str) -> Field:
    """The lowest bit that is set ends the block, and each bit above it is 0 for "then" and 1 for "else"."""

    def words(value: int) -> str:
        later = f"{value:04b}".rstrip("0")[:-1].replace("0", "t").replace("1", "e")
        return f"`{mnemonic}{later}`: {', '.join('then' if each == 't' else 'else' for each in f't{later}')}"

    return Field("mask", between(1, 15), words, offered=(8, 4, 12, 2, 6, 10, 14, *range(1, 16, 2)))


def _words_from_sp(most: int) -> Field:
    return scaled(4, (0, most))._replace(role="")


ALU = "(AD[CD]|AND|BIC|EOR|OR[NR]|RS[BC]|SBC|SUB|(?:ADD|SUB|RSB)S|CMNz?|CMP|TEQ|TST)"
_ARM = (
    (rf"{ALU}ri|M(OV|VN)(CC)?i", [_ARM_CONSTANT]),
    (rf"{ALU}rsi|M(OV|VN)(CC)?si", [_SHIFT]),
    (rf"{ALU}rsr|M(OV|VN)(CC)?sr", [_REGISTER_SHIFT]),
)
_THUMB2 = (
    (rf"{ALU}ri|M(OV|VN)(CC)?i|(ADD|SUB)spImm", [_THUMB_CONSTANT]),
    (rf"{ALU}rs|MVNs", [_SHIFT]),
    (r"(ADD|SUB)(ri|spImm)12", [_up_to(4095)]),
    (r"(LSL|ROR)ri|MOVCC(lsl|ror)", [_up_to(31, "distance")]),
    (r"[AL]SRri|MOVCC[al]sr", [_up_to(32, "distance")]),
    (r"IT", [CONDITION, block_mask("it")]),
    (r"CS(EL|INC|INV|NEG)", [CONDITION]),
)
_ARM_AND_THUMB2 = (
    (r"MOV(T|CC)?i16", [_up_to(65535)]),
    (r"MOV(CC)?i32imm", [Field("", bit_pattern(32))]),
    (r"[SU]XTA?(B|H|B16)", [_ROTATION]),
    (r"[SU]BFX", [_up_to(31, "lowest bit"), _WIDTH]),
    (r"BF[CI]", [_BIT_FIELD]),
    (r"PKH(BT|TB)", [_up_to(32, "distance")]),
    (r"SSAT", [_WIDTH._replace(role="bits less one"), _SATURATION_SHIFT]),
    (r"USAT", [_up_to(31, "bits"), _SATURATION_SHIFT]),
    (r"SSAT16", [_WIDTH._replace(role="bits less one", allowed=between(0, 15))]),
    (r"USAT16", [_up_to(15, "bits")]),
)
_THUMB1 = (
    (r"(ADD|SUB)i3", [_up_to(7)]),
    (r"(ADD|SUB|MOV|CMP)i8|SVC|BKPT|UDF", [_up_to(255)]),
    (r"LSLri", [_up_to(31, "distance")]),
    (r"[AL]SRri", [_up_to(32, "distance")]),
    (r"(ADD|SUB)spi", [_words_from_sp(127)]),
    (r"ADDrSPi", [_words_from_sp(255)]),
)


def _prefixed(prefix: str, rows: Iterable[tuple[str, list[Field]]]) -> list[tuple[str, list[Field]]]:
    return [(f"{prefix}(?:{pattern})", fields) for pattern, fields in rows]


_THUMB = (*_prefixed("t2", (*_THUMB2, *_ARM_AND_THUMB2)), *_prefixed("t", _THUMB1))
_OTHERS = (*_ARM, *_ARM_AND_THUMB2, (r"FCONST.", [SMALL_FLOAT]), (r"BCCZ?i64", [CONDITION]))
_SYSTEM = ("DMB", "DSB", "ISB", "DBG", "HINT")


def _system(name: str) -> Field:
    from mirls_backend.facets.arm_system import BARRIERS, HINTS

    if name == "HINT":
        return Field("hint", meanings=HINTS)
    meanings = {"DBG": {}, "ISB": {15: "`sy`: full system"}}.get(name, BARRIERS)
    return Field("" if name == "DBG" else "barrier", between(0, 15), meanings)


def immediates_of(opcode: Opcode) -> list[Field]:
    if opcode.name.endswith(_SYSTEM):
        return [_system(opcode.name.lstrip("t2"))]
    return by_name(opcode, _THUMB if opcode.name.startswith("t") else _OTHERS) or []
