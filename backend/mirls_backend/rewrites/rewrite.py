"""A planned change to a function. Planning is cheap, and `text.py` makes its edits only on demand."""

from collections.abc import Hashable
from functools import cached_property

from mirls_backend.analyses.fresh_names import first_free_number, first_free_slot
from mirls_backend.model import (
    Block,
    FrameIndex,
    Function,
    Instruction,
    Operand,
    Operation,
    RegisterOperand,
    Site,
)
from mirls_backend.tables import Register, RegisterClass


class Unsafe(Exception):
    """Raised with the reason why a rewrite cannot be proved safe."""


class Rewrite:
    def __init__(self, function: Function, title: str, subject: Hashable = None) -> None:
        """A `subject` says that it can be made together with any rewrite of another subject."""
        self.function = function
        self.title = title
        self._subject = subject
        self.replacements: dict[Instruction, tuple[Operation, ...]] = {}
        self.opcodes: dict[Instruction, str] = {}
        self.operands: dict[Site, Operand] = {}
        self.before: list[tuple[Instruction, Operation]] = []
        self.after: list[tuple[Instruction, Operation]] = []
        self.at_end: list[tuple[Block, Operation]] = []
        self.new_registers: dict[str, RegisterClass] = {}
        self.narrowed: dict[str, RegisterClass] = {}
        self.new_slots: dict[str, tuple[int, int, bool]] = {}
        self.live_ins: dict[tuple[Block, Register], Register] = {}
        """What takes the place of an entry in a block's list."""
        self.claims: set[Hashable] = set()
        """What else it counts on, such as instructions of other blocks."""
        self._absorbed: set[Hashable] = set()

    def replace(self, instruction: Instruction, *operations: Operation) -> None:
        """With no operations, this deletes it."""
        self.replacements[instruction] = operations

    def replaces(self, instruction: Instruction) -> bool:
        return instruction in self.replacements

    def set_opcode(self, instruction: Instruction, name: str) -> None:
        self.opcodes[instruction] = name

    def set_operand(self, instruction: Instruction, index: int, operand: Operand) -> None:
        self.operands[instruction, index] = operand

    def insert_before(self, instruction: Instruction, *operations: Operation) -> None:
        self.before += [(instruction, operation) for operation in operations]

    def insert_after(self, instruction: Instruction, operation: Operation) -> None:
        self.after.append((instruction, operation))

    def append(self, block: Block, operation: Operation) -> None:
        """Puts it after all that the block has or is given."""
        self.at_end.append((block, operation))

    def new_register(self, register_class: RegisterClass) -> RegisterOperand:
        """The definition of a virtual register that the function does not have yet."""
        name = f"%{first_free_number(self.function) + len(self.new_registers)}"
        self.new_registers[name] = register_class
        return RegisterOperand(name, is_def=True, annotation=register_class)

    def new_spill_slot(self, size: int, alignment: int, is_scalable: bool = False) -> str:
        name = f"%stack.{first_free_slot(self.function) + len(self.new_slots)}"
        self.new_slots[name] = size, alignment, is_scalable
        return name

    def narrow(self, virtual: str, register_class: RegisterClass) -> None:
        """Gives a virtual register a subclass of its class, wherever that is written."""
        self.narrowed[virtual] = register_class

    @cached_property
    def involved(self) -> list[Instruction]:
        """Once it is planned: what it changes and, unless it has a subject, all that lies in between."""
        changed = [*self.replacements, *self.opcodes, *(instruction for instruction, _ in self.operands)]
        changed += [instruction for instruction, _ in (*self.before, *self.after)]
        if self._subject is not None:
            return changed
        indices: dict[Block, list[int]] = {}
        for instruction in changed:
            indices.setdefault(instruction.block, []).append(instruction.index)
        return [
            each for block, own in indices.items() for each in block.instructions[min(own) : max(own) + 1]
        ]

    @cached_property
    def territory(self) -> frozenset[Hashable]:
        """Two rewrites by one action spoil each other's proof only if these meet."""
        return frozenset(
            [*self.involved, *self.claims] if self._subject is None else [(self.function, self._subject)]
        )

    def absorb(self, other: "Rewrite") -> bool:
        """Adds another rewrite's changes, unless they clash with those absorbed so far."""
        if not self._absorbed.isdisjoint(other.territory) or any(
            self.narrowed.get(name, wanted) is not wanted for name, wanted in other.narrowed.items()
        ):
            return False
        self._absorbed |= other.territory
        # Both have counted their new names from the same number.
        names = {old: self.new_register(wanted).text for old, wanted in other.new_registers.items()}
        names |= {old: self.new_spill_slot(*shape) for old, shape in other.new_slots.items()}
        for instruction, operations in other.replacements.items():
            self.replace(instruction, *(_operation_with(names, operation) for operation in operations))
        self.operands |= {site: _operand_with(names, operand) for site, operand in other.operands.items()}
        self.before += [
            (instruction, _operation_with(names, operation)) for instruction, operation in other.before
        ]
        self.after += [
            (instruction, _operation_with(names, operation)) for instruction, operation in other.after
        ]
        self.at_end += [(block, _operation_with(names, operation)) for block, operation in other.at_end]
        self.live_ins |= other.live_ins
        self.opcodes |= other.opcodes
        self.narrowed |= other.narrowed
        return True


def _operand_with(names: dict[str, str], operand: Operand) -> Operand:
    if operand.text not in names:
        return operand
    if isinstance(operand, FrameIndex):
        return FrameIndex(names[operand.text])
    return operand.renamed(operand.text, names[operand.text]) or operand


def _operation_with(names: dict[str, str], operation: Operation) -> Operation:
    if not names:
        return operation
    operands = [_operand_with(names, operand) for operand in operation.operands]
    memory = [
        each._replace(text=each.text.replace(each.slot, names[each.slot]), slot=names[each.slot])
        if each.slot and each.slot in names
        else each
        for each in operation.memory_operands
    ]
    return Operation.of(operation.opcode, operands, memory, operation.flags, operation.trailers)
