"""When the parts of an X86 address are held to their limits, and by whom; and what immediates mean."""

from collections.abc import Iterable, Sequence

from mirls_backend.facets.immediates import Advice, Choice, Immediates, choice_of
from mirls_backend.facets.limits import Limit
from mirls_backend.model import Function, Instruction
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding

_NEGATIVE_BYTES = range(2**32 - 128, 2**32)


def has_index(instruction: Instruction, base: int) -> bool:
    index = instruction.register(base + encoding.INDEX)
    return index is not None and index.text != "$noreg"


def is_address_verified(instruction: Instruction, base: int) -> bool:
    """llc passes over pseudos, and over addresses with a slot or a symbol."""
    return (
        instruction.register(base) is not None
        and instruction.immediate(base + encoding.DISPLACEMENT) is not None
        and encoding.is_encoded(instruction.opcode)
    )


class X86Immediates(Immediates):
    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        value = instruction.immediate(index)
        if value is None or limit.accepts(value):
            return limit
        role = self._layouts.field(instruction.opcode, index).role
        # LLVM itself sometimes writes a negative byte as an unsigned 32-bit number.
        if (
            not role
            and encoding.immediate_format(instruction.opcode) == encoding.IMM8
            and value in _NEGATIVE_BYTES
        ):
            return None
        if role == "displacement":
            return limit._replace(is_verified=is_address_verified(instruction, index - encoding.DISPLACEMENT))
        if role != "scale":
            return limit
        base = index - encoding.SCALE
        if has_index(instruction, base):
            return limit._replace(is_verified=is_address_verified(instruction, base))
        # LLVM itself sometimes writes 0 when there is nothing to scale.
        return limit._replace(is_verified=False) if value else None

    def advice(self, instruction: Instruction, index: int) -> Advice:
        bits = {encoding.IMM8: 8, encoding.SIGNED_IMM32: 32}.get(
            encoding.immediate_format(instruction.opcode)
        )
        value = instruction.immediate(index)
        if bits is None or value is None or self._layouts.field(instruction.opcode, index).role:
            return Advice()
        if encoding.is_vector(instruction.opcode):
            return Advice() if -128 <= value < 256 else Advice(f"it would be encoded as {value % 256}")
        half = 1 << bits - 1
        return Advice(f"it would be encoded as {(value + half) % (2 * half) - half}")

    def meaning(self, function: Function, instruction: Instruction, index: int) -> str:
        from mirls_backend.targets.x86 import meanings

        opcode, value = instruction.opcode, instruction.immediate(index)
        if value is None or opcode.is_target_independent:
            return ""
        if (limit := self.limits(opcode).get(index)) and not limit.accepts(value):
            return ""
        if meanings.role_at(opcode, index) == "register":
            return (
                f"`${self.tables.register_names[value - 1]}`"
                if 0 < value <= len(self.tables.register_names)
                else ""
            )
        return meanings.meaning(opcode, index, value) or super().meaning(function, instruction, index)

    def choices(self, opcode: Opcode, index: int, earlier: Sequence[int | None]) -> Iterable[Choice]:
        from mirls_backend.targets.x86 import meanings

        limit = self.limits(opcode).get(index)
        values = () if opcode.is_target_independent else meanings.offered(opcode, index)
        allowed = [value for value in values if limit is None or limit.accepts(value)]
        own = [choice_of(value, meanings.meaning(opcode, index, value)) for value in allowed]
        return own or super().choices(opcode, index, earlier)
