"""What an instruction says, apart from where it stands. Equal lines share one form."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mirls_backend.model.memory import MemoryOperand
from mirls_backend.model.operands import Operand, Reference, RegisterOperand, Trailer
from mirls_backend.tables import Opcode

if TYPE_CHECKING:
    from mirls_backend.analyses.register_effects import Effect
    from mirls_backend.checks.kinds import InstructionRun

_NO_TIES: dict[int, int] = {}


class Template:
    """Shared by the forms that differ only in how they number virtual registers, blocks, slots and IR values.

    It holds what has been worked out for one of them, and is true of them all.
    """

    __slots__ = ("effect", "passed_by", "remaining_checks")

    def __init__(self) -> None:
        self.passed_by: object = None
        """The last runner whose form checks found nothing."""
        self.remaining_checks: Sequence[InstructionRun] = ()
        """Those of that runner which need the function too."""
        self.effect: Effect | None = None


class Operation:
    __slots__ = (
        "explicit_count",
        "flags",
        "is_broken",
        "is_opaque",
        "memory_operands",
        "opcode",
        "operands",
        "physicals",
        "references",
        "template",
        "ties",
        "trailers",
        "virtuals",
        "written_order",
    )

    def __init__(
        self,
        opcode: Opcode,
        operands: Sequence[Operand],
        memory_operands: Sequence[MemoryOperand] = (),
        flags: Sequence[str] = (),
        trailers: Sequence[Trailer] = (),
        like: "Operation | None" = None,
    ) -> None:
        """`like` is a form of the same pattern, with its operands in the written order."""
        self.opcode = opcode
        self.operands = tuple(operands)
        """In llc's order: results, the other explicit operands, implicit registers."""
        self.memory_operands = tuple(memory_operands)
        self.flags = tuple(flags)
        """`frame-setup`, `nsw` and the like."""
        self.trailers = tuple(trailers)
        self.is_broken = False
        self.is_opaque = False
        """It is broken only by names that the tables lack, so its virtual registers are as written."""
        self.written_order: list[int] | None = None
        """For each operand, its place in the text; None when that is its own index."""
        if like is not None:
            self._index_like(like)
            return
        self.template = Template()
        if not self._index() and not opcode.name.startswith("INLINEASM"):
            self._move_implicit_operands_last()

    def _move_implicit_operands_last(self) -> None:
        written = self.operands
        order = self.written_order = sorted(range(len(written)), key=lambda i: _is_implicit(written[i]))
        self.operands = tuple(written[index] for index in order)
        self._index()

    def _index(self) -> bool:
        """Sorts the operands by kind, and tells whether all the implicit ones come last."""
        virtuals: list[tuple[int, RegisterOperand]] = []
        physicals: list[tuple[int, RegisterOperand]] = []
        references: tuple[Reference, ...] = ()
        ties = _NO_TIES
        described = self.opcode.operands
        explicit_count = 0
        is_in_order = True
        for index, operand in enumerate(self.operands):
            if isinstance(operand, RegisterOperand):
                if operand.virtual is not None:
                    virtuals.append((index, operand))
                elif operand.physical is not None:
                    physicals.append((index, operand))
                tied = operand.tied_def
                if tied is None and index < len(described) and not (operand.is_def or operand.is_implicit):
                    tied = described[index].tied_to
                if tied is not None:
                    ties = {**ties, index: tied}
                if operand.is_implicit:
                    continue
            elif operand.references:
                references += operand.references
            if explicit_count != index:
                is_in_order = False
            explicit_count += 1
        for memory_operand in self.memory_operands:
            references += memory_operand.references
        for trailer in self.trailers:
            references += trailer.references
        self.virtuals = virtuals
        """The virtual register operands, each with its index."""
        self.physicals = physicals
        """Likewise for physical registers, `$noreg` aside."""
        self.references = references
        self.ties = ties
        """From the index of each tied use to that of its definition."""
        self.explicit_count = explicit_count
        """How many operands are not implicit registers."""
        return is_in_order

    def _index_like(self, like: "Operation") -> None:
        self.template = like.template
        self.physicals = like.physicals
        self.ties = like.ties
        self.explicit_count = like.explicit_count
        self.virtuals = []
        for index, _ in like.virtuals:
            operand = self.operands[index]
            assert isinstance(operand, RegisterOperand)
            self.virtuals.append((index, operand))
        references: tuple[Reference, ...] = ()
        if like.references:
            for operand in self.operands:
                references += operand.references
            for memory_operand in self.memory_operands:
                references += memory_operand.references
            for trailer in self.trailers:
                references += trailer.references
        self.references = references

    def trailer(self, keyword: str) -> str | None:
        return next((trailer.value for trailer in self.trailers if trailer.keyword == keyword), None)

    def __str__(self) -> str:
        """The instruction as llc prints it."""
        results: list[str] = []
        for operand in self.operands:
            if not isinstance(operand, RegisterOperand) or not operand.is_def or operand.is_implicit:
                break
            results.append(operand.spelling(is_result=True))
        arguments = ", ".join(map(str, (*self.operands[len(results) :], *self.trailers)))
        words = [f"{', '.join(results)} =" if results else "", *self.flags, self.opcode.name, arguments]
        if self.memory_operands:
            words.append(f":: {', '.join(map(str, self.memory_operands))}")
        return " ".join(filter(None, words))


def _is_implicit(operand: Operand) -> bool:
    return isinstance(operand, RegisterOperand) and operand.is_implicit
