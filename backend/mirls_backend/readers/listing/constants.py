"""The types of a constant pool's entries, which a listing leaves out."""

import re
import struct

_BY_PREFIX = {"0xH": "half", "0xR": "bfloat", "0xK": "x86_fp80", "0xL": "fp128", "0xM": "ppc_fp128"}
_BY_DIGITS = {4: "half", 8: "float", 16: "double", 20: "x86_fp80", 32: "fp128"}
_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "fp128": 128, "ptr": 64}


def typed(value: str, size: int) -> str | None:
    """`size` is a guess, in bytes. None for what only the target can read."""
    kind = _type_of(value, size)
    return f"{kind} {value}" if kind else None


def _type_of(value: str, size: int) -> str | None:
    if "%" in value:
        return None
    if splat := re.match(r"splat \((\w+) ", value):
        bits = _BITS.get(splat[1]) or int(re.sub(r"\D", "", splat[1])[:4] or 8)
        return f"<{max(size * 8 // max(bits, 1), 1)} x {splat[1]}>"
    if listed := re.fullmatch(r"([<\[])(\w+) [^<\[({]*([>\]])", value):
        return f"{listed[1]}{value.count(',') + 1} x {listed[2]}{listed[3]}"
    if re.fullmatch(r"-?\d{1,200}", value):
        return f"i{max(size * 8, 1 << (int(value).bit_length() - 1).bit_length())}"
    if value in ("zeroinitializer", "undef", "poison"):
        return f"<{size} x i8>"
    if value == "null" or re.fullmatch(r'@(?:[-\w$.]+|"[^"]*")', value):
        return "ptr"
    if re.fullmatch("f0x[0-9A-F]+", value):
        return _BY_DIGITS.get(len(value) - 3)
    if value[:3] in _BY_PREFIX:
        return _BY_PREFIX[value[:3]]
    if re.fullmatch(r"0x[0-9A-F]{1,16}|-?\d+\.\d+(?:e[-+]\d+)?|[-+](?:inf|[qs]?nan.*)", value):
        return "float" if size <= 4 and _fits_float(value) else "double"
    return None


def _fits_float(value: str) -> bool:
    if value.startswith("0x"):
        return int(value, 16) % (1 << 29) == 0
    try:
        return bool(struct.unpack("f", struct.pack("f", float(value)))[0] == float(value))
    except (ValueError, OverflowError):
        return "nan" in value
