"""Hovers on what a function declares, and on names from the IR."""

from mirls_backend.ide.cursor import Cursor
from mirls_backend.ide.graph import edges_of
from mirls_backend.ide.hover.registers import describe_virtual
from mirls_backend.ide.markdown import code, code_block, codes, counted, facts, paragraphs
from mirls_backend.ide.outline import block_title
from mirls_backend.model import Block, Function, StackObject
from mirls_backend.source.mentions import Symbol, mentions_of
from mirls_backend.source.wording import listed
from mirls_grammar.text import line_around

_LONGEST_QUOTE = 400


def describe_symbol(cursor: Cursor, symbol: Symbol) -> str:
    function, name = cursor.function, str(symbol)
    if name in function.virtuals and symbol.kind == "%":
        return describe_virtual(cursor, function.virtuals[name])
    if symbol.kind == "%bb" and int(symbol.name) in function.blocks_by_number:
        return _describe_block(function, function.blocks_by_number[int(symbol.name)])
    if name in function.frame.objects:
        return _describe_slot(cursor, function.frame.objects[name])
    if name in function.header.jump_tables:
        blocks = function.header.jump_tables[name]
        rows = [("Entries", str(len(blocks))), ("Leads to", codes(f"%bb.{number}" for number in blocks))]
        return paragraphs(f"Jump table {code(name)}", facts(rows))
    if name in function.header.constants:
        value = function.header.constants[name][:_LONGEST_QUOTE]
        return paragraphs(f"Constant {code(name)}", code_block(value, "llvm") if value else "")
    text = cursor.analysis.text
    for mention in mentions_of(cursor.analysis, symbol, cursor.base):
        if mention.access == "declaration":
            line = line_around(text, mention.span.start).of(text).strip().removesuffix(" {")
            return code_block(line[:_LONGEST_QUOTE], "llvm")
    return ""


def _describe_block(function: Function, block: Block) -> str:
    successors = [
        code(edge.target) + (f" ({edge.label})" if edge.label else "") for edge in edges_of(function, block)
    ]
    rows = [
        (
            "Predecessors",
            codes(function.predecessors[block])
            or ("none; it is the entry" if function.positions[block] == 0 else "none"),
        ),
        ("Successors", listed(successors) or "none"),
        ("Live-ins", codes(f"${live_in.register.name}" for live_in in block.live_ins)),
        ("Instructions", str(len(block.instructions))),
    ]
    return paragraphs(f"Block {code(block_title(block))}", facts(rows))


def _describe_slot(cursor: Cursor, slot: StackObject) -> str:
    noun = {"spill-slot": "Spill slot", "variable-sized": "Variable-sized object"}.get(
        slot.kind, "Stack object"
    )
    found = mentions_of(cursor.analysis, Symbol(*slot.slot.split(".")), cursor.base)
    lines = [cursor.line_number(m.span.start - cursor.base) for m in found if m.access == "read"]
    rows = [
        ("Size", counted(slot.size, "byte") if slot.kind != "variable-sized" else ""),
        ("Alignment", str(slot.alignment)),
        ("Offset", str(slot.offset) if slot.offset or slot.is_fixed else ""),
        ("Alloca", code(f"%{slot.name}") if slot.name else ""),
        ("Saves", code(f"${slot.callee_saved.name}") if slot.callee_saved else ""),
        ("Stack", code(slot.stack_id) if slot.stack_id != "default" else ""),
        ("Named on lines", listed(lines)),
    ]
    return paragraphs(f"{noun} {code(slot.slot)}", facts(rows))
