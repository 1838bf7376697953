"""SystemZ keeps a frame pointer only when asked to, and has no base pointer."""

from mirls_backend.model import Function
from mirls_backend.targets.common.reserved import (
    Bounds,
    Reserved,
    asks_for_frame_pointer,
    attributes_of,
    has_dynamic_slot,
    has_llc_flag,
)


class SystemZReserved(Reserved):
    def reserved(self, function: Function) -> Bounds:
        bounds = super().reserved(function)
        # z/OS takes no notice of attributes, so the tables do not show its frame pointer.
        if self.tables.os == "zos" and has_dynamic_slot(function):
            frame_pointer = self.aliases(["r8d"])
            return Bounds(bounds.surely | frame_pointer, bounds.maybe | frame_pointer)
        return bounds

    def has_frame_pointer(self, function: Function) -> bool | None:
        if asks_for_frame_pointer(function):
            return True
        attributes = attributes_of(function)
        is_left_to_flag = "frame-pointer" not in attributes and has_llc_flag(function, "frame-pointer")
        return None if is_left_to_flag or "naked" in attributes else False

    def may_have_base_pointer(self, function: Function) -> bool:
        return False
