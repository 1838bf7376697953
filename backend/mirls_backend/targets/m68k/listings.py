"""M68k's listings count offsets from below the return address."""

from mirls_backend.facets.listings import Listings


class M68kListings(Listings):
    def local_area_offset(self) -> int:
        return -4
