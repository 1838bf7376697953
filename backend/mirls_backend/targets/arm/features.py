"""Which CPU features an ARM opcode needs."""

from mirls_backend.facets.features import Features
from mirls_backend.tables import Opcode

_UNSTATED = frozenset({"thumb-mode", "v4t"})
"""Hand-written files return with `BX_RET` and mix in Thumb code, whatever architecture they name."""


class ArmFeatures(Features):
    def required(self, opcode: Opcode) -> tuple[str, ...]:
        return tuple(need for need in super().required(opcode) if need not in _UNSTATED)
