"""What an encoded immediate means. Its family's template gives it a role, and each role has a decoder."""

from collections.abc import Callable, Iterable

from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.meanings import controls, predicates, shuffles, ternary
from mirls_backend.targets.x86.meanings.context import Context
from mirls_backend.targets.x86.summaries import reading_of
from mirls_grammar.named_tuple import NamedTuple


class _Decoder(NamedTuple):
    explain: Callable[[Context, int], str]
    offered: Callable[[Context], Iterable[int]] = lambda _: ()
    bits: int = 8
    """How many are encoded."""


def _below(end: int) -> Callable[[Context], Iterable[int]]:
    return lambda _: range(end)


_DECODERS = {
    "flag-condition": _Decoder(predicates.flag_condition, _below(16)),
    "default-flags": _Decoder(predicates.default_flags, _below(16)),
    "float-predicate": _Decoder(predicates.floating, _below(32)),
    "integer-predicate": _Decoder(predicates.integer, _below(8)),
    "xop-predicate": _Decoder(predicates.xop, _below(8)),
    "classes": _Decoder(predicates.classes, lambda _: predicates.USUAL_CLASSES),
    "strings": _Decoder(predicates.strings, _below(128)),
    "truth-table": _Decoder(ternary.formula, lambda _: ternary.simplest_first()),
    "order": _Decoder(shuffles.order, shuffles.orders),
    "order-of-second": _Decoder(shuffles.order_of_second, _below(256)),
    "pair-order": _Decoder(shuffles.pair_order, shuffles.orders),
    "lane-order": _Decoder(shuffles.lane_order, lambda context: range(256 if context.bits == 512 else 4)),
    "lane-pair": _Decoder(shuffles.lane_pair, lambda _: shuffles.LANE_PAIRS),
    "blend": _Decoder(shuffles.blend, lambda context: range(1 << min(context.elements, 8))),
    "insertion": _Decoder(shuffles.insertion, shuffles.insertions),
    "lane": _Decoder(shuffles.lane),
    "part": _Decoder(shuffles.part, lambda context: range(context.bits // shuffles.part_bits(context))),
    "byte-count": _Decoder(shuffles.byte_shift),
    "element-count": _Decoder(shuffles.element_shift),
    "halves": _Decoder(shuffles.halves, lambda _: (0x00, 0x01, 0x10, 0x11)),
    "round": _Decoder(controls.rounding, lambda _: controls.ROUNDINGS),
    "round-scale": _Decoder(controls.scaled_rounding, lambda _: controls.ROUNDINGS),
    "round-half": _Decoder(controls.direction, _below(5)),
    "mantissa": _Decoder(controls.mantissa, _below(12)),
    "extreme": _Decoder(controls.extreme, _below(32)),
    "faults": _Decoder(controls.faults),
    "dot": _Decoder(controls.dot_product),
    "windows": _Decoder(controls.windows),
    "zeroing": _Decoder(controls.zeroing, lambda _: (0, 2, 3)),
    "sha-stage": _Decoder(controls.sha_stage, _below(4)),
    "field": _Decoder(controls.bit_field, bits=16),
    "argument-area": _Decoder(controls.argument_area, _below(3)),
    "access": _Decoder(controls.checked_access),
}


def role_at(opcode: Opcode, index: int) -> str:
    return reading_of(opcode).roles.get(index, "")


def meaning(opcode: Opcode, index: int, value: int) -> str:
    """Of an allowed value; empty if the operand is not encoded."""
    decoder = _DECODERS.get(role_at(opcode, index))
    return decoder.explain(_context(opcode), value % (1 << decoder.bits)) if decoder else ""


def offered(opcode: Opcode, index: int) -> Iterable[int]:
    decoder = _DECODERS.get(role_at(opcode, index))
    is_immediate = opcode.operands[index].register_class is None
    return decoder.offered(_context(opcode)) if decoder and is_immediate else ()


def _context(opcode: Opcode) -> Context:
    reading = reading_of(opcode)
    slots = reading.slots
    sources = [
        "mem" if index == slots.address else reading.names[index]
        for index in slots.inputs
        if (opcode.may_load if index == slots.address else opcode.operands[index].register_class)
    ]
    return Context(encoding.operation(opcode), encoding.vector_bits(opcode), reading.element_bits, sources)
