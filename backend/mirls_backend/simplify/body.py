"""Takes debug information and the IR's names out of a body, and puts each register's class into it."""

import re
from collections.abc import Iterator

from mirls_backend.diagnostics import TextEdit
from mirls_backend.edits import apply_edits, delete_instruction
from mirls_backend.model import Block, Function, Instruction, VirtualRegister
from mirls_backend.model.source import rest_of_line
from mirls_backend.resolve.virtuals import annotation_of
from mirls_grammar.body import Node, Token, parse_line, span_of
from mirls_grammar.text import Span

_IR_TRAILERS = ("debug-location", "debug-instr-number", "heap-alloc-marker", "pcsections")
_IR_POINTEES = ("IR_VALUE", "GLOBAL", "IR_CONSTANT")
_NAME_AFTER_NUMBER = re.compile(r"^(%?(?:bb|stack)\.\d+)\..*")


def simplified_body(function: Function) -> str:
    """Whole lines, with their comments and indentation."""
    edits: list[TextEdit] = []
    for block in function.blocks:
        edits += _in_block_header(block)
        for instruction in block.instructions:
            edits += _in_instruction(instruction)
    edits += (edit for virtual in function.virtuals.values() for edit in _annotation(virtual))
    start = function.body_span.start
    moved = (TextEdit(span.shifted(-start), text) for span, text in edits)
    body = apply_edits(function.body_span.of(function.text), moved).replace("\r\n", "\n")
    return re.sub(r"\n(?:[ \t]*\n)+", "\n\n", body).rstrip()


def is_dropped(instruction: Instruction) -> bool:
    """A debug instruction stays if it heads a bundle."""
    return instruction.is_debug and (instruction.is_inside_bundle or not instruction.is_bundled)


def ir_block_name(written: str) -> str:
    """The name that a block whose address is taken has in the IR that is left. Numbers would not survive."""
    name = written.removeprefix("%ir-block.")
    return f"block{name}" if name.isdecimal() else name


def annotated_site(virtual: VirtualRegister) -> tuple[Instruction, int] | None:
    """Where its class goes: at its first definition, or else its first use."""
    return next((site for site in virtual.definitions + virtual.uses if not is_dropped(site[0])), None)


def _annotation(virtual: VirtualRegister) -> Iterator[TextEdit]:
    site, annotation = annotated_site(virtual), annotation_of(virtual)
    node = site and site[0].operand_syntax(site[1])
    if site and node and annotation and not node.child("annotation"):
        end = span_of(node.child("subregister") or node.tokens[-1]).end + site[0].line_start
        yield TextEdit(Span(end, end), f":{annotation.name}")


def _in_block_header(block: Block) -> Iterator[TextEdit]:
    text = block.function.text
    label = parse_line(rest_of_line(text, block.line_start)).tree.nodes[0]
    attributes = [
        f"{key} %ir-block.{ir_block_name(value)}" if value.startswith("%") else f"{key} {value}".strip()
        for key, value in block.attributes.items()
        if key != "ir-block"
    ]
    brackets = f" ({', '.join(attributes)})" if attributes else ""
    yield TextEdit(label.span.shifted(block.line_start), f"bb.{block.number}{brackets}:")
    for start in block.successor_lines:
        successors = parse_line(rest_of_line(text, start)).tree.nodes[-1]
        yield from _renamings(successors.leaves(), start)


def _in_instruction(instruction: Instruction) -> Iterator[TextEdit]:
    if is_dropped(instruction):
        yield delete_instruction(instruction)
        return
    syntax, start = instruction.syntax, instruction.line_start
    if syntax is None or not (
        instruction.form.references or instruction.form.trailers or instruction.memory_operands
    ):
        return
    for span in _ir_parts(instruction, syntax):
        yield TextEdit(span.shifted(start), "")
    yield from _renamings(syntax.leaves(), start)


def _ir_parts(instruction: Instruction, syntax: Node) -> Iterator[Span]:
    """Each with what separates it from the part before."""
    end = 0
    for node in syntax.nodes:
        is_source_location = node.kind == "metadata" and instruction.is_inline_asm
        if is_source_location or (node.kind.endswith("trailer") and node.tokens[0] in _IR_TRAILERS):
            yield Span(end, node.span.end)
        elif node.kind == "memory_operand":
            yield from _ir_parts_of_access(node)
        end = node.span.end


def _ir_parts_of_access(access: Node) -> Iterator[Span]:
    pointer = access.child("pointer")
    loses_pointer = pointer is not None and pointer.tokens[1].type in _IR_POINTEES
    end = 0
    for part in access.children:
        if isinstance(part, Node):
            word = part.leaves()[0]
            # The base's alignment means nothing once the base is gone.
            if word.startswith("!") or (loses_pointer and (part is pointer or word == "basealign")):
                yield Span(end, part.span.end)
        if part != ",":
            end = span_of(part).end


def _renamings(tokens: list[Token], line_start: int) -> Iterator[TextEdit]:
    for token in tokens:
        if token.type == "IR_BLOCK":
            yield TextEdit(span_of(token).shifted(line_start), f"%ir-block.{ir_block_name(token)}")
        elif token.type in ("BLOCK", "STACK_SLOT"):
            yield TextEdit(span_of(token).shifted(line_start), without_name(token))


def without_name(reference: str) -> str:
    return _NAME_AFTER_NUMBER.sub(r"\1", reference)
