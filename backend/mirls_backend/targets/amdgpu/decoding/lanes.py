"""The controls that make a lane read another: DPP, DPP8 and `DS_SWIZZLE_B32`."""

from mirls_backend.source.wording import series
from mirls_backend.tables.versions import AMDGPU_PRINTS_SWIZZLE_MODES_SINCE
from mirls_backend.targets.amdgpu.decoding.coding import Coding, counted
from mirls_backend.targets.amdgpu.fields import dpp_control
from mirls_backend.targets.amdgpu.isa import Isa

_CONTROLS = {
    "quad_perm": "in each group of four, the lanes read those listed",
    "row_shl": "shifts each row of 16 lanes left by {}, so lane n reads lane n + {}",
    "row_shr": "shifts each row of 16 lanes right by {}, so lane n reads lane n - {}",
    "row_ror": "rotates each row of 16 lanes right by {}",
    "wave_shl": "shifts the wave left by one lane, so lane n reads lane n + 1",
    "wave_rol": "rotates the wave left by one lane",
    "wave_shr": "shifts the wave right by one lane, so lane n reads lane n - 1",
    "wave_ror": "rotates the wave right by one lane",
    "row_mirror": "reverses each row of 16 lanes",
    "row_half_mirror": "reverses each group of 8 lanes",
    "row_share": "each row of 16 lanes reads its lane {}",
    "row_newbcast": "each row of 16 lanes reads its lane {}",
    "row_xmask": "in each row of 16, lane n reads lane n XOR {}",
    "row_bcast:15": "each row reads the last lane of the row before it",
    "row_bcast:31": "rows 2 and 3 read lane 31",
}
# The identity, the two swaps, the reversal and the four broadcasts.
_QUADS = (0xE4, 0xB1, 0x4E, 0x1B, 0x00, 0x55, 0xAA, 0xFF)
_BY_QUAD, _ROTATION, _FFT = 0x8000, 0xC000, 0xE000


def control_text(isa: Isa, value: int) -> str:
    control = dpp_control(value)
    return control.replace("row_share", "row_newbcast") if "gfx90a-insts" in isa.features else control


def controls(isa: Isa) -> Coding:
    def meaning(value: int) -> str:
        control = control_text(isa, value)
        name, _, amount = control.partition(":")
        return (
            control and f"`{control}`: {(_CONTROLS.get(control) or _CONTROLS[name]).format(amount, amount)}"
        )

    return Coding(meaning, [*_QUADS, *filter(dpp_control, range(0x100, 0x170))])


def eight_lanes_text(value: int) -> str:
    return f"dpp8:[{','.join(str(value >> shift & 7) for shift in range(0, 24, 3))}]"


EIGHT_LANES = Coding(
    lambda value: f"`{eight_lanes_text(value)}`: in each group of eight, the lanes read those listed",
    [sum((lane ^ flipped) << 3 * lane for lane in range(8)) for flipped in (0, 1, 2, 4, 7)],
)


def enabled(field: str, unit: str) -> Coding:
    """For `row_mask` and `bank_mask`."""

    def meaning(value: int) -> str:
        numbers = [str(number) for number in range(4) if value >> number & 1]
        which = (
            f"{unit}s {series(numbers)} are"
            if numbers[1:]
            else f"{unit} {numbers[0]} is"
            if numbers
            else f"no {unit} is"
        )
        return f"`{field}:{value:#x}`: {f'every {unit} is' if value == 15 else which} written" * (
            0 <= value < 16
        )

    return Coding(meaning, range(15, -1, -1))


def _swizzle(isa: Isa, word: int) -> tuple[str, str]:
    """The arguments of `swizzle(…)`, and their meaning."""
    if (
        word >= _ROTATION
        and isa.generation >= 9
        and isa.tables.llvm_version >= AMDGPU_PRINTS_SWIZZLE_MODES_SINCE
    ):
        if word >= _FFT:
            return f"FFT,{word & 31}", "permutes the lanes for a fast Fourier transform"
        is_right, amount = word >> 10 & 1, word >> 5 & 31
        return (
            f"ROTATE,{is_right},{amount}",
            f"rotates {'right' if is_right else 'left'} by {counted(amount, 'lane')}",
        )
    if word >> 8 == _BY_QUAD >> 8:
        return f"QUAD_PERM,{','.join(str(word >> shift & 3) for shift in (0, 2, 4, 6))}", _CONTROLS[
            "quad_perm"
        ]
    if word >= _BY_QUAD:
        return "", ""
    kept, forced, flipped = word & 31, word >> 5 & 31, word >> 10 & 31
    if (kept, forced) == (31, 0) and flipped.bit_count() == 1:
        return f"SWAP,{flipped}", f"swaps neighbouring groups of {counted(flipped, 'lane')}"
    if (kept, forced) == (31, 0) and flipped and (flipped + 1).bit_count() == 1:
        return f"REVERSE,{flipped + 1}", f"reverses each group of {flipped + 1} lanes"
    size = 32 - kept
    if size > 1 and size.bit_count() == 1 and forced < size and not flipped:
        return f"BROADCAST,{size},{forced}", f"each group of {size} lanes reads its lane {forced}"
    of_first, of_last = forced ^ flipped, (kept | forced) ^ flipped
    letters = "".join("0pi1"[(of_first >> bit & 1) * 2 + (of_last >> bit & 1)] for bit in range(4, -1, -1))
    return (
        f'BITMASK_PERM,"{letters}"',
        f"among 32, lane n reads lane ((n AND {kept}) OR {forced}) XOR {flipped}",
    )


def swizzle_text(isa: Isa, word: int) -> str:
    arguments = _swizzle(isa, word)[0]
    return f"swizzle({arguments})" if arguments else str(word)


def swizzles(isa: Isa) -> Coding:
    def meaning(value: int) -> str:
        arguments, words = _swizzle(isa, value & 0xFFFF)
        return arguments and f"`swizzle({arguments})`: {words}"

    flips = (31 | flipped << 10 for flipped in (1, 2, 4, 8, 16, 3, 7, 15, 31))
    return Coding(
        meaning, [*flips, *(32 - size for size in (2, 4, 8, 16, 32)), *(_BY_QUAD | quad for quad in _QUADS)]
    )
