"""What compression does to the text of an instruction.

llc compresses what it can as it prints, and then shows a compressed instruction as the long one that it
stands for. So the text changes only where several long instructions have one short encoding.
"""

from mirls_backend.targets.riscv.shapes import Machine, Value, built, first_match
from mirls_grammar.lazy_pattern import lazy_pattern

_POPULAR = frozenset(("s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5"))
_SAME_OPERANDS = lazy_pattern(r"C_(?!\w+_INX)(\w+?)(16SP|4SPN|SP)?(_RV32)?")
_NEED_AN_AMOUNT = ("C_ADDI", "C_SLLI", "C_SRLI", "C_SRAI")
_LONG_FORMS = {
    "C_NOP": ("", "ADDI zero zero 0"),
    "C_LI": ("A B", "ADDI A zero B"),
    "C_MV": ("A B", "ADDI A B 0"),
    "C_J": ("A", "JAL zero A"),
    "C_JAL": ("A", "JAL ra A"),
    "C_JR": ("A", "JALR zero A 0"),
    "C_JALR": ("A", "JALR ra A 0"),
    "C_BEQZ": ("A B", "BEQ A zero B"),
    "C_BNEZ": ("A B", "BNE A zero B"),
    "QC_C_BEXTI": ("A B C", "BEXTI A B C"),
    "QC_C_BSETI": ("A B C", "BSETI A B C"),
    "QC_C_MVEQZ": ("A B C", "QC_MVEQI A B B 0 C"),
    "C_NOT": ("A B", "XORI A B -1"),
    "C_ZEXT_B": ("A B", "ANDI A B 255"),
    "C_ZEXT_W": ("A B", "ADD_UW A B zero"),
}


def has_compression(features: frozenset[str]) -> bool:
    return not features.isdisjoint(("c", "zca"))


def uncompressed(machine: Machine, features: frozenset[str]) -> Machine:
    """A hint has no long form: it writes `zero`, or changes nothing."""
    writes_zero = machine.values[:1] == ("zero",) and not machine.name.endswith(("SP", "SP_RV32"))
    if writes_zero or (machine.name in _NEED_AN_AMOUNT and machine.values[-1] == 0):
        return machine
    if machine.name == "C_ZEXT_H":
        return machine._replace(name="ZEXT_H_RV64" if "64bit" in features else "ZEXT_H_RV32")
    if rule := _LONG_FORMS.get(machine.name):
        found = first_match(machine, [rule])
        return built(*found) if found else machine
    plain = _SAME_OPERANDS.fullmatch(machine.name)
    return Machine(plain[1] + (plain[3] or ""), machine.values) if plain else machine


def may_read_otherwise(machine: Machine) -> bool:
    """What llc makes of these short forms of Qualcomm's depends on the release."""
    name, values = machine
    if name in ("QC_MULIADD", "QC_C_MULIADD"):
        return _POPULAR.issuperset(values[:3])
    return name in ("QC_MVLTUI", "QC_EXTU") and values[0] in _POPULAR and values[-2] == 1


def shortened(machine: Machine) -> Machine:
    """Qualcomm's 48-bit instructions become ordinary ones where the immediate allows."""
    name, values = machine
    if name in ("QC_E_J", "QC_E_JAL"):
        return Machine("JAL", ("ra" if name == "QC_E_JAL" else "zero", *values))
    if name in ("QC_LI", "QC_E_LI") and _fits(values[1], 6):
        return Machine("ADDI", (values[0], "zero", values[1]))
    if name == "QC_E_LI":
        return Machine("QC_LI", values) if _fits(values[1], 20) else machine
    if name.startswith("QC_E_B"):
        is_short = values[1] in range(32) if name.endswith("UI") else _fits(values[1], 5)
        return Machine(name.replace("_E", ""), values) if is_short else machine
    if name.startswith("QC_E_") and _fits(values[-1], 12):
        return Machine(name.removeprefix("QC_E_").replace("AI", "I"), values)
    return machine


def after_round_trip(machine: Machine, features: frozenset[str]) -> Machine:
    """As it reads once it has been compressed, for a subtarget that compresses."""
    name = machine.name
    if len(machine.values) != 3:
        return machine
    first, second, third = machine.values
    if name in ("BEQ", "BNE") and first == "zero" and second in _POPULAR:
        return Machine(name, (second, first, third))
    if name == "ADDIW" and second == "zero" and _fits(third, 6) and _is_allocated(first):
        return Machine("ADDI", machine.values)
    if name == "ADD" and _is_allocated(first) and (second, third).count("zero") == 1:
        copied = second if third == "zero" else third
        return Machine("ADDI", (first, copied, 0)) if _is_allocated(copied) else machine
    if name == "ADD":
        commutes = _is_allocated(first) and _is_allocated(second)
    else:
        has_short_form = name in ("AND", "OR", "XOR", "ADDW") or (name == "MUL" and "zcb" in features)
        commutes = has_short_form and _POPULAR.issuperset(machine.values)
    return Machine(name, (first, third, second)) if commutes and first == third else machine


def _fits(value: Value, bits: int) -> bool:
    return isinstance(value, int) and -(1 << bits - 1) <= value < 1 << bits - 1


def _is_allocated(value: Value) -> bool:
    return isinstance(value, str) and value != "zero" and not value.startswith("%")
