"""Whole instructions: the opcode, and what llc's parser demands of the operands together."""

from collections.abc import Sequence
from itertools import dropwhile

from mirls_backend.facets.spelling import Spelling
from mirls_backend.model import Operand, Operation, RegisterOperand, Target, Trailer
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix, Report
from mirls_backend.model.operation import OpaqueOperation, UnreadOperation
from mirls_backend.model.spelling import one_of
from mirls_backend.readers.body.dating import excuse_misprint, faults_among
from mirls_backend.readers.body.inline_asm import settle_asm_words
from mirls_backend.readers.body.memory import read_memory_operand
from mirls_backend.readers.body.operands import check_version, read_operand
from mirls_backend.readers.body.registers import read_register
from mirls_backend.readers.body.rules import (
    MISSING_IMPLICIT_OPERAND,
    OPERAND_TIE,
    SYNTAX,
    UNKNOWN_NAME,
    UNKNOWN_OPCODE,
    UNKNOWN_REGISTER,
    UNKNOWN_REGISTER_CLASS,
    UNKNOWN_REGISTER_MASK,
    UNKNOWN_SUBREGISTER_INDEX,
)
from mirls_backend.tables import Opcode
from mirls_grammar.body import Node, span_of
from mirls_grammar.text import Span

UNKNOWN_NAMES = frozenset((
    UNKNOWN_OPCODE, UNKNOWN_REGISTER, UNKNOWN_REGISTER_CLASS, UNKNOWN_SUBREGISTER_INDEX,
    UNKNOWN_REGISTER_MASK, UNKNOWN_NAME,
))  # fmt: skip
_TRAILER_ORDER = (
    *("pre-instr-symbol", "post-instr-symbol", "heap-alloc-marker", "pcsections", "mmra"),
    *("cfi-type", "deactivation-symbol", "debug-instr-number", "debug-location"),
)


def read_head(node: Node, target: Target, report: Report) -> tuple[Opcode, tuple[str, ...]]:
    """The opcode and the flags before it."""
    *flags, name = node.tokens
    tables = target.tables
    for flag in flags:
        check_version(flag, target, report)
    opcode = tables.opcode(str(name))
    if opcode is None:
        message = f"{tables.name} has no opcode `{name}`"
        help = "if it is from a fork or a newer LLVM, `mirls target import` reads that LLVM's opcodes"
        report.add_unknown_name(
            UNKNOWN_OPCODE, span_of(name), message, str(name), tables.opcode_names, help=help
        )
    return opcode or target.tables.unknown_opcode, tuple(map(str, flags))


def read_instruction(node: Node, target: Target, report: Report) -> Operation:
    problems_before = len(report)
    nodes = node.nodes
    head = next(index for index, part in enumerate(nodes) if part.kind == "head")
    operands: list[Operand] = [
        read_register(part, target.tables, report, is_result=True) for part in nodes[:head]
    ]
    opcode, flags = read_head(nodes[head], target, report)
    operand_nodes = nodes[:head]
    trailers: list[Trailer] = []
    for part in nodes[head + 1 :]:
        if part.kind == "memory_operand":
            break
        argument = read_operand(part, target, report)
        if trailers and not may_follow(trailers[-1], argument) and not faults_among(report[problems_before:]):
            report.add(SYNTAX, part.span, f"this must come before `{trailers[-1].keyword}`")
        if isinstance(argument, Trailer):
            trailers.append(argument)
        else:
            operands.append(argument)
            operand_nodes.append(part)
    memory = [read_memory_operand(part, target, report) for part in nodes if part.kind == "memory_operand"]
    _check_written_ties(operands, operand_nodes, report)
    settle_asm_words(opcode, operands, operand_nodes, target, report)
    if faults := faults_among(report[problems_before:]):
        kind = OpaqueOperation if all(fault.rule in UNKNOWN_NAMES for fault in faults) else UnreadOperation
        return kind.of(opcode, operands, memory, flags, trailers)
    operation = Operation.of(opcode, operands, memory, flags, trailers)
    if missing := missing_implicit_operands(operation):
        _report_missing(operation, missing, nodes[head], operand_nodes[head:], bool(trailers), report)
        if all(_is_left_out_by_llvm(operand, operation, target) for operand in missing):
            excuse_misprint(report, target.tables)
            return operation
        # With these in place the other checks see what the author meant, and find only other mistakes.
        operation = Operation.of(opcode, [*operands, *missing], memory, flags, trailers)
        if operation.explicit_count != len(opcode.operands) and operation.template.written_order:
            return UnreadOperation.of(opcode, [*operands, *missing], memory, flags, trailers)
    return operation


