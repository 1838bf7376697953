"""Which bytes an instruction reads and writes, and whether that is a spill or a reload."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets import Facet
from mirls_backend.facets.layouts import Address, Layouts
from mirls_backend.model import FrameIndex, Instruction, StackObject, Target, Template
from mirls_grammar.named_tuple import NamedTuple

_MEMO_SIZE = 50_000


class Access(NamedTuple):
    """One address at which an instruction reads or writes."""

    base: int
    """The position of the operand that is a register or a slot."""
    offset: int | None
    """In bytes from the base; None when it is not a constant, as with an index register."""
    size: int | None
    """In bytes; None when it is unknown or scalable."""
    is_load: bool
    is_store: bool
    offset_operand: int | None = None
    whole_register: int | None = None
    """The position of the register, if the instruction moves all of it and does nothing else."""


class SlotAccess(NamedTuple):
    access: Access
    slot: StackObject
    offset: int | None
    """In bytes from the start of the slot."""
    is_lowered: bool = False
    """The base is a register, and only the memory operand tells of the slot."""

    @property
    def kind(self) -> str:
        """One of "spill", "reload", "store", "load" and "update"."""
        access = self.access
        if access.is_load and access.is_store:
            return "update"
        if self.slot.is_spill_slot and access.whole_register is not None:
            return "reload" if access.is_load else "spill"
        return "load" if access.is_load else "store"

    def __str__(self) -> str:
        """Such as "8-byte reload of `%stack.0`"."""
        size = f"{self.access.size}-byte " if self.access.size else ""
        offset = f" at offset {self.offset}" if self.offset else ""
        return f"{size}{self.kind} {'of' if self.access.is_load else 'to'} `{self.slot.slot}`{offset}"


def _at(instruction: Instruction, address: Address) -> Access:
    opcode, (base, displacement, size, data, scale, directions) = instruction.opcode, address
    units = None if displacement is None else instruction.immediate(displacement)
    is_load, is_store = directions or (opcode.may_load, opcode.may_store)
    moved = None if data is None or (is_load and is_store) else opcode.operands[data].register_class
    whole = data if moved and size in (None, moved.spill_bytes) else None
    offset = None if units is None else units * scale
    return Access(base, offset, size, is_load, is_store, displacement, whole)


class Accesses(Facet):
    """A target overrides `find`. An instruction for which it finds nothing is never reported, and any
    slot that it names is taken to be written.
    """

    module = "accesses"

    register_saves: ClassVar[tuple[str, ...]] = ()
    """The opcodes with which a prologue stores the stack pointer among other registers."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._memo: dict[Template, tuple[Access, ...]] = {}

    def find(self, instruction: Instruction) -> tuple[Access, ...]:
        """Asked once for each template that is not broken and may load or store."""
        addresses = Layouts.of(self.target).layout(instruction.opcode).addresses
        return tuple(_at(instruction, place) for place in addresses if place.base < len(instruction.operands))

    def bases(self, instruction: Instruction) -> list[int]:
        """The position of the base of each address that it has."""
        return [access.base for access in self.accesses(instruction)]

    def accesses(self, instruction: Instruction) -> tuple[Access, ...]:
        """Of an instruction that is not broken."""
        opcode = instruction.opcode
        if not (opcode.may_load or opcode.may_store):
            return ()
        found = self._memo.get(instruction.operation.template)
        if found is None:
            if len(self._memo) >= _MEMO_SIZE:
                self._memo.clear()
            found = self._memo[instruction.operation.template] = self.find(instruction)
        return found

    def slot_accesses(self, objects: Mapping[str, StackObject], instruction: Instruction) -> list[SlotAccess]:
        """Those of a sound instruction that are known to be to the frame, before or after frame lowering."""
        found = []
        accesses = self.accesses(instruction)
        for access in accesses:
            base = instruction.operands[access.base]
            if isinstance(base, FrameIndex):
                if base.slot in objects:
                    found.append(SlotAccess(access, objects[base.slot], access.offset))
            elif len(accesses) == len(instruction.memory_operands) == 1:
                slot = objects.get(instruction.memory_operands[0].slot or "")
                if slot is not None:
                    found.append(SlotAccess(access, slot, None, is_lowered=True))
        return found
