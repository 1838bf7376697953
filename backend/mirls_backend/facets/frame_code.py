"""What a target's code does with its stack, once the frame has been laid out."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, ClassVar

from mirls_backend.facets import Facet
from mirls_backend.facets.accesses import Access, Accesses
from mirls_backend.facets.frame_steps import Assign, Leave, Steps, Sum, Transfer, constant
from mirls_backend.facets.layouts import by_name
from mirls_backend.model import Function, Instruction, StackObject, Symbolic, Target
from mirls_backend.tables import Opcode, Register
from mirls_grammar.named_tuple import NamedTuple


class NotFollowed(Exception):
    """An operand is not of the kind that the steps need, such as a symbol in place of a number."""


class Operands:
    """Those of one instruction, as a target's readers want them."""

    __slots__ = ("instruction", "name")

    def __init__(self, instruction: Instruction) -> None:
        self.instruction = instruction
        self.name = instruction.opcode.name

    def register(self, index: int) -> Register:
        register = self.optional_register(index)
        if register is None:
            raise NotFollowed
        return register

    def optional_register(self, index: int) -> Register | None:
        operand = self.instruction.register(index)
        if operand is None:
            raise NotFollowed
        return operand.physical

    def number(self, index: int) -> int:
        value = self.instruction.immediate(index)
        if value is None:
            raise NotFollowed
        return value

    def registers_from(self, first: int) -> list[Register]:
        """The explicit ones."""
        return [self.register(index) for index in range(first, self.instruction.operation.explicit_count)]

    @property
    def symbol(self) -> str:
        """The first, without its sigil; empty if there is none."""
        return next((each.name[1:] for each in self.instruction.operands if isinstance(each, Symbolic)), "")


class Condition(NamedTuple):
    """When a predicated instruction runs."""

    test: int
    is_negated: bool


Reader = Callable[[Any, Operands], Steps | None]