def _is_left_out_by_llvm(missing: RegisterOperand, operation: Operation, target: Target) -> bool:
    """Selection moves an implicit definition into the opcode's optional one, and narrows some registers."""
    if not missing.is_def and missing.text in Spelling.of(target).dropped_reads:
        return True
    narrowed = Spelling.of(target).narrowed_registers.get(missing.text)
    is_narrowed = any(
        each.text == narrowed and each.is_def == missing.is_def for _, each in operation.physicals
    )
    return is_narrowed or (missing.is_def and operation.opcode.has_optional_def)


def may_follow(trailer: Trailer, argument: Operand) -> bool:
    order = _TRAILER_ORDER.index
    return isinstance(argument, Trailer) and order(argument.keyword) > order(trailer.keyword)


def missing_implicit_operands(operation: Operation) -> list[RegisterOperand]:
    opcode = operation.opcode
    if opcode.is_call or opcode.is_variadic:
        return []
    return unlisted_implicit_operands(operation)


def unlisted_implicit_operands(operation: Operation) -> list[RegisterOperand]:
    """llc is content with an explicit operand of the same register."""
    written, read = [*operation.opcode.implicit_defs], [*operation.opcode.implicit_uses]
    for _, operand in operation.physicals:
        wanted = written if operand.is_def else read
        while operand.physical in wanted:
            wanted.remove(operand.physical)
    if not (written or read):
        return []
    return [
        RegisterOperand(register, is_def=registers is written, is_implicit=True)
        for registers in (written, read)
        for register in registers
    ]


def _report_missing(
    operation: Operation,
    missing: list[RegisterOperand],
    head: Node,
    arguments: list[Node],
    has_trailers: bool,
    report: Report,
) -> None:
    written = ", ".join(map(str, missing))
    edits = _insertions(operation, missing, arguments)
    if last := ", ".join(map(str, missing[len(edits) :])):
        end = (arguments[-1] if arguments else head).span.end
        insertion = f", {last}" if arguments else f" {last}{',' if has_trailers else ''}"
        edits.append(Replace(Span(end, end), insertion))
    # With other operands than the opcode's own, the opcode or an implicit register may be the mistake.
    count = len(operation.opcode.operands)
    own_implicit = len(operation.opcode.implicit_defs) + len(operation.opcode.implicit_uses)
    is_safe = (
        operation.explicit_count == count and len(operation.operands) + len(missing) <= count + own_implicit
    )
    fix = Fix("add-implicit-operands", f"Add `{written}`", tuple(edits), is_safe)
    opcode = head.children[-1]
    listed = one_of(list(map(str, missing))).replace("` or `", "` and `")
    report.add(MISSING_IMPLICIT_OPERAND, span_of(opcode), f"`{opcode}` needs {listed}", fixes=[fix])


def _insertions(operation: Operation, missing: list[RegisterOperand], arguments: list[Node]) -> list[Replace]:
    """For those that belong before a written one. Passes find an opcode's implicit operands by position."""
    order = [(register, True) for register in operation.opcode.implicit_defs]
    order += [(register, False) for register in operation.opcode.implicit_uses]
    implicit = () if operation.template.written_order else operation.operands[operation.explicit_count :]
    starts = {
        (operand.physical, operand.is_def): node.span.start
        for operand, node in zip(reversed(implicit), reversed(arguments), strict=False)
        if isinstance(operand, RegisterOperand)
    }
    edits = []
    for operand in missing:
        later = dropwhile((operand.physical, operand.is_def).__ne__, order)
        if start := next((starts[each] for each in later if each in starts), None):
            edits.append(Replace(Span(start, start), f"{operand}, "))
    return edits


def _check_written_ties(operands: Sequence[Operand], nodes: Sequence[Node], report: Report) -> None:
    taken: set[int] = set()
    for operand, node in zip(operands, nodes, strict=True):
        if not isinstance(operand, RegisterOperand) or operand.tied_def is None:
            continue
        index = operand.tied_def
        other = operands[index] if 0 <= index < len(operands) else None
        if other is None:
            report.add(
                OPERAND_TIE, node.span, f"there is no operand {index}: the last is {len(operands) - 1}"
            )
        elif not isinstance(other, RegisterOperand) or not other.is_def:
            report.add(OPERAND_TIE, node.span, f"operand {index}, `{other}`, is not a register definition")
        elif index in taken:
            report.add(OPERAND_TIE, node.span, f"operand {index} is already tied to another use")
        taken.add(index)
