"""The ranges of Mips immediates."""

from mirls_backend.targets.common.immediates import Immediates


class MipsImmediates(Immediates):
    # Compiler output has `LUi64 -1`, and conditions above 15 in `FCMP_D32`.
    trusts_encoded_ranges = False
