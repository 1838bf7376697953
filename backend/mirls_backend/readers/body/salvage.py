"""Guesses what a line that does not parse was meant to be, so that no other line is blamed for it."""

import re

from mirls_backend.model import Operation, RegisterOperand, Target
from mirls_backend.readers.body.literals import number
from mirls_backend.readers.body.operands import references
from mirls_backend.readers.body.registers import read_register
from mirls_backend.readers.body.statements import Label, LiveIns, Statement, Successors
from mirls_backend.readers.body.text import without_comment
from mirls_backend.source.diagnostics import Report
from mirls_grammar.body import parse_piece, tokens_of

_LABEL = re.compile(r"%?bb\.(\d+)(?:\.([\w.$-]*))?", re.ASCII)
_LIST = re.compile(r"(suc|live)[a-z-]*\b|[a-z-]+ *: *(?:(%bb)|\$)", re.IGNORECASE)
_REGISTER = re.compile(
    r"(def\s+(?:[a-z-]+\s+)*)?(\$\w+|%(?!bb\.|ir\.|ir-block\.|stack\.|fixed-|const\.|jump-|subreg\.)[\w$-]+)",
    re.ASCII,
)
_DECLARED_NAMES = ("BLOCK", "STACK_SLOT", "FIXED_SLOT", "CONSTANT", "JUMP_TABLE_INDEX")
_OPCODE = re.compile(r"(?<![\w%$:.@&(<-])[A-Z]\w*", re.ASCII)


def salvage(line: str, target: Target) -> list[Statement]:
    line = without_comment(line)
    if line.startswith("#"):
        return []
    if label := _LABEL.match(line):
        return [Label(number(label[1]), label[2] or "", (("broken", ""),))]
    if kind := _LIST.match(line):
        is_successors = bool(kind[2]) or (kind[1] or "").lower() == "suc"
        return [Successors([], is_broken=True) if is_successors else LiveIns([], is_broken=True)]
    statements: list[Statement] = ["}"] if line.startswith("}") else []
    statements.append(_instruction(line.partition(" #")[0], target))
    return [*statements, "{"] if line.endswith("{") else statements


def _instruction(line: str, target: Target) -> Operation:
    name = _OPCODE.search(line)
    results_end = line.find("=") if "=" in line else name.start() if name else len(line)
    operands: list[RegisterOperand] = []
    for mention in _REGISTER.finditer(line):
        if node := parse_piece("register", mention[2]):
            is_result = bool(mention[1]) or mention.start() < results_end
            operands.append(read_register(node, target.tables, Report(), is_result=is_result))
    operation = Operation((name and target.tables.opcode(name[0])) or target.tables.unknown_opcode, operands)
    operation.is_broken = True
    operation.references = references(token for token in tokens_of(line) if token.type in _DECLARED_NAMES)
    return operation
