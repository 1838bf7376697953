"""Instructions whose alias depends on arithmetic: moves of constants, masks and bit fields."""

import re

from mirls_backend.facets.symbols import Unprintable
from mirls_backend.targets.aarch64.assembly import registers, relocations
from mirls_backend.targets.aarch64.assembly.line import Line
from mirls_backend.targets.aarch64.assembly.numbers import mask, signed

_ELEMENTS = {8: "b", 16: "h", 32: "s", 64: "d"}


def text(line: Line) -> str:
    """Empty for other instructions."""
    name = line.name
    bits = 32 if re.search("Wr?i$", name) else 64
    if re.fullmatch(r"MOV[ZNK][WX]i", name):
        return _wide_move(line, bits)
    if re.fullmatch(r"[SU]?BFM[WX]ri", name):
        return _insertion(line, bits) if name[0] == "B" else _extraction(line, bits)
    if re.fullmatch(r"ORR[WX]ri", name) and line.physical(1).endswith("zr"):
        value = mask(line, 2, bits)
        return "" if min(halfwords(value, bits), halfwords(~value, bits)) < 2 else _move(line, value, bits)
    if re.fullmatch(r"(AND|EOR|ORR)_ZI", name):
        value, size = _element(mask(line, 2, 64), smallest=8)
        result, source = (f"{registers.spelt(line, index)}.{_ELEMENTS[size]}" for index in (0, 1))
        return f"{name[:3].lower()} {result}, {source}, #{value:#x}"
    return _broadcast_mask(line) if name == "DUPM_ZI" else ""


def halfwords(value: int, bits: int) -> int:
    """How many are not zero."""
    return sum(value >> shift & 0xFFFF != 0 for shift in range(0, bits, 16))


def _move(line: Line, value: int, bits: int) -> str:
    return f"mov {registers.spelt(line, 0)}, #{signed(value, bits)}"


def _wide_move(line: Line, bits: int) -> str:
    kind = line.name[3].lower()
    index = 2 if kind == "k" else 1
    head = f"mov{kind} {registers.spelt(line, 0)}"
    if not line.is_number(index):
        return f"{head}, #{relocations.spelt(line, index)}"
    value, shift = line.number(index, 0, 0xFFFF), line.number(index + 1, 0, bits - 16)
    if shift % 16:
        raise Unprintable
    result = ~(value << shift) if kind == "n" else value << shift
    # `mov` stands for the one encoding that an assembler would choose.
    if kind != "k" and (value or not shift) and (kind == "z" or halfwords(result, bits) > 1):
        return _move(line, result, bits)
    return f"{head}, #{value}" + (f", lsl #{shift}" if shift else "")


def _extraction(line: Line, bits: int) -> str:
    rotation, top = line.number(2, 0, bits - 1), line.number(3, 0, bits - 1)
    sign, result, source = line.name[0].lower(), registers.spelt(line, 0), registers.spelt(line, 1)
    part = {7: "b", 15: "h", 31: "w"}.get(top)
    if part and not rotation and top < bits - 1 and (sign == "s" or bits == 32):
        return f"{sign}xt{part} {result}, {registers.spelt(line, 1, 'w')}"
    if top == bits - 1:
        return f"{'asr' if sign == 's' else 'lsr'} {result}, {source}, #{rotation}"
    if sign == "u" and top + 1 == rotation:
        return f"lsl {result}, {source}, #{bits - rotation}"
    if top < rotation:
        return f"{sign}bfiz {result}, {source}, #{bits - rotation}, #{top + 1}"
    return f"{sign}bfx {result}, {source}, #{rotation}, #{top - rotation + 1}"


def _insertion(line: Line, bits: int) -> str:
    rotation, top = line.number(3, 0, bits - 1), line.number(4, 0, bits - 1)
    result, source = registers.spelt(line, 0), registers.spelt(line, 2)
    field = f"#{-rotation % bits}, #{top + 1}"
    if source[1:] == "zr" and (top < rotation or not rotation) and "v8.2a" in line.tables.features:
        return f"bfc {result}, {field}"
    if top < rotation:
        return f"bfi {result}, {source}, {field}"
    return f"bfxil {result}, {source}, #{rotation}, #{top - rotation + 1}"


def _element(value: int, smallest: int) -> tuple[int, int]:
    """The shortest element that the 64 bits repeat, and its size."""
    size = 64
    while size > smallest and value >> size // 2 == value % (1 << size // 2):
        size //= 2
        value >>= size
    return value, size


def _broadcast_mask(line: Line) -> str:
    """It is a `mov` unless `dup` could make the same constant."""
    whole, result = mask(line, 1, 64), registers.spelt(line, 0)
    elements = [_element(whole, smallest) for smallest in _ELEMENTS]
    numbers = [signed(*element) for element in elements]
    if any(number == signed(number, 8) or number == signed(number, 16) & ~255 for number in numbers):
        value, size = elements[0]
        return f"dupm {result}.{_ELEMENTS[size]}, #{value:#x}"
    (value, size), number = elements[1], numbers[1]
    shown = str(number) if number == signed(number, 16) else str(value) if value < 1 << 16 else hex(value)
    return f"mov {result}.{_ELEMENTS[size]}, #{shown}"
