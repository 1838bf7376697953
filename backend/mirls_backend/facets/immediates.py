"""What an immediate may be, and what it means."""

import re
from collections.abc import Iterable, Sequence

from mirls_backend.facets import Facet
from mirls_backend.facets.layouts import Layouts
from mirls_backend.facets.limits import Limit, limit_of
from mirls_backend.model import FrameIndex, Function, Instruction, Target
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix
from mirls_backend.model.place import at_opcode
from mirls_backend.tables import ImmediateRange, Opcode
from mirls_grammar.named_tuple import NamedTuple


class Advice(NamedTuple):
    """What a target can add to the report of a value that is out of its limit."""

    effect: str = ""
    """What llc makes of it, as a clause: "it would be encoded as 4464"."""
    help: str = ""
    fixes: tuple[Fix, ...] = ()


def written_as(instruction: Instruction, first: int, help: str, *values: int, opcode: str = "") -> Advice:
    """With a fix that gives these values to the operands from `first` on, and may change the opcode."""
    edits = [
        Replace((instruction, index), str(value))
        for index, value in enumerate(values, first)
        if value != instruction.immediate(index)
    ]
    edits += [Replace(at_opcode(instruction), opcode)] if opcode else []
    title = f"Change to {f'`{opcode}` with ' if opcode else ''}{', '.join(map(str, values))}"
    return Advice(help=help, fixes=(Fix("respell-immediate", title, tuple(edits)),))


class Choice(NamedTuple):
    """A value that completion offers by its meaning."""

    label: str
    """As in assembly: "lsr #4"."""
    value: int
    detail: str = ""
    """Plain text: "signed less"."""


def choice_of(value: int, meaning: str) -> Choice:
    """A meaning that starts with code is offered under that, as "`lt`: signed less" is under `lt`."""
    found = re.fullmatch(r"`([^`]+)`(?::? (.*))?", meaning)
    label, detail = (found[1], found[2] or "") if found else (meaning, "")
    return Choice(label.replace("`", ""), value, detail.replace("`", ""))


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

    def choices(self, opcode: Opcode, index: int, earlier: Sequence[int | None]) -> Iterable[Choice]:
        """The likeliest first. `earlier` has the value of each operand before it that is an immediate."""
        field = self._layouts.field(opcode, index)
        meanings, limit = field.meanings, self.limits(opcode).get(index)
        values = field.offered if callable(meanings) else field.offered or meanings
        for value in values:
            if limit is None or limit.accepts(value):
                yield choice_of(value, meanings(value) if callable(meanings) else meanings[value])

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
