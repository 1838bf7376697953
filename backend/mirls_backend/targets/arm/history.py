"""ARM's renames that the tables leave open, because two names fit."""

from typing import ClassVar

from mirls_backend.facets.history import History


class ArmHistory(History):
    renames: ClassVar = {
        "MOVsra_glue": "ASRs1",
        "MOVsrl_glue": "LSRs1",
        "csr_aapcs_splitpush": "csr_aapcs_splitpush_r7",
    }
    respellings: ClassVar = {r"PseudoARMInitUndef\w+": "INIT_UNDEF"}
