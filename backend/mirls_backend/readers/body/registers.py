"""Register operands, and the target's names in them."""

from itertools import chain

from mirls_backend.model import NO_BANK, NoBank, RegisterOperand, UnknownClass
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Finding, Fix, Report, upgrade
from mirls_backend.readers.body.literals import number, read_type, unsigned
from mirls_backend.readers.body.rules import (
    INVALID_LITERAL,
    INVALID_OPERAND,
    UNKNOWN_REGISTER,
    UNKNOWN_REGISTER_CLASS,
    UNKNOWN_SUBREGISTER_INDEX,
)
from mirls_backend.tables import Register, RegisterBank, RegisterClass, SubregisterIndex, Subtarget
from mirls_backend.tables.versions import ONLY_VIRTUAL_USES_TAKE_TYPES_SINCE, shipped_from
from mirls_grammar.body import Node, Token, span_of
from mirls_grammar.text import Span


def physical_register(written: str, span: Span, tables: Subtarget, report: Report) -> Register | None:
    """`written` has its `$`. None for `$noreg`, and for a name that has been reported."""
    register = tables.register(written[1:])
    if register is None and written != "$noreg":
        known = (f"${name}" for name in chain(tables.register_names, ["noreg"]))
        report.add_unknown_name(
            UNKNOWN_REGISTER, span, f"{tables.name} has no register `{written}`", written, known
        )
    return register


def class_or_bank(
    name: str, span: Span, tables: Subtarget, report: Report
) -> RegisterClass | RegisterBank | NoBank:
    found = NO_BANK if name == "_" else tables.register_class(name) or tables.register_bank(name)
    if found is None:
        known = chain(tables.register_class_names, tables.register_bank_names)
        message = f"{tables.name} has no register class or bank `{name}`"
        report.add_unknown_name(UNKNOWN_REGISTER_CLASS, span, message, name, known)
    return found or UnknownClass(name)


def subregister_index(name: str, span: Span, tables: Subtarget, report: Report) -> SubregisterIndex | None:
    index = tables.subregister_index(name)
    if index is None:
        message = f"{tables.name} has no subregister index `{name}`"
        report.add_unknown_name(
            UNKNOWN_SUBREGISTER_INDEX, span, message, name, tables.subregister_index_names
        )
    return index


def virtual_name(written: str) -> str:
    """The key in `Function.virtuals`: `%07` is `%7`."""
    return f"%{number(written[1:])}" if written[1] == "0" else str(written)


def read_register(
    node: Node, tables: Subtarget, report: Report, *, is_result: bool = False
) -> RegisterOperand:
    *flags, name = node.tokens
    is_virtual = name[0] == "%"
    register: Register | str | None = None
    if is_virtual:
        register = virtual_name(name)
        if len(name) > 10 and name[1].isdigit() and number(name[1:]) >= 2**32:
            report.add(INVALID_LITERAL, span_of(name), "a register's number must fit in 32 bits")
    elif name != "_":
        register = physical_register(name, span_of(name), tables, report)
    is_def = is_result or "def" in flags or "implicit-def" in flags
    operand = RegisterOperand(
        register,
        is_def=is_def,
        is_implicit="implicit" in flags or "implicit-def" in flags,
        flags=_read_flags(flags, is_result, is_def, report) if flags else frozenset(),
    )
    if register is None and name != "_":
        operand.text = str(name)
    for part in node.nodes:
        _read_suffix(part, operand, tables, report)
    return operand


def _read_flags(flags: list[Token], is_result: bool, is_def: bool, report: Report) -> frozenset[str]:
    seen = {"def"} if is_result else set()
    for flag in flags:
        meaning = {"implicit", "def"} if flag == "implicit-def" else {str(flag)}
        problem = None
        if meaning <= seen:
            problem = "says nothing new here"
        elif flag == "killed" and is_def:
            problem = "is for uses; a definition that nothing reads is `dead`"
        elif flag == "dead" and not is_def:
            problem = "is for definitions; a register's last use is `killed`"
        if problem:
            span = span_of(flag)
            fix = Fix("remove-flag", f"Remove `{flag}`", (Replace(Span(span.start, span.end + 1), ""),))
            report.add(INVALID_OPERAND, span, f"`{flag}` {problem}", fixes=[fix])
        seen |= meaning
    return frozenset(seen - {"implicit", "def"})


def _read_suffix(part: Node, operand: RegisterOperand, tables: Subtarget, report: Report) -> None:
    if part.kind == "tie":
        if operand.is_def:
            report.add(INVALID_OPERAND, part.span, "`tied-def` goes on the use, not on the definition")
        else:
            operand.tied_def = unsigned(part.tokens[2], 32, "an operand's index", report)
    elif operand.virtual is None and (part.kind != "typed" or operand.is_def):
        what = {"typed": "a type", "annotation": "a class", "subregister": "a subregister index"}[part.kind]
        report.add(INVALID_OPERAND, part.span, f"only a virtual register takes {what}")
    elif operand.virtual is None and tables.llvm_version >= ONLY_VIRTUAL_USES_TAKE_TYPES_SINCE:
        fix = upgrade("Remove the type", Replace(part.span, ""))
        right_in = shipped_from(0, ONLY_VIRTUAL_USES_TAKE_TYPES_SINCE - 1)
        message = "only a virtual register takes a type"
        report.append(Finding(INVALID_OPERAND, part.span, message, fixes=(fix,), right_in=right_in))
    elif part.kind == "typed":
        operand.type = read_type(part, tables, report)
    else:
        name = part.tokens[1]
        if part.kind == "annotation":
            operand.annotation = class_or_bank(str(name), span_of(name), tables, report)
        else:
            operand.subregister = subregister_index(str(name), span_of(name), tables, report)
            operand.reads = not operand.is_undef and "internal" not in operand.flags
