"""X86's renames that the tables leave open, because several names fit."""

from typing import ClassVar

from mirls_backend.facets.history import History
from mirls_backend.model import Instruction

_ON_WINDOWS = {"TCRETURNri64": "TCRETURN_WIN64ri", "TCRETURNmi64": "TCRETURN_WINmi64"}


class X86History(History):
    renames: ClassVar = {"SEH_Epilogue": "SEH_BeginEpilogue"}
    respellings: ClassVar = {
        r"(VRNDSCALES[SDH]Z)r(b?)_Int(kz?)": r"\1rri\2\3_Int",
        r"(PT(?:CVT|ILEMOV)ROW\w*)rr([ei]V?)": r"\1rt\2",
    }

    def heir_of(self, instruction: Instruction) -> str | None:
        """Windows has other registers for an indirect tail call, and now has opcodes of its own for those."""
        return _ON_WINDOWS.get(instruction.opcode.name) if self.tables.os.startswith("win") else None
