"""Blocks and their instructions. A block knows nothing of its function, so it outlasts edits elsewhere."""

from collections.abc import Mapping, Sequence, Set
from itertools import count, repeat
from typing import Final

from mirls_backend.model.memo import Memo
from mirls_backend.model.memory import MemoryOperand
from mirls_backend.model.operands import Immediate, Mnemonic, RegisterOperand
from mirls_backend.model.operation import Operation
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple


class LiveIn(NamedTuple):
    register: Register
    lane_mask: int | None = None


class Successor(NamedTuple):
    number: int
    weight: int | None = None


class Label(NamedTuple):
    number: int
    """As written in `bb.3`."""
    name: str = ""
    """Of its IR block, if it names one."""
    attributes: tuple[tuple[str, str], ...] = ()


_NO_ATTRIBUTES: Mapping[str, str] = {}


class Block:
    __slots__ = (
        "attributes",
        "instructions",
        "label",
        "listed_successors",
        "live_ins",
        "memo",
        "name",
        "number",
        "opcode_names",
    )

    def __init__(
        self,
        label: Label,
        operations: Sequence[Operation],
        bundled: Set[int] = frozenset(),
        live_ins: Sequence[LiveIn] = (),
        listed_successors: Sequence[Successor] | None = None,
    ) -> None:
        """`bundled` has the index of each operation that is bundled with the one before it."""
        self.label: Final = label
        self.number: Final = label.number
        self.name: Final = label.name
        self.attributes: Final = dict(label.attributes) if label.attributes else _NO_ATTRIBUTES
        """What the label has in brackets: `{"align": "16", "landing-pad": "", "ir-block": "%ir-block.2"}`."""
        insides = map(bundled.__contains__, count()) if bundled else repeat(False)
        self.instructions: Final[Sequence[Instruction]] = (
            *map(Instruction, operations, repeat(self), count(), insides),
        )
        """Those inside bundles too."""
        self.opcode_names: Final[Set[str]] = {operation.opcode.name for operation in operations}
        self.live_ins: Final = live_ins
        self.listed_successors: Final = listed_successors
        """None if it has no list, so that llc infers them. `Function.successors` has the outcome."""
        self.memo: Final[Memo] = {}

    def __repr__(self) -> str:
        return f"%bb.{self.number}"

    @property
    def lists_successors(self) -> bool:
        return self.listed_successors is not None

    @property
    def weights(self) -> list[int | None]:
        return [successor.weight for successor in self.listed_successors or ()]

    @property
    def is_landing_pad(self) -> bool:
        return "landing-pad" in self.attributes


class Instruction:
    """An operation in its block."""

    __slots__ = ("block", "index", "is_inside_bundle", "opcode", "operands", "operation")

    def __init__(self, operation: Operation, block: Block, index: int, is_inside_bundle: bool) -> None:
        self.operation: Final = operation
        self.opcode: Final = operation.opcode
        self.operands: Final = operation.operands
        self.block: Final = block
        self.index: Final = index
        """Its place in `block.instructions`."""
        self.is_inside_bundle: Final = is_inside_bundle
        """Whether it is bundled with the instruction before it."""

    def __repr__(self) -> str:
        return f"<{self.operation}>"

    @property
    def memory_operands(self) -> tuple[MemoryOperand, ...]:
        return self.operation.memory_operands

    @property
    def is_debug(self) -> bool:
        return self.opcode.is_debug

    @property
    def is_frame_code(self) -> bool:
        """Whether it is marked as part of a prologue or an epilogue."""
        flags = self.operation.flags
        return "frame-setup" in flags or "frame-destroy" in flags

    @property
    def is_phi(self) -> bool:
        return self.opcode.is_phi

    @property
    def is_inline_asm(self) -> bool:
        return self.opcode.name in ("INLINEASM", "INLINEASM_BR")

    @property
    def bundle(self) -> Sequence["Instruction"]:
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

    def immediate(self, index: int) -> int | None:
        operand = self.operands[index] if index < len(self.operands) else None
        return operand.value if isinstance(operand, Immediate) and not isinstance(operand, Mnemonic) else None


Site = tuple[Instruction, int]
"""An operand: its instruction and its index there."""
