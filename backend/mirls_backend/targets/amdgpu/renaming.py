"""What keeps a value in its register: waits that count on it, lanes that are switched off, and alignment."""

from collections.abc import Sequence

from mirls_backend.analyses.stages import has_run
from mirls_backend.facets.renaming import Renaming, letters_of
from mirls_backend.model import Function, Instruction, analysis
from mirls_backend.model.place import line_of
from mirls_backend.tables import Opcode, Register

_FILES = ("sgpr", "vgpr", "agpr")
_TIMING = ("S_WAIT", "S_DELAY_ALU", "S_CLAUSE")
_ON_OTHER_LANES = (
    "ENTER_STRICT_", "V_SET_INACTIVE", "V_WRITELANE", "SI_SPILL_S32_TO_VGPR", "SI_RESTORE_S32_FROM_VGPR",
    "SI_SPILL_WWM", "WWM_COPY", "SI_WHOLE_WAVE", "SI_INIT_WHOLE_WAVE",
)  # fmt: skip


class AmdgpuRenaming(Renaming):
    saves_with_frame = False
    may_reuse_inputs = False

    def alternatives(self, register: Register) -> Sequence[Register]:
        """A class such as `av_32` spans two files, so this takes the largest that has the register at all."""
        classes = (each for each in register.classes if each.is_allocatable)
        largest = max(classes, key=lambda each: each.members.bit_count(), default=None)
        if largest is None or not register.name.startswith(_FILES):
            return ()
        alike = (each for each in largest.registers if letters_of(each) == letters_of(register))
        # Some GPUs want every tuple to start at an even register, which its operand's class may not show.
        step = 2 if register.name.count("gpr") > 1 else 1
        return [each for each in alike if (each.encoding - register.encoding) % step == 0]

    def is_particular(self, opcode: Opcode, *, about_results: bool) -> bool:
        """The flag on vector arithmetic is about how many scalar registers it reads, which stays."""
        if opcode.name.startswith(("V_DUAL_", "DS_GWS_")):
            return True
        return not opcode.name.startswith("V_") and super().is_particular(opcode, about_results=about_results)

    def obstacle_to_moving(
        self, function: Function, register: Register, stretch: Sequence[Instruction]
    ) -> str | None:
        if has_run(function, "si-insert-waitcnts") or _shows_timing(function):
            return "the function's waits and `S_NOP`s were chosen for the registers that it has now"
        if not register.name.startswith("sgpr") and (access := _access_to_other_lanes(function)):
            return f"{line_of(access)} works on lanes that are switched off, whose liveness is not known"
        return None


@analysis
def _shows_timing(function: Function) -> bool:
    names = {name for block in function.blocks for name in block.opcode_names}
    is_timed = any(name.startswith(_TIMING) and not name.endswith("_soft") for name in names)
    return is_timed and has_run(function, "si-insert-waitcnts") is not False


@analysis
def _access_to_other_lanes(function: Function) -> Instruction | None:
    for each in function.instructions():
        name = each.opcode.name
        if name.startswith(_ON_OTHER_LANES):
            return each
        sets_mask = "SAVEEXEC" in name or (name.startswith("S_MOV_") and "exec" in each.operands[0].text)
        if sets_mask and each.register(1) is None:
            return each
    return None
