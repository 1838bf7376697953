"""SystemZ's spellings from before the oldest shipped LLVM."""

from typing import ClassVar

from mirls_backend.facets.history import History
from mirls_backend.model import Function, Instruction
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix, upgrade
from mirls_backend.targets.systemz.condition_codes import (
    ANY_VALUE,
    INTEGER_COMPARISON,
    values_set_by,
    writes_cc,
)


class SystemZHistory(History):
    renames: ClassVar = {
        "csr_systemz": "csr_systemz_elf",
        "subreg_r32": "subreg_h32",
        "subreg_r64": "subreg_h64",
        "subreg_hl32": "subreg_l32",
        "subreg_hh32": "subreg_h32",
    }
    # Of a pair, these were in the low half.
    moved_parts: ClassVar = {("subreg_l32", 128): "subreg_ll32", ("subreg_h32", 128): "subreg_lh32"}
    signs_of_moved_parts = (*renames,)

    def upgrade_of(self, function: Function, instruction: Instruction) -> Fix | None:
        """A branch with one mask, as in assembly, gets the mask of the values that CC can have."""
        mask = instruction.immediate(0)
        if instruction.opcode.name not in ("BRC", "BRCL") or instruction.operation.explicit_count != 2:
            return None
        if mask is None or not 0 <= mask <= ANY_VALUE or instruction.immediate(1) is not None:
            return None
        earlier = reversed(instruction.block.instructions[: instruction.index])
        producer = next((each for each in earlier if writes_cc(each) or not each.opcode.name), None)
        valid = values_set_by(producer.opcode) if producer else None
        # With all values valid the branch does the same, but passes learn less from it.
        masks = f"{valid or ANY_VALUE}, {mask & (valid or ANY_VALUE)}"
        edit = Replace((instruction, 0), masks)
        # A lone mask that CC can hardly fail is more likely the first of two, with the second forgotten.
        is_certain = valid is not None and valid & INTEGER_COMPARISON & ~mask != 0
        return upgrade(f"Write both masks: `{masks}`", edit, is_certain=is_certain)
