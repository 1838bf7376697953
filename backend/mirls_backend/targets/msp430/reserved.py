"""MSP430 never realigns its stack."""

from mirls_backend.facets.reserved import ReservedByFrame


class Msp430Reserved(ReservedByFrame):
    realigns_with_frame_pointer = False
