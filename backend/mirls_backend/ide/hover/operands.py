"""What the operand at the cursor is to its instruction."""

from mirls_backend.ide.cursor import Cursor
from mirls_backend.ide.markdown import code
from mirls_backend.ide.operand_words import words_at


def operand_place(cursor: Cursor) -> str:
    """Such as "operand 3 (addend) of `MADDWrrr`: what is added to the product"; or empty."""
    instruction, index = cursor.instruction, cursor.operand_index
    if instruction is None or index is None or instruction in cursor.function.broken.instructions:
        return ""
    if index >= instruction.operation.explicit_count:
        return ""
    name, purpose = words_at(cursor.target, instruction, index)
    place = f"operand {index}{f' ({name})' if name else ''} of {code(instruction.opcode.name)}"
    return f"{place}: {purpose}" if purpose else place
