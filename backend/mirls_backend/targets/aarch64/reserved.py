"""What AArch64 reserves for some functions only."""

from mirls_backend.model import Function
from mirls_backend.targets.common.reserved import ReservedByFrame, attributes_of, convention_of, has_llc_flag

_FARTHEST_SAFE_OFFSET = 255
_NOT_COMPUTED = 2**32 - 1


class AArch64Reserved(ReservedByFrame):
    def has_frame_pointer(self, function: Function) -> bool | None:
        # A call frame that is large, or not measured yet, may put the emergency slot out of reach of `$sp`.
        size = function.frame.info.get("maxCallFrameSize", _NOT_COMPUTED)
        if isinstance(size, int) and size > _FARTHEST_SAFE_OFFSET and "naked" not in attributes_of(function):
            return True
        return super().has_frame_pointer(function)

    def reserved_on_request(self, function: Function) -> int:
        names = []
        if has_llc_flag(function, "reserve-regs-for-regalloc"):
            return -1
        if "speculative_load_hardening" in attributes_of(function):
            names.append("x16")
        if convention_of(function) == "graalcc":
            names += "x27", "x28"
        if "reserve-lr-for-ra" in self.tables.features:
            names.append("lr")
        return self.aliases(names)
