"""A machine function, resolved against its target."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Final

from mirls_backend.model.block import Block, Instruction
from mirls_backend.model.command import Command
from mirls_backend.model.damage import Damage, joined
from mirls_backend.model.frame import Frame
from mirls_backend.model.memo import Memo
from mirls_backend.model.omissions import Omissions
from mirls_backend.model.operands import RegisterOperand
from mirls_backend.model.target import Target
from mirls_backend.model.types import LowLevelType
from mirls_backend.model.virtuals import Annotation, VirtualRegister
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple

if TYPE_CHECKING:
    from mirls_grammar.ir.module import IrModule

_INSTRUCTIONS = attrgetter("instructions")


class Surroundings(NamedTuple):
    """What the rest of its file says of a function."""

    name: str
    """In the IR."""
    target: Target
    module: "IrModule | None" = None
    earlier_functions: frozenset[str] = frozenset()
    """In a file with no IR, the functions above that it names: they are its only globals."""
    llc_arguments: tuple[str, ...] = ()
    """Of the RUN line that chose the target."""
    commands: tuple[Command, ...] = ()
    """Of every RUN line that reads the file."""
    omissions: Omissions = Omissions()


class Header(NamedTuple):
    switches: Mapping[str, bool]
    """The keys that are written as `true` or `false`, such as `tracksRegLiveness`."""
    frame: Frame
    virtuals: Mapping[str, Annotation | None]
    """Those that it names, each with the class that it gives."""
    constants: Mapping[str, str]
    """By `%const.0`, the value as IR spells it."""
    jump_tables: Mapping[str, Sequence[int]]
    """By `%jump-table.0`, the numbers of its blocks."""
    metadata: Set[int]
    """The ids that `machineMetadataNodes` defines."""
    live_ins: Sequence[tuple[Register, str | None]]
    """Each with its virtual register."""
    callee_saved: tuple[Register, ...] | None
    """`calleeSavedRegisters`, if there is that key."""
    target_info: Mapping[str, Any]
    """`machineFunctionInfo`, with None for a value that has been reported."""


class Graph(NamedTuple):
    blocks: Sequence[Block]
    blocks_by_number: Mapping[int, Block]
    positions: Mapping[Block, int]
    """In `blocks`."""
    successors: Mapping[Block, Sequence[Block]]
    """As listed, repeats included, or as llc infers them when there is no list."""
    predecessors: Mapping[Block, Sequence[Block]]


class Properties(NamedTuple):
    """llc works these out from the body; the header may then switch them off."""

    is_ssa: bool = True
    has_no_phis: bool = True
    has_no_virtuals: bool = True


class Body(NamedTuple):
    graph: Graph
    virtuals: Mapping[str, VirtualRegister]
    properties: Properties


class Function:
    """Its parts are shared with the function that a phase or an edit makes of it. Most of their fields
    are its own too, for short.
    """

    def __init__(self, surroundings: Surroundings, header: Header, body: Body, broken: Damage) -> None:
        self.surroundings: Final = surroundings
        self.header: Final = header
        self.body: Final = body
        self.broken: Final = broken
        self.memo: Final[Memo] = {}

        self.name: Final = surroundings.name
        self.target: Final = surroundings.target
        self.module: Final = surroundings.module
        self.ir: Final = surroundings.module.functions.get(self.name) if surroundings.module else None
        self.llc_arguments: Final = surroundings.llc_arguments

        self.frame: Final = header.frame
        self.tracks_liveness: Final = header.switches.get("tracksRegLiveness", False)
        self.is_selected: Final = header.switches.get("selected", False)

        graph = body.graph
        self.blocks: Final = graph.blocks
        self.blocks_by_number: Final = graph.blocks_by_number
        self.positions: Final = graph.positions
        self.successors: Final = graph.successors
        self.predecessors: Final = graph.predecessors
        self.virtuals: Final = body.virtuals
        self.is_ssa: Final = body.properties.is_ssa
        self.has_no_phis: Final = body.properties.has_no_phis
        self.has_no_virtuals: Final = body.properties.has_no_virtuals

    def __repr__(self) -> str:
        return f"<Function {self.name}>"

    def with_damage(self, damages: Sequence[Damage]) -> "Function":
        broken = joined([self.broken, *damages])
        return self if broken == self.broken else Function(self.surroundings, self.header, self.body, broken)

    @property
    def is_header_partial(self) -> bool:
        """Whether the header may have more to say than the model holds."""
        return self.broken.header or self.surroundings.omissions.header

    def says(self, key: str) -> bool | None:
        """A key of the header that is true or false; None if it is left out."""
        return self.header.switches.get(key)

    def instructions(self) -> Iterator[Instruction]:
        return chain.from_iterable(map(_INSTRUCTIONS, self.blocks))

    def block_after(self, block: Block) -> Block | None:
        """The one that it would fall through to."""
        following = self.positions[block] + 1
        return self.blocks[following] if following < len(self.blocks) else None

    def virtual_at(self, instruction: Instruction, index: int) -> VirtualRegister | None:
        operand = instruction.register(index)
        return self.virtuals[operand.virtual] if operand and operand.virtual else None

    def type_of(self, operand: RegisterOperand) -> LowLevelType | None:
        return self.virtuals[operand.virtual].type if operand.virtual else None

    def is_garbled(self, instruction: Instruction) -> bool:
        """Broken in such a way that it may not define and read the virtual registers that it seems to."""
        return instruction in self.broken.instructions and not instruction.operation.is_opaque

    def is_sound(self, instruction: Instruction) -> bool:
        return instruction not in self.broken.instructions and not self.names_broken_virtual(instruction)

    def names_broken_virtual(self, instruction: Instruction) -> bool:
        broken = self.broken.virtuals
        return bool(broken) and any(operand.text in broken for _, operand in instruction.operation.virtuals)
