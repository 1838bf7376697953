"""Immediates that say what a comparison or a test looks for."""

from mirls_backend.targets.x86.layouts import CONDITIONS
from mirls_backend.targets.x86.meanings.context import Context, set_in

# The second sixteen differ from the first only in whether a quiet NaN raises an exception.
FLOAT_PREDICATES = [
    "eq",
    "lt",
    "le",
    "unord",
    "neq",
    "nlt",
    "nle",
    "ord",
    "eq_uq",
    "nge",
    "ngt",
    "false",
    "neq_oq",
    "ge",
    "gt",
    "true",
    "eq_os",
    "lt_oq",
    "le_oq",
    "unord_s",
    "neq_us",
    "nlt_uq",
    "nle_uq",
    "ord_s",
    "eq_us",
    "nge_uq",
    "ngt_uq",
    "false_os",
    "neq_os",
    "ge_oq",
    "gt_oq",
    "true_us",
]
INTEGER_PREDICATES = ("eq", "lt", "le", "false", "neq", "nlt", "nle", "true")
XOP_PREDICATES = ("lt", "le", "gt", "ge", "eq", "neq", "false", "true")
BY_MNEMONIC = {
    "cmp": FLOAT_PREDICATES[:8],
    "vcmp": FLOAT_PREDICATES,
    "vpcmp": INTEGER_PREDICATES,
    "vpcom": XOP_PREDICATES,
}
# NaN, infinity, zero, subnormal, and their usual unions; then each class alone.
USUAL_CLASSES = (0x81, 0x18, 0x06, 0x99, 0x26, 0x9F, 0xBF, *(1 << bit for bit in range(8)))

_FLOAT_RELATIONS = (
    "equal, and ordered",
    "less than, and ordered",
    "less than or equal, and ordered",
    "unordered (either is a NaN)",
    "not equal, or unordered",
    "not less than, or unordered",
    "not less than or equal, or unordered",
    "ordered (neither is a NaN)",
    "equal, or unordered",
    "not greater than or equal, or unordered",
    "not greater than, or unordered",
    "always false",
    "not equal, and ordered",
    "greater than or equal, and ordered",
    "greater than, and ordered",
    "always true",
)
_ORDERS = {
    "lt": "less than",
    "le": "less than or equal",
    "gt": "greater than",
    "nle": "greater than",
    "ge": "greater than or equal",
    "nlt": "greater than or equal",
}
_SIGNLESS = {"eq": "equal", "neq": "not equal", "false": "always false", "true": "always true"}
_CLASSES = (
    "quiet NaN",
    "+0",
    "-0",
    "+infinity",
    "-infinity",
    "subnormal",
    "negative finite",
    "signaling NaN",
)


def flag_condition(context: Context, value: int) -> str:
    """A conditional compare cannot test parity."""
    return {10: "`t`: always true", 11: "`f`: always false"}.get(value) or CONDITIONS[value]


def flag_names(value: int) -> list[str]:
    return set_in(value, ("cf", "zf", "sf", "of"))[::-1]


def default_flags(context: Context, value: int) -> str:
    names = flag_names(value)
    effect = f"sets {', '.join(names).upper()}" if names else "clears OF, SF, ZF and CF"
    others = ", and clears the rest of OF, SF, ZF and CF" if 0 < len(names) < 4 else ""
    return f"`{{dfv={','.join(names)}}}`: a failed condition {effect}{others}"


def floating(context: Context, value: int) -> str:
    signals = (value % 4 in (1, 2)) != (value >= 16)
    manner = "signaling, so any NaN raises an exception" if signals else "quiet"
    return f"`{FLOAT_PREDICATES[value]}`: {_FLOAT_RELATIONS[value % 16]}; {manner}"


def _integer(name: str, is_unsigned: bool) -> str:
    return f"`{name}`: " + (
        _SIGNLESS.get(name) or f"{'unsigned' if is_unsigned else 'signed'} {_ORDERS[name]}"
    )


def integer(context: Context, value: int) -> str:
    return _integer(INTEGER_PREDICATES[value], context.operation.startswith("pcmpu"))


def xop(context: Context, value: int) -> str:
    return _integer(XOP_PREDICATES[value], context.operation.startswith("pcomu"))


def classes(context: Context, value: int) -> str:
    return " or ".join(set_in(value, _CLASSES)) or "no class, so it is always false"


def strings(context: Context, value: int) -> str:
    gives_index = context.operation.rstrip("q").endswith("i")
    outputs = ("the lowest index", "the highest index") if gives_index else ("a bit mask", "an element mask")
    parts = (
        f"{'signed' if value & 2 else 'unsigned'} {'words' if value & 1 else 'bytes'}",
        ("equal any (a set)", "ranges", "equal each", "equal ordered (a substring)")[value >> 2 & 3],
        ("", "negated", "", "negated before the string's end")[value >> 4 & 3],
        f"gives {outputs[value >> 6 & 1]}",
    )
    return ", ".join(filter(None, parts))
