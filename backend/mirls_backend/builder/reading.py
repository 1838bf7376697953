"""Reads what a caller spells, with the reader of files."""

import re
from collections.abc import Sequence

from mirls_backend.builder.refusals import refusal
from mirls_backend.builder.values import BuildError
from mirls_backend.model import NO_BANK, Operation, Target, VirtualRegister
from mirls_backend.readers.body.lines import LineReader
from mirls_backend.readers.body.rules import MISSING_IMPLICIT_OPERAND
from mirls_backend.readers.body.virtuals import annotate
from mirls_backend.readers.places import span_in
from mirls_grammar.body import Piece, parse_piece, tokens_of
from mirls_grammar.text import Span


def one_piece(kind: Piece, text: str) -> str:
    """Text from the caller is one piece of the instruction, and cannot become more."""
    tokens = tokens_of(text) if isinstance(text, str) and text.isprintable() else []
    if not tokens or parse_piece(kind, text) is None:
        what = {"head": "an opcode with its flags", "argument": "an operand"}.get(kind, f"a {kind}")
        raise BuildError(f"{text!r} is not {what.replace('_', ' ')}")
    return text[: tokens[-1].start_pos + len(tokens[-1])]


class _Line:
    """An instruction's text, which remembers where it has put each operand."""

    def __init__(
        self, head: str, results: Sequence[str], inputs: Sequence[str], memory: Sequence[str]
    ) -> None:
        self.text = ""
        self.operands: list[Span] = []
        self._add_operands("", results)
        self.text += f" = {head}" if results else head
        self._add_operands(" ", inputs)
        self.end_of_operands = len(self.text)
        if memory:
            self.text += f" :: {', '.join(memory)}"

    def _add_operands(self, separator: str, operands: Sequence[str]) -> None:
        for operand in operands:
            self.text += separator + operand
            self.operands.append(Span(len(self.text) - len(operand), len(self.text)))
            separator = ", "


def read_operation(
    target: Target,
    head: str,
    results: Sequence[str] = (),
    inputs: Sequence[str] = (),
    memory: Sequence[str] = (),
) -> Operation:
    """It gets the implicit operands that llc insists on."""
    line = _Line(head, results, inputs, memory)
    statements, findings = LineReader.of(target).read(line.text)
    for finding in findings:
        if finding.rule is not MISSING_IMPLICIT_OPERAND:
            start = span_in(finding.place).start
            operand = next((index for index, span in enumerate(line.operands) if span.touches(start)), None)
            raise refusal(finding, line.text, operand, is_in_memory=start > line.end_of_operands)
    if len(statements) != 1 or not isinstance(statements[0], Operation):
        raise BuildError(f"`{line.text}` is not one instruction")
    return statements[0]


def read_virtual(target: Target, kind: str, name: str = "") -> VirtualRegister:
    """A new register of a class (`gr64bit`), a type (`s32`), or a bank and type (`gpr(s32)`)."""
    is_class = target.tables.register_class(kind) is not None
    is_bare_type = not is_class and (kind.startswith("<") or re.fullmatch(r"(?:[spif]|bf)\d+", kind))
    written = f"%0:_({kind})" if is_bare_type else f"%0:{kind}"
    if parse_piece("register", written) is None or ";" in kind:
        raise BuildError(f"`{kind}` is not a type or a register class")
    operand = read_operation(target, "IMPLICIT_DEF", [written]).virtuals[0][1]
    virtual = VirtualRegister(name)
    annotate(virtual, operand.annotation or NO_BANK)
    virtual.type = operand.type
    if virtual.is_generic and virtual.type is None:
        raise BuildError(f"`{kind}` needs a type, as in `{kind}(s32)`")
    if virtual.register_class and not virtual.register_class.is_allocatable:
        raise BuildError(f"class `{kind}` is not allocatable")
    return virtual
