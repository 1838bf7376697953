"""A machine function, resolved against its target."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, TypeVar

from mirls_backend.model.block import Block
from mirls_backend.model.command import Command
from mirls_backend.model.frame import Frame
from mirls_backend.model.instruction import Instruction
from mirls_backend.model.operands import RegisterOperand, UnknownClass
from mirls_backend.model.target import Target
from mirls_backend.model.types import LowLevelType
from mirls_backend.readers.body.text import NOWHERE, rest_of_line, without_comment
from mirls_backend.tables import Register, RegisterBank, RegisterClass
from mirls_grammar.ir import IrModule
from mirls_grammar.ir.function import IrFunction
from mirls_grammar.text import Span
from mirls_grammar.yaml import Mapping

Site = tuple[Instruction, int]
"""An operand: its instruction and its index there."""


class VirtualRegister:
    __slots__ = (
        "bank",
        "declared_at",
        "definitions",
        "is_broken",
        "is_generic",
        "name",
        "register_class",
        "type",
        "unknown_class",
        "uses",
    )

    def __init__(self, name: str) -> None:
        self.name = name
        self.register_class: RegisterClass | None = None
        self.is_generic = False
        """It has `_` or a bank in place of a class."""
        self.bank: RegisterBank | None = None
        self.unknown_class: UnknownClass | None = None
        """If that is all that is wrong with it: its definitions and uses can then still be trusted."""
        self.type: LowLevelType | None = None
        self.declared_at: tuple[int, int] | None = None
        self.definitions: list[Site] = []
        self.uses: list[Site] = []
        """Debug and undef uses too."""
        self.is_broken = False
        """Its class or type has been reported, and cannot be trusted."""

    def __repr__(self) -> str:
        return self.name

    @property
    def declaration(self) -> Span | None:
        """Where the header first names it."""
        return Span(*self.declared_at) if self.declared_at else None


class Function:
    def __init__(self, name: str, target: Target, text: str = "", module: IrModule | None = None) -> None:
        self.name = name
        self.target = target
        self.text = text
        """Its YAML document. Every span in the function is relative to this."""
        self.module = module
        """The file's IR, if it has any."""
        self.ir: IrFunction | None = module.functions.get(name) if module else None
        self.earlier_functions: frozenset[str] = frozenset()
        """In a file with no IR, the functions above that it names: they are its only globals."""
        self.llc_arguments: tuple[str, ...] = ()
        """Of the RUN line that chose the target."""
        self.commands: tuple[Command, ...] = ()
        """Of every RUN line that reads the file."""
        self.may_have_new_keys = False
        """Its LLVM is one whose keys are not all known."""
        self.header: Mapping | None = None
        self.name_span = NOWHERE
        self.body_span = NOWHERE

        self.blocks: list[Block] = []
        self.blocks_by_number: dict[int, Block] = {}
        self.virtuals: dict[str, VirtualRegister] = {}
        self.frame = Frame()
        self.constants: dict[str, Span] = {}
        """By `%const.0`, the span of its id."""
        self.jump_tables: dict[str, JumpTable] = {}
        """By `%jump-table.0`."""
        self.metadata: dict[int, Span] = {}
        """The ids that `machineMetadataNodes` defines."""
        self.live_ins: list[tuple[Register, str | None]] = []
        """The header's `liveins`, each with its virtual register."""
        self.callee_saved: tuple[Register, ...] | None = None
        """The header's `calleeSavedRegisters`, if it has that key."""

        self.tracks_liveness = False
        self.has_banks_selected = False
        self.is_selected = False
        self.failed_selection = False
        self.tracks_debug_values = False
        # llc works these out from the body; the header may then switch them off.
        self.is_ssa = True
        self.has_no_phis = True
        self.has_no_virtuals = True

        self.has_broken_header = False
        """A key could not be read, so what the header seems to lack may be there."""
        self.results: dict[object, Any] = {}

    def __repr__(self) -> str:
        return f"<Function {self.name}>"

    def instructions(self) -> Iterator[Instruction]:
        for block in self.blocks:
            yield from block.instructions

    def discard(self) -> None:
        """Breaks its cycles, which frees it far more cheaply than the garbage collector would."""
        for block in self.blocks:
            block.instructions.clear()
            block.successors.clear()
            block.predecessors.clear()
        self.blocks.clear()
        self.blocks_by_number.clear()
        self.virtuals.clear()
        self.results.clear()

    def add_block(self, number: int, name: str = "", line_start: int = -1) -> Block:
        block = Block(self, number, name, line_start)
        self.blocks.append(block)
        self.blocks_by_number.setdefault(number, block)
        return block

    def virtual(self, name: str) -> VirtualRegister:
        """The register of that name, which is added if it is new."""
        virtual = self.virtuals.get(name)
        if virtual is None:
            virtual = self.virtuals[name] = VirtualRegister(name)
        return virtual

    def type_of(self, operand: RegisterOperand) -> LowLevelType | None:
        return self.virtuals[operand.virtual].type if operand.virtual else None

    def line_span(self, line_start: int) -> Span:
        """From a body line's first word to its last, the comment aside."""
        if line_start < 0:
            return NOWHERE
        line = rest_of_line(self.text, line_start)
        return Span(line_start, line_start + len(without_comment(line)))

    def block_at(self, offset: int) -> Block | None:
        if not self.body_span.touches(offset):
            return None
        line_end = offset + len(rest_of_line(self.text, offset))
        return next((block for block in reversed(self.blocks) if block.line_start <= line_end), None)

    def instruction_at(self, offset: int) -> Instruction | None:
        """The instruction on the line that holds `offset`."""
        block = self.block_at(offset)
        start = self.text.rfind("\n", 0, offset) + 1
        end = start + len(rest_of_line(self.text, start))
        found = [i for i in block.instructions if start <= i.line_start < end] if block else []
        return next((i for i in found if i.span.touches(offset)), found[0] if found else None)


class JumpTable:
    __slots__ = ("block_numbers", "span")

    def __init__(self, block_numbers: list[int], span: Span = NOWHERE) -> None:
        self.block_numbers = block_numbers
        self.span = span


Result = TypeVar("Result")


def analysis(compute: Callable[[Function], Result]) -> Callable[[Function], Result]:
    """Makes `compute` run on demand, once for each function."""

    @wraps(compute)
    def cached(function: Function) -> Result:
        results = function.results
        if compute in results:
            result: Result = results[compute]
        else:
            result = results[compute] = compute(function)
        return result

    return cached
