"""Memory operands."""

from mirls_backend.diagnostics import Fix, Report, TextEdit
from mirls_backend.model import LowLevelType, MemoryOperand
from mirls_backend.resolve import literals
from mirls_backend.resolve.operands import check_name, check_version, references, slot_name, spelling
from mirls_backend.resolve.rules import INVALID_LITERAL, INVALID_OPERAND
from mirls_backend.targets import Target
from mirls_backend.targets.common.spelling import Spelling
from mirls_grammar.body import Node, Token, span_of


def read_memory_operand(node: Node, target: Target, report: Report) -> MemoryOperand:
    tokens = node.tokens
    access = next(index for index, token in enumerate(tokens) if token in ("load", "store"))
    operand = MemoryOperand(
        spelling(node),
        is_load="load" in tokens,
        is_store="store" in tokens,
        type=_read_size(node, target, report),
        flags=_read_flags(tokens[1:access], target, report),
        orderings=tuple(str(part.children[0]) for part in node.nodes if part.kind == "ordering"),
        references=references(node.leaves()),
    )
    for part in node.nodes:
        if part.kind == "pointer":
            operand = _with_pointer(operand, part, target, report)
        elif part.kind == "memory_attribute":
            operand = _with_attribute(operand, part, target, report)
    return operand


def _read_flags(flags: list[Token], target: Target, report: Report) -> frozenset[str]:
    for index, flag in enumerate(flags):
        if flag in flags[:index]:
            report.add(INVALID_OPERAND, span_of(flag), f"`{flag}` is given twice")
        elif flag.type == "STRING":
            known = (f'"{name}"' for name in target.tables.memory_operand_flags)
            check_name(flag, known, f"a memory flag of {target.tables.name}", report)
    return frozenset(map(str, flags))


def _read_size(node: Node, target: Target, report: Report) -> LowLevelType | None:
    typed = node.child("typed")
    if typed is not None:
        return literals.read_type(typed, target.tables, report)
    size = next((token for token in node.tokens if token.type == "INTEGER"), None)
    return None if size is None else LowLevelType(8 * literals.unsigned(size, 64, "a size", report))


def _with_pointer(operand: MemoryOperand, pointer: Node, target: Target, report: Report) -> MemoryOperand:
    word, *pointee = pointer.tokens
    right_word = "into" if not operand.is_load else "on" if operand.is_store else "from"
    if word != right_word:
        access = {"into": "a store", "from": "a load", "on": "a load and store"}[right_word]
        fix = Fix("spelling", f"Change to `{right_word}`", (TextEdit(span_of(word), right_word),))
        report.add(INVALID_OPERAND, span_of(word), f"{access} is `{right_word}` its address", fixes=[fix])
    if pointee[0] == "custom":
        known = [spelt for name in Spelling.of(target).custom_pointees for spelt in (name, f'"{name}"')]
        check_name(pointee[1], known, f"a custom memory source of {target.tables.name}", report)
    is_slot = pointee[0].type in ("STACK_SLOT", "FIXED_SLOT")
    return operand._replace(
        pointee=" ".join(pointee),
        slot=slot_name(pointee[0]) if is_slot else None,
        offset=literals.displacement(pointer, report),
    )


def _with_attribute(operand: MemoryOperand, attribute: Node, target: Target, report: Report) -> MemoryOperand:
    keyword, value = attribute.tokens
    check_version(keyword, target, report)
    if keyword == "addrspace":
        return operand._replace(address_space=literals.bounded(value, 0, 2**32 - 1, "`addrspace`", report))
    if keyword == "!range":
        return operand._replace(range=str(value))
    if keyword not in ("align", "basealign"):
        return operand
    alignment = literals.alignment(value, report)
    if keyword == "align" and operand.offset % alignment:
        report.add(
            INVALID_LITERAL,
            attribute.span,
            f"an access at offset {operand.offset} cannot be aligned to {alignment}",
            help="`basealign` gives the alignment of the address without the offset",
        )
    return operand._replace(alignment=alignment)
