"""What X86's code does with the stack."""

from mirls_backend.facets.accesses import Access
from mirls_backend.facets.frame_code import FrameCode, Operands
from mirls_backend.facets.frame_steps import (
    SPARE,
    Assign,
    Leave,
    Steps,
    Sum,
    Transfer,
    constant,
    move,
    pops,
    pushes,
)
from mirls_backend.model import Function, Target
from mirls_backend.model.compilation import convention_of
from mirls_backend.tables import Register
from mirls_backend.targets.x86 import encoding

_RED_ZONE = 128
_SEGMENT = 4


class X86FrameCode(FrameCode):
    unusual_returns = r"EH_RETURN\d*|IRET\d*|LRETI?\d+|RETI?16"
    unwind_repair = "cfi-instr-inserter"
    dead_ends = ("MORESTACK_RET", "MORESTACK_RET_RESTORE_R10")
    is_link_pushed = True

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._is_64 = self.tables.arch == "x86_64"
        self._is_windows = self.tables.os in ("windows", "uefi")
        self._has_short_pointers = self._is_64 and self.tables.pointer_bits() == 32
        self.general, self.link = ("gr64", "rip") if self._is_64 else ("gr32", "eip")
        self.frame_address = self.word
        self.callee_area = 32 * (self._is_64 and self._is_windows)
        # Windows's 64-bit arithmetic, and whatever returns a 128-bit float.
        self.popping_helpers = "" if self._is_64 else r"_au?ll\w+|\w+(tf\d?|f128|l)"

    def can_follow(self, function: Function) -> bool:
        return convention_of(function) != "x86_intrcc" and self.tables.environment != "code16"

    def red_zone(self, function: Function) -> int:
        return _RED_ZONE * self._is_64

    def is_idle(self, operands: Operands) -> bool:
        """Only the lower halves of vector registers are callee-saved. An `xor` with 0 probes the stack."""
        is_probe = operands.name.startswith(("XOR32mi", "XOR64mi", "OR32mi", "OR64mi", "LOCK_OR32mi"))
        return operands.name == "VZEROUPPER" or (
            is_probe and operands.instruction.immediate(encoding.ADDRESS_LENGTH) == 0
        )

    def widened(self, register: Register) -> Register:
        is_pointer = self._has_short_pointers and register.name.startswith("e") | register.name.endswith("d")
        return self.whole(register) if is_pointer else register

    def address(self, operands: Operands, access: Access) -> Sum | None:
        return self._address_at(operands, access.base)

    def _address_at(self, operands: Operands, start: int) -> Sum | None:
        base, index, segment = (operands.optional_register(start + n) for n in (0, encoding.INDEX, _SEGMENT))
        displacement = operands.instruction.immediate(start + encoding.DISPLACEMENT)
        if displacement is None or segment or (base and base.name == self.link):
            return None
        scale = operands.number(start + encoding.SCALE)
        return Sum(base and self.widened(base), displacement, index and self.widened(index), scale)

    def leave(self, operands: Operands) -> Steps:
        return Transfer(False, SPARE, Sum(self.stack_pointer), self.word), Leave(SPARE)

    def _load_address(self, operands: Operands) -> Steps:
        address = self._address_at(operands, 1)
        return (Assign(self.widened(operands.register(0)), address),) if address else ()

    def _load_word(self, operands: Operands) -> Steps:
        """It clears the upper half."""
        return (constant(self.whole(operands.register(0)), operands.number(1) & 0xFFFFFFFF),)

    def _push(self, operands: Operands) -> Steps:
        return pushes(self.stack_pointer, operands.registers_from(0)[::-1], self.word)

    def _push_other(self, operands: Operands) -> Steps:
        steps = pushes(self.stack_pointer, [SPARE], self.word)
        if operands.name.endswith("rmm"):
            return Transfer(False, SPARE, self._address_at(operands, 0), self.word), *steps
        return constant(SPARE, 0), *steps

    def _pop(self, operands: Operands) -> Steps:
        return pops(self.stack_pointer, operands.registers_from(0) or [SPARE], self.word)

    def _leave_frame(self, operands: Operands) -> Steps:
        frame_pointer = self.whole(self.named("bp"))
        restore = Assign(self.stack_pointer, Sum(frame_pointer))
        return restore, *pops(self.stack_pointer, [frame_pointer], self.word)

    def _call(self, operands: Operands) -> Steps | None:
        """A call that probes the stack has no mask, and takes the size in the accumulator."""
        operation, size = operands.instruction.operation, self.whole(self.named("ax"))
        is_given = any(each.physical and each.physical.units & size.units for _, each in operation.physicals)
        if operation.template.has_masks or not is_given or operands.symbol.startswith("OUTLINED"):
            return None
        if not self._is_64 and (self._is_windows or operands.symbol in ("_chkstk", "_alloca")):
            return (Assign(self.stack_pointer, Sum(self.stack_pointer, 0, size, -1)),)
        return (move(size, 0),)

    readers = (
        (r"MOV(32|64)rr(_REV)?", FrameCode.copy),
        (r"MOV64ri(32)?", FrameCode.load_number),
        (r"MOV32ri(64)?", _load_word),
        (r"LEA(32|64|64_32)r", _load_address),
        (r"ADD(32|64)ri(8|32)?(_NF)?(_ND)?", FrameCode.add_number),
        (r"SUB(32|64)ri(8|32)?(_NF)?(_ND)?", FrameCode.subtract_number),
        (r"ADD(32|64)rr(_NF)?(_ND)?", FrameCode.add),
        (r"SUB(32|64)rr(_NF)?(_ND)?", FrameCode.subtract),
        (r"PUSH(P?64r|32r|2P?)", _push),
        (r"PUSH((32|64)(i\d*|rmm)|F32|F64)", _push_other),
        (r"POP(P?64r|32r|2P?|F32|F64)", _pop),
        (r"LEAVE(64)?", _leave_frame),
        (r"CALL(64)?pcrel32|CALL64r", _call),
    )
