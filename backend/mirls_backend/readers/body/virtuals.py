"""Gathers each virtual register's class, type, definitions and uses from its mentions."""

from collections.abc import Callable

from mirls_backend.facets.generic_types import GenericTypes
from mirls_backend.model import (
    NO_BANK,
    Function,
    Instruction,
    NoBank,
    RegisterOperand,
    Site,
    UnknownClass,
    VirtualRegister,
)
from mirls_backend.readers.body.rules import CONFLICTING_REGISTER_CLASS, MISSING_REGISTER_CLASS
from mirls_backend.source.diagnostics import Related, Report, line_of
from mirls_backend.tables import RegisterBank, RegisterClass
from mirls_grammar.text import Span

Annotation = RegisterClass | RegisterBank | NoBank


def annotation_of(virtual: VirtualRegister) -> Annotation | None:
    return virtual.register_class or virtual.bank or (NO_BANK if virtual.is_generic else None)


def annotate(virtual: VirtualRegister, annotation: Annotation) -> None:
    if isinstance(annotation, RegisterClass):
        virtual.register_class = annotation
    elif isinstance(annotation, UnknownClass):
        virtual.unknown_class, virtual.is_broken = annotation, True
    else:
        virtual.is_generic = True
        virtual.bank = annotation if isinstance(annotation, RegisterBank) else None


def gather_virtuals(function: Function, report: Report) -> None:
    for block in function.blocks:
        for instruction in block.instructions:
            if instruction.operation.virtuals:
                record_mentions(instruction, function, report)
    for virtual in function.virtuals.values():
        own = virtual.register_class
        if not ((own and own.is_allocatable) or virtual.is_generic or virtual.is_broken):
            _report_unusable(virtual, function, report)
        if virtual.is_broken:
            for instruction, _ in (*virtual.definitions, *virtual.uses):
                instruction.has_broken_register = True


def record_mentions(instruction: Instruction, function: Function, report: Report) -> None:
    virtuals = function.virtuals
    for index, operand in instruction.operation.virtuals:
        virtual = virtuals.get(operand.text)
        if virtual is None:
            virtual = virtuals[operand.text] = VirtualRegister(operand.text)
        (virtual.definitions if operand.is_def else virtual.uses).append((instruction, index))
        annotation, written_type = operand.annotation, operand.type
        if annotation is not None and annotation is not virtual.register_class:
            if virtual.is_broken or type(annotation) is UnknownClass:
                _note_unknown_class(virtual, (instruction, index), annotation, report)
            elif not (virtual.register_class or virtual.is_generic):
                annotate(virtual, annotation)
            elif (known := annotation_of(virtual)) and known is not annotation:
                _report_conflict(virtual, (instruction, index), known.name, annotation.name, report)
        if written_type is None:
            if operand.is_def and (virtual.is_generic or instruction.is_garbled):
                _note_untyped_definition(virtual, instruction, index, report)
        elif virtual.type == written_type:
            continue
        elif virtual.type is None or GenericTypes.of(function.target).agree(virtual.type, written_type):
            # Of types that agree, llc keeps the last that is written.
            virtual.type = written_type
        else:
            _report_conflict(virtual, (instruction, index), str(virtual.type), str(written_type), report)


def _note_unknown_class(virtual: VirtualRegister, site: Site, annotation: Annotation, report: Report) -> None:
    """Two unknown names conflict in any LLVM. One that stands beside a known name is most likely a slip."""
    known = virtual.unknown_class
    if not isinstance(annotation, UnknownClass):
        if not (virtual.register_class or virtual.is_generic):
            annotate(virtual, annotation)
    elif known and known.name != annotation.name:
        _report_conflict(virtual, site, known.name, annotation.name, report)
    elif not virtual.is_broken:
        annotate(virtual, annotation)


def _note_untyped_definition(
    virtual: VirtualRegister, instruction: Instruction, index: int, report: Report
) -> None:
    if instruction.is_garbled or virtual.is_broken:
        virtual.is_broken |= virtual.register_class is None
        return
    virtual.is_broken = True
    example = f"{instruction.operands[index]}({virtual.type or 's32'})".removeprefix("def ")
    message = f"`{virtual}` is generic, so its definition needs a type, as in `{example}`"
    report.add(MISSING_REGISTER_CLASS, instruction.operand_span(index), message)


def _first_mention(virtual: VirtualRegister, says_it: Callable[[RegisterOperand], object]) -> Span | None:
    sites = sorted((*virtual.definitions, *virtual.uses), key=lambda site: (site[0].line_start, site[1]))
    for instruction, index in sites:
        operand = instruction.register(index)
        if operand and says_it(operand):
            return instruction.operand_span(index)
    return None


def _report_conflict(virtual: VirtualRegister, site: Site, known: str, written: str, report: Report) -> None:
    if virtual.is_broken and not virtual.unknown_class:
        return
    virtual.is_broken, virtual.unknown_class = True, None
    instruction, index = site
    if known == str(virtual.type):
        first = _first_mention(virtual, lambda operand: operand.type)
    else:
        first = _first_mention(
            virtual, lambda operand: operand.annotation and operand.annotation.name == known
        )
    first = first or virtual.declaration or instruction.span
    report.add(
        CONFLICTING_REGISTER_CLASS,
        instruction.operand_span(index),
        f"`{virtual}` is `{written}` here, but `{known}` on {line_of(first)}",
        related=[Related(first, f"`{virtual}` is `{known}` here")],
    )


def _report_unusable(virtual: VirtualRegister, function: Function, report: Report) -> None:
    virtual.is_broken = True
    sites = virtual.definitions or virtual.uses
    span = sites[0][0].operand_span(sites[0][1]) if sites else virtual.declaration or function.name_span
    if virtual.register_class is not None:
        message = f"`{virtual}` cannot be `{virtual.register_class.name}`: that class is not allocatable"
        report.add(MISSING_REGISTER_CLASS, span, message, novelty=virtual.register_class.name)
    elif function.has_broken_header or any(i.is_garbled for i, _ in (*virtual.definitions, *virtual.uses)):
        return
    elif virtual.definitions:
        instruction, index = sites[0]
        described = instruction.opcode.operands
        fitting = described[index].register_class if index < len(described) else None
        name = fitting.name if fitting else "_" if virtual.type else "class"
        help = f"write `{virtual}:{name}` here, or list it under `registers:`"
        report.add(MISSING_REGISTER_CLASS, span, f"`{virtual}` has no register class", help=help)
    else:
        _report_never_defined(virtual, span, function, report)


def _report_never_defined(virtual: VirtualRegister, span: Span, function: Function, report: Report) -> None:
    start = function.text.find(virtual.name, span.start, span.end)
    known = (name for name, other in function.virtuals.items() if other.definitions and not name[1].isdigit())
    report.add_unknown_name(
        MISSING_REGISTER_CLASS,
        Span(start, start + len(virtual.name)) if start >= 0 else span,
        f"`{virtual}` is never defined, and has no register class",
        virtual.name,
        [] if virtual.name[1].isdigit() or start < 0 else known,
    )
