"""Whole instructions: the opcode, and what llc's parser demands of the operands together."""

from collections.abc import Sequence
from itertools import dropwhile

from mirls_backend.diagnostics import Fix, Report, TextEdit, one_of
from mirls_backend.model import Form, Operand, RegisterOperand, Trailer
from mirls_backend.resolve.dating import excuse_misprint, faults_among
from mirls_backend.resolve.inline_asm import settle_asm_words
from mirls_backend.resolve.memory import read_memory_operand
from mirls_backend.resolve.operands import check_version, read_operand
from mirls_backend.resolve.registers import read_register
from mirls_backend.resolve.rules import (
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
from mirls_backend.targets import Target
from mirls_backend.targets.common.spelling import Spelling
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


def read_instruction(node: Node, target: Target, report: Report) -> Form:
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
    form = Form(opcode, operands, memory, flags, trailers)
    faults = faults_among(report[problems_before:])
    form.is_broken = bool(faults)
    form.is_opaque = form.is_broken and all(fault.rule in UNKNOWN_NAMES for fault in faults)
    missing = [] if form.is_broken else missing_implicit_operands(form)
    if missing:
        _report_missing(form, missing, nodes[head], operand_nodes[head:], bool(trailers), report)
        if all(_is_left_out_by_llvm(operand, form, target) for operand in missing):
            excuse_misprint(report, target.tables)
            return form
        # With these in place the other checks see what the author meant, and find only other mistakes.
        form = Form(opcode, [*operands, *missing], memory, flags, trailers)
        form.is_broken = form.explicit_count != len(opcode.operands) and form.written_order is not None
    return form


def _is_left_out_by_llvm(missing: RegisterOperand, form: Form, target: Target) -> bool:
    """Selection moves an implicit definition into the opcode's optional one, and narrows some registers."""
    if not missing.is_def and missing.text in Spelling.of(target).dropped_reads:
        return True
    narrowed = Spelling.of(target).narrowed_registers.get(missing.text)
    is_narrowed = any(each.text == narrowed and each.is_def == missing.is_def for _, each in form.physicals)
    return is_narrowed or (missing.is_def and form.opcode.has_optional_def)


def may_follow(trailer: Trailer, argument: Operand) -> bool:
    order = _TRAILER_ORDER.index
    return isinstance(argument, Trailer) and order(argument.keyword) > order(trailer.keyword)


def missing_implicit_operands(form: Form) -> list[RegisterOperand]:
    opcode = form.opcode
    if opcode.is_call or opcode.is_variadic:
        return []
    return unlisted_implicit_operands(form)


def unlisted_implicit_operands(form: Form) -> list[RegisterOperand]:
    """llc is content with an explicit operand of the same register."""
    written, read = [*form.opcode.implicit_defs], [*form.opcode.implicit_uses]
    for _, operand in form.physicals:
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
    form: Form,
    missing: list[RegisterOperand],
    head: Node,
    arguments: list[Node],
    has_trailers: bool,
    report: Report,
) -> None:
    written = ", ".join(map(str, missing))
    edits = _insertions(form, missing, arguments)
    if last := ", ".join(map(str, missing[len(edits) :])):
        end = (arguments[-1] if arguments else head).span.end
        insertion = f", {last}" if arguments else f" {last}{',' if has_trailers else ''}"
        edits.append(TextEdit(Span(end, end), insertion))
    # With other operands than the opcode's own, the opcode or an implicit register may be the mistake.
    count = len(form.opcode.operands)
    own_implicit = len(form.opcode.implicit_defs) + len(form.opcode.implicit_uses)
    is_safe = form.explicit_count == count and len(form.operands) + len(missing) <= count + own_implicit
    fix = Fix("add-implicit-operands", f"Add `{written}`", tuple(edits), is_safe)
    opcode = head.children[-1]
    listed = one_of(list(map(str, missing))).replace("` or `", "` and `")
    report.add(MISSING_IMPLICIT_OPERAND, span_of(opcode), f"`{opcode}` needs {listed}", fixes=[fix])


def _insertions(form: Form, missing: list[RegisterOperand], arguments: list[Node]) -> list[TextEdit]:
    """For those that belong before a written one. Passes find an opcode's implicit operands by position."""
    order = [(register, True) for register in form.opcode.implicit_defs]
    order += [(register, False) for register in form.opcode.implicit_uses]
    implicit = () if form.written_order else form.operands[form.explicit_count :]
    starts = {
        (operand.physical, operand.is_def): node.span.start
        for operand, node in zip(reversed(implicit), reversed(arguments), strict=False)
        if isinstance(operand, RegisterOperand)
    }
    edits = []
    for operand in missing:
        later = dropwhile((operand.physical, operand.is_def).__ne__, order)
        if start := next((starts[each] for each in later if each in starts), None):
            edits.append(TextEdit(Span(start, start), f"{operand}, "))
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
