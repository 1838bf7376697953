"""Constants in source operands, and the modifiers of sources."""

import math
import struct
from functools import cache

from mirls_backend.source.wording import series
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.constants import Constants, Source, inline_floats, signed
from mirls_backend.targets.amdgpu.decoding.coding import Coding, set_bits
from mirls_backend.targets.amdgpu.fields import ABS, NEG, OP_SEL, OP_SEL_HI, sext_bit
from mirls_backend.targets.amdgpu.isa import SDWA, SELECTS_RESULT_HALF, SWMMAC, VOP3P, WMMA, Isa
from mirls_backend.targets.amdgpu.stems import float_type, has_sign, operation_at

_CLASSES = (
    "signalling NaN",
    "quiet NaN",
    "-infinity",
    "negative normal",
    "negative subnormal",
    "-0",
    "+0",
    "positive subnormal",
    "positive normal",
    "+infinity",
)
_CLASS_GROUPS = {
    0x1F8: "finite",
    0x3: "NaN",
    0x204: "infinity",
    0x108: "normal",
    0x90: "subnormal",
    0x60: "zero",
}
_WIDTHS = dict.fromkeys(("i64", "f64", "v2i64", "v2f64", "halves"), 64) | {"i16": 16, "f16": 16, "bf16": 16}
_CODES = {"F16": ">e", "BF16": ">f", "F32": ">f", "F64": ">d"}
_SELECTORS = {12: "0x00", **{8 + n: f"the sign of byte {2 * n + 1}" for n in range(4)}}
# The truth tables of the three inputs.
_INPUTS = {"src0": 0xF0, "src1": 0xCC, "src2": 0xAA}


def source_number(name: str) -> int:
    """1 for `src1`, `vsrc1Y` and `src1_modifiers`."""
    return next((int(letter) for letter in name if letter.isdigit()), 0)


def _float(bits: int, type: str) -> str:
    """In as few digits as tell it from its neighbours."""
    code = _CODES[type]
    size = struct.calcsize(code)
    data = ((bits << 16 * (type == "BF16")) % 256**size).to_bytes(size)
    (number,) = struct.unpack(code, data)
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else f"{'-' * (number < 0)}infinity"
    for digits in range(1, 17):
        rounded = float(f"{number:.{digits}g}")
        try:
            if struct.pack(code, rounded) == data:
                return repr(rounded)
        except OverflowError:
            continue
    return repr(number)


def _literal(value: int, source: Source, type: str) -> str:
    bits = _WIDTHS.get(source.format, 32)
    word = value % 2**bits
    text = f"`{word:#x}`: a literal"
    if source.format in ("v2f16", "v2bf16"):
        low, high = (_float(half, source.format[2:].upper()) for half in (word & 0xFFFF, word >> 16))
        return f"{text}, the floats {low} (low half) and {high} (high half)"
    if source.format == "v2i16":
        return f"{text}, {signed(word, 16)} (low half) and {signed(word >> 16, 16)} (high half)"
    if source.format in ("f16", "bf16") and type:
        return f"{text}, the float {_float(word, source.format.upper())}"
    if bits == 16 or (bits == 64 and word >> 32 == 0):
        return text
    own = "F64" if bits == 64 else "F32"
    if type == own:
        return f"{text}, the float {_float(word, own)}"
    # A move does not say what its bits are.
    exponent = (word >> 52 & 0x7FF) - 1023 if bits == 64 else (word >> 23 & 0xFF) - 127
    return f"{text}, which as a float is {_float(word, own)}" if type == "B" and abs(exponent) < 64 else text


