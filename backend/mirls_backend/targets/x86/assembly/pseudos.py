"""The instructions that a pseudo is sure to become."""

import re
from collections.abc import Sequence

from mirls_backend.facets.symbols import Unprintable
from mirls_backend.model import Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.model.compilation import module_flag
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.assembly.printer import Printer

_SAME = (0, 0, 0)
# A pattern for the name; what it becomes, as a template for `re.Match.expand`; and the operands for that.
_RENAMED: Sequence[tuple[str, str, Sequence[int]]] = (
    (r"MOV32r0", "XOR32rr", _SAME),
    (r"MOV32r1", "XOR32rr INC32r", _SAME),
    (r"MOV32r_1", "XOR32rr DEC32r", _SAME),
    (r"SETB_C(\d+)r", r"SBB\1rr", _SAME),
    (r"MMX_SET0", "MMX_PXORrr", _SAME),
    (r"AVX2_SETALLONES", "VPCMPEQDYrr", _SAME),
    (r"(SH[LR]D)ROT(\d+)ri", r"\1\2rri8", (0, 1, 1, 2)),
    (r"MULX(\d+)Hrr", r"MULX\1rr", (0, 0, 1)),
    (r"MULX(\d+)Hrm", r"MULX\1rm", (0, *range(6))),
    (r"TAILJMPd(64)?", "JMP_1", (0,)),
    (r"TAILJMPd(64)?_CC", "JCC_1", (0, 1)),
    (r"TAILJMPr", "JMP32r", (0,)),
    (r"TAILJMPm", "JMP32m", range(5)),
    (r"TAILJMPr64(_REX)?", r"JMP64r\1", (0,)),
    (r"TAILJMPm64(_REX)?", r"JMP64m\1", range(5)),
)


def expanded(printer: Printer, instruction: Instruction) -> list[str]:
    name, operands = instruction.opcode.name, instruction.operands
    for pattern, becomes, places in _RENAMED:
        if found := re.fullmatch(pattern, name):
            chosen = [operands[place] for place in places]
            return [printer.named(real, *chosen) for real in found.expand(becomes).split()]
    if name.startswith("TLS_"):
        return _thread_local(printer, name, operands[encoding.DISPLACEMENT])
    if name.startswith("TCRETURN"):
        return [_tail_call(printer, instruction)]
    if name in ("RET", "CATCHRET", "CLEANUPRET", "MORESTACK_RET"):
        return [_return(printer, instruction.immediate(0) if name == "RET" else 0)]
    if name == "MOVPC32r":
        return [f"calll {printer.pic_base}", printer.named("POP32r", operands[0])]
    if name == "UBSAN_UD1":
        code = printer.value(operands[0])
        return [f"ud1l {'' if code == '0' else code}(%eax), %eax"]
    return [_on_a_register(printer, name, operands)]


def _return(printer: Printer, popped: int | None) -> str:
    if popped is None or not 0 <= popped < 1 << 16:
        raise Unprintable
    bits = 64 if printer.is_64_bit else 32
    return printer.named(f"RETI{bits}", Immediate(popped)) if popped else printer.named(f"RET{bits}")


def _tail_call(printer: Printer, instruction: Instruction) -> str:
    """On Windows an indirect jump gets a prefix, which marks an epilogue."""
    name, operands = instruction.opcode.name, instruction.operands
    if instruction.immediate(encoding.ADDRESS_LENGTH if "mi" in name else 1) != 0:
        raise Unprintable  # The stack pointer is moved first.
    if name.endswith("cc"):
        return printer.named("JCC_1", operands[0], operands[2])
    if name.startswith("TCRETURNdi"):
        return printer.named("JMP_1", operands[0])
    if printer.tables.os in ("windows", "uefi") or "HIPE" in name:
        raise Unprintable
    return printer.named(f"JMP{64 if '64' in name else 32}{'m' if 'mi' in name else 'r'}", *operands)


def _thread_local(printer: Printer, name: str, variable: Operand) -> list[str]:
    """Linkers rewrite these sequences, so each has a fixed length."""
    symbol, is_64_bit = printer.symbols.name(variable), printer.is_64_bit
    if module_flag(printer.symbols.function, "RtLibUseGOT") or name.endswith("X32"):
        raise Unprintable
    if name == "TLS_desc64":
        return [f"leaq {symbol}@tlsdesc(%rip), %rax", f"callq *{symbol}@tlscall(%rax)"]
    sequences = {
        ("TLS_addr64", True): "data16;leaq {}@TLSGD(%rip), %rdi;data16;data16;rex64;callq __tls_get_addr@PLT",
        ("TLS_base_addr64", True): "leaq {}@TLSLD(%rip), %rdi;callq __tls_get_addr@PLT",
        ("TLS_addr32", False): "leal {}@TLSGD(,%ebx), %eax;calll ___tls_get_addr@PLT",
        ("TLS_base_addr32", False): "leal {}@TLSLDM(%ebx), %eax;calll ___tls_get_addr@PLT",
    }
    if (name, is_64_bit) not in sequences:
        raise Unprintable
    return sequences[name, is_64_bit].format(symbol).split(";")


def _on_a_register(printer: Printer, name: str, operands: Sequence[Operand]) -> str:
    result = operands[0] if operands else None
    if not isinstance(result, RegisterOperand):
        raise Unprintable
    # Until registers are allocated, it may still become an `LEA`.
    if result.physical and (found := re.fullmatch(r"ADD(\w+)_DB", name)):
        return printer.named(f"OR{found[1]}", *operands)
    if name == "MOV32ri64":
        return printer.named("MOV32ri", _part(printer, result, "sub_32bit"), operands[1])
    if found := re.fullmatch(r"KSET([01])([WDQB])", name):
        return f"{('kxor', 'kxnor')[int(found[1])]}{found[2].lower()} %k0, %k0, {printer.register(result)}"
    has_avx = "avx" in printer.tables.features
    if name == "V_SETALLONES":
        return printer.named("VPCMPEQDrr" if has_avx else "PCMPEQDrr", result, result, result)
    if name == "V_SET0" or name.startswith("FsFLD0"):
        return printer.named("VXORPSrr" if has_avx else "XORPSrr", result, result, result)
    if name == "AVX_SET0":
        return printer.named("VXORPSrr", *[_part(printer, result, "sub_xmm")] * 3)
    raise Unprintable


def _part(printer: Printer, whole: RegisterOperand, index: str) -> RegisterOperand:
    if whole.virtual and not whole.subregister:
        return RegisterOperand(whole.virtual, subregister=printer.tables.subregister_index(index))
    part = whole.physical and whole.physical.subregisters.get(index)
    if part is None:
        raise Unprintable
    return RegisterOperand(part)
