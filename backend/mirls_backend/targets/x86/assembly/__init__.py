"""An X86 instruction as llc prints it, in AT&T syntax."""

from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.symbols import Symbols, Unprintable
from mirls_backend.model import Function, Instruction
from mirls_backend.model.compilation import is_switched_on, llc_flag, module_flag
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.assembly.lowering import lowered
from mirls_backend.targets.x86.assembly.printer import Printer
from mirls_backend.targets.x86.assembly.pseudos import expanded


class X86Assembly(Assembly):
    def spell(self, instruction: Instruction, symbols: Symbols) -> list[str]:
        function = symbols.function
        if instruction.opcode.is_target_independent or _has_other_syntax(function):
            raise Unprintable
        if _may_get_extra_code(function, instruction):
            raise Unprintable
        printer = Printer(self.tables, symbols)
        if encoding.is_encoded(instruction.opcode):
            return [lowered(printer, function, instruction)]
        return expanded(printer, instruction)


def _has_other_syntax(function: Function) -> bool:
    is_intel = llc_flag(function, "x86-asm-syntax") not in (None, "att")
    return is_intel or llc_flag(function, "output-asm-variant") not in (None, "0")


def _may_get_extra_code(function: Function, instruction: Instruction) -> bool:
    """Prefixes and padding that depend on more than the instruction."""
    if instruction.opcode.name == "JCC_1":
        return is_switched_on(function.llc_arguments, "enable-branch-hint")
    if not instruction.opcode.is_call:
        return False
    reads_r11 = any(each.is_implicit and each.text == "$r11" for _, each in instruction.operation.physicals)
    return bool(
        (reads_r11 and module_flag(function, "indirect_branch_cs_prefix"))
        or _may_need_a_windows_nop(function, instruction)
        or module_flag(function, "import-call-optimization")
        or any("STACKMAP" in block.opcode_names for block in function.blocks)
    )


def _may_need_a_windows_nop(function: Function, call: Instruction) -> bool:
    """The unwinder must not take the return address for a part of what follows."""
    tables = function.target.tables
    if tables.os not in ("windows", "uefi") or "64bit-mode" not in tables.features or call.opcode.is_return:
        return False
    later = (each.opcode for each in call.block.instructions[call.index + 1 :] if not each.is_debug)
    following = next(
        (each for each in later if each.name == "EH_LABEL" or not each.is_target_independent), None
    )
    return following is None or following.name.startswith(("EH_LABEL", "SEH_"))
