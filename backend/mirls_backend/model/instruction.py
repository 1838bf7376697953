"""An instruction in its block."""

from typing import TYPE_CHECKING

from mirls_backend.model.memory import MemoryOperand
from mirls_backend.model.operands import Immediate, Mnemonic, RegisterOperand
from mirls_backend.model.operation import Operation
from mirls_backend.readers.body.text import NOWHERE, statement_at
from mirls_grammar.body import Node, span_of
from mirls_grammar.text import Span

if TYPE_CHECKING:
    from mirls_backend.model.block import Block
    from mirls_backend.model.function import Function, VirtualRegister

_NOT_OPERANDS = frozenset({"head", "trailer", "count_trailer", "memory_operand"})


class Instruction:
    __slots__ = (
        "block",
        "function",
        "has_broken_register",
        "index",
        "is_broken",
        "is_inside_bundle",
        "line_start",
        "opcode",
        "operands",
        "operation",
        "place_in_line",
    )

    def __init__(self, operation: Operation, block: "Block", index: int, line_start: int = -1) -> None:
        self.operation = operation
        self.opcode = operation.opcode
        self.operands = operation.operands
        self.block = block
        self.function: Function = block.function
        self.index = index
        """Its place in `block.instructions`."""
        self.line_start = line_start
        """The offset of its line's first word in the function's text; -1 if it has no text."""
        self.place_in_line = 0
        self.is_inside_bundle = False
        """Whether it is bundled with the instruction before it."""
        self.is_broken = operation.is_broken
        """It has an error, and its opcode, operands or their order cannot be trusted. Its register
        operands are still a fair guess at what it reads and writes."""
        self.has_broken_register = False
        """It names a virtual register whose class or type is in error."""

    def __repr__(self) -> str:
        return f"<{self.operation}>"

    @property
    def memory_operands(self) -> tuple[MemoryOperand, ...]:
        return self.operation.memory_operands

    @property
    def is_garbled(self) -> bool:
        """Broken in such a way that it may not define and read the virtual registers that it seems to."""
        return self.is_broken and not self.operation.is_opaque

    @property
    def is_debug(self) -> bool:
        return self.opcode.is_debug

    @property
    def is_phi(self) -> bool:
        return self.opcode.is_phi

    @property
    def is_inline_asm(self) -> bool:
        return self.opcode.name in ("INLINEASM", "INLINEASM_BR")

    @property
    def bundle(self) -> list["Instruction"]:
        """This instruction and those bundled after it."""
        instructions, end = self.block.instructions, self.index + 1
        while end < len(instructions) and instructions[end].is_inside_bundle:
            end += 1
        return instructions[self.index : end]

    @property
    def is_bundled(self) -> bool:
        instructions, following = self.block.instructions, self.index + 1
        return self.is_inside_bundle or (
            following < len(instructions) and instructions[following].is_inside_bundle
        )

    def register(self, index: int) -> RegisterOperand | None:
        """Operand `index`, if there is one and it is a register."""
        operand = self.operands[index] if index < len(self.operands) else None
        return operand if isinstance(operand, RegisterOperand) else None

    def virtual(self, index: int) -> "VirtualRegister | None":
        operand = self.register(index)
        return self.block.function.virtuals[operand.virtual] if operand and operand.virtual else None

    def immediate(self, index: int) -> int | None:
        operand = self.operands[index] if index < len(self.operands) else None
        return operand.value if isinstance(operand, Immediate) and not isinstance(operand, Mnemonic) else None

    # Places are found by parsing the line again, since few instructions ever need one.

    @property
    def syntax(self) -> Node | None:
        """Its `instruction` node, with spans relative to `line_start`; None if the line has none."""
        return statement_at(self.function.text, self.line_start, "instruction", self.place_in_line)

    @property
    def span(self) -> Span:
        syntax = self.syntax
        return syntax.span.shifted(self.line_start) if syntax else self.function.line_span(self.line_start)

    @property
    def opcode_span(self) -> Span:
        syntax = self.syntax
        head = syntax and syntax.child("head")
        return span_of(head.children[-1]).shifted(self.line_start) if head else self.span

    def operand_syntax(self, index: int) -> Node | None:
        syntax, order = self.syntax, self.operation.written_order
        nodes = [node for node in syntax.nodes if node.kind not in _NOT_OPERANDS] if syntax else []
        return nodes[order[index] if order else index] if index < len(nodes) else None

    def operand_span(self, index: int) -> Span:
        """With its flags. The opcode's span stands in for an operand that is not there."""
        node = self.operand_syntax(index)
        return node.span.shifted(self.line_start) if node else self.opcode_span

    def memory_operand_span(self, index: int) -> Span:
        syntax = self.syntax
        nodes = [node for node in syntax.nodes if node.kind == "memory_operand"] if syntax else []
        return nodes[index].span.shifted(self.line_start) if nodes else self.span

    def token_span(self, text: str) -> Span:
        """The first token that is spelt `text`, such as a flag; else the whole instruction."""
        syntax = self.syntax
        token = next((token for token in syntax.leaves() if token == text), None) if syntax else None
        return self.span if token is None else span_of(token).shifted(self.line_start)

    def operand_at(self, offset: int) -> int | None:
        if self.span == NOWHERE or self.syntax is None:
            return None
        return next((i for i in range(len(self.operands)) if self.operand_span(i).touches(offset)), None)
