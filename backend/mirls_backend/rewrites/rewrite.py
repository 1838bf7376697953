"""A planned change to a function. Planning is cheap, and text edits are made only on demand."""

from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from itertools import accumulate

from mirls_backend.model import (
    Block,
    FrameIndex,
    Function,
    Instruction,
    Operand,
    Operation,
    RegisterOperand,
    Site,
    analysis,
)
from mirls_backend.source.declared_classes import declared_class_span
from mirls_backend.source.diagnostics import TextEdit, line_of
from mirls_backend.source.edits import (
    delete_instruction,
    insert_line_after,
    insert_line_before,
    replace_instruction,
    replace_operand,
)
from mirls_backend.source.header_edits import append_entries, call_offsets
from mirls_backend.tables import RegisterClass
from mirls_grammar.text import Span


class Unsafe(Exception):
    """Raised with the reason why a rewrite cannot be proved safe."""


def line(instruction: Instruction) -> str:
    """Reads "line 14"."""
    return line_of(Span(instruction.line_start, instruction.line_start))


class Rewrite:
    def __init__(self, function: Function, title: str, subject: Hashable = None) -> None:
        """A `subject` says that it can be made together with any rewrite of another subject."""
        self.function = function
        self.title = title
        self._subject = subject
        self._replacements: dict[Instruction, tuple[Operation, ...]] = {}
        self._opcodes: dict[Instruction, str] = {}
        self._operands: dict[Site, Operand] = {}
        self._before: list[tuple[Instruction, Operation]] = []
        self._after: list[tuple[Instruction, Operation]] = []
        self._at_end: list[tuple[Block, Operation]] = []
        self._new_registers: dict[str, RegisterClass] = {}
        self._narrowed: dict[str, RegisterClass] = {}
        self._new_slots: dict[str, tuple[int, int]] = {}
        self._absorbed: set[Hashable] = set()

    def replace(self, instruction: Instruction, *operations: Operation) -> None:
        """With no forms, this deletes it."""
        self._replacements[instruction] = operations

    def replaces(self, instruction: Instruction) -> bool:
        return instruction in self._replacements

    def set_opcode(self, instruction: Instruction, name: str) -> None:
        self._opcodes[instruction] = name

    def set_operand(self, instruction: Instruction, index: int, operand: Operand) -> None:
        self._operands[instruction, index] = operand

    def insert_before(self, instruction: Instruction, *operations: Operation) -> None:
        if instruction.line_start == instruction.block.line_start:
            raise Unsafe(f"the instruction on {line(instruction)} shares that line with its block's label")
        self._before += [(instruction, operation) for operation in operations]

    def insert_after(self, instruction: Instruction, operation: Operation) -> None:
        self._after.append((instruction, operation))

    def append(self, block: Block, operation: Operation) -> None:
        """Puts it after all that the block has or is given."""
        self._at_end.append((block, operation))

    def new_register(self, register_class: RegisterClass) -> RegisterOperand:
        """The definition of a virtual register that the function does not have yet."""
        name = f"%{_first_free_number(self.function) + len(self._new_registers)}"
        self._new_registers[name] = register_class
        return RegisterOperand(name, is_def=True, annotation=register_class)

    def new_spill_slot(self, size: int, alignment: int) -> str:
        name = f"%stack.{_first_free_slot(self.function) + len(self._new_slots)}"
        self._new_slots[name] = size, alignment
        return name

    def narrow(self, virtual: str, register_class: RegisterClass) -> None:
        """Gives a virtual register a subclass of its class, wherever that is written."""
        self._narrowed[virtual] = register_class

    @cached_property
    def involved(self) -> list[Instruction]:
        """Once it is planned: what it changes and, unless it has a subject, all that lies in between."""
        changed = [*self._replacements, *self._opcodes, *(instruction for instruction, _ in self._operands)]
        changed += [instruction for instruction, _ in (*self._before, *self._after)]
        if self._subject is not None:
            return changed
        indices: dict[Block, list[int]] = {}
        for instruction in changed:
            indices.setdefault(instruction.block, []).append(instruction.index)
        return [
            each for block, own in indices.items() for each in block.instructions[min(own) : max(own) + 1]
        ]

    @cached_property
    def territory(self) -> frozenset[Hashable]:
        """Two rewrites by one action spoil each other's proof only if these meet."""
        return frozenset(self.involved if self._subject is None else [(self.function, self._subject)])

    def absorb(self, other: "Rewrite") -> bool:
        """Adds another rewrite's changes, unless they clash with those absorbed so far."""
        if not self._absorbed.isdisjoint(other.territory) or any(
            self._narrowed.get(name, wanted) is not wanted for name, wanted in other._narrowed.items()
        ):
            return False
        self._absorbed |= other.territory
        # Both have counted their new names from the same number.
        names = {old: self.new_register(wanted).text for old, wanted in other._new_registers.items()}
        names |= {old: self.new_spill_slot(*shape) for old, shape in other._new_slots.items()}
        for instruction, operations in other._replacements.items():
            self.replace(instruction, *(_form_with(names, operation) for operation in operations))
        self._operands |= {site: _operand_with(names, operand) for site, operand in other._operands.items()}
        self._before += [
            (instruction, _form_with(names, operation)) for instruction, operation in other._before
        ]
        self._after += [
            (instruction, _form_with(names, operation)) for instruction, operation in other._after
        ]
        self._at_end += [(block, _form_with(names, operation)) for block, operation in other._at_end]
        self._opcodes |= other._opcodes
        self._narrowed |= other._narrowed
        return True

    def edits(self) -> tuple[TextEdit, ...]:
        function = self.function
        edits = [
            insert_line_after(function, earlier.line_start, str(operation))
            for earlier, operation in self._after
        ]
        edits += [_append_line(block, str(operation)) for block, operation in self._at_end]
        edits += [
            insert_line_before(function, later.line_start, str(operation))
            for later, operation in self._before
        ]
        edits += [TextEdit(instruction.opcode_span, name) for instruction, name in self._opcodes.items()]
        for instruction, operations in self._replacements.items():
            written = [self._with_classes(operation) for operation in operations]
            edits.append(
                replace_instruction(instruction, *written) if operations else delete_instruction(instruction)
            )
        for (instruction, index), operand in (self._annotated_sites() | self._operands).items():
            if instruction not in self._replacements:
                edits.append(replace_operand(instruction, index, self._with_class(operand)))
        return tuple(
            sorted([*edits, *self._header_edits(), *self._call_offset_edits()], key=lambda edit: edit.span)
        )

    def _annotated_sites(self) -> dict[Site, Operand]:
        virtuals = [self.function.virtuals[name] for name in self._narrowed]
        sites = [site for virtual in virtuals for site in (*virtual.definitions, *virtual.uses)]
        operands = {(instruction, index): instruction.register(index) for instruction, index in sites}
        return {site: operand for site, operand in operands.items() if operand and operand.annotation}

    def _with_class(self, operand: Operand) -> Operand:
        if isinstance(operand, RegisterOperand) and operand.annotation and operand.text in self._narrowed:
            operand = operand.copy()
            operand.annotation = self._narrowed[operand.text]
        return operand

    def _with_classes(self, operation: Operation) -> Operation:
        operands = [self._with_class(operand) for operand in operation.operands]
        return Operation(
            operation.opcode, operands, operation.memory_operands, operation.flags, operation.trailers
        )

    def _header_edits(self) -> list[TextEdit]:
        function = self.function
        slots = [
            f"{{ id: {name.partition('.')[2]}, type: spill-slot, size: {size}, alignment: {alignment} }}"
            for name, (size, alignment) in self._new_slots.items()
        ]
        edits = [append_entries(function, "stack", slots)] if slots else []
        if self._new_registers and any(declared_class_span(function, v) for v in function.virtuals.values()):
            entries = [f"{{ id: {name[1:]}, class: {c.name} }}" for name, c in self._new_registers.items()]
            edits.append(append_entries(self.function, "registers", entries))
        for name, register_class in self._narrowed.items():
            if name in function.virtuals and (span := declared_class_span(function, function.virtuals[name])):
                edits.append(TextEdit(span, register_class.name))
        return edits

    def _call_offset_edits(self) -> list[TextEdit]:
        """The header counts instructions to point at a call. A call that is replaced is the last new form."""
        growth = Counter(
            {instruction: len(operations) - 1 for instruction, operations in self._replacements.items()}
        )
        growth.update(instruction for instruction, _ in self._before)
        for earlier, _ in self._after:
            growth.update(earlier.block.instructions[earlier.index + 1 : earlier.index + 2])
        edits = []
        for block in {instruction.block for instruction in growth} & call_offsets(self.function).keys():
            shifts = [*accumulate(growth[instruction] for instruction in block.instructions)]
            for span, offset in call_offsets(self.function)[block]:
                if shifts[offset]:
                    edits.append(TextEdit(span, str(offset + shifts[offset])))
        return edits


