"""The overlaps that ARM and Thumb leave unpredictable."""

from mirls_backend.facets.overlaps import Overlaps, Pairs, all_differ, differs_from, written_back
from mirls_backend.model import Instruction

_HAS_TWO_RESULTS = (
    "LDRD", "LDREXD", "LDAEXD", "UMULL", "SMULL", "UMLAL", "SMLAL", "SMLSLD", "UMAAL", "MRRC", "VMOVRR",
    "MVE_VMOV_rr_q",
)  # fmt: skip
_SHIFTS_BY_REGISTER = {
    **dict.fromkeys(("MVE_SQRSHR", "MVE_UQRSHL"), 2),
    **dict.fromkeys(("MVE_SQRSHRL", "MVE_UQRSHLL", "MVE_ASRLr", "MVE_LSLLr"), 4),
}
_FIRST_LISTED = 4


class ArmOverlaps(Overlaps):
    def forbidden(self, instruction: Instruction) -> Pairs:
        opcode = instruction.opcode
        name = opcode.name.removeprefix("t2")
        if name.startswith(_HAS_TWO_RESULTS) and opcode.num_defs >= 2:
            yield 0, 1
        if name.startswith(("LDR", "STR")) and ("_PRE" in name or "_POST" in name):
            yield from written_back(opcode)
        if opcode.name in ("LDRD", "LDRD_PRE", "LDRD_POST"):
            yield from differs_from(opcode.num_defs + 1, (0, 1))
        elif opcode.name.startswith(("LDM", "t2LDM", "t2STM")) and name.endswith(("_UPD", "_RET")):
            yield from differs_from(1, range(_FIRST_LISTED, instruction.operation.explicit_count))
        elif name in ("SWP", "SWPB"):
            yield from differs_from(2, (0, 1))
        elif count := _SHIFTS_BY_REGISTER.get(name):
            yield from all_differ(*range(count // 2, count + 1))
