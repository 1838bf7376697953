"""What SystemZ's operands are for."""

import re
from functools import lru_cache

from mirls_backend.facets.roles import Roles
from mirls_backend.tables import Opcode
from mirls_backend.targets.systemz.addresses import addresses_of
from mirls_backend.targets.systemz.condition_codes import condition_of

# The roles of the immediates that are in no address and no condition, in order.
_IMMEDIATE_ROLES = (
    (r"R[INOX]SB.*", ("start bit", "end bit", "rotation")),
    (r"TM.*|ICM[HY]?|STCM[HY]?|CLM[HY]?|VGBM", ("mask",)),
    (r"VGM[BHFG]", ("start bit", "end bit")),
    (r"VLEI[BHFG]", ("value", "element index")),
    (r"V(L|ST)E(BR)?[BHFG]|V(GE|SCE)[FG]|VREP[BHFG]", ("element index",)),
    (r"V(L|ST)M?Align", ("alignment hint",)),
    (r"(MVC|CLC|[NOX]C)Imm", ("length minus 1",)),
    (r"ADJCALLSTACK(DOWN|UP)", ("call frame size", "")),
    (r"CL?[FG][EDX]BRA?|C[EDX]L[FG]BR|C[EDX][FG]BRA|FI[EDX]BRA?|L(ED|EX|DX)BRA", ("rounding mode",)),
    (r"VSLDB", ("byte count",)),
)


class SystemZRoles(Roles):
    def roles(self, opcode: Opcode) -> tuple[str, ...]:
        return roles_of(opcode)

    def may_be_absent(self, opcode: Opcode, index: int) -> bool:
        return roles_of(opcode)[index] in ("base", "index")


@lru_cache(maxsize=8192)
def roles_of(opcode: Opcode) -> tuple[str, ...]:
    roles = [
        "result" if index < opcode.num_defs else "target" if operand.kind == "pcrel" else ""
        for index, operand in enumerate(opcode.operands)
    ]
    for address in addresses_of(opcode):
        roles[address.base], roles[address.displacement] = "base", "displacement"
        if address.index is not None:
            roles[address.index] = "index"
        if address.length is not None:
            roles[address.length] = "length"
    if condition := condition_of(opcode):
        roles[condition.mask] = "CC mask"
        if condition.valid is not None:
            roles[condition.valid] = "CC valid"
    names = next((names for pattern, names in _IMMEDIATE_ROLES if re.fullmatch(pattern, opcode.name)), ())
    free = [i for i, operand in enumerate(opcode.operands) if operand.kind == "immediate" and not roles[i]]
    for index, name in zip(free, names, strict=False):
        roles[index] = name
    return tuple(roles)
