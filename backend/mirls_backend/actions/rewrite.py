"""A planned change to a function. Planning is cheap, and text edits are made only on demand."""

from collections.abc import Callable
from typing import ParamSpec

from mirls_backend.actions.action import Offer, Refusal
from mirls_backend.actions.header_edits import append_entries
from mirls_backend.diagnostics import TextEdit, line_of
from mirls_backend.edits import (
    delete_instruction,
    insert_line_after,
    insert_line_before,
    replace_instruction,
    replace_operand,
)
from mirls_backend.header.declared_classes import declared_class_span
from mirls_backend.model import Block, Form, Function, Instruction, Operand, RegisterOperand, Site, analysis
from mirls_backend.tables import RegisterClass
from mirls_grammar.text import Span

Arguments = ParamSpec("Arguments")


class Unsafe(Exception):
    """Raised with the reason why a rewrite cannot be proved safe."""


def line(instruction: Instruction) -> str:
    """Reads "line 14"."""
    return line_of(Span(instruction.line_start, instruction.line_start))


class Rewrite:
    def __init__(self, function: Function, title: str) -> None:
        self.function = function
        self.title = title
        self._replacements: dict[Instruction, tuple[Form, ...]] = {}
        self._operands: dict[Site, Operand] = {}
        self._before: list[tuple[Instruction, Form]] = []
        self._after: list[tuple[Instruction, Form]] = []
        self._at_end: list[tuple[Block, Form]] = []
        self._new_registers: dict[str, RegisterClass] = {}
        self._narrowed: dict[str, RegisterClass] = {}
        self._new_slots: list[str] = []

    def replace(self, instruction: Instruction, *forms: Form) -> None:
        """With no forms, this deletes it."""
        self._replacements[instruction] = forms

    def set_operand(self, instruction: Instruction, index: int, operand: Operand) -> None:
        self._operands[instruction, index] = operand

    def insert_before(self, instruction: Instruction, *forms: Form) -> None:
        self._before += [(instruction, form) for form in forms]

    def insert_after(self, instruction: Instruction, form: Form) -> None:
        self._after.append((instruction, form))

    def append(self, block: Block, form: Form) -> None:
        """Puts it after all that the block has or is given."""
        self._at_end.append((block, form))

    def new_register(self, register_class: RegisterClass) -> RegisterOperand:
        """The definition of a virtual register that the function does not have yet."""
        name = f"%{_first_free_number(self.function) + len(self._new_registers)}"
        self._new_registers[name] = register_class
        return RegisterOperand(name, is_def=True, annotation=register_class)

    def new_spill_slot(self, size: int, alignment: int) -> str:
        taken = [int(name.partition(".")[2]) for name in self.function.frame.objects if "fixed" not in name]
        number = max(taken, default=-1) + 1 + len(self._new_slots)
        self._new_slots.append(f"{{ id: {number}, type: spill-slot, size: {size}, alignment: {alignment} }}")
        return f"%stack.{number}"

    def narrow(self, virtual: str, register_class: RegisterClass) -> None:
        """Gives a virtual register a subclass of its class, wherever that is written."""
        self._narrowed[virtual] = register_class

    def edits(self) -> tuple[TextEdit, ...]:
        function = self.function
        edits = [insert_line_after(function, earlier.line_start, str(form)) for earlier, form in self._after]
        edits += [_append_line(block, str(form)) for block, form in self._at_end]
        edits += [insert_line_before(function, later.line_start, str(form)) for later, form in self._before]
        for instruction, forms in self._replacements.items():
            written = [self._with_classes(form) for form in forms]
            edits.append(
                replace_instruction(instruction, *written) if forms else delete_instruction(instruction)
            )
        for (instruction, index), operand in (self._annotated_sites() | self._operands).items():
            if instruction not in self._replacements:
                edits.append(replace_operand(instruction, index, self._with_class(operand)))
        return tuple(sorted([*edits, *self._header_edits()], key=lambda edit: edit.span))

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

    def _with_classes(self, form: Form) -> Form:
        operands = [self._with_class(operand) for operand in form.operands]
        return Form(form.opcode, operands, form.memory_operands, form.flags, form.trailers)

    def _header_edits(self) -> list[TextEdit]:
        edits = [append_entries(self.function, "stack", self._new_slots)] if self._new_slots else []
        function = self.function
        if self._new_registers and any(declared_class_span(function, v) for v in function.virtuals.values()):
            entries = [f"{{ id: {name[1:]}, class: {c.name} }}" for name, c in self._new_registers.items()]
            edits.append(append_entries(self.function, "registers", entries))
        for name, register_class in self._narrowed.items():
            if name in function.virtuals and (span := declared_class_span(function, function.virtuals[name])):
                edits.append(TextEdit(span, register_class.name))
        return edits


def _append_line(block: Block, text: str) -> TextEdit:
    last = max(
        [*block.successor_lines, *block.live_in_lines, *(i.line_start for i in block.instructions)] or [-1]
    )
    if last < 0:
        return insert_line_after(block.function, block.line_start, f"  {text}")
    return insert_line_after(block.function, last, text)


@analysis
def _first_free_number(function: Function) -> int:
    return max((int(name[1:]) for name in function.virtuals if name[1:].isdecimal()), default=-1) + 1


def attempt(
    title: str, plan: Callable[Arguments, Rewrite], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Offer | Refusal:
    """Runs a plan. `title` is for its refusal."""
    try:
        rewrite = plan(*args, **kwargs)
    except Unsafe as unsafe:
        return Refusal(title, str(unsafe))
    return Offer(rewrite.title, rewrite.edits())
