"""What ARM reserves for some functions only."""

from mirls_backend.model import Function
from mirls_backend.targets.common.reserved import ReservedByFrame, has_llc_flag

_LARGEST_THUMB_CALL_FRAME = 509


class ArmReserved(ReservedByFrame):
    plain_conventions = (*ReservedByFrame.plain_conventions, "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc")

    def has_frame_pointer(self, function: Function) -> bool | None:
        # Fast instruction selection keeps it on some systems.
        is_fast = has_llc_flag(function, "O0") or has_llc_flag(function, "fast-isel")
        is_kept = super().has_frame_pointer(function)
        return None if is_fast and not is_kept else is_kept

    def may_have_base_pointer(self, function: Function) -> bool:
        size = function.frame.info.get("maxCallFrameSize", 0)
        is_large = isinstance(size, int) and size > _LARGEST_THUMB_CALL_FRAME
        return is_large or super().may_have_base_pointer(function)

    def reserved_on_request(self, function: Function) -> int:
        return self.aliases(["r9"]) if has_llc_flag(function, "relocation-model") else 0
