"""Help with the two usual slips on AArch64: a mask that is not encoded, and an offset in bytes."""

from mirls_backend.facets.immediates import Advice, Immediates
from mirls_backend.facets.limits import Limit
from mirls_backend.model import FrameIndex, Instruction
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix
from mirls_backend.targets.aarch64 import logical
from mirls_backend.targets.aarch64.addresses import transfer


class AArch64Immediates(Immediates):
    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        """The verifier makes an exception only for a slot that is the base."""
        if limit.is_verified and not isinstance(instruction.operands[index - 1], FrameIndex):
            return limit
        return super().limit_in(instruction, index, limit)

    def advice(self, instruction: Instruction, index: int) -> Advice:
        opcode, value = instruction.opcode, instruction.immediate(index) or 0
        role, moved = self._layouts.field(opcode, index).role, transfer(opcode.name)
        if role == "encoded mask":
            encoded = logical.encode(value, 32 if opcode.name.endswith("Wri") else 64)
            if encoded is None:
                return Advice(help="only a run of ones, rotated and repeated, has an encoding")
            return _rewritten(instruction, index, f"the mask {value:#x} is written as {encoded}", encoded)
        if role == "displacement" and moved and moved.unit > 1:
            help = f"it counts units of {moved.unit} bytes"
            units, rest = divmod(value, moved.unit)
            if rest or not self.limits(opcode)[index].accepts(units):
                return Advice(help=help)
            return _rewritten(instruction, index, f"{help}, so {value} bytes are written as {units}", units)
        return Advice()


def _rewritten(instruction: Instruction, index: int, help: str, value: int) -> Advice:
    edit = Replace((instruction, index), str(value))
    return Advice(help=help, fixes=(Fix("respell-immediate", f"Change to {value}", (edit,)),))
