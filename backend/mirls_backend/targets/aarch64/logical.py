"""The masks of `AND`, `ORR` and `EOR`, which MIR holds in their encoded form."""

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
        ones = (mask % (1 << width)).bit_count()
        count_bits = (1 << 12 if width == 64 else -2 * width & 63) | (ones - 1) % width
        for rotation in range(width):
            if decode(encoded := count_bits | rotation << 6, bits) == mask:
                return encoded
    return None
