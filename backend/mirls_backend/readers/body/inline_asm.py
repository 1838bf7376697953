"""The words in which LLVM 23 spells the flags of inline assembly. They become the numbers they stand for."""

from collections.abc import Sequence

from mirls_backend.model import Metadata, Operand, RegisterOperand, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.inline_asm import (
    KINDS,
    MEMORY_CONSTRAINTS,
    PROPERTIES,
    AsmFlag,
    AsmProperties,
)
from mirls_backend.readers.body.dating import check_date
from mirls_backend.readers.body.literals import number
from mirls_backend.readers.body.rules import (
    INVALID_LITERAL,
    INVALID_OPERAND,
    UNKNOWN_REGISTER_CLASS,
    UNREADABLE_OUTPUT,
)
from mirls_backend.tables import Opcode
from mirls_backend.tables.versions import ASM_FLAGS_ARE_WORDS_SINCE
from mirls_grammar.body import Node, Token, span_of

_PROPERTY_BITS = {"attdialect": 0} | {name: 1 << bit for bit, name in enumerate(PROPERTIES)}


def read_asm_properties(node: Node, target: Target, report: Report) -> AsmProperties:
    word = 0
    for name in node.tokens:
        word |= _PROPERTY_BITS.get(name, 0)
        if name not in _PROPERTY_BITS:
            message = f"`{name}` is not a property of inline assembly"
            report.add_unknown_name(INVALID_OPERAND, span_of(name), message, str(name), _PROPERTY_BITS)
    return AsmProperties(word, " ".join(node.tokens))


def read_asm_flag(node: Node, target: Target, report: Report) -> AsmFlag:
    kind, *rest = node.tokens
    word, text = KINDS.index(kind) | 1 << 3, str(kind)
    is_readable = kind != "func"
    if rest[:1] == [":"]:
        _, name, *rest = rest
        word |= _constraint(kind, name, target, report) << 16
        text += f":{name}"
        is_readable &= not rest
    if rest[:1] == ["tiedto"]:
        _, _, group, *rest = rest
        if not (group[1:].isdigit() and number(group[1:]) < 2**32):
            report.add(INVALID_LITERAL, span_of(group), "`tiedto:` takes the number of a group, such as `$0`")
        else:
            word = word & 0xFFFF | 1 << 31 | number(group[1:]) % 2**15 << 16
        text += f" tiedto:{group}"
    if rest:
        word |= 1 << 30
        text += " foldable"
    if (rest or not is_readable) and target.tables.llvm_version >= ASM_FLAGS_ARE_WORDS_SINCE:
        message = f"LLVM {ASM_FLAGS_ARE_WORDS_SINCE} prints `{text}`, but cannot read it"
        report.add(UNREADABLE_OUTPUT, node.span, message, help="write the flag word as a number")
    return AsmFlag(word, text)


def _constraint(kind: str, name: Token, target: Target, report: Report) -> int:
    tables = target.tables
    if kind in ("mem", "func"):
        if name in MEMORY_CONSTRAINTS:
            return MEMORY_CONSTRAINTS.index(name) + 1
        message = f"`{name}` is not a memory constraint"
        report.add_unknown_name(INVALID_OPERAND, span_of(name), message, str(name), MEMORY_CONSTRAINTS)
    elif kind.startswith("reg"):
        # Here alone, a class keeps the capitals of its TableGen name.
        if register_class := tables.register_class(name.lower()):
            return register_class.number + 1
        message = f"{tables.name} has no register class `{name}`"
        report.add_unknown_name(
            UNKNOWN_REGISTER_CLASS, span_of(name), message, str(name), tables.register_class_names
        )
    return 0


def settle_asm_words(
    opcode: Opcode, operands: list[Operand], nodes: Sequence[Node], target: Target, report: Report
) -> None:
    """Refuses words that are out of place, dates the others, and has each flag count its operands."""
    is_dated = False
    for index, operand in enumerate(operands):
        if not isinstance(operand, (AsmFlag, AsmProperties)):
            continue
        span = nodes[index].span
        if not opcode.name.startswith("INLINEASM"):
            report.add(INVALID_OPERAND, span, f"only inline assembly takes `{operand.text}`")
        elif isinstance(operand, AsmProperties) and index != 1:
            report.add(INVALID_OPERAND, span, f"`{operand.text}` must come straight after the text")
        elif isinstance(operand, AsmFlag) and index == 1:
            report.add(INVALID_OPERAND, span, "the text must be followed by properties, such as `attdialect`")
        elif not is_dated:
            is_dated = True
            what, help = "inline assembly with flags in words", "earlier versions write numbers"
            check_date(ASM_FLAGS_ARE_WORDS_SINCE, what, span, target.tables, report, help)
        if isinstance(operand, AsmFlag):
            operands[index] = operand.counting(_group_size(operands, index))


def _group_size(operands: Sequence[Operand], position: int) -> int:
    """The words leave it out. A group runs up to the next, and the last up to the implicit registers."""
    kind, end = operands[position].text, position + 2
    if kind.startswith(("mem", "func")):
        while end < len(operands) and not isinstance(operands[end], (AsmFlag, Metadata)):
            end += 1
    elif kind.startswith("reg"):
        while end < len(operands) and isinstance(operands[end], RegisterOperand):
            end += 1
    if end >= len(operands):
        while end > position + 2 and _is_implicit(operands[end - 1]):
            end -= 1
    return end - position - 1


def _is_implicit(operand: Operand) -> bool:
    return isinstance(operand, RegisterOperand) and operand.is_implicit
