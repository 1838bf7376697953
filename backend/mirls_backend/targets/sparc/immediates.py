"""The ranges of Sparc immediates."""

from mirls_backend.targets.common.immediates import Immediates


class SparcImmediates(Immediates):
    # The decoder gives some signed fields, such as that of `MULXri`, back unsigned.
    trusts_encoded_ranges = False
