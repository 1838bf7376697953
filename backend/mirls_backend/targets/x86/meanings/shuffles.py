"""Immediates that select elements. A list such as `src1[2,3], src2[0,1]` starts with the result's lowest."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from mirls_backend.targets.x86.meanings.context import Context

_Pick = tuple[str, int]
_ZERO: _Pick = ("zero", 0)
_LOWEST_FIRST = "the result's %s, lowest first"
LANE_PAIRS = tuple(high << 4 | low for high in (2, 3, 0, 1, 8) for low in (0, 1, 2, 3, 8))


def _listed(picks: Iterable[_Pick], unit: str = "elements", note: str = "") -> str:
    runs = []
    for source, run in groupby(picks, key=lambda pick: pick[0]):
        indices = [str(index) for _, index in run]
        runs += ["zero"] * len(indices) if source == "zero" else [f"{source}[{','.join(indices)}]"]
    return f"`{', '.join(runs)}`: {_LOWEST_FIRST % unit}{note}"


def _fields(value: int, width: int, count: int) -> list[int]:
    return [value >> width * place & (1 << width) - 1 for place in range(count)]


def _in_each(context: Context, lane_bits: int = 128) -> str:
    return f", in each {lane_bits}-bit lane" if context.bits > lane_bits else ""


def _is_by_bits(context: Context) -> bool:
    """These have a bit for each element of the whole vector; the others two for each of a lane."""
    return context.operation in ("shufpd", "permilpd")


def _by_bits(context: Context, value: int, sources: Sequence[str]) -> str:
    bits = _fields(value, 1, context.bits // 64)
    return _listed((sources[place % len(sources)], place - place % 2 + bit) for place, bit in enumerate(bits))


def orders(context: Context) -> range:
    return range(1 << context.bits // 64 if _is_by_bits(context) else 256)


def order(context: Context, value: int) -> str:
    if _is_by_bits(context):
        return _by_bits(context, value, context.sources)
    indices = _fields(value, 2, 4)
    if context.operation == "pshuflw":
        indices += range(4, 8)
    elif context.operation == "pshufhw":
        indices = [*range(4), *(4 + index for index in indices)]
    note = _in_each(context, 256 if context.operation in ("permq", "permpd") else 128)
    if len(indices) == 4:
        note += {0x1B: " (reversed)", 0xE4: " (unchanged)"}.get(value, " (a broadcast)" * (value % 0x55 == 0))
    return _listed(((context.sources[0], index) for index in indices), note=note)


def order_of_second(context: Context, value: int) -> str:
    indices = ",".join(map(str, _fields(value, 2, 4)))
    return f"`{context.sources[1]}[{indices}]`: the 32-bit elements that are compared{_in_each(context)}"


def _halves_from_each(context: Context, indices: Sequence[int]) -> list[_Pick]:
    return [(context.sources[2 * place // len(indices)], index) for place, index in enumerate(indices)]


def pair_order(context: Context, value: int) -> str:
    if _is_by_bits(context):
        return _by_bits(context, value, context.sources)
    return _listed(_halves_from_each(context, _fields(value, 2, 4)), note=_in_each(context))


def lane_order(context: Context, value: int) -> str:
    indices = _fields(value, context.bits // 256, context.bits // 128)
    return _listed(_halves_from_each(context, indices), "128-bit lanes")


def lane_pair(context: Context, value: int) -> str:
    controls = _fields(value, 4, 2)
    picks = [_ZERO if each & 8 else (context.sources[each >> 1 & 1], each & 1) for each in controls]
    words = [
        "zero" if pick == _ZERO else f"the {('low', 'high')[pick[1]]} half of `{pick[0]}`" for pick in picks
    ]
    return _listed(picks, "128-bit lanes", f": {words[0]}, then {words[1]}")


def blend(context: Context, value: int) -> str:
    bits = _fields(value, 1, min(context.elements, 8))
    note = _in_each(context) if context.elements > 8 else ""
    return _listed(((context.sources[bit], place) for place, bit in enumerate(bits)), note=note)


def insertions(context: Context) -> list[int]:
    """Those that zero nothing come first."""
    return sorted(range(64 if "mem" in context.sources else 256), key=lambda value: value & 15)


def insertion(context: Context, value: int) -> str:
    kept, inserted = context.sources
    picks = [(kept, place) for place in range(4)]
    picks[value >> 4 & 3] = (inserted, 0 if inserted == "mem" else value >> 6)
    return _listed(_ZERO if value >> place & 1 else pick for place, pick in enumerate(picks))


def _bits_at(index: int, size: int) -> str:
    return f"bits {index * size} to {(index + 1) * size - 1}"


def lane(context: Context, value: int) -> str:
    size = 32 if context.operation == "extractps" else context.element_bits
    index = value % (context.bits // size)
    return f"element {index}: {_bits_at(index, size)}"


def part_bits(context: Context) -> int:
    return 256 if context.operation.endswith(("32x8", "64x4")) else 128


def part(context: Context, value: int) -> str:
    size = part_bits(context)
    count = context.bits // size
    index = value % count
    name = f"the {('low (lower)', 'high (upper)')[index]} half" if count == 2 else f"128-bit lane {index}"
    return f"{name}: {_bits_at(index, size)}"


def _slid(sources: Sequence[str], count: int, start: int) -> list[_Pick]:
    """`sources` run from high to low."""
    joined = [(source, index) for source in reversed(sources) for index in range(count)]
    return [joined[at] if 0 <= at < len(joined) else _ZERO for at in range(start, start + count)]


def byte_shift(context: Context, value: int) -> str:
    start = -value if context.operation == "pslldq" else value
    return _listed(_slid(context.sources, min(context.bits // 8, 16), start), "bytes", _in_each(context))


def element_shift(context: Context, value: int) -> str:
    return _listed(_slid(context.sources, context.elements, value % context.elements))


def halves(context: Context, value: int) -> str:
    first, second = value & 1, value >> 4 & 1
    words = ("low", "high")
    return (
        f"`{'lh'[first]}q{'lh'[second]}q`: the {words[first]} 64 bits of `{context.sources[0]}` times the"
        f" {words[second]} 64 bits of `{context.sources[1]}`"
    )
