"""XCore keeps a frame pointer only when asked to, or for a slot of variable size."""

from mirls_backend.facets.reserved import ReservedByFrame


class XCoreReserved(ReservedByFrame):
    frame_pointer_flags = ()
    realigns_with_frame_pointer = False