class FrameCode(Facet):
    """A target names its `general` registers and gives `readers`. Without those, no frame is followed."""

    module = "frame_code"

    readers: ClassVar[Sequence[tuple[str, Reader]]] = ()
    """Each with a pattern for its opcodes. One that gives None leaves the instruction to the defaults."""
    unusual_returns: ClassVar[str] = ""
    """A pattern for those that do not go back to the caller in the usual way, such as from an interrupt."""
    unwind_repair: ClassVar[str] = ""
    """The pass after which unwind directives hold in the order of the text, not just along edges."""
    dead_ends: ClassVar[tuple[str, ...]] = ()
    """The opcodes after which control never gets to the successors that the block lists."""
    joins_return: ClassVar[tuple[str, ...]] = ()
    """The opcodes that a late pass merges with the return after them, so no directive comes between."""
    flags: ClassVar[str] = ""
    """The register that predicated instructions test."""

    general = ""
    """The class of the registers that may hold an address."""
    special: tuple[str, ...] = ()
    """Other registers through which an address or a count may pass."""
    link = ""
    """The register that stands for the return address."""
    saved_together: tuple[str, ...] = ()
    """Registers that share one word when they are saved."""
    is_link_pushed = False
    """Whether a call leaves the return address at the stack pointer."""
    frame_address = 0
    """The distance from the stack pointer on entry up to the CFA, from which slots count their offsets."""
    callee_area = 0
    """How many bytes above the stack pointer a callee may write, besides its arguments."""
    popping_helpers = ""
    """Where everyday conventions have the callee remove arguments, a pattern for the helpers that may."""
    realigns = True
    """Whether a prologue rounds the stack pointer down for a slot that needs more alignment."""
    is_alignment_fixed = False
    """Whether no flag or ABI makes the stack less aligned than usual."""
    vector_size: tuple[int, int] | None = None
    """The DWARF register that measures a scalable vector, and its value in units of `vscale`."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._readers: dict[Opcode, Reader | None] = {}

    def can_follow(self, function: Function) -> bool:
        return bool(self.general)

    def red_zone(self, function: Function) -> int:
        """How many bytes below the stack pointer may be safe from interrupts."""
        return 0

    def is_offset_exact(self, slot: StackObject) -> bool:
        """Whether its `offset` counts from the CFA, unless the frame is realigned or scalable."""
        return True

    def is_ordinary_call(self, instruction: Instruction) -> bool:
        """Not one to a helper that has rules of its own, such as a probe of the stack."""
        operation = instruction.operation
        is_helper = not operation.template.has_masks or "frame-setup" in operation.flags
        return instruction.opcode.is_call and not is_helper

    def is_idle(self, operands: Operands) -> bool:
        """Whether it leaves all that is followed as it is, whatever it claims to define or store."""
        return False

    def saved_parts(self, register: Register) -> Sequence[Register]:
        """A callee-saved register, or the parts of it that are saved one by one."""
        return [each for each in self.general_registers if each.units & register.units] or [register]

    def condition(self, instruction: Instruction) -> Condition | None:
        """None if it always runs."""
        return None

    def loop_counter(self, branch: Instruction) -> Register | None:
        """The register that the branch counts down to zero."""
        return None

    def literal(self, function: Function, name: str) -> str | None:
        """The constant that an operand such as `%const.0` stands for, as IR spells it."""
        return function.header.constants.get(name)

    def steps(self, instruction: Instruction) -> Steps:
        """Asked once for each template. A return that has no `Leave` among them is not checked."""
        opcode, operands = instruction.opcode, Operands(instruction)
        if opcode not in self._readers:
            self._readers[opcode] = by_name(opcode, self.readers)
        reader = self._readers[opcode]
        try:
            steps = reader(self, operands) if reader else None
            return self._default_steps(operands) if steps is None else steps
        except NotFollowed:
            return ()

    def address(self, operands: Operands, access: Access) -> Sum | None:
        """A target overrides this to follow index registers."""
        return None if access.offset is None else Sum(operands.register(access.base), access.offset)

    def leave(self, operands: Operands) -> Steps:
        """For a return or a tail call that no reader takes."""
        return (Leave(self.named(self.link)),)

    def _default_steps(self, operands: Operands) -> Steps:
        instruction = operands.instruction
        opcode = instruction.opcode
        if opcode.name == "COPY":
            return self.copy(operands)
        if opcode.is_return:
            is_unusual = opcode.is_target_independent or by_name(opcode, [(self.unusual_returns, True)])
            return () if is_unusual else self.leave(operands)
        steps = []
        for access in Accesses.of(self.target).accesses(instruction):
            whole = None if access.whole_register is None else operands.register(access.whole_register)
            address = self.address(operands, access)
            steps += [Transfer(False, whole, address, access.size)] * access.is_load
            steps += [Transfer(True, whole, address, access.size)] * access.is_store
        return sorted(steps, key=lambda step: step.is_store)

    # Readers that suit several targets

    def copy(self, operands: Operands) -> Steps:
        return (Assign(self.widened(operands.register(0)), Sum(self.widened(operands.register(1)))),)

    def load_number(self, operands: Operands) -> Steps:
        return (constant(operands.register(0), operands.number(1)),)

    def add_number(self, operands: Operands, factor: int = 1) -> Steps:
        target, source = map(self.widened, (operands.register(0), operands.register(1)))
        return (Assign(target, Sum(source, factor * operands.number(2))),)

    def subtract_number(self, operands: Operands) -> Steps:
        return self.add_number(operands, -1)

    def add(self, operands: Operands, factor: int = 1) -> Steps:
        target, first, second = (self.widened(operands.register(index)) for index in range(3))
        return (Assign(target, Sum(first, 0, second, factor)),)

    def subtract(self, operands: Operands) -> Steps:
        return self.add(operands, -1)

    # Registers

    def named(self, name: str) -> Register:
        register = self.tables.register(name)
        assert register is not None, name
        return register

    @cached_property
    def general_registers(self) -> tuple[Register, ...]:
        found = self.tables.register_class(self.general)
        return found.registers if found else ()

    @cached_property
    def stack_pointer(self) -> Register:
        assert self.tables.stack_pointer is not None
        return self.whole(self.tables.stack_pointer)

    @cached_property
    def word(self) -> int:
        """The size of a general register in bytes."""
        found = self.tables.register_class(self.general)
        return found.spill_bytes if found and found.spill_bytes else self.tables.pointer_bits() // 8

    def whole(self, register: Register) -> Register:
        """The general register that it is a part of, or else itself."""
        return next(
            (each for each in self.general_registers if each.with_subregisters & register.bit), register
        )

    def widened(self, register: Register) -> Register:
        """For targets whose pointers are narrower than their registers."""
        return register
