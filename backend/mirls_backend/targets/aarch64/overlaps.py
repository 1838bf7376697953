"""The overlaps that AArch64 calls constrained unpredictable."""

from mirls_backend.facets.overlaps import Overlaps, Pairs, all_differ, differs_from, written_back
from mirls_backend.model import Instruction

_LOADS_A_PAIR = ("LDP", "LDNP", "LDTP", "LDTNP", "LDXP", "LDAXP", "LDIAPP", "LDCLRP", "LDSETP", "SWPP")
_STORES_EXCLUSIVELY = ("STXR", "STXP", "STLXR", "STLXP", "STTXR", "STLTXR")
_COPIES = ("CPYF", "CPYP", "CPYM", "CPYE", "MOPSMemoryCopy", "MOPSMemoryMove")
_SETS = ("SETP", "SETM", "SETE", "SETGP", "SETGM", "MOPSSETGE", "MOPSMemorySet")


class AArch64Overlaps(Overlaps):
    def forbidden(self, instruction: Instruction) -> Pairs:
        opcode = instruction.opcode
        name = opcode.name
        updates_base = name.endswith(("pre", "post", "writeback")) and not name.startswith("STGP")
        if updates_base:
            yield from written_back(opcode)
        if name.startswith(_LOADS_A_PAIR):
            yield (1, 2) if updates_base else (0, 1)
        elif name.startswith(_STORES_EXCLUSIVELY):
            yield from differs_from(0, range(len(opcode.operands)))
        elif name.startswith(_COPIES) and opcode.num_defs == 3:
            yield from all_differ(3, 4, 5)
        elif name.startswith(_SETS) and opcode.num_defs == 2:
            yield from all_differ(2, 3, 4)

    def is_harmless(self, instruction: Instruction, index: int) -> bool:
        return instruction.opcode.name.startswith("STGP")
