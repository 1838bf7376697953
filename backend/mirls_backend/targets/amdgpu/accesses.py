"""AMDGPU's accesses to the stack: spill pseudos, and the buffer and scratch instructions that they become."""

from mirls_backend.facets.accesses import Access, Accesses
from mirls_backend.model import FrameIndex, Instruction
from mirls_backend.targets.amdgpu.isa import MUBUF, SCRATCH, SPILL, Isa
from mirls_grammar.lazy_pattern import lazy_pattern

_SPILL = lazy_pattern(r"SI_SPILL_[A-Z_]+?(\d+)_(?:SAVE|RESTORE)")
_TRANSFER = lazy_pattern(
    r"(?:BUFFER|SCRATCH)_(?:LOAD|STORE)_[SU]?(BYTE|SHORT|DWORD)(?:X(\d))?(?:_|$)(?!.*LDS)"
)
_BYTES = {"BYTE": 1, "SHORT": 2, "DWORD": 4}


class AmdgpuAccesses(Accesses):
    def find(self, instruction: Instruction) -> tuple[Access, ...]:
        opcode, isa = instruction.opcode, Isa.of(self.target)
        if opcode.ts_flags & SPILL and (match := _SPILL.fullmatch(opcode.name)):
            size, is_whole = int(match[1]) // 8, True
        elif opcode.ts_flags & (MUBUF | SCRATCH) and (match := _TRANSFER.match(opcode.name)):
            size, is_whole = (
                _BYTES[match[1]] * int(match[2] or 1),
                match[1] == "DWORD" and "TFE" not in opcode.name,
            )
        else:
            return ()
        parts = isa.among(opcode, "addr", "vaddr", "saddr")
        slots = [index for index in parts if isinstance(instruction.operands[index], FrameIndex)]
        offset_operand = isa.positions(opcode).get("offset")
        # With no address register, the offset is the whole address.
        bases = slots or parts or isa.among(opcode, "soffset", "offset")
        if not bases or not (slots or self._names_slot(instruction)):
            return ()
        # A buffer's `soffset` is the frame's own base, so it adds nothing to the offset within a slot.
        offset = isa.value(instruction, "offset") if len(parts) <= 1 else None
        data = isa.among(opcode, "vdata", "vdst", "data") if is_whole else ()
        is_load = "_LOAD_" in opcode.name or opcode.name.endswith("_RESTORE")
        return (
            Access(bases[0], offset, size, is_load, not is_load, offset_operand, data[0] if data else None),
        )

    @staticmethod
    def _names_slot(instruction: Instruction) -> bool:
        return any(memory.slot for memory in instruction.memory_operands)
