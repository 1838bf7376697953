"""The overlaps that make a PowerPC instruction an invalid form."""

from mirls_backend.facets.overlaps import Overlaps, Pairs, differs_from, written_back
from mirls_backend.model import Instruction


class PowerPcOverlaps(Overlaps):
    def forbidden(self, instruction: Instruction) -> Pairs:
        opcode = instruction.opcode
        name, count = opcode.name, len(opcode.operands)
        if opcode.may_load and opcode.num_defs == 2 and name.removesuffix("8").endswith(("U", "UX")):
            return written_back(opcode)
        if name in ("LQ", "LQARX", "LQARXL"):
            return differs_from(0, range(count))
        if (
            name.startswith(("XV", "PMXV"))
            and "GER" in name
            and not name.endswith(("W", "WPP", "WPN", "WNP", "WNN"))
        ):
            return differs_from(
                0, (index for index in range(count) if opcode.operands[index].tied_to is None)
            )
        return ()
