"""The registers that an x86 instruction cannot name, though their class has them."""

from collections.abc import Mapping

from mirls_backend.facets.renaming import Renaming
from mirls_backend.model import Function, Instruction
from mirls_backend.model.compilation import surely_has
from mirls_backend.tables import Register
from mirls_grammar.lazy_pattern import lazy_pattern

_HIGH_BYTES = ("ah", "bh", "ch", "dh")
_NEEDS_REX = lazy_pattern(r"(si|di|bp|sp)l|r\d+[dwb]?")
# The x87 registers form a stack, and which opcodes can name those from `$r16` on is not in their classes.
_NEVER_SPARE = lazy_pattern(r"[a-d]h|(fp|st|tmm)\d.*|r(1[6-9]|[23]\d)[dwb]?")
_NEEDS_EVEX = lazy_pattern(r"[xyz]mm(1[6-9]|[23]\d)")


class X86Renaming(Renaming):
    def is_spare(self, function: Function, register: Register) -> bool:
        if _NEEDS_EVEX.fullmatch(register.name):
            return surely_has(function, "avx512f")
        return not _NEVER_SPARE.fullmatch(register.name)

    def can_encode(self, instruction: Instruction, renamed: Mapping[int, Register]) -> bool:
        """With a REX prefix, the numbers of the high bytes mean other registers."""
        explicit = ((i, each) for i, each in instruction.operation.physicals if not each.is_implicit)
        names = [renamed[i].name if i in renamed else operand.text[1:] for i, operand in explicit]
        return not (any(name in _HIGH_BYTES for name in names) and any(map(_NEEDS_REX.fullmatch, names)))
