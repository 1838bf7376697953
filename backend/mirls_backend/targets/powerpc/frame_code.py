"""What PowerPC's code does with the stack."""

from collections.abc import Sequence

from mirls_backend.facets.accesses import Access, Accesses
from mirls_backend.facets.frame_code import FrameCode, Operands
from mirls_backend.facets.frame_steps import SPARE, Assign, Compute, Steps, Sum, Transfer, constant
from mirls_backend.model import Function, Instruction, StackObject, Target
from mirls_backend.tables import Register

_RED_ZONE_64, _RED_ZONE_AIX_32 = 288, 220


class PowerPcFrameCode(FrameCode):
    saved_together = ("cr2", "cr3", "cr4")
    is_alignment_fixed = True

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._is_64 = self.tables.pointer_bits() == 64
        self.general, self.link, self._counter = (
            ("g8rc", "lr8", "ctr8") if self._is_64 else ("gprc", "lr", "ctr")
        )
        self.special = (self._counter,)
        # The back chain, and the words in which a callee saves the link and condition registers.
        self.callee_area = 3 * self.word if self._is_64 or self.tables.os == "aix" else 2 * self.word

    def red_zone(self, function: Function) -> int:
        may_be_aix = self.tables.os == "aix" or not self.target.is_cpu_known
        return _RED_ZONE_64 if self._is_64 else _RED_ZONE_AIX_32 * may_be_aix

    def is_offset_exact(self, slot: StackObject) -> bool:
        """When LLVM moves the saves above the update of the stack pointer, it shifts their offsets too."""
        return not (slot.is_fixed and slot.offset < 0)

    def saved_parts(self, register: Register) -> Sequence[Register]:
        if register.name.startswith("vsrp"):
            return register.subregisters["sub_vsx0"], register.subregisters["sub_vsx1"]
        # `anyregcc` lists the register through which the prologue moves the return address.
        if register.name == "x0":
            return ()
        # The other condition registers are rotated on their way to the stack.
        is_rotated = register.name.startswith("cr") and register.name not in self.saved_together
        return () if is_rotated else super().saved_parts(register)

    def loop_counter(self, branch: Instruction) -> Register | None:
        return self.named(self._counter) if branch.opcode.name in ("BDNZ", "BDNZ8") else None

    def address(self, operands: Operands, access: Access) -> Sum | None:
        first = access.base - 1
        if operands.instruction.register(first):
            return Sum(_unless_zero(operands.register(first)), 0, operands.register(access.base))
        base = _unless_zero(operands.register(access.base))
        return None if access.offset is None else Sum(base, access.offset)

    def _load_short(self, operands: Operands) -> Steps:
        return (constant(operands.register(0), _signed(operands.number(1)) << 16 * ("S" in operands.name)),)

    def _add_short(self, operands: Operands) -> Steps:
        distance = _signed(operands.number(2)) << 16 * ("S" in operands.name)
        return (Assign(operands.register(0), Sum(_unless_zero(operands.register(1)), distance)),)

    def _or_number(self, operands: Operands) -> Steps:
        bits = (operands.number(2) & 0xFFFF) << 16 * ("S" in operands.name)
        return (Compute(operands.register(0), operands.register(1), bits.__or__),)

    def _or(self, operands: Operands) -> Steps:
        return self.copy(operands) if operands.register(1) is operands.register(2) else ()

    def _subtract_from(self, operands: Operands) -> Steps:
        return (Assign(operands.register(0), Sum(operands.register(2), 0, operands.register(1), -1)),)

    def _read_link(self, operands: Operands) -> Steps:
        return (Assign(operands.register(0), Sum(self.named(self.link))),)

    def _write_special(self, operands: Operands) -> Steps:
        name = self.link if operands.name.startswith("MTLR") else self._counter
        return (Assign(self.named(name), Sum(operands.register(0))),)

    def _read_conditions(self, operands: Operands) -> Steps:
        fields = (each.physical for _, each in operands.instruction.operation.physicals)
        saved = next((each for each in fields if each and each.name in self.saved_together), None)
        return (Assign(operands.register(0), Sum(saved)),) if saved else ()

    def _transfer_word(self, operands: Operands) -> Steps:
        """The condition registers fill only half of the register that carries them."""
        (access,) = Accesses.of(self.target).accesses(operands.instruction)
        is_saving = not operands.instruction.memory_operands
        register = operands.register(0) if is_saving else None
        return (Transfer(access.is_store, register, self.address(operands, access), access.size),)

    def _store_updating(self, operands: Operands) -> Steps:
        """What is stored may be the base, as it was before."""
        base, size = operands.register(0), 8 if "STD" in operands.name else 4
        is_indexed = operands.name.endswith("X")
        address = Sum(base, 0, operands.register(3)) if is_indexed else Sum(base, operands.number(2))
        return (
            Assign(SPARE, Sum(operands.register(1))),
            Assign(base, address),
            Transfer(True, SPARE, Sum(base), size),
        )

    readers = (
        (r"LIS?8?", _load_short),
        (r"PLI8?", FrameCode.load_number),
        (r"ADDIS?8?", _add_short),
        (r"PADDI8?|ADDIC8?", FrameCode.add_number),
        (r"ORIS?8?", _or_number),
        (r"OR8?", _or),
        (r"ADD[48]|ADDC8?", FrameCode.add),
        (r"SUBFC?8?", _subtract_from),
        (r"MFLR8?", _read_link),
        (r"MT(LR|CTR)8?", _write_special),
        (r"MF(CR|OCRF)8?", _read_conditions),
        (r"MTOCRF8?", FrameCode.copy),
        (r"(STW|LWZ)8", _transfer_word),
        (r"ST[DW]UX?", _store_updating),
    )


def _signed(value: int) -> int:
    return (value & 0xFFFF ^ 0x8000) - 0x8000


def _unless_zero(base: Register) -> Register | None:
    """In an address, register 0 stands for the number."""
    return base if base.encoding else None
