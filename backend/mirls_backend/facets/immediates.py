"""What an immediate may be, and what it means."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from mirls_backend.facets import Facet
from mirls_backend.facets.layouts import Layouts
from mirls_backend.model import FrameIndex, Function, Instruction, Target
from mirls_backend.model.findings import Fix
from mirls_backend.tables import ImmediateRange, Opcode


class Limit(NamedTuple):
    """The values that an operand may have, which need not be a range."""

    accepts: Callable[[int], bool]
    words: str
    """Completes "must be ...": "from 0 to 4095", "a run of ones, repeated and rotated"."""
    is_verified: bool = False
    """llc's verifier rejects other values. Otherwise they get past it, and the code is wrong."""


@lru_cache(maxsize=1024)
def limit_of(allowed: ImmediateRange) -> Limit:
    least, most, step, is_verified = allowed
    words = f"{least} or {most}" if least + step == most else f"from {least} to {most}"
    if least == most:
        words = str(least)
    elif step > 1 and least + step != most:
        words = f"{words} in steps of {step}" if least % step else f"a multiple of {step} {words}"
    return Limit(lambda value: least <= value <= most and not (value - least) % step, words, is_verified)


def among(*values: int, is_verified: bool = False) -> Limit:
    *others, last = map(str, values)
    return Limit(values.__contains__, f"{', '.join(others)} or {last}" if others else last, is_verified)


class Advice(NamedTuple):
    """What a target can add to the report of a value that is out of its limit."""

    effect: str = ""
    """What llc makes of it, as a clause: "it would be encoded as 4464"."""
    help: str = ""
    fixes: tuple[Fix, ...] = ()


class Immediates(Facet):
    """A target overrides `range` where the probed one is wrong or missing, `limit` for an encoding that is
    no range, and `limit_in` where other operands matter.
    """

    module = "immediates"

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._layouts = Layouts.of(target)
        self._limits: dict[Opcode, dict[int, Limit]] = {}

    def range(self, opcode: Opcode, index: int) -> ImmediateRange | None:
        field = self._layouts.field(opcode, index)
        if field.allowed or field.limit:
            return field.allowed
        return self.tables.immediate_range(opcode, index)

    def limit(self, opcode: Opcode, index: int) -> Limit | None:
        """Asked once for each described operand that has no register class. None leaves it unchecked."""
        if stated := self._layouts.field(opcode, index).limit:
            return stated
        allowed = self.range(opcode, index)
        return limit_of(allowed) if allowed else None

    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        """What holds in place of the opcode's `limit` on this line. It may read nothing else of the function.

        Frame lowering rewrites the offset from a slot, so by default a line with one is not checked.
        """
        if self._layouts.field(instruction.opcode, index).role not in ("", "displacement"):
            return limit
        has_slot = any(isinstance(operand, FrameIndex) for operand in instruction.operands)
        return None if has_slot else limit

    def advice(self, instruction: Instruction, index: int) -> Advice:
        return Advice()

    def meaning(self, function: Function, instruction: Instruction, index: int) -> str:
        """A few words of Markdown for the value in this place, such as "less or equal"; or empty."""
        value = instruction.immediate(index)
        meanings = self._layouts.field(instruction.opcode, index).meanings
        if value is None:
            return ""
        if not callable(meanings):
            return meanings.get(value, "")
        limit = self.limits(instruction.opcode).get(index)
        return meanings(value) if limit is None or limit.accepts(value) else ""

    def limits(self, opcode: Opcode) -> dict[int, Limit]:
        """Every `limit` of the opcode, by operand."""
        limits = self._limits.get(opcode)
        if limits is None:
            limits = self._limits[opcode] = {
                index: limit
                for index, operand in enumerate(opcode.operands)
                if operand.register_class is None and (limit := self.limit(opcode, index))
            }
        return limits