def constants(isa: Isa, opcode: Opcode, name: str, source: Source) -> Coding:
    operation = operation_at(opcode, name)
    if special := _special_source(operation, name):
        return special
    is_move = any(word in operation for word in ("MOV", "CNDMASK", "CSELECT", "ACCVGPR", "INACTIVE"))
    type = "B" if is_move else float_type(operation, source_number(name))
    if type and source.format == "b32" and not is_move and "_MIX" not in operation:
        type = "F32"

    def meaning(value: int) -> str:
        inline = Constants.of(isa.target).inline_name(value, source.format)
        if inline and source.takes != "only-literal":
            is_mistakable = type not in ("", "B") and inline.lstrip("-").isdigit() and inline != "0"
            return (
                f"`{inline}`: an inline constant{', whose bits are not converted to a float' * is_mistakable}"
            )
        return _literal(value, source, "" if "_MIX" in operation else type)

    has_floats = type and source.format != "halves" and source.takes != "only-literal"
    return Coding(meaning, [0, *inline_floats(source.format)] if has_floats else ())


def _special_source(operation: str, name: str) -> Coding | None:
    if name == "src1" and "_CLASS_" in operation:
        return Coding(_classes, (*_CLASS_GROUPS, 0x207, 0xF0, 0x3C, 0x3C0, *(1 << bit for bit in range(10))))
    if name == "src1" and operation.startswith("S_BFE_"):
        return Coding(lambda value: _bit_field(value, 64 if operation.endswith("64") else 32))
    if name == "src2" and operation == "V_PERM_B32":
        return Coding(_byte_selectors, (0x00010203, 0x05040100, 0x07060302))
    return None


def _classes(value: int) -> str:
    rest, names = value & 0x3FF, []
    for bits, name in _CLASS_GROUPS.items():
        if rest & bits == bits:
            names.append(name)
            rest &= ~bits
    names += set_bits(rest, {1 << bit: name for bit, name in enumerate(_CLASSES)})
    return " or ".join(names) or "no class"


def _bit_field(value: int, size: int) -> str:
    width = value >> 16 & 127
    return f"`{value % 2**32:#x}`: a field of {width} bit{'s' * (width != 1)}, from bit {value % size}"


def _byte_selectors(value: int) -> str:
    def selected(selector: int) -> str:
        if selector < 8:
            return f"byte {selector % 4} of `src{1 - selector // 4}`"
        return _SELECTORS.get(selector, "0xff")

    data = (value % 2**32).to_bytes(4, "little")
    return f"`{value % 2**32:#x}`: from the lowest byte up, {series(map(selected, data))}"


def modifier_bits(isa: Isa, opcode: Opcode, name: str) -> dict[int, tuple[str, str]]:
    """The spelling and meaning of each bit that the source's modifiers can have."""
    operation, flags, number = operation_at(opcode, name), opcode.ts_flags, source_number(name)
    negation = {NEG: ("neg", "negated")}
    signs = negation | {ABS: ("abs", "the absolute value")} if has_sign(operation, number) else {}
    if opcode.name.startswith("V_DUAL_"):
        return negation
    if flags & SDWA:
        return signs or {sext_bit(isa): ("sext", "sign-extended")}
    if operation.startswith(("V_PERMLANE16", "V_PERMLANEX16")):
        effects = ("fi", "inactive lanes are read too"), ("bound_ctrl", "an inactive lane gives 0")
        return {OP_SEL: effects[number]} if number < 2 else {}
    if "_MIX" in operation:
        return signs | {OP_SEL: ("op_sel", "the high half"), OP_SEL_HI: ("op_sel_hi", "16 bits wide, not 32")}
    if flags & VOP3P:
        return _packed_bits(operation, number, is_matrix=bool(flags & (WMMA | SWMMAC)))
    if any(format in operation for format in ("FP8", "BF8", "FP4")):
        return signs | {
            OP_SEL: ("op_sel", "selects a byte or half"),
            OP_SEL_HI: ("op_sel_hi", "selects a byte or half"),
        }
    has_halves = "16" in operation or "op_sel" in isa.positions(opcode)
    bits = signs | {OP_SEL: ("op_sel", "the high half")} if has_halves else signs
    if number == 0 and (flags & SELECTS_RESULT_HALF or "op_sel" in isa.positions(opcode)):
        bits[OP_SEL_HI] = "dst_op_sel", "the result goes to the high half"
    return bits


