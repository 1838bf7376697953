"""Reads a body line for a target, doing the work once for each distinct line, pattern and piece."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mirls_backend.model import Operand, Operation, RegisterOperand, Target, Trailer
from mirls_backend.readers.body.comments import check_comments
from mirls_backend.readers.body.memory import read_memory_operand
from mirls_backend.readers.body.operands import read_operand
from mirls_backend.readers.body.operations import (
    may_follow,
    missing_implicit_operands,
    read_head,
    read_instruction,
)
from mirls_backend.readers.body.pieces import MEMO_SIZE, PieceMemo
from mirls_backend.readers.body.plain import NeedsWholeLine
from mirls_backend.readers.body.registers import read_register
from mirls_backend.readers.body.rules import SYNTAX
from mirls_backend.readers.body.salvage import salvage
from mirls_backend.readers.body.statements import (
    LiveIns,
    Statement,
    Successors,
    read_attribute,
    read_label,
    read_live_in,
    read_successor,
)
from mirls_backend.source.diagnostics import Diagnostic, Fix, Report, TextEdit
from mirls_grammar.body import Node, cut_instruction, cut_label, cut_list, parse_line, split_at_numbers
from mirls_grammar.text import Span, SyntaxProblem

_NUMBER = "\n"
"""Stands for a number while a pattern is cut, since a line can hold it only in a `/* */` comment."""


class Line(NamedTuple):
    statements: Sequence[Statement]
    diagnostics: Sequence[Diagnostic]
    """Relative to the line's first word."""


class _NumberedPiece:
    """An operand of a pattern, with what it has been for each number."""

    __slots__ = ("after", "before", "by_number", "is_memory_operand", "memo", "position")

    def __init__(self, memo: PieceMemo[Any], before: str, after: str, position: int, is_memory: bool) -> None:
        self.memo = memo
        self.before = before
        self.after = after
        self.by_number = memo.by_number(before, after)
        self.position = position
        self.is_memory_operand = is_memory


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


_READERS: dict[tuple[object, str], "LineReader"] = {}


