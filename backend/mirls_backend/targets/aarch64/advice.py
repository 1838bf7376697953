"""Help with the usual slip on AArch64: a value that is written plainly, where MIR holds it encoded."""

import re
from collections.abc import Callable

from mirls_backend.facets.arm_family import byte_mask
from mirls_backend.facets.arm_floats import float_advice
from mirls_backend.facets.immediates import Advice, Immediates, written_as
from mirls_backend.facets.layouts import Layouts
from mirls_backend.model import Instruction, Target
from mirls_backend.targets.aarch64 import logical
from mirls_backend.targets.aarch64.elements import element_bits
from mirls_backend.targets.aarch64.meanings import register_bits

_OPPOSITES = {"ADD": "SUB", "SUB": "ADD", "CCMP": "CCMN", "CCMN": "CCMP"}


class _Slip:
    """An immediate that is out of its limit."""

    def __init__(self, target: Target, instruction: Instruction, index: int) -> None:
        self.target, self.instruction, self.index = target, instruction, index
        self.opcode, self.value = instruction.opcode, instruction.immediate(index) or 0
        self.field = Layouts.of(target).field(self.opcode, index)

    def fits(self, value: int, distance: int = 0) -> bool:
        """As this operand, or as the one that is `distance` further."""
        limit = Immediates.of(self.target).limits(self.opcode).get(self.index + distance)
        return limit is not None and limit.accepts(value)

    def rewritten(self, help: str, *values: int, opcode: str = "") -> Advice:
        return written_as(self.instruction, self.index, help, *values, opcode=opcode)


def _mask(slip: _Slip) -> Advice:
    encoded = logical.encode(slip.value, register_bits(slip.opcode))
    if encoded is None:
        return Advice(help="only a run of ones, rotated and repeated, has an encoding")
    return slip.rewritten(f"the mask {slip.value:#x} is written as {encoded}", encoded)


def _byte_mask(slip: _Slip) -> Advice:
    encoded = next((each for each in range(256) if byte_mask(each) == slip.value % (1 << 64)), None)
    if encoded is None:
        return Advice(help="each bit stands for a byte of ones")
    return slip.rewritten(f"each bit stands for a byte, so {slip.value:#x} is written as {encoded}", encoded)


def _displacement(slip: _Slip) -> Advice:
    unit = slip.field.unit
    help = f"it counts units of {unit} bytes" if unit > 1 else ""
    units, rest = divmod(slip.value, unit)
    if unit > 1 and not rest and slip.fits(units):
        return slip.rewritten(f"{help}, so {slip.value} bytes are written as {units}", units)
    twin = re.sub(
        r"^(LD|ST|PRF)R?(\w+)ui$", lambda m: f"{m[1]}U{'R' * (m[1] != 'PRF')}{m[2]}i", slip.opcode.name
    )
    if twin != slip.opcode.name and -256 <= slip.value < 0 and slip.target.tables.has_opcode(twin):
        return slip.rewritten(f"`{twin}` takes a negative offset, in bytes", slip.value, opcode=twin)
    return Advice(help=help)


def _spelt(slip: _Slip) -> Advice:
    """A number that is written as in assembly, such as a rotation of 90."""
    for choice in Immediates.of(slip.target).choices(slip.opcode, slip.index, ()):
        if choice.label in (f"#{slip.value}", f"msl #{slip.value}", f"vl{slip.value}"):
            return slip.rewritten(f"`{choice.label}` is written as {choice.value}", choice.value)
    return Advice()


def _constant(slip: _Slip) -> Advice:
    """One that fits with a shift, or negated under the opposite opcode."""
    name, value, opposite = slip.opcode.name, slip.value, ""
    if value < 0 and (found := re.fullmatch(r"(ADD|SUB|CCM[NP])(S?[WX]r?i)", name)):
        value, opposite = -value, _OPPOSITES[found[1]] + found[2]
    if opposite and slip.fits(value):
        return slip.rewritten(f"a negative number takes `{opposite}`", value, opcode=opposite)
    is_unshifted = slip.instruction.immediate(slip.index + 1) == 0
    if not is_unshifted or Layouts.of(slip.target).field(slip.opcode, slip.index + 1).role != "shift":
        return Advice()
    if value < 0 and name.startswith("MOVZ"):
        value, opposite = ~value, name.replace("MOVZ", "MOVN")
    for shift in range(0, 64, 4):
        part = value >> shift
        # DUP and CPY sign-extend their byte.
        is_exact = name[:4] not in ("DUP_", "CPY_") or part < 128 or element_bits(name) == 8 + shift
        if part << shift == value and is_exact and slip.fits(part) and slip.fits(shift, 1):
            how = f"{part} with a shift of {shift}{f' in `{opposite}`' if opposite else ''}"
            return slip.rewritten(f"{slip.value} is written as {how}", part, shift, opcode=opposite)
    return Advice()


_ADVISERS: dict[str, Callable[[_Slip], Advice]] = {
    "encoded mask": _mask,
    "byte mask": _byte_mask,
    "encoded float": lambda slip: float_advice(slip.instruction, slip.index),
    "displacement": _displacement,
    "rotation": _spelt,
    "pattern": _spelt,
    "shift": _spelt,
    "": _constant,
}


def advice(target: Target, instruction: Instruction, index: int) -> Advice:
    slip = _Slip(target, instruction, index)
    adviser = _displacement if slip.field.unit > 1 else _ADVISERS.get(slip.field.role)
    return adviser(slip) if adviser else Advice()
