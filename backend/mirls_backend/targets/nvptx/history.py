"""How NVPTX's loads have changed."""

import re
from collections.abc import Sequence

from mirls_backend.facets.history import History
from mirls_backend.tables import Opcode, Subtarget

_EVERY_BYTE = "-1"
_PLAIN_UNTYPED_PARAMETER = "0, 0, 101, 3"
"""A load's ordering, scope, address space and kind."""


class NvptxHistory(History):
    def neutral_value(self, tables: Subtarget, opcode: Opcode, index: int) -> str | None:
        # Just before its address, a load says which of the bytes are used.
        if re.match(r"LDV?_i\d|LD_GLOBAL_NC_", opcode.name) and index == len(opcode.operands) - 3:
            return _EVERY_BYTE
        return super().neutral_value(tables, opcode, index)

    def replacement(self, name: str, inputs: Sequence[str]) -> str | None:
        """What a call has returned is read by an ordinary load."""
        load = re.fullmatch(r"LoadParamMem(?:V(\d))?I(\d+)", name)
        if not load or len(inputs) != 1:
            return None
        lanes, bits = load[1], int(load[2])
        opcode = f"LDV_i{max(bits, 16)}_v{lanes}" if lanes else f"LD_i{max(bits, 16)}"
        return f"{opcode} {_PLAIN_UNTYPED_PARAMETER}, {bits}, {_EVERY_BYTE}, &retval0, {inputs[0]}"
