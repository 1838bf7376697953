"""What a number means where it stands."""

from mirls_backend.analyses import inline_asm
from mirls_backend.facets.immediates import Immediates
from mirls_backend.ide.cursor import Cursor
from mirls_backend.ide.hover.opcodes import range_words
from mirls_backend.ide.hover.operands import operand_place
from mirls_backend.ide.markdown import code, codes, counted, facts, paragraphs
from mirls_backend.model import Function, Instruction, Mnemonic, Target
from mirls_backend.model.inline_asm import AsmFlag
from mirls_backend.readers.body.literals import number
from mirls_backend.source.words import Word

_ENDING_IN_AN_INDEX = ("EXTRACT_SUBREG", "INSERT_SUBREG", "SUBREG_TO_REG")
_GROUP_KINDS = {
    "reguse": "register input",
    "regdef": "register output",
    "regdef-ec": "early-clobber register output",
    "clobber": "clobbered register",
    "imm": "immediate input",
    "mem": "memory operand",
    "func": "function operand",
    "invalid": "no valid kind of operand",
}


def describe_number(cursor: Cursor, word: Word) -> str:
    instruction, index = cursor.instruction, cursor.operand_index
    if cursor.words[0].text == "successors":
        return _weight(cursor, word)
    value = instruction.immediate(index) if instruction and index is not None else None
    if instruction is None or index is None or value is None:
        return ""
    opcode, is_sound = instruction.opcode, instruction not in cursor.function.broken.instructions
    is_described = is_sound and index < len(opcode.operands)
    allowed = Immediates.of(cursor.target).range(opcode, index) if is_described else None
    limit = Immediates.of(cursor.target).limits(opcode).get(index) if is_described else None
    rows = [
        ("Range", range_words(allowed) if allowed else limit.words if limit else ""),
        ("Hexadecimal", code(f"{value:#x}") if abs(value) > 9 else ""),
    ]
    title = f"{code(value)} is {place}" if (place := operand_place(cursor)) else code(value)
    return paragraphs(title, meaning(cursor.function, instruction, index), facts(rows))


def describe_asm_flag(cursor: Cursor) -> str:
    """Empty unless the cursor is on a flag word of inline assembly that is spelt out."""
    instruction, index = cursor.instruction, cursor.operand_index
    if instruction is None or index is None or not isinstance(flag := instruction.operands[index], AsmFlag):
        return ""
    return paragraphs(
        code(flag.text),
        meaning(cursor.function, instruction, index),
        facts([("As a number", code(flag.value))]),
    )


def describe_mnemonic(cursor: Cursor) -> str:
    """Empty unless the cursor is on an immediate in a target's own words, such as `.id0_VALU_DEP_1`."""
    instruction, index = cursor.instruction, cursor.operand_index
    if instruction is None or index is None or not isinstance(spelt := instruction.operands[index], Mnemonic):
        return ""
    place = operand_place(cursor)
    words = Immediates.of(cursor.target).meaning(cursor.function, instruction, index)
    return paragraphs(f"{code(spelt.text)} is {place}", words) if place else ""


def meaning(function: Function, instruction: Instruction, index: int) -> str:
    """A few words of Markdown; empty if nothing is known."""
    value, target = instruction.immediate(index), function.target
    if value is None or instruction in function.broken.instructions:
        return ""
    name, tables = instruction.opcode.name, target.tables
    if instruction.is_inline_asm:
        return _inline_asm_word(target, instruction, index)
    is_last = index == len(instruction.opcode.operands) - 1
    if (name in _ENDING_IN_AN_INDEX and is_last) or (name == "REG_SEQUENCE" and index % 2 == 0):
        is_index = 0 < value <= len(tables.subregister_index_names)
        found = tables.subregister_index_at(value) if is_index else None
        return f"subregister index {code(f'%subreg.{found.name}')}" if found else "no subregister index"
    if index == 0 and name in (tables.call_frame_setup, tables.call_frame_destroy):
        return f"a call frame of {counted(value, 'byte')}"
    is_described = index < len(instruction.opcode.operands)
    return Immediates.of(target).meaning(function, instruction, index) if is_described else ""


def _inline_asm_word(target: Target, instruction: Instruction, index: int) -> str:
    if index == 1:
        return f"properties: {codes(sorted(inline_asm.properties(instruction))) or 'none'}"
    group = next((group for group in inline_asm.groups(instruction) if group.position == index), None)
    if group is None:
        return ""
    tables = target.tables
    parts = [_GROUP_KINDS[group.kind]]
    if group.class_number is not None and group.class_number < len(tables.register_class_names):
        parts.append(f"class {code(tables.register_class_at(group.class_number).name)}")
    if group.memory_constraint:
        parts.append(f"constraint {code(group.memory_constraint)}")
    if group.tied_group is not None:
        parts.append(f"tied to {code(f'${group.tied_group}')}")
    return f"flag word: {', '.join(parts)}; describes the next {counted(len(group.operands), 'operand')}"


def _weight(cursor: Cursor, word: Word) -> str:
    block = cursor.source.block_at(cursor.offset)
    if block is None or None in block.weights or not (total := sum(filter(None, block.weights))):
        return ""
    return f"{code(word.text)}: a probability of {number(word.text) / total:.2%}"
