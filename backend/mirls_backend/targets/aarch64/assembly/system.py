"""System instructions, whose names depend on the subtarget's features."""

from mirls_backend.facets.symbols import Unprintable
from mirls_backend.targets.aarch64.assembly import registers
from mirls_backend.targets.aarch64.assembly.line import Line

_NAMED_HINTS = {"PACM": "pauth-lr", "CHKFEAT": "chk", "XPACLRI": "pauth"} | {
    action + key + modifier: "pauth"
    for action in ("PACI", "AUTI")
    for key in "AB"
    for modifier in ("1716", "SP", "Z")
}
_PAIR = "x0, x1"


def text(line: Line) -> str:
    """Empty if the opcode's template will do."""
    name = line.name
    match name:
        case "MRS" | "MRRS":
            return f"{name.lower()} {registers.spelt(line, 0, _PAIR)}, {_system_register(line, 1)}"
        case "MSR" | "MSRR":
            return f"{name.lower()} {_system_register(line, 0)}, {registers.spelt(line, 1, _PAIR)}"
        case "MSRpstatesvcrImm1":
            return ("smstop", "smstart")[line.number(1, 0, 1)] + (" sm", " za", "")[line.number(0, 1, 3) - 1]
        case "HINT":
            return _name(line, 0, line.number(0, 0, 127)) or f"hint #{line.number(0)}"
        case "SYSxt":
            return _maintenance(line)
        case "ZERO_M":
            return f"zero {{{_tiles(line.number(0, 0, 255))}}}"
        case "PRFMroW" | "PRFMroX" if line.number(0) >= 24:
            raise Unprintable  # These bits are an `rprfm`.
        case "SYSPxt" | "SYSPxt_XZR" | "SYSLxt":
            raise Unprintable  # The tables do not have their aliases.
    if name in _NAMED_HINTS and line.has_feature(_NAMED_HINTS[name]):
        return "chkfeat x16" if name == "CHKFEAT" else name.lower()
    return ""


def _name(line: Line, index: int | None, value: int) -> str:
    if (name := line.tables.printed_name(line.opcode, index, value)) is None:
        raise Unprintable
    return name


def _system_register(line: Line, index: int) -> str:
    value = line.number(index, 0, 0xFFFF)
    parts = f"S{value >> 14}_{value >> 11 & 7}_C{value >> 7 & 15}_C{value >> 3 & 15}_{value & 7}"
    return _name(line, index, value) or parts


def _maintenance(line: Line) -> str:
    """The tables have each alias as it is printed with `xzr`."""
    op1, crn, crm, op2 = (line.number(index, 0, high) for index, high in enumerate((7, 15, 15, 7)))
    alias, register = _name(line, None, op1 << 11 | crn << 7 | crm << 3 | op2), registers.spelt(line, 4)
    if alias and register != "xzr" and not alias.endswith("xzr"):
        raise Unprintable
    plain = f"sys #{op1}, c{crn}, c{crm}, #{op2}, {register}".removesuffix(", xzr")
    return alias.replace("xzr", register) or plain


def _tiles(mask: int) -> str:
    """A bit for each 64-bit tile, under the names of the largest tiles that make up the set."""
    if named := {0xFF: "za", 0x55: "za0.h", 0xAA: "za1.h"}.get(mask):
        return named
    if mask >> 4 == mask & 15:
        return ",".join(f"za{tile}.s" for tile in range(4) if mask >> tile & 1)
    return ", ".join(f"za{tile}.d" for tile in range(8) if mask >> tile & 1)
