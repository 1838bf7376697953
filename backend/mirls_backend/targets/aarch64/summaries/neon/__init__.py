"""NEON, and the scalar floating-point instructions that do what one of its lanes does."""

import re

from mirls_backend.facets.arm_lanes import FLOATS, LaneOperation, Shape, lane_operation, widened
from mirls_backend.facets.arm_prose import Arrangement, fill, replace_slot, slots_of
from mirls_backend.tables import Opcode
from mirls_backend.targets.aarch64.elements import BITS
from mirls_backend.targets.aarch64.summaries.neon.families import FAMILIES

_ARRANGEMENT = re.compile(r"v(\d+)(?:(?:i|b?f)(\d+)|([bhsd]))")
_LANEWISE = re.compile(
    r"(?P<mnemonic>[A-Z][A-Z\d]*?)(?:v\d+[if]\d+(?:_v\d+i\d+)?|(?P<scalar>[bhsd]|i?(?:16|32|64))|(?P<float>[HSD])r+)"
    r"(?P<form>_shift|_indexed|rz)?"
)


def arrangement(name: str) -> Arrangement | None:
    """The first that the name spells."""
    found = _ARRANGEMENT.search(name)
    return found and Arrangement(int(found[1]), int(found[2] or BITS[found[3].upper()]))


def _scalar_bits(opcode: Opcode, index: int) -> int:
    held = opcode.operands[index].register_class
    return int(re.sub(r"\D", "", held.name.partition("_")[0]) or 0) if held else 0


def _scalar(opcode: Opcode, operation: LaneOperation) -> str:
    bits = _scalar_bits(opcode, 0)
    if operation.shape is Shape.FLOAT:
        precision = next((words for letter, words in FLOATS.items() if BITS[letter] == bits), "")
        return f"in {precision} floating point, {operation.template}"
    clause = widened(operation, f"{bits // 2}-bit sources") if operation.shape is Shape.LONG else ""
    return f"for a {bits}-bit scalar in a vector register, {operation.template}{clause}"


def _vector(opcode: Opcode, operation: LaneOperation, lanes: Arrangement) -> str:
    count, bits = lanes
    shape, template = operation.shape, operation.template
    if shape is Shape.BITWISE:
        return f"in {count * bits}-bit vectors, {template}"
    if shape in (Shape.LONG, Shape.WIDE):
        which = "the upper half of the" if count * bits == 128 else "the"
        is_indexed = opcode.name.endswith("_indexed")
        clause = widened(operation, f"{which} {bits}-bit lanes{' of {n}, and that lane' * is_indexed}")
        return f"in {Arrangement(64 // bits, 2 * bits).each()}, {template}{clause}"
    if shape is Shape.NARROW:
        bits = bits if "HN" in opcode.name else 2 * bits
        is_upper = opcode.operands[1].tied_to is not None
        clause = "; the results go to the upper half of {d}, whose lower half is kept" if is_upper else ""
        return f"in {Arrangement(128 // bits, bits).each()}, {template}{clause}"
    return f"in {lanes.each('floating-point ' * (opcode.name[0] == 'F'))}, {template}"


def _lanewise(opcode: Opcode) -> str:
    found = _LANEWISE.fullmatch(opcode.name)
    if found is None:
        return ""
    mnemonic, form = found["mnemonic"], found["form"]
    has_amount = form == "_shift" or (found["scalar"] or "").isalpha()
    operation = lane_operation(mnemonic + "I" * (has_amount and mnemonic[1:] == "QSHL"))
    if operation is None:
        return ""
    template = operation.template
    if has_amount and "CVT" in mnemonic:
        template = template.replace("integer", "fixed-point number").replace("number {n}", "{n}")
        template += ", with `fraction bits`"
    elif has_amount:
        template = replace_slot(template, "m", "the immediate `amount`")
    elif form and "m" in slots_of(template):
        template = replace_slot(template, "m", "zero" if form == "rz" else "lane `lane` of @")
    operation, lanes = operation._replace(template=template), arrangement(opcode.name)
    if lanes is None or (lanes.length == 1 and mnemonic != "PMULL"):
        return _scalar(opcode, operation)
    return _vector(opcode, operation, lanes)


def template(opcode: Opcode) -> str:
    if not (text := FAMILIES.template(opcode.name)):
        return _lanewise(opcode)
    lanes = arrangement(opcode.name)
    return fill(text, {"lanes": lanes.words(), "wide": str(2 * lanes.bits)}) if lanes else text
