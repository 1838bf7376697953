"""X86's listings count offsets from below the return address."""

from mirls_backend.facets.listings import Listings


class X86Listings(Listings):
    def local_area_offset(self) -> int:
        return -8 if self.tables.arch == "x86_64" else -4