class LineReader(dict[str, Statement | Line]):
    """By a line without its indentation: its statement if it is plainly just one, and else a `Line`."""

    @staticmethod
    def of(target: Target) -> "LineReader":
        """CPUs and systems that agree on every name and on the size of pointers share what has been read."""
        key = target.tables.vocabulary, target.tables.data_layout
        if key not in _READERS:
            _READERS[key] = LineReader(target)
        return _READERS[key]

    def __init__(self, target: Target) -> None:
        self.target = target
        self._results = PieceMemo("register", _read_result, target)
        self._heads = PieceMemo("head", read_head, target)
        self._arguments = PieceMemo("argument", _read_argument, target)
        self._memory_operands = PieceMemo("memory_operand", read_memory_operand, target)
        self._labels = PieceMemo("label", read_label, target)
        self._attributes = PieceMemo("block_attribute", read_attribute, target)
        self._successors = PieceMemo("successor", read_successor, target)
        self._live_ins = PieceMemo("livein", read_live_in, target)
        self._first_forms: dict[tuple[object, ...], Operation] = {}
        """By pattern: the text around a line's numbers, and which of the numbers are equal."""
        self._numbered_pieces: dict[Operation, list[_NumberedPiece]] = {}

    def read(self, text: str) -> Line:
        line = self[text]
        return line if isinstance(line, Line) else Line((line,), ())

    def __missing__(self, text: str) -> Statement | Line:
        if len(self) >= MEMO_SIZE:
            self.clear()
            self._first_forms.clear()
            self._numbered_pieces.clear()
        words = text.rstrip(" \t\r")
        line: Statement | Line
        try:
            if words[0] in "slb" and (statement := self._read_other_than_instruction(words)):
                line = statement
            else:
                line = self._read_numbered(words) if "%" in words else self._read_in_pieces(words)
        except NeedsWholeLine:
            line = self.read_whole(words)
        if "*/" in words and (found := check_comments(words, self.target.tables)):
            statements, others = line if isinstance(line, Line) else Line((line,), ())
            line = Line(statements, [*others, *found])
        self[text] = line
        return line

    def _read_other_than_instruction(self, text: str) -> Statement | None:
        if text.startswith("bb."):
            name, attributes = cut_label(text)
            label = self._labels[name]
            return (
                label.with_attributes(map(self._attributes.__getitem__, attributes)) if attributes else label
            )
        if items := cut_list(text, "successors"):
            return Successors([*map(self._successors.__getitem__, items)])
        if items := cut_list(text, "liveins"):
            return LiveIns([live_in for item in items for live_in in self._live_ins[item]])
        return None

    def _read_numbered(self, text: str) -> Operation:
        """Of a line whose pattern is known, only the pieces that hold a number are looked at."""
        parts = split_at_numbers(text)
        numbers = parts[2::3]
        parts[2::3] = map(numbers.index, numbers)
        pattern = tuple(parts)
        first = self._first_forms.get(pattern)
        if first is None:
            operation = self._first_forms[pattern] = self._read_in_pieces(text)
            return operation
        pieces = self._numbered_pieces.get(first)
        if pieces is None:
            pieces = self._numbered_pieces[first] = self._find_numbered_pieces(first, text)
        if not pieces:
            return self._read_in_pieces(text)
        operands, memory_operands = [*first.operands], [*first.memory_operands]
        # Any further numbers are in the comment.
        for index, piece in enumerate(pieces):
            number = numbers[index]
            value = piece.by_number.get(number)
            if value is None:
                value = piece.by_number[number] = piece.memo[piece.before + number + piece.after]
            if piece.is_memory_operand:
                memory_operands[piece.position] = value
            else:
                operands[piece.position] = value
        return Operation(first.opcode, operands, memory_operands, first.flags, first.trailers, first)

    def _find_numbered_pieces(self, first: Operation, text: str) -> list[_NumberedPiece]:
        """One for each number; none if the numbers are not each in an operand of their own."""
        parts = split_at_numbers(text)
        parts[2::3] = _NUMBER * (len(parts) // 3)
        results, _, arguments, accesses = cut_instruction("".join(parts))
        pieces = []
        for memo, texts, start in (
            (self._results, results, 0),
            (self._arguments, arguments, len(results)),
            (self._memory_operands, accesses, 0),
        ):
            is_memory_operand = memo is self._memory_operands
            for position, piece in enumerate(texts, start):
                before, has_number, after = piece.partition(_NUMBER)
                if not has_number:
                    continue
                if _NUMBER in after or not (is_memory_operand or position < len(first.operands)):
                    return []
                pieces.append(_NumberedPiece(memo, before, after, position, is_memory_operand))
        return [] if first.written_order or "/*" in text else pieces

    def _read_in_pieces(self, text: str) -> Operation:
        results, head, arguments, accesses = cut_instruction(text)
        opcode, flags = self._heads[head]
        operands = [*map(self._results.__getitem__, results), *map(self._arguments.__getitem__, arguments)]
        trailers = _take_trailers(operands) if Trailer in map(type, operands) else ()
        memory_operands = tuple(map(self._memory_operands.__getitem__, accesses)) if accesses else ()
        operation = Operation(opcode, operands, memory_operands, flags, trailers)
        if (opcode.implicit_defs or opcode.implicit_uses) and missing_implicit_operands(operation):
            raise NeedsWholeLine
        return operation

    def read_whole(self, text: str) -> Line:
        tree, problem = parse_line(text)
        if problem:
            return Line(salvage(text, self.target), [syntax_diagnostic(text, problem)])
        report = Report()
        statements = [
            self._statement(child, report) if isinstance(child, Node) else str(child)
            for child in tree.children
        ]
        return Line(statements, report)

    def _statement(self, node: Node, report: Report) -> Statement:
        target = self.target
        if node.kind == "instruction":
            return read_instruction(node, target, report)
        if node.kind == "label":
            return read_label(node, target, report)
        if node.kind == "successors":
            return Successors([read_successor(item, target, report) for item in node.nodes])
        live_ins = [live_in for item in node.nodes for live_in in read_live_in(item, target, report)]
        return LiveIns(live_ins, is_broken=bool(report))


def syntax_diagnostic(line: str, problem: SyntaxProblem) -> Diagnostic:
    start = problem.span.start
    gap = Span(len(line[:start].rstrip()), start)
    repairs: dict[str, Callable[[], tuple[str, TextEdit]]] = {
        "hash-number": lambda: ("Remove `#`", TextEdit(Span(start, start + 1), "")),
        "hash-comment": lambda: ("Start the comment with `;`", TextEdit(Span(start, start + 1), ";")),
        "missing-comma": lambda: ("Add `,`", TextEdit(gap, ", ")),
        "missing-equals": lambda: ("Add `=`", TextEdit(gap, " = ")),
        "hexadecimal": lambda: (
            "Write it in decimal",
            TextEdit(problem.span, str(int(problem.span.of(line), 16))),
        ),
    }
    if problem.kind not in repairs:
        return Diagnostic(SYNTAX, problem.span, problem.message)
    title, edit = repairs[problem.kind]()
    is_whole_repair = not parse_line(line[: edit.span.start] + edit.text + line[edit.span.end :]).problem
    # After an instruction, only a `#` that stands apart is surely a comment's.
    stands_apart = not gap.start or (gap.start < start and not line[start + 1 : start + 2].strip())
    fix = Fix(problem.kind, title, (edit,), is_safe=problem.kind == "hash-comment" and stands_apart)
    return Diagnostic(SYNTAX, problem.span, problem.message, fixes=(fix,) if is_whole_repair else ())
