"""Reads a body line for a target, doing the work once for each distinct line and each distinct piece."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from mirls_backend.diagnostics import Diagnostic, Fix, Report, TextEdit
from mirls_backend.model import Form, Operand, RegisterOperand, Trailer
from mirls_backend.resolve.forms import may_follow, missing_implicit_operands, read_head, read_instruction
from mirls_backend.resolve.memory import read_memory_operand
from mirls_backend.resolve.operands import read_operand
from mirls_backend.resolve.registers import read_register
from mirls_backend.resolve.rules import SYNTAX
from mirls_backend.resolve.salvage import salvage
from mirls_backend.resolve.statements import (
    LiveIns,
    Statement,
    Successors,
    read_label,
    read_live_in,
    read_successor,
)
from mirls_backend.targets import Target
from mirls_grammar.body import Node, Piece, cut_instruction, cut_list, parse_line, parse_piece
from mirls_grammar.text import Span, SyntaxProblem

_MEMO_SIZE = 20_000
Value = TypeVar("Value")


Line = tuple[Sequence[Statement], Sequence[Diagnostic]]
"""The diagnostics are relative to the line's first word."""


class _NotPlainError(Exception):
    """A piece does not parse, or has something to report. The whole line's tree knows the right place."""


class _NoReport(Report):
    """Gives a piece up at its first finding, before any time goes into suggestions."""

    def append(self, *_: object, **__: object) -> None:
        raise _NotPlainError

    extend = add_unknown_name = append


_NO_REPORT = _NoReport()


class _PieceMemo(dict[str, Value], Generic[Value]):
    def __init__(self, kind: Piece, read: Callable[[Node, Target, Report], Value], target: Target) -> None:
        self._kind: Piece = kind
        self._read = read
        self._target = target

    def __missing__(self, text: str) -> Value:
        node = parse_piece(self._kind, text, has_spans=False)
        if node is None:
            raise _NotPlainError
        value = self._read(node, self._target, _NO_REPORT)
        if len(self) >= _MEMO_SIZE:
            self.clear()
        self[text] = value
        return value


def _read_argument(node: Node, target: Target, report: Report) -> Operand:
    operand = read_operand(node, target, report)
    # A tie is checked against other operands, and `escape` takes the rest of the line for its own.
    if node.kind == "cfi" or (isinstance(operand, RegisterOperand) and operand.tied_def is not None):
        raise _NotPlainError
    return operand


def _take_trailers(arguments: list[Operand]) -> list[Trailer]:
    trailers = [argument for argument in arguments if isinstance(argument, Trailer)]
    if arguments[-len(trailers) :] != trailers or not all(map(may_follow, trailers, trailers[1:])):
        raise _NotPlainError
    del arguments[-len(trailers) :]
    return trailers


def _read_result(node: Node, target: Target, report: Report) -> Operand:
    return read_register(node, target.tables, report, is_result=True)


_READERS: dict[tuple[object, str], "LineReader"] = {}


class LineReader:
    @staticmethod
    def of(target: Target) -> "LineReader":
        """CPUs and systems that agree on every name and on the size of pointers share what has been read."""
        key = target.tables.vocabulary, target.tables.data_layout
        return _READERS.get(key) or _READERS.setdefault(key, LineReader(target))

    def __init__(self, target: Target) -> None:
        self.target = target
        self._results = _PieceMemo("register", _read_result, target)
        self._heads = _PieceMemo("head", read_head, target)
        self._arguments = _PieceMemo("argument", _read_argument, target)
        self._memory_operands = _PieceMemo("memory_operand", read_memory_operand, target)
        self._labels = _PieceMemo("label", read_label, target)
        self._successors = _PieceMemo("successor", read_successor, target)
        self._live_ins = _PieceMemo("livein", read_live_in, target)
        self.read = lru_cache(maxsize=_MEMO_SIZE)(self._read)
        """Takes a line without its indentation."""

    def _read(self, text: str) -> Line:
        text = text.rstrip(" \t\r")
        try:
            return (self._read_in_pieces(text),), ()
        except _NotPlainError:
            return self.read_whole(text)

    def _read_in_pieces(self, text: str) -> Statement:
        if text[0] in "slb":
            if text.startswith("bb."):
                return self._labels[text]
            if items := cut_list(text, "successors"):
                return Successors([self._successors[item] for item in items])
            if items := cut_list(text, "liveins"):
                return LiveIns([live_in for item in items for live_in in self._live_ins[item]])
        results, head, arguments, accesses = cut_instruction(text)
        opcode, flags = self._heads[head]
        operands = [*map(self._results.__getitem__, results), *map(self._arguments.__getitem__, arguments)]
        trailers = _take_trailers(operands) if Trailer in map(type, operands) else ()
        memory_operands = tuple(map(self._memory_operands.__getitem__, accesses)) if accesses else ()
        form = Form(opcode, operands, memory_operands, flags, trailers)
        if (opcode.implicit_defs or opcode.implicit_uses) and missing_implicit_operands(form):
            raise _NotPlainError
        return form

    def read_whole(self, text: str) -> Line:
        tree, problem = parse_line(text)
        if problem:
            return salvage(text, self.target), [syntax_diagnostic(text, problem)]
        report = Report()
        statements = [
            self._statement(child, report) if isinstance(child, Node) else str(child)
            for child in tree.children
        ]
        return statements, report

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
    fix = Fix(problem.kind, title, (edit,), is_safe=problem.kind == "hash-comment")
    return Diagnostic(SYNTAX, problem.span, problem.message, fixes=(fix,) if is_whole_repair else ())
