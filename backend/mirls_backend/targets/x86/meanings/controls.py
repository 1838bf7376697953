"""Immediates that are a few fields of options."""

from mirls_backend.targets.x86.meanings.context import Context, set_in

# LLVM's own choices for `floor`, `ceil`, `trunc`, `roundeven`, `rint` and `nearbyint` come first.
ROUNDINGS = (9, 10, 11, 8, 4, 12, 0, 1, 2, 3)
_DIRECTIONS = (
    "to nearest, ties to even",
    "down, toward -infinity (floor)",
    "up, toward +infinity (ceil)",
    "toward zero (truncate)",
)
_RANGE_PICKS = ("minimum", "maximum", "smaller magnitude", "larger magnitude")
_FAULTS = (
    "divide-by-zero for zero",
    "invalid for zero",
    "divide-by-zero for 1.0",
    "invalid for 1.0",
    "invalid for a signaling NaN",
    "invalid for -infinity",
    "invalid for a negative value",
    "invalid for +infinity",
)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def direction(context: Context, value: int) -> str:
    return f"round {'in the current mode, as `$mxcsr` says' if value & 4 else _DIRECTIONS[value & 3]}"


def rounding(context: Context, value: int) -> str:
    return f"{direction(context, value)}; the inexact exception is {'suppressed' if value & 8 else 'allowed'}"


def scaled_rounding(context: Context, value: int) -> str:
    kept = f"; keep {_counted(value >> 4, 'fraction bit')}" if value >> 4 else ""
    return rounding(context, value) + kept


def mantissa(context: Context, value: int) -> str:
    interval = ("[1, 2)", "[1/2, 2)", "[1/2, 1)", "[3/4, 3/2)")[value & 3]
    sign = "positive" if value & 4 else "with the source's sign"
    return f"in {interval}, {sign}" + (", or a NaN if the source is negative" if value & 8 else "")


def extreme(context: Context, value: int) -> str:
    sign = ("the sign of the first source", "its own sign", "its sign cleared", "its sign set")[
        value >> 2 & 3
    ]
    picked = f"the {_RANGE_PICKS[value & 3]}, with {sign}"
    if context.operation.startswith("range"):
        return picked
    return f"{picked}; {'a number is preferred to a NaN' if value & 16 else 'a NaN is propagated'}"


def faults(context: Context, value: int) -> str:
    return f"raises {', '.join(set_in(value, _FAULTS)) or 'no exception'}"


def dot_product(context: Context, value: int) -> str:
    places = "0123"[: 128 // context.element_bits]
    read, written = (",".join(set_in(bits, places)) for bits in (value >> 4, value))
    return f"sums the products of the elements [{read}] into the elements [{written}], and zeroes any others"


def windows(context: Context, value: int) -> str:
    first, second = context.sources

    def offsets(bits: int) -> str:
        return f"`{first}` from byte {bits & 4} against `{second}` from byte {4 * (bits & 3)}"

    return offsets(value) + (f"; in odd lanes, {offsets(value >> 3)}" if context.bits > 128 else "")


def zeroing(context: Context, value: int) -> str:
    return (
        f"zeroes the elements whose match bit is {'clear' if value & 1 else 'set'}"
        if value & 2
        else "zeroes nothing"
    )


def sha_stage(context: Context, value: int) -> str:
    return f"the function and constant of rounds {value % 4 * 20} to {value % 4 * 20 + 19}"


def bit_field(context: Context, value: int) -> str:
    return f"{_counted(value >> 8, 'bit')}, from bit {value & 255}"


def argument_area(context: Context, value: int) -> str:
    areas = ("the stack only", "the saved general registers first", "the saved vector registers first")
    return dict(enumerate(areas)).get(value, "")


def checked_access(context: Context, value: int) -> str:
    """As `ASanAccessInfo` packs it."""
    return f"a {'write' if value & 32 else 'read'} of {_counted(1 << (value >> 1 & 15), 'byte')}"
