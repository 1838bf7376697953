"""The flags of inline assembly, as LLVM 23 spells them. To llc each is only a way to write a number."""

from mirls_backend.model.operands import Immediate

PROPERTIES = ("sideeffect", "alignstack", "inteldialect", "mayload", "maystore", "isconvergent", "unwind")
"""The bits of operand 1, lowest first."""
KINDS = ("invalid", "reguse", "regdef", "regdef-ec", "clobber", "imm", "mem", "func")
"""By the low three bits of a flag word."""
MEMORY_CONSTRAINTS = (
    *("es", "i", "k", "m", "o", "v", "A", "Q", "R", "S", "T", "Um", "Un", "Uq", "Us", "Ut", "Uv", "Uy"),
    *("X", "Z", "ZB", "ZC", "Zy", "p", "ZQ", "ZR", "ZS", "ZT"),
)
"""A flag word numbers them from 1."""


class AsmProperties(Immediate):
    """`sideeffect attdialect`."""

    __slots__ = ()


class AsmFlag(Immediate):
    """`regdef:GR32` or `reguse tiedto:$0`, at the head of a group of operands."""

    __slots__ = ()

    def counting(self, operands: int) -> "AsmFlag":
        return AsmFlag(self.value & ~0xFFF8 | min(operands, 0x1FFF) << 3, self.text)
