"""The architecture versions and coprocessors that Hexagon's opcodes need."""

from mirls_backend.facets.features import Features
from mirls_backend.facets.layouts import by_name
from mirls_backend.tables import Opcode

# Of the vector opcodes it is known only that they need HVX, not which version of it.
_NEEDS = (
    (r"V6_\w+", ("hvx",)),
    (r"A7_\w+|M7_[dw]cmpy\w+", ("v67", "audio")),
    (r"S6_rol_\w+|J2_jumpr?[tf]pt", ("v60",)),
    (r"A6_vminub_RdP|M6_vabsdiffu?b|S6_v(splatrbp|trun[eo]hb_ppp)", ("v62",)),
    (r"A6_vcmpbeq_notany", ("v65",)),
    (r"F2_df(add|sub)|L6_memcpy|M2_mnaci|S2_mask", ("v66",)),
    (r"F2_df(max|min|mpy\w+)|M7_vdmpy\w*", ("v67",)),
    (r"L[24]_load[wd]_aq|S[24]_store[wd]_rl_\w+|R6_release_\w+|Y6_dm\w+", ("v68",)),
    (r"J2_(callrh|jumprh|unpause)", ("v73",)),
)


class HexagonFeatures(Features):
    def required(self, opcode: Opcode) -> tuple[str, ...]:
        return by_name(opcode, _NEEDS) or ()

    def missing(self, opcode: Opcode) -> tuple[str, ...]:
        # A hand-written file that names no CPU seldom troubles to name HVX.
        return tuple(need for need in super().missing(opcode) if self.tables.cpu or need != "hvx")

    def first_cpu(self, feature: str) -> str:
        return f"hexagon{feature}" if feature.startswith("v") else ""
