"""MSP430's listings count offsets from below the return address."""

from mirls_backend.facets.listings import Listings


class Msp430Listings(Listings):
    def local_area_offset(self) -> int:
        return -2
