"""The instructions of VFP, NEON and MVE that do one operation in each lane."""

import re

from mirls_backend.facets.arm_lanes import FLOATS, FUSED, LaneOperation, Shape, lane_operation, widened
from mirls_backend.facets.arm_prose import Arrangement, replace_slot, slots_of
from mirls_backend.tables import Opcode

_VFP = re.compile(r"(?:VFP_)?V([A-Z]+?)([HSD])")
_NEON = re.compile(
    r"(?:NEON_)?V(?P<mnemonic>[A-Z]+?)(?P<form>sl|z)?(?P<sign>su|si|ui|[suip])?"
    r"(?:v(?P<count>\d+)(?P<type>[if])(?P<bits>\d+)|(?P<short>[fh]?)(?P<size>8|16|32)?(?P<register>[dq])"
    r"|N(?P<round_register>[DQ])(?P<round_short>[fh]))"
)
_MVE = re.compile(
    r"MVE_V(?P<mnemonic>[A-Z]+?)(?P<form>_qr_?|_by_vec|_?imm|_lw)?(?P<side>bh|th)?"
    r"(?:(?P<sign>[sufip]?)(?P<bits>8|16|32)(?P<later>bh|th|[AMNPXZ])?)?"
)
_RENAMED = {
    **{f"C{relation}": f"CM{relation}" for relation in ("EQ", "GE", "GT", "LE", "LT")},
    **{"TST": "CMTST", "MVN": "NOT", "MOVN": "XTN", "QMOVN": "QXTN", "QMOVUN": "QXTUN", "RINTR": "RINTI"},
}
_SIGNED_NAMES = {
    **{"uCGE": "CMHS", "uCGT": "CMHI", "suQSHL": "SQSHLU", "siQSHL": "SQSHLI", "uiQSHL": "UQSHLI"},
    **{"suQMOVN": "SQXTUN", "pMUL": "PMUL", "pMULL": "PMULL", "RECPE": "URECPE", "RSQRTE": "URSQRTE"},
}
_MULTIPLY_ADDS = {"MA": "MLA", "MS": "MLS", "NMA": "NMLA", "NMS": "NMLS"}
_SIDES = {"bh": "even (bottom)", "th": "odd (top)"}


def _float_operation(mnemonic: str) -> LaneOperation | None:
    """`VFMA` is AArch64's `FMLA`, and `VMLA` the same with two roundings."""
    fused = _MULTIPLY_ADDS.get(mnemonic[1:]) if mnemonic.startswith("F") else None
    operation = lane_operation(f"F{fused or _RENAMED.get(mnemonic, mnemonic)}")
    if operation and not fused:
        return operation._replace(
            template=operation.template.replace(FUSED, "; the product is rounded first")
        )
    return operation


def _operation(mnemonic: str, sign: str) -> LaneOperation | None:
    if sign == "f":
        return _float_operation(mnemonic)
    name = _RENAMED.get(mnemonic, mnemonic)
    candidates = (
        _SIGNED_NAMES.get(sign + mnemonic, ""),
        sign.upper() + name,
        name,
        f"S{name}" * (name[0] == "Q"),
    )
    return next((found for each in candidates if each and (found := lane_operation(each))), None)


def _with_arm_names(template: str, letter: str = "") -> str:
    """ARM's manual calls a lone source `m`, and so also what a register shifts."""
    if "m" not in slots_of(template):
        return template.replace("{n", "{m")
    if letter and "{m:amount}" in template:
        template = replace_slot(replace_slot(template, "n", f"`{letter}m`"), "m", f"`{letter}n`")
        return f"{template} | {letter}m:shifted {letter}n:amount"
    return template


def _vfp(found: re.Match[str]) -> str:
    operation = _float_operation(found[1])
    return f"in {FLOATS[found[2]]} floating point, {_with_arm_names(operation.template)}" if operation else ""


def _neon_lanes(found: re.Match[str]) -> tuple[Arrangement, bool]:
    """With whether they hold floats."""
    if found["count"]:
        return Arrangement(int(found["count"]), int(found["bits"])), found["type"] == "f"
    short, register = found["short"] or found["round_short"], found["register"] or found["round_register"]
    bits = int(
        found["size"]
        or (16 if short == "h" else 8 if found["mnemonic"] in ("CNT", "MUL") and not short else 32)
    )
    return Arrangement((64 if register in "dD" else 128) // bits, bits), bool(short)


def _neon(found: re.Match[str], has_distance: bool) -> str:
    lanes, is_float = _neon_lanes(found)
    operation = _operation(found["mnemonic"], "f" if is_float else found["sign"] or "")
    if operation is None:
        return ""
    template, width = operation.template, lanes.length * lanes.bits
    if has_distance:
        template = replace_slot(template, "m", "the immediate `distance`")
    elif found["form"]:
        template = replace_slot(template, "m", "zero" if found["form"] == "z" else "lane `lane` of @")
    if operation.shape is Shape.BITWISE:
        return f"in {width}-bit vectors, {_with_arm_names(template)}"
    if operation.shape is not Shape.SAME and operation.shape is not Shape.FLOAT and width == 64:
        lanes = Arrangement(lanes.length, 2 * lanes.bits)
    if operation.shape in (Shape.LONG, Shape.WIDE):
        template += widened(operation, f"the {lanes.bits // 2}-bit lanes")
    return (
        f"in {lanes.each('floating-point ' * is_float)}, "
        f"{_with_arm_names(template, 'D' if width == 64 else 'Q')}"
    )


def _mve(found: re.Match[str], has_distance: bool) -> str:
    mnemonic, sign, form = found["mnemonic"], found["sign"] or "", found["form"] or ""
    side, bits = found["side"] or found["later"] or "", int(found["bits"] or 32)
    if side.isupper():
        mnemonic, side = mnemonic + side, ""
    elif mnemonic in ("MULLB", "MULLT"):
        mnemonic, side = "MULL", "bh" if mnemonic[-1] == "B" else "th"
    if form == "_lw" or (has_distance and mnemonic == "QSHL"):
        sign = "" if form == "_lw" else f"{sign}i"
    operation = _operation(mnemonic, sign)
    if operation is None or bool(side) != (operation.shape in (Shape.LONG, Shape.NARROW)):
        return ""
    template = operation.template
    if has_distance:
        template = replace_slot(template, "m", "the immediate `distance`")
    elif form.startswith("_qr"):
        template = replace_slot(template, "m", "the scalar @")
    if operation.shape is Shape.BITWISE:
        return f"in 128-bit vectors, {_with_arm_names(template)}"
    if operation.shape is Shape.LONG:
        template, bits = template + widened(operation, f"the {_SIDES[side]} {bits}-bit lanes"), 2 * bits
    elif side:
        template += (
            f"; the results go to the {_SIDES[side]} {bits // 2}-bit lanes of {{d}}, and the others are kept"
        )
    where = Arrangement(128 // bits, bits).each("floating-point " * (sign == "f"))
    return f"in {where}, {_with_arm_names(template, 'Q' * (form == '_by_vec'))}"


def template(opcode: Opcode, has_distance: bool) -> str:
    if found := _MVE.fullmatch(opcode.name):
        return _mve(found, has_distance)
    if found := _NEON.fullmatch(opcode.name):
        return _neon(found, has_distance)
    found = _VFP.fullmatch(opcode.name)
    return _vfp(found) if found else ""
