"""Functions, blocks, instructions and operands as a script sees them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from mirls.api import flow
from mirls_backend import model


class Operand(str):
    """Each is its text too. This class also stands for what has no other, such as a register mask."""

    instruction: "Instruction"
    position: int
    """In `instruction.operands`."""

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """A copy is plain text, since it belongs to no instruction."""
        return str, (str(self),)

    def _with(self, **fields: object) -> Self:
        vars(self).update(fields)
        return self


class RegisterOperand(Operand):
    name: str
    """Such as `%0`, `$w0` or `$noreg`."""
    is_virtual: bool
    is_def: bool
    is_implicit: bool
    flags: frozenset[str]
    subregister: str
    register_class: str
    """Wherever the function gives it; empty if there is none. Likewise `bank` and `type`."""
    bank: str
    type: str

    def definitions(self) -> list["Operand"]:
        """Those that may have written the value. A call that may change a register is there by its mask."""
        return self.instruction.function._operands(flow.definitions(*self._place))

    def uses(self) -> list["RegisterOperand"]:
        """Those that may read the value, debug instructions included."""
        return self.instruction.function._registers(flow.uses(*self._place))

    @property
    def is_live_in(self) -> bool:
        """Whether the value may be one that a physical register had on entry."""
        return flow.is_live_in(*self._place)

    @property
    def _place(self) -> tuple[model.Function, model.Site]:
        return self.instruction.function._model, (self.instruction._model, self.position)


class ImmediateOperand(Operand):
    value: int
    bits: int | None
    """Of one with a type, such as `i32 7`."""


class FloatOperand(Operand):
    value: float | None
    """None for a format that Python's `float` cannot stand for."""
    bits: int


class BlockOperand(Operand):
    number: int


class SlotOperand(Operand):
    name: str
    """Such as `%stack.0` or `%fixed-stack.1`."""


class SymbolOperand(Operand):
    kind: str
    name: str
    """With its sign: `@g`, `&memcpy`, `%const.0`."""
    offset: int
    target_flags: tuple[str, ...]


class Linked:
    """Its links to the rest of its module are no fields, so they are not compared, printed or copied."""

    def __getstate__(self) -> dict[str, object]:
        fields = getattr(self, "__dataclass_fields__", ())
        return {name: value for name, value in vars(self).items() if name in fields}


@dataclass(frozen=True, kw_only=True)
class Instruction(Linked):
    line: int
    opcode: str
    """Empty if the target has no such opcode."""
    written_opcode: str
    operands: tuple[Operand, ...]
    """Results first, and implicit registers last."""
    memory_operands: tuple[str, ...]
    flags: tuple[str, ...]
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text

    @property
    def block(self) -> "Block":
        block: Block = vars(self)["block"]
        return block

    @property
    def function(self) -> "Function":
        return self.block.function

    @property
    def _model(self) -> model.Instruction:
        instruction: model.Instruction = vars(self)["model"]
        return instruction

    def is_live_before(self, register: str) -> bool:
        """Whether the value that a register has here may be needed. In doubt, it is."""
        return flow.is_live(self.function._model, self._model, _bare(register), is_after=False)

    def is_live_after(self, register: str) -> bool:
        return flow.is_live(self.function._model, self._model, _bare(register), is_after=True)


@dataclass(frozen=True, kw_only=True)
class Block(Linked):
    number: int
    successors: tuple[int, ...]
    """The numbers of blocks, as listed or as llc would infer them."""
    predecessors: tuple[int, ...]
    live_ins: tuple[str, ...]
    instructions: tuple[Instruction, ...]

    @property
    def function(self) -> "Function":
        function: Function = vars(self)["function"]
        return function

    @property
    def _model(self) -> model.Block:
        block: model.Block = vars(self)["model"]
        return block


@dataclass(frozen=True, kw_only=True)
class Function(Linked):
    name: str
    target: str
    """LLVM's name for the backend, such as `SystemZ`; empty if it is not known."""
    is_ssa: bool
    blocks: tuple[Block, ...]

    @property
    def _model(self) -> model.Function:
        function: model.Function = vars(self)["model"]
        return function

    def instructions(self) -> Iterator[Instruction]:
        return (instruction for block in self.blocks for instruction in block.instructions)

    def mentions(self, register: str) -> list[RegisterOperand]:
        """Each operand that names the register, or one that overlaps it."""
        return self._registers(flow.mentions(self._model, _bare(register)))

    def _operands(self, sites: Iterable[model.Site]) -> list[Operand]:
        """In the order of the text."""
        places = sorted({(self._model.positions[each.block], each.index, index) for each, index in sites})
        return [self.blocks[block].instructions[row].operands[index] for block, row, index in places]

    def _registers(self, sites: Iterable[model.Site]) -> list[RegisterOperand]:
        return [each for each in self._operands(sites) if isinstance(each, RegisterOperand)]


def _bare(register: str) -> str:
    return register.name if isinstance(register, RegisterOperand) else register
