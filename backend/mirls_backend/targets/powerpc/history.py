"""PowerPC's opcodes whose mnemonic changed along with their name."""

from typing import ClassVar

from mirls_backend.facets.history import History


class PowerPcHistory(History):
    renames: ClassVar = {"XXSETACCZW": "DMXXSETACCZ"}
    respellings: ClassVar = {r"DMXXINSTF(DMR\w+)": r"DMXXINST\1"}
