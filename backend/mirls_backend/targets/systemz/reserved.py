"""SystemZ keeps a frame pointer only when asked to, and has no base pointer."""

from mirls_backend.facets.frames import (
    has_dynamic_slot,
)
from mirls_backend.facets.reserved import ReservedByFrame
from mirls_backend.model import Function


class SystemZReserved(ReservedByFrame):
    frame_pointer_flags = ()
    realigns_with_frame_pointer = False

    @property
    def frame_pointer(self) -> int:
        # z/OS takes no notice of attributes, so the tables do not show its frame pointer.
        return self.aliases("r8d") if self.tables.os == "zos" else super().frame_pointer

    def needs_frame_pointer(self, function: Function) -> bool | None:
        return (
            has_dynamic_slot(function) if self.tables.os == "zos" else super().needs_frame_pointer(function)
        )
