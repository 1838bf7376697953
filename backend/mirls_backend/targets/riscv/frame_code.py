"""What RISC-V's code does with the stack."""

import re

from mirls_backend.facets.frame_code import FrameCode, NotFollowed, Operands
from mirls_backend.facets.frame_steps import (
    Assign,
    Multiply,
    Step,
    Steps,
    Sum,
    Transfer,
    constant,
    in_a_row,
    move,
)
from mirls_backend.tables import Register
from mirls_backend.targets.riscv.register_lists import FIRST_LIST, LAST_LIST, SAVED, listed_by

_VECTOR_BYTES = 8
"""For each unit of `vscale`."""
_VLENB = 0xC22
_DWARF_CSRS = 4096


class RiscvFrameCode(FrameCode):
    unusual_returns = r"QC_C_\w+"
    unwind_repair = "cfi-fixup"
    joins_return = ("CM_POP", "QC_CM_POP")
    general, link = "gpr", "x1"
    vector_size = (_DWARF_CSRS + _VLENB, _VECTOR_BYTES)

    def _load_upper(self, operands: Operands) -> Steps:
        return (constant(operands.register(0), (operands.number(1) << 12 ^ 1 << 31) - (1 << 31)),)

    def _shift(self, operands: Operands) -> Steps:
        return (
            Assign(operands.register(0), Sum(None, 0, operands.register(1), 1 << operands.number(2) % 64)),
        )

    def _shift_and_add(self, operands: Operands) -> Steps:
        total = Sum(operands.register(2), 0, operands.register(1), 1 << int(operands.name[2]))
        return (Assign(operands.register(0), total),)

    def _multiply(self, operands: Operands) -> Steps:
        return (Multiply(operands.register(0), operands.register(1), operands.register(2)),)

    def _vector_length(self, operands: Operands) -> Steps:
        if operands.name == "CSRRS" and operands.number(1) != _VLENB:
            return ()
        return (Assign(operands.register(0), Sum(None, scaled=_VECTOR_BYTES)),)

    def _transfer_vectors(self, operands: Operands) -> Steps:
        size = _VECTOR_BYTES * int(operands.name[2])
        return (
            Transfer(operands.name[1] == "S", operands.register(0), Sum(operands.register(1)), size, True),
        )

    def _push_or_pop(self, operands: Operands) -> Steps:
        listed = operands.number(0)
        if not FIRST_LIST <= listed <= LAST_LIST:
            raise NotFollowed
        registers = [*map(self.named, listed_by(listed))]
        size = self._rounded(registers) + operands.number(1)
        # The standard's lists have `ra` lowest, and Qualcomm's have it highest.
        registers = registers[::-1] if operands.name.startswith("QC") else registers
        if "PUSH" not in operands.name:
            return self._restore(operands, registers, size)
        sets_frame_pointer = operands.name.endswith("FP")
        frame_pointer = [Assign(self.named("x8"), Sum(self.stack_pointer, size))] * sets_frame_pointer
        return [*self._save(registers, size), *frame_pointer]

    def _call_library(self, operands: Operands) -> Steps | None:
        found = re.fullmatch(r"__riscv_(save|restore)_(\d\d?)", operands.symbol)
        if not found:
            return None
        registers = [*map(self.named, SAVED[: int(found[2]) + 1])][::-1]
        size = self._rounded(registers)
        return self._save(registers, size) if found[1] == "save" else self._restore(operands, registers, size)

    def _rounded(self, registers: list[Register]) -> int:
        size = self.word * len(registers)
        return size + -size % self.tables.stack_alignment

    def _save(self, registers: list[Register], size: int) -> list[Step]:
        """They go to the top of the new frame."""
        start = Sum(self.stack_pointer, size - self.word * len(registers))
        return [move(self.stack_pointer, -size), *in_a_row(True, registers, start, self.word)]

    def _restore(self, operands: Operands, registers: list[Register], size: int) -> list[Step]:
        start = Sum(self.stack_pointer, size - self.word * len(registers))
        ending = self.leave(operands) if operands.instruction.opcode.is_return else ()
        return [*in_a_row(False, registers, start, self.word), move(self.stack_pointer, size), *ending]

    readers = (
        (r"ADDIW?|C_ADDI(W|16SP|4SPN)?|QC_E_ADDI", FrameCode.add_number),
        (r"ADD", FrameCode.add),
        (r"SUB", FrameCode.subtract),
        (r"PseudoMovImm|PseudoLI|QC_(E_)?LI", FrameCode.load_number),
        (r"LUI", _load_upper),
        (r"SLLI", _shift),
        (r"SH[123]ADD", _shift_and_add),
        (r"MUL", _multiply),
        (r"PseudoReadVLENB|CSRRS", _vector_length),
        (r"V(L\dRE\d+|S\dR)_V", _transfer_vectors),
        (r"(QC_)?CM_(PUSH(FP)?|POP(RETZ?)?)", _push_or_pop),
        (r"PseudoCALLReg|PseudoTAIL", _call_library),
    )
