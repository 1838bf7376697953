"""An opcode's operands, with the one at the cursor marked."""

from typing import NamedTuple

from mirls_backend.checks.operands.wording import parameters as parameter_names
from mirls_backend.engine import CheckedFile
from mirls_backend.ide.cursor import cursor_at
from mirls_backend.ide.hover.opcodes import operand_row, summary_of
from mirls_backend.ide.operand_words import named_signature, operand_names
from mirls_backend.ide.statement import call_at
from mirls_backend.tables import Opcode
from mirls_grammar.text import Span


class Parameter(NamedTuple):
    span: Span
    """In the label."""
    markdown: str


class Signature(NamedTuple):
    label: str
    markdown: str
    parameters: list[Parameter]
    active: int | None


def implicit_operands(opcode: Opcode) -> list[str]:
    return [
        *(f"implicit-def ${register.name}" for register in opcode.implicit_defs),
        *(f"implicit ${register.name}" for register in opcode.implicit_uses),
    ]


def signature_at(analysis: CheckedFile, offset: int) -> Signature | None:
    cursor = cursor_at(analysis, offset)
    call = call_at(cursor) if cursor else None
    if cursor is None or call is None:
        return None
    target, (opcode, active) = cursor.target, call
    names = parameter_names(opcode, operand_names(target, opcode))
    notes = ["; ".join(filter(None, operand_row(target, opcode, index)[2:])) for index in range(len(names))]
    label = named_signature(target, opcode)
    if opcode.is_variadic:
        active = active and min(active, len(names))
        names, notes = [*names, "..."], [*notes, "any more operands"]
    for implicit in implicit_operands(opcode):
        label += f", {implicit}" if len(names) > opcode.num_defs else f" {implicit}"
        names, notes = [*names, implicit], [*notes, "must be written"]
    parameters, end = [], 0
    for index, (name, note) in enumerate(zip(names, notes, strict=True)):
        if index == opcode.num_defs:
            end = label.index(opcode.name, end) + len(opcode.name)
        start = label.index(name, end)
        end = start + len(name)
        parameters.append(Parameter(Span(start, end), note))
    is_listed = active is not None and active < len(parameters)
    return Signature(label, summary_of(target, opcode), parameters, active if is_listed else None)
