"""Sorts an opcode's operands into results, inputs, and what AVX-512 adds to them."""

from mirls_backend.tables import Opcode, OperandInfo
from mirls_backend.targets.x86 import encoding
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

# With these, the operand that is tied to the result is an input, whether or not there is a mask.
_ACCUMULATING = lazy_pattern(
    r"4?f(n?m(add|sub)|cmadd)|pternlog|perm[it]2|p4?dp|dp|pmadd52|psh[lr]dv|fixup|bmac"
)
_HAS_ROUNDING = 1 << 48
_LETTERS = {"gr": "g", "vr": "v", "fr": "v", "vk": "k", "ti": "t"}


class Slots(NamedTuple):
    """Each is the index of an operand."""

    inputs: tuple[int, ...]
    """An address counts once, as its base."""
    address: int | None
    mask: int | None
    passthru: int | None
    rounding: int | None


def slots_of(opcode: Opcode) -> Slots:
    operands, address = opcode.operands, encoding.address_start(opcode)
    inside = range(0) if address is None else range(address + 1, address + encoding.ADDRESS_LENGTH)
    rest = [index for index in range(opcode.num_defs, len(operands)) if index not in inside]
    mask = passthru = rounding = None
    if encoding.is_vector(opcode) and rest:
        if opcode.ts_flags & encoding.MASKED:
            mask = next((index for index in rest if _class_name(operands[index]).startswith("vk")), None)
            if operands[rest[0]].tied_to == 0 and not _ACCUMULATING.match(encoding.operation(opcode)):
                passthru = rest[0]
        if opcode.ts_flags & _HAS_ROUNDING:
            rounding = rest[-1]
    inputs = tuple(index for index in rest if index not in (mask, passthru, rounding))
    return Slots(inputs, address, mask, passthru, rounding)


def shape_of(opcode: Opcode, slots: Slots) -> str:
    """A letter for each result and input, as in `v=vmi`.

    They are general, vector, mask, tile and other registers (g, v, k, t, r), memory and immediates.
    """
    results = (_letter(operand) for operand in opcode.operands[: opcode.num_defs])
    inputs = ("m" if index == slots.address else _letter(opcode.operands[index]) for index in slots.inputs)
    return f"{''.join(results)}={''.join(inputs)}"


def _class_name(operand: OperandInfo) -> str:
    return operand.register_class.name if operand.register_class else ""


def _letter(operand: OperandInfo) -> str:
    return _LETTERS.get(_class_name(operand)[:2], "r") if operand.register_class else "i"
