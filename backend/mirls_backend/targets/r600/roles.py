"""R600's operands: LLVM names those of ALU instructions, and the rest follow their family's layout."""

from mirls_backend.facets.roles import Roles
from mirls_backend.tables import Opcode

_SWIZZLE = "swizzle " * 4
_LAYOUTS = {
    ("VTX_READ_", "TEX_VTX_"): "result base displacement buffer",
    (
        "TEX_",
    ): f"result coordinates {_SWIZZLE}{'texel_offset ' * 3}{_SWIZZLE}resource sampler {'normalized ' * 4}",
    ("EG_ExportSwz", "R600_ExportSwz"): f"source export_type array_base {_SWIZZLE}instruction end_of_program",
    (
        "CF_ALU",
    ): "address kcache_bank kcache_bank kcache_mode kcache_mode kcache_line kcache_line count enabled",
    ("RAT_WRITE_CACHELESS_",): "source address end_of_program",
    ("LITERALS",): "literal literal",
    ("MOV_IMM_I32",): "result literal",
}


class R600Roles(Roles):
    def roles(self, opcode: Opcode) -> tuple[str, ...]:
        layout = next(
            (names.split() for starts, names in _LAYOUTS.items() if opcode.name.startswith(starts)), []
        )
        if len(layout) == len(opcode.operands):
            return tuple(layout)
        names = {index: name for name, index in self.tables.named_operands(opcode).items()}
        return tuple(names.get(index, role) for index, role in enumerate(super().roles(opcode)))
