"""What an instruction says, apart from where it stands. Equal lines share one operation."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Final, Self

from mirls_backend.model.memory import MemoryOperand
from mirls_backend.model.operands import (
    FrameIndex,
    Operand,
    Reference,
    RegisterMaskOperand,
    RegisterOperand,
    Trailer,
)
from mirls_backend.tables import Opcode

Registers = Sequence[tuple[int, RegisterOperand]]
"""Operands, each with its index."""

_NO_TIES: dict[int, int] = {}


class Template:
    """What operations share if they differ only in how they number virtual registers, blocks, slots and IR
    values. Whatever holds for one of them by itself holds for all, so this is the key to such facts.
    """

    __slots__ = (
        "explicit_count", "flags", "has_masks", "has_register_flags", "has_slots", "opcode", "physicals",
        "referring", "ties", "trailers", "virtual_indices", "written_order",
    )  # fmt: skip

    def __init__(
        self,
        opcode: Opcode,
        operands: Sequence[Operand],
        flags: Sequence[str],
        trailers: Sequence[Trailer],
        written_order: Sequence[int] | None,
    ) -> None:
        virtual_indices: list[int] = []
        physicals: list[tuple[int, RegisterOperand]] = []
        ties, described, explicit_count = _NO_TIES, opcode.operands, len(operands)
        referring: list[int] = []
        has_masks = has_slots = has_register_flags = False
        for index, operand in enumerate(operands):
            if type(operand) is not RegisterOperand:
                if operand.references:
                    referring.append(index)
                if type(operand) is FrameIndex:
                    has_slots = True
                elif type(operand) is RegisterMaskOperand:
                    has_masks = True
                continue
            if operand.flags:
                has_register_flags = True
            if operand.virtual is not None:
                virtual_indices.append(index)
            elif operand.physical is not None:
                physicals.append((index, operand))
            tied = operand.tied_def
            if operand.is_implicit:
                explicit_count -= 1
            elif tied is None and not operand.is_def and index < len(described):
                tied = described[index].tied_to
            if tied is not None:
                ties = {**ties, index: tied}
        self.opcode: Final = opcode
        self.flags: Final = flags
        self.trailers: Final = trailers
        self.written_order: Final = written_order
        """For each operand, its place in the text; None when that is its own index."""
        self.virtual_indices: Final[Sequence[int]] = virtual_indices
        self.physicals: Final[Registers] = physicals
        self.ties: Final[Mapping[int, int]] = ties
        self.explicit_count: Final = explicit_count
        self.has_masks: Final = has_masks
        self.has_slots: Final = has_slots
        """Among the operands; memory operands aside."""
        self.has_register_flags: Final = has_register_flags
        self.referring: Final[Sequence[int]] = referring
        """The indices of the operands that have `references`."""


class Operation:
    __slots__ = (
        "explicit_count", "memory_operands", "opcode", "operands", "physicals", "references", "template",
        "virtuals",
    )  # fmt: skip
    is_unread: ClassVar[bool] = False
    is_opaque: ClassVar[bool] = False

    def __init__(
        self, template: Template, operands: Sequence[Operand], memory_operands: Sequence[MemoryOperand]
    ) -> None:
        virtuals = []
        for index in template.virtual_indices:
            virtuals.append((index, operands[index]))
        references: tuple[Reference, ...] = ()
        for index in template.referring:
            references += operands[index].references
        for memory in memory_operands:
            references += memory.references
        for trailer in template.trailers:
            references += trailer.references
        self.template: Final = template
        self.opcode: Final = template.opcode
        self.operands: Final = tuple(operands)
        """In llc's order: results, the other explicit operands, implicit registers."""
        self.memory_operands: Final = tuple(memory_operands)
        self.virtuals: Final[Registers] = virtuals  # type: ignore[assignment]
        self.physicals: Final = template.physicals
        """`$noreg` aside."""
        self.explicit_count: Final = template.explicit_count
        """How many operands are not implicit registers."""
        self.references: Final = references

    @classmethod
    def of(
        cls,
        opcode: Opcode,
        operands: Sequence[Operand],
        memory_operands: Sequence[MemoryOperand] = (),
        flags: Sequence[str] = (),
        trailers: Sequence[Trailer] = (),
    ) -> Self:
        """One with a template of its own, from operands in the order in which they are written."""
        template = Template(opcode, operands, flags, trailers, None)
        implicit = operands[template.explicit_count :]
        if implicit and not all(map(_is_implicit, implicit)) and not opcode.name.startswith("INLINEASM"):
            order = sorted(range(len(operands)), key=lambda index: _is_implicit(operands[index]))
            operands = [operands[index] for index in order]
            template = Template(opcode, operands, flags, trailers, order)
        return cls(template, operands, memory_operands)

    @property
    def flags(self) -> Sequence[str]:
        """`frame-setup`, `nsw` and the like."""
        return self.template.flags

    @property
    def trailers(self) -> Sequence[Trailer]:
        return self.template.trailers

    @property
    def ties(self) -> Mapping[int, int]:
        """From the index of each tied use to that of its definition."""
        return self.template.ties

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


class UnreadOperation(Operation):
    """The best guess at a line that has an error."""

    __slots__ = ()
    is_unread = True


class OpaqueOperation(UnreadOperation):
    """Its only errors are names that the tables lack, so its virtual registers are as written."""

    __slots__ = ()
    is_opaque = True


def _is_implicit(operand: Operand) -> bool:
    return type(operand) is RegisterOperand and operand.is_implicit
