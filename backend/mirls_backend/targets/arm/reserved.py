"""What ARM reserves for some functions only."""

from mirls_backend.facets.arm_family import is_darwin
from mirls_backend.facets.frames import (
    frame_number,
    has_dynamic_slot,
    largest_call_frame,
)
from mirls_backend.facets.reserved import Reservations, ReservedByFrame
from mirls_backend.model import Function, analysis
from mirls_backend.model.compilation import (
    is_switched_on,
    llc_flag,
)
from mirls_backend.tables import Register

_LARGEST_CALL_FRAME = 2046
_LARGEST_THUMB1_CALL_FRAME = 509
_LARGEST_THUMB2_LOCALS = 127


class ArmReserved(ReservedByFrame):
    base_pointer = ("r6",)
    spares_frame_register_since = 0

    @property
    def frame_pointer(self) -> int:
        features = self.tables.features
        is_low = (
            "thumb-mode" in features and "aapcs-frame-chain" not in features and self.tables.os != "windows"
        )
        return self.with_superregisters("r7" if is_low or is_darwin(self.tables) else "r11")

    def reservations(self, function: Function) -> Reservations:
        yield from super().reservations(function)
        yield self.with_superregisters("r9"), "rwpi" in (llc_flag(function, "relocation-model") or "")

    def was_reserved(self, function: Function, register: Register) -> bool:
        """Fast instruction selection keeps a frame pointer, of which only the prologue tells."""
        return bool(register.bit & self.frame_pointer) and register in _set_by_prologue(function)

    def needs_frame_pointer(self, function: Function) -> bool | None:
        if super().needs_frame_pointer(function) or is_switched_on(
            function.llc_arguments, "arm-force-fast-isel"
        ):
            return True
        # Fast instruction selection keeps it on some systems, in a pipeline that sets up selection.
        is_fast = llc_flag(function, "O0") is not None or llc_flag(function, "fast-isel") is not None
        return None if is_fast and llc_flag(function, "run-pass") is None else False

    def has_base_pointer(self, function: Function) -> bool:
        features, grows = self.tables.features, has_dynamic_slot(function)
        is_thumb, call_frame = "thumb-mode" in features, largest_call_frame(function) or 0
        if is_thumb and "thumb2" not in features:
            return grows or call_frame > _LARGEST_THUMB1_CALL_FRAME
        if is_thumb and grows and frame_number(function, "localFrameSize") > _LARGEST_THUMB2_LOCALS:
            return True
        return (grows or call_frame > _LARGEST_CALL_FRAME) and self.is_realigned(function)

    def stack_alignment(self, function: Function) -> int:
        abi = self.tables.abi or "aapcs" * ("eabi" in self.tables.environment)
        if not abi or self.tables.os == "nacl":
            return self.tables.stack_alignment
        return 16 if abi == "aapcs16" else 8 if abi.startswith("aapcs") else 4


@analysis
def _set_by_prologue(function: Function) -> set[Register | None]:
    prologue = (each for each in function.instructions() if "frame-setup" in each.operation.flags)
    return {
        operand.physical for each in prologue for _, operand in each.operation.physicals if operand.is_def
    }
