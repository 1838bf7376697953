"""Takes out of a body what is not kept, and puts each register's class into it."""

import re
from collections.abc import Iterator

from mirls_backend.analyses.inline_asm import groups
from mirls_backend.model import Block, Function, Instruction, Metadata, VirtualRegister
from mirls_backend.readers.body.text import rest_of_line
from mirls_backend.readers.body.virtuals import annotation_of
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.names import Names
from mirls_backend.source.diagnostics import TextEdit
from mirls_backend.source.edits import apply_edits, delete_instruction
from mirls_grammar.body import Node, parse_line, span_of
from mirls_grammar.text import Span

_DEBUG_TRAILERS = ("debug-location", "debug-instr-number", "heap-alloc-marker")
_IR_POINTEES = ("IR_VALUE", "GLOBAL", "IR_CONSTANT")


def simplified_body(function: Function, kept: Kept, names: Names) -> str:
    """Whole lines, with their comments and indentation."""
    edits: list[TextEdit] = []
    for block in function.blocks:
        if not kept.ir_blocks:
            edits.append(_label_without_ir_block(block))
        for instruction in block.instructions:
            edits += _in_instruction(instruction, kept)
    edits += (edit for virtual in function.virtuals.values() for edit in _annotation(virtual, kept))
    start = function.body_span.start
    moved = (TextEdit(span.shifted(-start), text) for span, text in edits)
    body = apply_edits(function.body_span.of(function.text), moved).replace("\r\n", "\n")
    lines = re.sub(r"\n(?:[ \t]*\n)+", "\n\n", body).rstrip().split("\n")
    return "\n".join(map(names.renamed, lines))


def _annotation(virtual: VirtualRegister, kept: Kept) -> Iterator[TextEdit]:
    """Its class goes at its first definition, or else its first use."""
    site = next((site for site in virtual.definitions + virtual.uses if not kept.drops(site[0])), None)
    annotation = annotation_of(virtual)
    node = site and site[0].operand_syntax(site[1])
    if site and node and annotation and not node.child("annotation"):
        end = span_of(node.child("subregister") or node.tokens[-1]).end + site[0].line_start
        yield TextEdit(Span(end, end), f":{annotation.name}")


def _label_without_ir_block(block: Block) -> TextEdit:
    label = parse_line(rest_of_line(block.function.text, block.line_start)).tree.nodes[0]
    attributes = [f"{key} {value}".strip() for key, value in block.attributes.items() if key != "ir-block"]
    brackets = f" ({', '.join(attributes)})" if attributes else ""
    return TextEdit(label.span.shifted(block.line_start), f"bb.{block.number}{brackets}:")


def _in_instruction(instruction: Instruction, kept: Kept) -> Iterator[TextEdit]:
    if kept.drops(instruction):
        yield delete_instruction(instruction)
        return
    loses_pointers = instruction.memory_operands and not kept.ir
    if kept.debug_information or not (
        loses_pointers or instruction.operation.trailers or instruction.is_inline_asm
    ):
        return
    for span in _dropped_parts(instruction, kept):
        yield TextEdit(span.shifted(instruction.line_start), "")


def _dropped_parts(instruction: Instruction, kept: Kept) -> Iterator[Span]:
    """Each with what separates it from the part before."""
    trailers = _DEBUG_TRAILERS if kept.ir else (*_DEBUG_TRAILERS, "pcsections")
    # Metadata that a flag word counts is an operand.
    has_source_location = instruction.is_inline_asm and not any(
        isinstance(instruction.operands[index], Metadata)
        for group in groups(instruction)
        for index in group.operands
    )
    end = 0
    for node in instruction.syntax.nodes if instruction.syntax else ():
        if (node.kind == "metadata" and has_source_location) or (
            node.kind.endswith("trailer") and node.tokens[0] in trailers
        ):
            yield Span(end, node.span.end)
        elif node.kind == "memory_operand" and not kept.ir:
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
