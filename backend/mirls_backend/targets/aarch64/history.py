"""AArch64's renames of pseudos, which have no assembly to be known by."""

from typing import ClassVar

from mirls_backend.facets.history import History


class AArch64History(History):
    renames: ClassVar = {
        "FMLA_VG2_M2Z4Z_H_PSEUDO": "FMLA_VG2_M2Z2Z_H_PSEUDO",
        "FMLS_VG4_M4Z2Z_H_PSEUDO": "FMLS_VG4_M4Z4Z_H_PSEUDO",
    }
