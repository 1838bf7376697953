"""The GPU generations that families of NVPTX opcodes need. LLVM gives no way to probe them."""

import re

from mirls_backend.facets.features import Features
from mirls_backend.facets.layouts import by_name
from mirls_backend.tables import Opcode

_FIRST_GENERATIONS = (
    (r"TCGEN05_\w+", "sm_100"),
    (r"CP_ASYNC_BULK_\w+|WGMMA_\w+", "sm_90"),
    (r"CP_ASYNC_\w+|MBARRIER_\w+", "sm_80"),
    (r"MATCH_(ANY|ALLP)_SYNC_\w+", "sm_70"),
    (r"DOT[24]_\w+", "sm_61"),
    (r"F(ADD|SUB|MUL)(_rn_?)?f16(x2)?r\w+", "sm_53"),
)


def _generation(name: str) -> int:
    found = re.match(r"sm_(\d+)", name)
    return int(found[1]) if found else 0


class NvptxFeatures(Features):
    def required(self, opcode: Opcode) -> tuple[str, ...]:
        first = by_name(opcode, _FIRST_GENERATIONS)
        return (first,) if first else ()

    def missing(self, opcode: Opcode) -> tuple[str, ...]:
        """No generation's feature implies an earlier one's."""
        present = max(map(_generation, self.tables.features), default=0)
        return tuple(need for need in self.required(opcode) if 0 < present < _generation(need))

    def first_cpu(self, feature: str) -> str:
        return feature
