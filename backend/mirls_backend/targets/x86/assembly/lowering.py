"""What llc changes in a real instruction as it prints it, mostly to get a shorter encoding."""

import re

from mirls_backend.model import Function, Instruction, Operand, RegisterOperand
from mirls_backend.model.compilation import attributes_of
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.assembly.printer import Printer

_IN_THE_ACCUMULATOR: dict[tuple[str, ...], str] = {
    ("MOVSX16rr8", "$ax", "$al"): "cbtw",
    ("MOVSX32rr16", "$eax", "$ax"): "cwtl",
    ("MOVSX64rr32", "$rax", "$eax"): "cltq",
}
_SHIFT = re.compile(r"((?:S[AH][LR]|R[OC][LR])\d+[rm])i(\w*)")
_REGISTER_FORM, _FIRST_MAP, _HAS_THIRD_REGISTER = 41, 1, 1 << 39
# LLVM commutes these only by changing the opcode.
_NOT_SYMMETRIC = ("VMOVHLPSrr", "VUNPCKHPDrr", "VMOVSSrr", "VMOVSDrr")


def lowered(printer: Printer, function: Function, instruction: Instruction) -> str:
    opcode, name = instruction.opcode, instruction.opcode.name
    operands = list(instruction.operands[: len(opcode.operands)])
    if short := _IN_THE_ACCUMULATOR.get((name, *(operand.text for operand in operands))):
        return short
    if (shift := _SHIFT.fullmatch(name)) and instruction.immediate(len(operands) - 1) == 1:
        return printer.named(f"{shift[1]}1{shift[2]}", *operands)
    if name.startswith("EH_RETURN"):
        return printer.named("RET64" if printer.is_64_bit else "RET32")
    if name == "CALLpcrel32":
        return f"call{'q' if printer.is_64_bit else 'l'} {printer.value(operands[0])}"
    if name in ("AAD8i8", "AAM8i8") and instruction.immediate(0) == 10:
        return opcode.mnemonic
    if _is_symmetric(instruction) and _is_high(operands[2]) and _is_high(operands[1]) is False:
        # Only the first source's place can name a high register in the two-byte VEX prefix.
        operands[1:3] = operands[2], operands[1]
    return _prefix(printer, function, instruction) + printer.line(opcode, operands)


def _is_high(operand: Operand) -> bool | None:
    """None for a register that is not allocated yet."""
    register = operand.physical if isinstance(operand, RegisterOperand) else None
    return None if register is None else register.encoding >= 8


def _is_symmetric(instruction: Instruction) -> bool:
    opcode, flags = instruction.opcode, instruction.opcode.ts_flags
    if re.fullmatch(r"VCMP[PS][SD]Y?rri", opcode.name):
        return (instruction.immediate(3) or 0) % 4 in (0, 3)
    return (
        opcode.is_commutable
        and encoding.scheme(opcode) == encoding.VEX
        and (flags & 0x7F, encoding.opcode_map(opcode)) == (_REGISTER_FORM, _FIRST_MAP)
        and bool(flags & _HAS_THIRD_REGISTER)
        and not encoding.has_rex_w(opcode)
        and len(opcode.operands) == 3
        and opcode.name not in _NOT_SYMMETRIC
    )


def _prefix(printer: Printer, function: Function, instruction: Instruction) -> str:
    name = instruction.opcode.name
    if name in ("MASKMOVDQU", "VMASKMOVDQU") and printer.is_64_bit:
        return "addr32 "
    if not name.startswith("BSF") or not attributes_of(function).keys().isdisjoint(("optsize", "minsize")):
        return ""
    # That makes it `tzcnt`, which is faster, and sets the flags otherwise.
    registers = (operand for _, operand in instruction.operation.physicals)
    return "rep " if any(each.text == "$eflags" and each.is_dead for each in registers) else ""
