"""MSP430 reserves its frame pointer only for the usual reasons."""

from mirls_backend.targets.common.reserved import ReservedByFrame


class Msp430Reserved(ReservedByFrame):
    pass
