"""Memory operands."""

from mirls_backend.facets.spelling import Spelling
from mirls_backend.model import LowLevelType, MemoryOperand, Target
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix, Report
from mirls_backend.readers.body import literals
from mirls_backend.readers.body.dating import check_date
from mirls_backend.readers.body.operands import check_name, check_version, references, slot_name, spelling
from mirls_backend.readers.body.rules import INVALID_LITERAL, INVALID_OPERAND
from mirls_backend.tables.versions import POISON_POINTERS_SINCE
from mirls_grammar.body import Node, Token, span_of


def read_memory_operand(node: Node, target: Target, report: Report) -> MemoryOperand:
    tokens = node.tokens
    is_load = "load" in tokens
    is_store = "store" in tokens
    access = [*map(str, tokens)].index("load" if is_load else "store")
    pointee, slot, offset = _read_pointer(node.child("pointer"), is_load, is_store, target, report)
    orderings: tuple[str, ...] = ()
    attributes: dict[str, Token] = {}
    for part in node.nodes:
        if part.kind == "ordering":
            orderings += (str(part.tokens[0]),)
        elif part.kind == "memory_attribute":
            _check_attribute(part, offset, target, report)
            attributes[part.tokens[0].replace("basealign", "align")] = part.tokens[1]
    return MemoryOperand(
        spelling(node),
        is_load,
        is_store,
        _read_size(node, target, report),
        _read_flags(tokens[1:access], target, report),
        orderings,
        pointee,
        slot,
        offset,
        literals.number(attributes["align"]) if "align" in attributes else None,
        literals.number(attributes["addrspace"]) if "addrspace" in attributes else None,
        str(attributes["!range"]) if "!range" in attributes else None,
        references(node.leaves()),
    )


def _read_flags(flags: list[Token], target: Target, report: Report) -> frozenset[str]:
    for index, flag in enumerate(flags):
        if flag in flags[:index]:
            report.add(INVALID_OPERAND, span_of(flag), f"`{flag}` is given twice")
        elif flag.type == "STRING" and not target.tables.has_unlisted_flags:
            known = (f'"{name}"' for name in target.tables.memory_operand_flags)
            check_name(flag, known, f"a memory flag of {target.tables.name}", report)
    return frozenset(map(str, flags))


def _read_size(node: Node, target: Target, report: Report) -> LowLevelType | None:
    typed = node.child("typed")
    if typed is not None:
        return literals.read_type(typed, target.tables, report)
    size = next((token for token in node.tokens if token.type == "INTEGER"), None)
    return None if size is None else LowLevelType(8 * literals.unsigned(size, 64, "a size", report))


def _read_pointer(
    pointer: Node | None, is_load: bool, is_store: bool, target: Target, report: Report
) -> tuple[str, str | None, int]:
    """What it names, that as a slot's key, and the offset."""
    if pointer is None:
        return "", None, 0
    word, *pointee = pointer.tokens
    right_word = "into" if not is_load else "on" if is_store else "from"
    if word != right_word:
        access = {"into": "a store", "from": "a load", "on": "a load and store"}[right_word]
        fix = Fix("spelling", f"Change to `{right_word}`", (Replace(span_of(word), right_word),))
        report.add(INVALID_OPERAND, span_of(word), f"{access} is `{right_word}` its address", fixes=[fix])
    if pointee[0] == "custom":
        known = [spelt for name in Spelling.of(target).custom_pointees for spelt in (name, f'"{name}"')]
        check_name(pointee[1], known, f"a custom memory source of {target.tables.name}", report)
    if pointee[0].endswith(" poison`"):
        span, help = span_of(pointee[0]), "earlier versions have `undef`"
        check_date(POISON_POINTERS_SINCE, "a `poison` address", span, target.tables, report, help)
    slot = slot_name(pointee[0]) if pointee[0].type in ("STACK_SLOT", "FIXED_SLOT") else None
    return " ".join(pointee), slot, literals.displacement(pointer, report)


def _check_attribute(attribute: Node, offset: int, target: Target, report: Report) -> None:
    keyword, value = attribute.tokens
    if keyword == "addrspace":
        literals.bounded(value, 0, 2**32 - 1, "`addrspace`", report)
    elif keyword not in ("align", "basealign"):
        check_version(keyword, target, report)
    elif offset % literals.alignment(value, report) and keyword == "align":
        report.add(
            INVALID_LITERAL,
            attribute.span,
            f"an access at offset {offset} cannot be aligned to {value}",
            help="`basealign` gives the alignment of the address without the offset",
        )
