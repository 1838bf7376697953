"""What LoongArch reserves for some functions only."""

from mirls_backend.facets.reserved import ReservedByFrame


class LoongArchReserved(ReservedByFrame):
    base_pointer = ("r31",)
