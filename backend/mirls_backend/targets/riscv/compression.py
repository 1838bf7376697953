"""What compression does to the text of an instruction.

llc compresses what it can as it prints, and then shows a compressed instruction as the long one that it
stands for. So the text changes only where several long instructions have one short encoding.
"""

from collections.abc import Callable

from mirls_backend.tables import RegisterClass, Subtarget
from mirls_backend.targets.riscv.compressed_forms import Form, forms_by_name
from mirls_backend.targets.riscv.shapes import Machine, Value

_POPULAR = frozenset(("s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5"))
# Those that compilers do not choose for themselves.
_OTHER_FORMS = (
    Form("C_JAL", "JAL", ("ra", 0)),
    Form("C_J", "JAL", ("$x0", 0)),
    Form("C_JR", "JALR", ("$x0", 0, "0")),
    Form("C_JALR", "JALR", ("ra", 0, "0")),
    *(Form(f"C_{name}", name, (0,)) for name in ("SSPUSH", "SSPOPCHK")),
    *(Form(f"C_{kind}D{base}_RV32", f"{kind}D_RV32", (0, 1, 2)) for kind in "LS" for base in ("", "SP")),
    *(Form(f"QC_C_{name}", name, (0, 1, 2)) for name in ("BEXTI", "BSETI")),
    Form("QC_C_MVEQZ", "QC_MVEQI", (0, 1, 1, "0", 2)),
)


def has_compression(features: frozenset[str]) -> bool:
    return not features.isdisjoint(("c", "zca"))


def uncompressed(machine: Machine, is_available: Callable[[str], bool]) -> Machine:
    """A hint has no long form: it writes `zero`, or has a number that would change nothing."""
    name, values = machine
    forms = (each for each in (*_OTHER_FORMS, *forms_by_name().get(name, ())) if each.short == name)
    form = next((each for each in forms if is_available(each.long)), None)
    if form is None or name.endswith("_INX") or (values[:1] == ("zero",) and "SP" not in name):
        return machine
    if form.numbers and values[-1] not in form.numbers.values:
        return machine
    return Machine(
        form.long, tuple(values[each] if isinstance(each, int) else _implied(each) for each in form.operands)
    )


def _implied(text: str) -> Value:
    return {"$x0": "zero", "ra": "ra"}.get(text) or int(text)


def compressed(tables: Subtarget, machine: Machine, holds: Callable[[RegisterClass, Value], bool]) -> Machine:
    """Only where the long form that comes back differs, since nothing else shows."""
    name, values = machine
    if name in ("BEQ", "BNE") and values[0] == "zero" and values[1] in _POPULAR:
        return Machine(name, (values[1], values[0], values[2]))
    for form in forms_by_name().get(name, ()):
        short = tables.opcode(form.short)
        if short is None or form.long != name or form is forms_by_name()[form.short][0]:
            continue
        pairs = [*zip(form.operands, values, strict=True)]
        own = [value for _, value in sorted(pair for pair in pairs if isinstance(pair[0], int))]
        if (
            all(isinstance(place, int) or value == _implied(place) for place, value in pairs)
            and (form.numbers is None or own[-1] in form.numbers.values)
            and all(
                value != "zero"
                and (operand.register_class is None or holds(operand.register_class, value))
                and (operand.tied_to is None or value == own[operand.tied_to])
                for operand, value in zip(short.operands, own, strict=True)
            )
        ):
            return Machine(form.short, tuple(own))
    return machine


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


def _fits(value: Value, bits: int) -> bool:
    return isinstance(value, int) and -(1 << bits - 1) <= value < 1 << bits - 1
