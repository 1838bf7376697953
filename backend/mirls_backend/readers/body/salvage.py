"""Keeps what can be read of a line that does not parse, so that no other line is blamed for it."""

from mirls_backend.model import Label, Operation, RegisterOperand, Target, Unresolved
from mirls_backend.model.findings import Report
from mirls_backend.model.operation import UnreadOperation
from mirls_backend.readers.body.literals import numbered_name
from mirls_backend.readers.body.operands import references
from mirls_backend.readers.body.registers import read_register
from mirls_backend.readers.body.statements import LabelLine, LiveIns, Statement, Successors
from mirls_grammar.body import parse_piece
from mirls_grammar.body.partial import PartialLine

_DECLARED_NAMES = ("BLOCK", "STACK_SLOT", "FIXED_SLOT", "CONSTANT", "JUMP_TABLE_INDEX")


def salvage(line: str, target: Target) -> list[Statement]:
    partial = PartialLine(line)
    if partial.kind == "empty":
        return []
    if partial.kind == "label":
        return [LabelLine(Label(*numbered_name(partial.tokens[0])), is_broken=True)]
    if partial.kind == "successors":
        return [Successors([], is_broken=True)]
    if partial.kind == "liveins":
        return [LiveIns([], is_broken=True)]
    statements: list[Statement] = ["}"] if partial.closes_bundle else []
    statements.append(_instruction(partial, target))
    return [*statements, "{"] if partial.opens_bundle else statements


def _instruction(partial: PartialLine, target: Target) -> Operation:
    name = partial.opcode
    operands: list[RegisterOperand] = []
    for register, is_result in partial.registers:
        if node := parse_piece("register", register):
            operands.append(read_register(node, target.tables, Report(), is_result=is_result))
    # The rest of the line stands as one operand, for the sake of the names in it.
    rest = Unresolved("")
    rest.references = references(token for token in partial.tokens if token.type in _DECLARED_NAMES)
    opcode = (name and target.tables.opcode(name)) or target.tables.unknown_opcode
    return UnreadOperation.of(opcode, [*operands, rest] if rest.references else operands)
