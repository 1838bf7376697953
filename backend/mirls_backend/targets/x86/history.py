"""X86's renames that the tables leave open, because several names fit."""

from typing import ClassVar

from mirls_backend.facets.history import History


class X86History(History):
    renames: ClassVar = {"SEH_Epilogue": "SEH_BeginEpilogue"}
    respellings: ClassVar = {
        r"(VRNDSCALES[SDH]Z)r(b?)_Int(kz?)": r"\1rri\2\3_Int",
        r"(PT(?:CVT|ILEMOV)ROW\w*)rr([ei]V?)": r"\1rt\2",
    }
