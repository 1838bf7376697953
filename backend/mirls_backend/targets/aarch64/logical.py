"""The masks of `AND`, `ORR` and `EOR`, which MIR holds in their encoded form."""

from collections.abc import Iterator

from mirls_backend.facets.arm_family import rotate_right


def decode(encoded: int, bits: int) -> int | None:
    """Bit 12 and the low six bits give the width of an element and its count of ones; the rest rotate it."""
    if not 0 <= encoded < 1 << 13:
        return None
    width = 1 << (encoded >> 6 & 64 | ~encoded & 63).bit_length() >> 1
    if not 2 <= width <= bits or (ones := encoded % width + 1) == width:
        return None
    element = rotate_right((1 << ones) - 1, (encoded >> 6 & 63) % width, width)
    return sum(element << start for start in range(0, bits, width))


def encode(mask: int, bits: int) -> int | None:
    if not -(1 << bits - 1) <= mask < 1 << bits:
        return None
    mask &= (1 << bits) - 1
    for width in (2, 4, 8, 16, 32, 64):
        count_bits = _count_bits(width, (mask % (1 << width)).bit_count())
        for rotation in range(width):
            if decode(encoded := count_bits | rotation << 6, bits) == mask:
                return encoded
    return None


def meaning(encoded: int, bits: int) -> str:
    mask = decode(encoded, bits) or 0
    for run, state in (mask, "set"), (mask ^ (1 << bits) - 1, "clear"):
        low, high = (run & -run).bit_length() - 1, run.bit_length() - 1
        if run.bit_count() == high - low + 1:
            which = f"bit {low}" if low == high else f"bits {low} to {high}"
            return f"`#{mask:#x}`: the mask with only {which} {state}"
    return f"`#{mask:#x}`: a repeating mask"


def encodings(bits: int) -> Iterator[int]:
    """One for each mask: the low bits, single bits, the high bits, other runs, then repeating patterns."""
    for width in (width for width in (64, 32, 16, 8, 4, 2) if width <= bits):
        runs = [(ones, rotation) for ones in range(1, width) for rotation in range(width)]
        runs.sort(key=lambda run: (run[1] != 0, run[0] != 1, run[0] != run[1]))
        yield from (_count_bits(width, ones) | rotation << 6 for ones, rotation in runs)


def _count_bits(width: int, ones: int) -> int:
    return (1 << 12 if width == 64 else -2 * width & 63) | (ones - 1) % width
