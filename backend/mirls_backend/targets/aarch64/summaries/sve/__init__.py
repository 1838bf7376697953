"""SVE, and SME's instructions on groups of vectors.

In these templates, `<e>` is the width of an element, `<narrow>` is half of it and `<wide>` twice it.
"""

import re

from mirls_backend.facets.arm_lanes import LaneOperation, Shape, lane_operation, widened
from mirls_backend.facets.arm_prose import Families, fill, replace_slot, slots_of
from mirls_backend.tables import Opcode
from mirls_backend.targets.aarch64.elements import BITS, element_bits
from mirls_backend.targets.aarch64.summaries.sve import arithmetic, conversions, memory, moves, predicates
from mirls_backend.targets.aarch64.summaries.sve.words import SVE_WORDS

_FAMILIES = Families(
    SVE_WORDS,
    predicates.PREDICATES,
    predicates.COUNTS,
    moves.MOVES,
    arithmetic.ARITHMETIC,
    conversions.CONVERSIONS,
)
_LANEWISE = re.compile(
    r"(?P<mnemonic>[A-Z\d]+)(?P<wide>_WIDE)?(?:_VG[24])?_(?P<form>(?P<group>[24])?Z[A-Za-z24]*)"
    r"(?:_[BHSDQ])?(?P<checked>_CPA)?(?P<inactive>_UNDEF|_ZERO)?"
)
_HALVES = {"B": "even (bottom)", "T": "odd (top)"}
_GROUPS = {"2": "two", "4": "four"}


def inactive_words(name: str) -> str:
    """What becomes of the elements that the predicate leaves out."""
    if name.endswith("_UNDEF"):
        return "; inactive elements are undefined"
    if name.endswith("_ZERO") or re.search("_[ZP]P(z|Zz)", name):
        return "; inactive elements are zeroed"
    return "; inactive elements keep their value (merging)"


def _operation(mnemonic: str, has_immediate: bool) -> tuple[LaneOperation | None, str]:
    """With the letters that end the mnemonic, if it takes or writes every other element."""
    whole = mnemonic.removeprefix("B") if mnemonic.startswith("BF") else mnemonic
    operation = lane_operation(whole + "I" * (has_immediate and whole[1:] == "QSHL"))
    if operation and operation.shape in (Shape.SAME, Shape.BITWISE, Shape.FLOAT):
        return operation, ""
    for sides in ("BT", "TB", "B", "T"):
        if mnemonic.endswith(sides) and (operation := lane_operation(mnemonic.removesuffix(sides))):
            return (
                (operation, sides)
                if operation.shape in (Shape.LONG, Shape.WIDE, Shape.NARROW)
                else (None, "")
            )
    return None, ""


def _second_source(opcode: Opcode, template: str, found: re.Match[str]) -> str:
    form, mnemonic = found["form"], found["mnemonic"]
    if form == "ZZZI":
        return replace_slot(template, "m", "element `lane` in each 128-bit segment of @")
    if found["wide"]:
        return replace_slot(template, "m", "the overlapping 64-bit element of @")
    if found["group"] and re.fullmatch(r".ZZ", form):
        return replace_slot(template, "m", "the single vector @")
    if not form.endswith("I") or "m" not in slots_of(template):
        return template
    if mnemonic in ("AND", "ORR", "EOR"):
        return replace_slot(template, "m", "an immediate, the `encoded mask`")
    name = "constant" if mnemonic[0] == "F" else "amount" if ":amount" in template else "imm"
    is_shifted = name == "imm" and len(opcode.operands) == 4
    return replace_slot(template, "m", f"the {'shifted ' * is_shifted}immediate `{name}`")


def _halves(operation: LaneOperation, sides: str, bits: int) -> str:
    if operation.shape is Shape.NARROW:
        others = "the odd ones are zeroed" if sides == "B" else "the even ones of {d} are kept"
        return f"; the results go to the {_HALVES[sides]} {bits // 2}-bit elements, and {others}"
    if len(sides) == 2:
        first, second = (_HALVES[side] for side in sides)
        return widened(
            operation, f"the {first} {bits // 2}-bit elements of {{n}} and the {second} ones of {{m}}"
        )
    whose = " of {n}, and that element" * ("`lane`" in operation.template)
    return widened(operation, f"the {_HALVES[sides]} {bits // 2}-bit elements{whose}")


def _lanewise(opcode: Opcode, name: str) -> str:
    found = _LANEWISE.fullmatch(name)
    operation, sides = _operation(found["mnemonic"], found["form"].endswith("I")) if found else (None, "")
    if found is None or operation is None:
        return ""
    mnemonic, is_predicated = found["mnemonic"], found["form"].startswith("ZP")
    bits = element_bits(name) or {"REVD": 128}.get(mnemonic, 64)
    bits *= 2 if operation.shape is Shape.NARROW else 1
    template = (
        operation.template if mnemonic == "FTMAD" else _second_source(opcode, operation.template, found)
    )
    template += _halves(operation._replace(template=template), sides, bits) if sides else ""
    template += ", with a check that a pointer's top byte survives" if found["checked"] else ""
    kind = (
        "bfloat16" if mnemonic.startswith("BF") else f"{bits}-bit{' floating-point' * (mnemonic[0] == 'F')}"
    )
    if is_predicated:
        return (
            f"in each {kind} element that the predicate `Pg` makes active, {template}{inactive_words(name)}"
        )
    if operation.shape is Shape.BITWISE:
        return f"in scalable vectors, {template}"
    vectors = f"a group of {_GROUPS[found['group']]} vectors" if found["group"] else "a scalable vector"
    return f"in each {kind} element of {vectors}, {template}"


def template(opcode: Opcode) -> str:
    name = opcode.name.replace("_PSEUDO", "").removesuffix("_NAME")
    if not (text := memory.template(name) or _FAMILIES.template(name)):
        return _lanewise(opcode, name)
    bits = element_bits(name) or BITS["D"]
    widths = {"e": bits, "narrow": bits // 2, "quarter": bits // 4, "wide": 2 * bits}
    return fill(
        text, {"inactive": inactive_words(name), **{word: str(width) for word, width in widths.items()}}
    )
