"""Immediates. An example is how 2 and 1 are printed at that place, as in `lsl #2|lsl #1`."""

import re

from mirls_backend.facets.arm_family import CONDITIONS, SHIFT_WORDS, byte_mask, small_float
from mirls_backend.facets.symbols import Unprintable
from mirls_backend.targets.aarch64 import logical
from mirls_backend.targets.aarch64.assembly.line import Line

_SHIFTS = *SHIFT_WORDS, "msl"
_PATTERNS = {0: "pow2", 29: "mul4", 30: "mul3", 31: "all"} | {
    value: f"vl{value if value < 9 else 1 << value - 5}" for value in range(1, 14)
}
# These take eight bits and a shift by eight, and print the product.
_WITH_BYTE_SHIFT = r"(ADD|SUBR?|[SU]Q(ADD|SUB)|DUP)_ZI_.|CPY_ZP[mz]I_."


def spelt(line: Line, index: int, example: str, *, may_be_far: bool) -> str:
    if re.fullmatch(_WITH_BYTE_SHIFT, line.name):
        return _shifted_byte(line, index)
    if re.search(r"ro[WX]$", line.name) and index > 2:
        return _index_extension(line, index, example)
    allowed, value = line.tables.immediate_range(line.opcode, index), line.number(index)
    if allowed and not may_be_far and not allowed.min <= value <= allowed.max:
        raise Unprintable
    if (name := line.tables.printed_name(line.opcode, index, value)) is not None:
        return name or f"#{line.number(index, 0, 63)}"
    if scaled := re.fullmatch(r"(#?)(\d+)(?::(\d+))?\|#?(\d+)(?::\d+)?", example):
        return _scaled(line, index, scaled, has_range=allowed is not None)
    two = example.partition("|")[0]
    return _encoded(line, index, two) if two[:1].isdigit() else _named(line, index, two)


def _scaled(line: Line, index: int, example: re.Match[str], *, has_range: bool) -> str:
    """A number, or a range of slices such as `4:7`, that grows evenly with the value."""
    mark, two, last, one = example.groups()
    is_label = line.opcode.operands[index].kind == "pcrel"
    if mark and not is_label:
        raise Unprintable  # Some other value has a name.
    # llc cuts the immediate of `add` and `sub` to 12 bits.
    is_wide = (has_range or is_label) and not line.name.endswith(("Wri", "Xri"))
    value = line.number(index, -(1 << 31), 1 << 31) if is_wide else line.number(index, 0, 4095)
    first = int(two) + (value - 2) * (int(two) - int(one))
    return f"{mark}{first}" + (f":{first + int(last) - int(two)}" if last else "")


def _encoded(line: Line, index: int, two: str) -> str:
    match two:
        case "0x7" | "0x700000007":
            return hex(mask(line, index, 32 if two == "0x7" else 64))
        case "0x2":
            return hex(value) if (value := line.number(index, 0)) else "0"
        case "0x0000000000ff00":
            ones = byte_mask(line.number(index, 0, 255))
            return f"{ones:#016x}" if ones else "0" * 16
        case "2.25000000":
            return f"{small_float(line.number(index, 0, 255)):.8f}"
        case "1.0" | "2.0":
            return two if line.number(index, 0, 1) else "0.0" if line.name[1:4] in ("MAX", "MIN") else "0.5"
    raise Unprintable


def _named(line: Line, index: int, two: str) -> str:
    match two:
        case "hs":
            return CONDITIONS[line.number(index, 0, 15)]
        case "csync" if line.number(index) == 2:
            return two
        case "lsl #2" if line.number(index) in (0, 12) or not line.name.endswith("ri"):
            kind, amount = divmod(line.number(index, 0, 64 * len(_SHIFTS) - 1), 64)
            return f"{_SHIFTS[kind]} #{amount}"
        case "uxtb #2":
            kind, amount = divmod(line.number(index, 0, 63), 8)
            return f"{'us'[kind // 4]}xt{'bhwx'[kind % 4]}" + (f" #{amount}" if amount else "")
        case "vl2":
            return _PATTERNS.get(value := line.number(index, 0, 31), f"#{value}")
        case "vlx4":
            return f"vlx{2 << line.number(index, 0, 1)}"
        case "c2":
            return f"c{line.number(index, 0, 15)}"
        case "pldl2keep" if not line.name.startswith(("PRFM", "PRFUM")):
            value = line.number(index, 0, 15)
            name = f"p{('ld', 'st')[value >> 3]}l{(value >> 1 & 3) + 1}{('keep', 'strm')[value & 1]}"
            return f"#{value}" if value & 6 == 6 else name
    raise Unprintable


def mask(line: Line, index: int, bits: int) -> int:
    if (decoded := logical.decode(line.number(index), bits)) is None:
        raise Unprintable
    return decoded


def signed(value: int, bits: int) -> int:
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def _shifted_byte(line: Line, index: int) -> str:
    last = len(line.opcode.operands) - 1
    value, shift = line.number(last - 1, -128, 255), line.number(last)
    if shift not in (0, 8) or (shift and line.name.endswith("B")):
        raise Unprintable
    if index == last:
        return ", lsl #8" if shift and not value else ""
    return str((signed(value, 8) if line.name.startswith(("DUP", "CPY")) else value % 256) << shift)


def _index_extension(line: Line, index: int, example: str) -> str:
    is_signed, is_scaled = line.number(3, 0, 1), line.number(4, 0, 1)
    is_plain = not is_signed and line.name.endswith("X")
    if index == 3:
        return "lsl" if is_plain else f"{'us'[is_signed]}xt{line.name[-1].lower()}"
    return example.partition("|")[0] if is_scaled else ""
