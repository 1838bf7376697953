"""What SystemZ's code does with the stack."""

from mirls_backend.facets.accesses import Access
from mirls_backend.facets.frame_code import FrameCode, Operands
from mirls_backend.facets.frame_steps import Assign, Compute, Steps, Sum, constant, in_a_row
from mirls_backend.model import Function
from mirls_backend.targets.systemz.addresses import addresses_of

_SAVE_AREA = 160
"""Each caller provides it, at its stack pointer."""
_GENERAL_COUNT = 16


class SystemZFrameCode(FrameCode):
    general, link = "gr64bit", "r14d"
    frame_address = callee_area = _SAVE_AREA
    realigns = False
    is_alignment_fixed = True

    def can_follow(self, function: Function) -> bool:
        return self.tables.os != "zos"

    def address(self, operands: Operands, access: Access) -> Sum | None:
        return self._address_at(operands, access.base)

    def _address_at(self, operands: Operands, base: int) -> Sum | None:
        parts = next(each for each in addresses_of(operands.instruction.opcode) if each.base == base)
        index = None if parts.index is None else operands.optional_register(parts.index)
        displacement = operands.instruction.immediate(parts.displacement)
        return None if displacement is None else Sum(operands.optional_register(base), displacement, index)

    def _load_address(self, operands: Operands) -> Steps:
        total = Sum(operands.optional_register(1), operands.number(2), operands.optional_register(3))
        return (Assign(operands.register(0), total),)

    def _load_halfword(self, operands: Operands) -> Steps:
        return (constant(operands.register(0), operands.number(1) << 16),)

    def _or_halfword(self, operands: Operands) -> Steps:
        return (Compute(operands.register(0), operands.register(1), operands.number(2).__or__),)

    def _transfer_many(self, operands: Operands) -> Steps:
        first, last = operands.register(0).encoding, operands.register(1).encoding
        count = (last - first) % _GENERAL_COUNT + 1
        registers = [self.named(f"r{(first + n) % _GENERAL_COUNT}d") for n in range(count)]
        start = Sum(operands.optional_register(2), operands.number(3))
        return in_a_row(operands.name == "STMG", registers, start, self.word)

    readers = (
        (r"LGR", FrameCode.copy),
        (r"LG[HF]I|LLIL[LF]", FrameCode.load_number),
        (r"LLILH", _load_halfword),
        (r"OILL64", _or_halfword),
        (r"LAY?", _load_address),
        (r"AGHIK?|AL?GFI", FrameCode.add_number),
        (r"SLGFI", FrameCode.subtract_number),
        (r"AL?GRK?", FrameCode.add),
        (r"SL?GRK?", FrameCode.subtract),
        (r"STMG|LMG", _transfer_many),
    )
