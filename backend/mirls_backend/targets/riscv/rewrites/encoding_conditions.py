"""What RISC-V's rewrites of encodings must prove. They work like those in `rewrites.conditions`."""

from collections.abc import Container

from mirls_backend.model import Function, Instruction, Operand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.rewrite import Unsafe


def number_fits(opcode_name: str, value: int, allowed: Container[int], words: str) -> None:
    if value not in allowed:
        raise Unsafe(f"`{opcode_name}` takes {words}, not {value}")


def no_further_offset(access: Instruction, low_part: Operand) -> None:
    """An offset might carry into the upper part of the symbol's address, which is computed apart."""
    if access.immediate(2):
        raise Unsafe(
            f"{line_of(access)} has an offset, which could carry out of the low part of `{low_part.text}`"
        )


def exists_at_this_width(function: Function, opcode_name: str) -> None:
    """The 64-bit machine has other uses for some encodings."""
    if opcode_name.startswith(("C_FLW", "C_FSW")) and "64bit" in function.target.tables.features:
        raise Unsafe(f"`{opcode_name}` exists only on riscv32")
