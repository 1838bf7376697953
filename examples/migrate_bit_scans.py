"""Brings X86 tests from LLVM 19 to 20, in which `BSF` and `BSR` gained a tied input.

    python examples/migrate_bit_scans.py old.mir other.mir

That input is the result if the source is 0. Older code never counted on it, so any value will do.
"""

import re
import sys
from pathlib import Path

import mirls


def migrated(text: str) -> str:
    module = mirls.parse(text, llvm_version=19)
    editor = module.edit()
    for instruction in module.instructions():
        if not re.fullmatch(r"BS[FR](16|32|64)r[rm]", instruction.opcode):
            continue
        result = instruction.operands[0]
        assert isinstance(result, mirls.RegisterOperand)
        if result.is_virtual and instruction.function.is_ssa:
            # In SSA form, a tied input is a register of its own.
            fallback = editor.new_register(instruction.function)
            editor.insert_before(instruction, f"{fallback}:{result.register_class} = IMPLICIT_DEF")
        else:
            fallback = f"undef {result.name}"
        editor.insert_operand(instruction, 1, fallback)
    return editor.text()


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        text = migrated(path.read_bytes().decode())
        path.write_bytes(text.encode())
        for found in mirls.check(text, llvm_version=20):
            if found.severity == "error":
                print(f"{path}:{found.line}: {found.message}")
