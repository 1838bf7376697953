"""LoongArch's renames of pseudos that the tables leave open."""

from typing import ClassVar

from mirls_backend.facets.history import History


class LoongArchHistory(History):
    respellings: ClassVar = {r"(PseudoLA_TLS_DESC)_PC(\w*)": r"\1\2"}
    # The short names have gone to the assembler's macros.
    moved_opcodes: ClassVar = {"PseudoCALL": "PseudoCALL_SMALL", "PseudoTAIL": "PseudoTAIL_SMALL"}
