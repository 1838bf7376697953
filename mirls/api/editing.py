"""A script's changes to a module, which come back as minimal edits to its text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mirls.api.code import Block, Function, Instruction, Operand
from mirls.api.errors import EditError, warn_of
from mirls_backend.engine import CheckedFile
from mirls_backend.following.fixes import followed_fixes
from mirls_backend.following.result import note_of
from mirls_backend.following.rewrites import doubts_about
from mirls_backend.rewrites.drafts import Clash, Draft
from mirls_backend.source.diagnostics import QuickFix
from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_grammar.body import parse_piece
from mirls_grammar.body.partial import PartialLine


@dataclass(frozen=True, kw_only=True)
class Edit:
    """Lines and columns count from 1, in code points of the module's text, and the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int
    text: str


class Editor:
    """Every place is one in the module as it was read, whatever has been changed since."""

    def __init__(self, checked: CheckedFile) -> None:
        self._checked = checked
        self._drafts = {each.function: (each.offset, Draft(each.source)) for each in checked.functions}

    def set_opcode(self, instruction: Instruction, opcode: str) -> None:
        if not re.fullmatch(r"\w+", opcode):
            raise EditError(f"`{opcode}` is not the name of an opcode")
        with self._draft(instruction.function) as draft:
            draft.set_opcode(instruction._model, opcode)

    def replace_operand(self, operand: Operand, new: str | int) -> None:
        with self._draft(operand.instruction.function) as draft:
            draft.replace_operand(operand.instruction._model, operand.position, _operand(new))

    def insert_operand(self, instruction: Instruction, position: int, new: str | int) -> None:
        """Before the operand at that position, or last. Just after the results, it is an input."""
        with self._draft(instruction.function) as draft:
            draft.insert_operand(instruction._model, position, _operand(new))

    def erase_operand(self, operand: Operand) -> None:
        with self._draft(operand.instruction.function) as draft:
            draft.replace_operand(operand.instruction._model, operand.position, "")

    def insert_before(self, instruction: Instruction, *lines: str) -> None:
        with self._draft(instruction.function) as draft:
            draft.insert_before(instruction._model, [*map(_line, lines)])

    def insert_after(self, instruction: Instruction, *lines: str) -> None:
        with self._draft(instruction.function) as draft:
            draft.insert_after(instruction._model, [*map(_line, lines)])

    def append(self, block: Block, *lines: str) -> None:
        with self._draft(block.function) as draft:
            draft.append(block._model, [*map(_line, lines)])

    def replace(self, instruction: Instruction, *lines: str) -> None:
        with self._draft(instruction.function) as draft:
            draft.replace(instruction._model, [*map(_line, lines)])

    def erase(self, instruction: Instruction) -> None:
        self.replace(instruction)

    def new_register(self, function: Function) -> str:
        """A name such as `%7` that the function does not have. Give it a class where it is defined."""
        with self._draft(function) as draft:
            return draft.new_register()

    def edits(self) -> list[Edit]:
        """In order. They do not overlap, and include those of the FileCheck lines that follow the code."""
        edits, note = self._with_checks()
        warn_of(note)
        places = (
            (*self._checked.position(span.start), *self._checked.position(span.end), text)
            for span, text in edits
        )
        return [
            Edit(
                line=line + 1, column=column + 1, end_line=end_line + 1, end_column=end_column + 1, text=text
            )
            for line, column, end_line, end_column, text in places
        ]

    def text(self) -> str:
        edits, note = self._with_checks()
        warn_of(note)
        return apply_edits(self._checked.text, edits)

    @contextmanager
    def _draft(self, function: Function) -> Iterator[Draft]:
        found = self._drafts.get(function._model)
        if found is None:
            raise EditError(f"`{function.name}` is a function of another module")
        try:
            yield found[1]
        except Clash as clash:
            raise EditError(str(clash)) from None

    def _with_checks(self) -> tuple[list[TextEdit], str]:
        """A check can follow a change within an instruction, but not one that comes or goes."""
        checked, within, of_lines = self._checked, list[TextEdit](), list[TextEdit]()
        for offset, draft in self._drafts.values():
            within += checked.place_edits(draft.edits_within_lines(), offset)
            of_lines += checked.place_edits(draft.edits_of_lines(), offset)
        following = followed_fixes(checked, [(QuickFix("edit", "", tuple(within)), False)])
        note = note_of([*doubts_about(checked, of_lines), *following.reasons])
        return sorted([*of_lines, *within, *following.edits], key=lambda edit: edit.span), note


def _operand(new: str | int) -> str:
    text = str(new).strip()
    if "\n" in text or not parse_piece("argument", text):
        raise EditError(f"`{text}` is not one operand")
    return text


def _line(line: str) -> str:
    """A result's text has `def`, which llc refuses before the `=`."""
    text = str(line).strip()
    read = PartialLine(text)
    if "\n" in text or read.kind != "instruction" or read.opcode is None or read.unfinished:
        raise EditError(f"`{text}` is not one instruction")
    results, equals, rest = text.partition("=") if read.results else ("", "", text)
    return re.sub(r"(?<![\w%$-])def\s+", "", results) + equals + rest
