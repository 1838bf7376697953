"""Takes out of a body what is not kept, and puts each register's class into it."""

import re
from collections.abc import Iterator

from mirls_backend.analyses.inline_asm import groups
from mirls_backend.model import Block, Instruction, Metadata, VirtualRegister
from mirls_backend.readers.body.text import statement_at
from mirls_backend.simplify.copier import Copier
from mirls_backend.simplify.kept import Kept
from mirls_backend.source.edits import delete_instruction
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.body import Node, span_of
from mirls_grammar.text import Span

_DEBUG_TRAILERS = ("debug-location", "debug-instr-number", "heap-alloc-marker")
_IR_POINTEES = ("IR_VALUE", "GLOBAL", "IR_CONSTANT")


def simplified_body(source: SourceMap, kept: Kept, copier: Copier) -> str:
    """Whole lines, with their comments and indentation."""
    function = source.function
    edits: list[TextEdit] = []
    for block in function.blocks:
        if not kept.ir_blocks:
            edits += _label_without_ir_block(source, block)
        for instruction in block.instructions:
            edits += _in_instruction(source, instruction, kept)
    edits += (edit for virtual in function.virtuals.values() for edit in _annotation(source, virtual, kept))
    pieces: list[str] = []
    done = source.body_span.start
    for span, text in sorted(edits):
        pieces += copier.copy(Span(done, span.start)), text
        done = span.end
    pieces.append(copier.copy(Span(done, source.body_span.end)))
    return re.sub(r"\n(?:[ \t]*\n)+", "\n\n", "".join(pieces).replace("\r\n", "\n")).rstrip()


def _annotation(source: SourceMap, virtual: VirtualRegister, kept: Kept) -> Iterator[TextEdit]:
    """Its class goes at its first definition, or else its first use."""
    site = next((site for site in virtual.definitions + virtual.uses if not kept.drops(site[0])), None)
    annotation = virtual.annotation
    node = site and source.operand_syntax(*site)
    if site and node and annotation and not node.child("annotation"):
        end = span_of(node.child("subregister") or node.tokens[-1]).end + source.line_start(site[0])
        yield TextEdit(Span(end, end), f":{annotation.name}")


def _label_without_ir_block(source: SourceMap, block: Block) -> Iterator[TextEdit]:
    """Rewrites the gaps between the attributes that stay."""
    start = source.line_start(block)
    label = statement_at(source.text, start, "label")
    assert label is not None
    staying = [node.span for node in label.nodes if node.tokens[0].type != "IR_BLOCK"]
    end = span_of(label.children[0]).end
    for index, attribute in enumerate(staying):
        yield TextEdit(Span(end, attribute.start).shifted(start), ", " if index else " (")
        end = attribute.end
    yield TextEdit(Span(end, label.span.end).shifted(start), "):" if staying else ":")


def _in_instruction(source: SourceMap, instruction: Instruction, kept: Kept) -> Iterator[TextEdit]:
    if kept.drops(instruction):
        yield delete_instruction(source, instruction)
        return
    loses_pointers = instruction.memory_operands and not kept.ir
    if kept.debug_information or not (
        loses_pointers or instruction.operation.trailers or instruction.is_inline_asm
    ):
        return
    for span in _dropped_parts(source, instruction, kept):
        yield TextEdit(span.shifted(source.line_start(instruction)), "")


def _dropped_parts(source: SourceMap, instruction: Instruction, kept: Kept) -> Iterator[Span]:
    """Each with what separates it from the part before."""
    trailers = _DEBUG_TRAILERS if kept.ir else (*_DEBUG_TRAILERS, "pcsections")
    # Metadata that a flag word counts is an operand.
    has_source_location = instruction.is_inline_asm and not any(
        isinstance(instruction.operands[index], Metadata)
        for group in groups(instruction)
        for index in group.operands
    )
    syntax, end = source.syntax(instruction), 0
    for node in syntax.nodes if syntax else ():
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
