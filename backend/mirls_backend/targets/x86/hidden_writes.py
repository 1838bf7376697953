"""`VZEROUPPER` is said to define whole vector registers, and leaves their low halves."""

from mirls_backend.facets.hidden_writes import HiddenWrites


class X86HiddenWrites(HiddenWrites):
    overstating = ("VZEROUPPER",)