def _operand_with(names: dict[str, str], operand: Operand) -> Operand:
    if operand.text not in names:
        return operand
    if isinstance(operand, FrameIndex):
        return FrameIndex(names[operand.text])
    return operand.renamed(operand.text, names[operand.text]) or operand


def _form_with(names: dict[str, str], operation: Operation) -> Operation:
    if not names:
        return operation
    operands = [_operand_with(names, operand) for operand in operation.operands]
    memory = [
        each._replace(text=each.text.replace(each.slot, names[each.slot]), slot=names[each.slot])
        if each.slot and each.slot in names
        else each
        for each in operation.memory_operands
    ]
    return Operation(operation.opcode, operands, memory, operation.flags, operation.trailers)


def _append_line(block: Block, text: str) -> TextEdit:
    lines = [*block.successor_lines, *block.live_in_lines, *(i.line_start for i in block.instructions[-1:])]
    last = max(lines, default=-1)
    if last < 0:
        return insert_line_after(block.function, block.line_start, f"  {text}")
    return insert_line_after(block.function, last, text)


@analysis
def _first_free_number(function: Function) -> int:
    return max((int(name[1:]) for name in function.virtuals if name[1:].isdecimal()), default=-1) + 1


@analysis
def _first_free_slot(function: Function) -> int:
    names = [name for name, slot in function.frame.objects.items() if not slot.is_fixed]
    return max((int(name.partition(".")[2]) for name in names), default=-1) + 1