def _packed_bits(operation: str, number: int, *, is_matrix: bool) -> dict[int, tuple[str, str]]:
    bits = {
        NEG: ("neg_lo", "the low half is negated"),
        ABS: ("neg_hi", "the high half is negated"),
        OP_SEL: ("op_sel", "the low result takes the high half"),
        OP_SEL_HI: ("op_sel_hi", "the high result takes the high half"),
    }
    if "SCALE" in operation and operation.startswith("V_MFMA"):
        return {bit: (bits[bit][0], "selects the byte of the scale") for bit in (OP_SEL, OP_SEL_HI)}
    if "_IU" in operation:
        bits[NEG] = "neg_lo", "the elements are signed"
    elif is_matrix and number == 2:
        bits |= {NEG: ("neg_lo", "negated"), ABS: ("neg_hi", "the absolute value")}
        bits[OP_SEL] = "op_sel", "the high halves are used"
    if (
        is_matrix
        or ("_DOT" in operation and not operation.startswith("V_DOT2"))
        or ("_DOT" in operation and number == 2)
    ):
        bits[OP_SEL_HI] = "op_sel_hi", "set by default"
    return bits


def modifiers(isa: Isa, opcode: Opcode, name: str) -> Coding:
    bits = modifier_bits(isa, opcode, name)
    is_pairwise = opcode.name.startswith("V_PK_") and opcode.ts_flags & VOP3P

    def meaning(value: int) -> str:
        present = [words for bit, words in bits.items() if value & bit]
        effects = [*dict.fromkeys(effect for _, effect in present)]
        if effects[:2] == ["negated", "the absolute value"]:
            effects[:2] = ["the absolute value, negated"]
        if is_pairwise and not value & OP_SEL_HI:
            effects.append("the high result takes the low half")
        if not present:
            return "" if value else ": ".join(["no modifier", *effects])
        return f"`{' '.join(spelling for spelling, _ in present)}`: {'; '.join(effects)}"

    values = [value for value in range(32) if not value & ~sum(bits)]
    return Coding(meaning, sorted(values, key=lambda value: bool(is_pairwise) and not value & OP_SEL_HI))


@cache
def _formulas() -> dict[int, str]:
    """A short formula for each truth table that two operations can give, the shortest first."""
    found = {0: "0", 0xFF: "all ones"}
    inputs = {table: name for name, table in _INPUTS.items()}
    inputs |= {table ^ 0xFF: f"~{name}" for name, table in _INPUTS.items()}
    found |= inputs
    terms = dict(inputs)
    for _ in range(2):
        combined: dict[int, str] = {}
        for left, first in terms.items():
            for right, second in inputs.items():
                for sign, table in (("&", left & right), ("|", left | right), ("^", left ^ right)):
                    bracketed = f"({first})" if " " in first and f" {sign} " not in first else first
                    if table not in found:
                        combined.setdefault(table, f"{bracketed} {sign} {second}")
        found |= combined
        terms = combined
    for chooser, name in [*inputs.items()][:3]:
        for left, first in inputs.items():
            for right, second in inputs.items():
                found.setdefault(chooser & left | ~chooser & right, f"{name} ? {first} : {second}")
    return found


def truth_tables(*, has_two_inputs: bool) -> Coding:
    """With two inputs, the third is 0."""
    formulas = _formulas()

    def meaning(value: int) -> str:
        value = value & 0x55 | (value & 0x55) << 1 if has_two_inputs else value
        rows = (f"{row:03b}" for row in range(8) if value >> row & 1)
        if formula := formulas.get(value & 0xFF):
            return f"`{formula}`: for each bit"
        return f"1 where the bits of `src0`, `src1` and `src2` are {' or '.join(rows)}"

    return Coding(
        meaning, [table for table in formulas if not has_two_inputs or "src2" not in formulas[table]]
    )
