"""Reads an instruction that has nothing to report, from pieces and templates that were seen before."""

from typing import Any

from mirls_backend.model import Immediate, Operand, Operation, RegisterOperand, Target, Trailer
from mirls_backend.model.findings import Report
from mirls_backend.readers.body.memory import read_memory_operand
from mirls_backend.readers.body.operands import read_operand
from mirls_backend.readers.body.operations import (
    may_follow,
    missing_implicit_operands,
    read_head,
)
from mirls_backend.readers.body.pieces import MOST_DIGITS, NumberedPieces, PieceMemo
from mirls_backend.readers.body.plain import NeedsWholeLine
from mirls_backend.readers.body.registers import read_register
from mirls_grammar.body import Node, cut_instruction, split_at_numbers

_NUMBER = "\n"
"""Stands for a number while a pattern is cut, since a line can hold it only in a `/* */` comment."""


_NumberedPlace = tuple[NumberedPieces[Any], int, int, bool]
"""What an operand is for each number; which of the line's numbers it has; its position; and whether that
is among the memory operands."""


class _Arguments(PieceMemo[Operand]):
    def parsed(self, text: str) -> Operand:
        """Of the pieces that are new, more are small numbers than anything else."""
        if len(text) <= MOST_DIGITS and text.isdecimal() and text.isascii():
            return Immediate(int(text), text)
        return super().parsed(text)


def _read_argument(node: Node, target: Target, report: Report) -> Operand:
    operand = read_operand(node, target, report)
    # Ties and assembly flags depend on other operands, and `escape` takes the rest of the line for its own.
    is_tied = isinstance(operand, RegisterOperand) and operand.tied_def is not None
    if is_tied or node.kind in ("cfi", "asm_flag", "asm_properties"):
        raise NeedsWholeLine
    return operand


def _take_trailers(arguments: list[Operand]) -> list[Trailer]:
    trailers = [argument for argument in arguments if isinstance(argument, Trailer)]
    if arguments[-len(trailers) :] != trailers or not all(map(may_follow, trailers, trailers[1:])):
        raise NeedsWholeLine
    del arguments[-len(trailers) :]
    return trailers


def _read_result(node: Node, target: Target, report: Report) -> Operand:
    return read_register(node, target.tables, report, is_result=True)


class PlainOperations:
    def __init__(self, target: Target) -> None:
        self._results = PieceMemo("register", _read_result, target)
        self._heads = PieceMemo("head", read_head, target)
        self._arguments = _Arguments("argument", _read_argument, target)
        self._memory_operands = PieceMemo("memory_operand", read_memory_operand, target)
        self._first_operations: dict[tuple[object, ...], Operation] = {}
        """By the text around a line's numbers, and which of the numbers are equal."""
        self._numbered_pieces: dict[Operation, list[_NumberedPlace]] = {}

    def forget(self) -> None:
        self._first_operations.clear()
        self._numbered_pieces.clear()
        for memo in (self._results, self._arguments, self._memory_operands):
            memo.forget()

    def read_numbered(self, text: str) -> Operation:
        """Of a line whose pattern is known, only the pieces that hold a number are looked at."""
        parts = split_at_numbers(text)
        numbers = parts[2::3]
        parts[2::3] = map(numbers.index, numbers)
        pattern = tuple(parts)
        first = self._first_operations.get(pattern)
        if first is None:
            operation = self._first_operations[pattern] = self.read_in_pieces(text)
            return operation
        pieces = self._numbered_pieces.get(first)
        if pieces is None:
            pieces = self._numbered_pieces[first] = self._find_numbered_pieces(first, text)
        if not pieces:
            return self.read_in_pieces(text)
        operands, memory_operands = [*first.operands], [*first.memory_operands]
        # Any further numbers are in the comment.
        for by_number, rank, position, is_memory_operand in pieces:
            if is_memory_operand:
                memory_operands[position] = by_number[numbers[rank]]
            else:
                operands[position] = by_number[numbers[rank]]
        return Operation(first.template, operands, memory_operands)

    def _find_numbered_pieces(self, first: Operation, text: str) -> list[_NumberedPlace]:
        """One for each number; none if the numbers are not each in an operand of their own."""
        parts = split_at_numbers(text)
        parts[2::3] = _NUMBER * (len(parts) // 3)
        results, _, arguments, accesses = cut_instruction("".join(parts))
        pieces: list[_NumberedPlace] = []
        for memo, texts, start in (
            (self._results, results, 0),
            (self._arguments, arguments, len(results)),
            (self._memory_operands, accesses, 0),
        ):
            is_memory_operand = memo is self._memory_operands
            for position, piece in enumerate(texts, start):
                if _NUMBER not in piece:
                    continue
                parts = split_at_numbers(piece.replace(_NUMBER, "1"))
                if len(parts) != 4 or not (is_memory_operand or position < len(first.operands)):
                    return []
                before, sigil, _, after = parts
                pieces.append((memo.numbered(before, sigil, after), len(pieces), position, is_memory_operand))
        return [] if first.template.written_order or "/*" in text else pieces

    def read_in_pieces(self, text: str) -> Operation:
        results, head, arguments, accesses = cut_instruction(text)
        opcode, flags = self._heads[head]
        operands: list[Operand] = []
        for piece in results:
            operands.append(self._results[piece])
        has_trailers = False
        for piece in arguments:
            operands.append(argument := self._arguments[piece])
            if type(argument) is Trailer:
                has_trailers = True
        trailers = _take_trailers(operands) if has_trailers else ()
        memory_operands = tuple(map(self._memory_operands.__getitem__, accesses)) if accesses else ()
        operation = Operation.of(opcode, operands, memory_operands, flags, trailers)
        if (opcode.implicit_defs or opcode.implicit_uses) and missing_implicit_operands(operation):
            raise NeedsWholeLine
        return operation
