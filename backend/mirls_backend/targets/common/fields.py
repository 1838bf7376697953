"""One description of each operand, from which its role, its limit and its meaning all follow."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mirls_backend.model import FrameIndex, Instruction
from mirls_backend.tables import ImmediateRange, Opcode
from mirls_backend.targets import Facet, Target
from mirls_backend.targets.common.immediates import Immediates, Limit
from mirls_backend.targets.common.roles import Roles


class Field(NamedTuple):
    role: str = ""
    allowed: ImmediateRange | Limit | None = None
    """None leaves it to the tables."""
    explain: Callable[[int], str] | None = None
    """Only ever given a value that is allowed."""
    may_be_absent: bool = False


Layouts = Sequence[tuple[str, Sequence[Field]]]
"""For the opcodes whose whole name matches a pattern, their immediates in order."""

UNKNOWN = Field()
BASE = Field("base")


def between(least: int, most: int, step: int = 1, *, is_verified: bool = False) -> ImmediateRange:
    return ImmediateRange(least, most, step, is_verified)


def any_sign(bits: int) -> ImmediateRange:
    """For a field that is as wide as the operation, so that both ways to write its bits are right."""
    return between(-(1 << bits - 1), (1 << bits) - 1)


def among(*values: int, is_verified: bool = False) -> Limit:
    *others, last = map(str, values)
    return Limit(values.__contains__, f"{', '.join(others)} or {last}" if others else last, is_verified)


def names(*words: str) -> Callable[[int], str]:
    """Explains 0 with the first, 1 with the second, and so on."""
    return lambda value: words[value] if 0 <= value < len(words) else ""


def layout_for(name: str, layouts: Layouts) -> Sequence[Field]:
    return next((fields for pattern, fields in layouts if re.fullmatch(pattern, name)), ())


class Fields(Facet):
    module = "fields"

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._memo: dict[Opcode, dict[int, Field]] = {}

    def describe(self, opcode: Opcode) -> dict[int, Field]:
        """By position. Asked once for each of the target's own opcodes."""
        return {}

    def fields(self, opcode: Opcode) -> dict[int, Field]:
        found = self._memo.get(opcode)
        if found is None:
            is_own = not (opcode.is_target_independent or opcode.is_pre_isel)
            found = self._memo[opcode] = self.describe(opcode) if is_own else {}
        return found

    def position(self, opcode: Opcode, role: str) -> int | None:
        return next((index for index, field in self.fields(opcode).items() if field.role == role), None)


class FieldRoles(Roles):
    def roles(self, opcode: Opcode) -> tuple[str, ...]:
        fields = Fields.of(self.target).fields(opcode)
        return tuple(fields.get(i, UNKNOWN).role or role for i, role in enumerate(super().roles(opcode)))

    def may_be_absent(self, opcode: Opcode, index: int) -> bool:
        field = Fields.of(self.target).fields(opcode).get(index)
        return field.may_be_absent if field else super().may_be_absent(opcode, index)


class FieldImmediates(Immediates):
    def field(self, opcode: Opcode, index: int) -> Field:
        return Fields.of(self.target).fields(opcode).get(index, UNKNOWN)

    def range(self, opcode: Opcode, index: int) -> ImmediateRange | None:
        allowed = self.field(opcode, index).allowed
        if allowed is None:
            return super().range(opcode, index)
        return allowed if isinstance(allowed, ImmediateRange) else None

    def limit(self, opcode: Opcode, index: int) -> Limit | None:
        allowed = self.field(opcode, index).allowed
        return allowed if isinstance(allowed, Limit) else super().limit(opcode, index)

    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        """Only the offset from a slot is free. It comes right after the slot, or after an index register."""
        before = instruction.operands[:index]
        is_displacement = self.field(instruction.opcode, index).role == "displacement"
        is_free = any(isinstance(operand, FrameIndex) for operand in before[-2 if is_displacement else -1 :])
        return None if is_free else limit

    def meaning(self, instruction: Instruction, index: int) -> str:
        value, explain = instruction.immediate(index), self.field(instruction.opcode, index).explain
        limit = self.limits(instruction.opcode).get(index)
        if value is None or explain is None or (limit and not limit.accepts(value)):
            return ""
        return explain(value)
