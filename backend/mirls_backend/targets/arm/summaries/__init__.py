"""What each ARM opcode does and what its operands are, composed as `facets/arm_prose.py` describes."""

import re
from collections.abc import Sequence

from mirls_backend.facets.arm_prose import Composer, Families, Prose, respelt, updates_base
from mirls_backend.tables import Opcode
from mirls_backend.targets.arm.summaries import control, integer, lanes, memory, mve, vector
from mirls_backend.targets.arm.summaries.words import GLOSSARY, WORDS

_SCALARS = Families(WORDS, integer.FAMILIES, memory.FAMILIES, control.FAMILIES)
_VECTORS = Families(vector.VECTOR_WORDS, vector.FAMILIES)
_MVE = Families(mve.MVE_WORDS, mve.FAMILIES)
_RESPELT = (
    (r"tLDRS([BH])", r"LDRS\1r"),
    (r"t2((?:LD|ST)R[SBH]*T)", r"\1i8"),
    (r"(?:t2)?MOVsr([al])_glue", lambda found: f"{found[1].upper()}SRs1"),
    (r"t2MOVCC([alr][so][lr])", lambda found: f"MOVCC{found[1].upper()}"),
    (r"t2?B", "B_pred"),
    (r"(?:t2?)?(.*)", r"\1"),
)
_ORDINALS = ("", "second ", "third ", "fourth ")


def _letter(opcode: Opcode, index: int) -> str:
    held = opcode.operands[index].register_class
    found = re.match(r"(spr|hpr)|(d)(?:pr|pair|tri|quad)|m?(q)", held.name) if held else None
    return "R" if found is None else "S" if found[1] else "D" if found[2] else "Q"


_COMPOSER = Composer(GLOSSARY, _letter)


def _template(opcode: Opcode, roles: Sequence[str]) -> str:
    name = opcode.name
    if not name.startswith(("V", "MVE_")) and (template := _SCALARS.template(respelt(name, _RESPELT))):
        text, bar, operands = template.partition(" | ")
        rotated = ", after `rotation`" * ("rotation" in roles and "`rotation`" not in text)
        flags = "; it sets the condition flags if `flags set` is `$cpsr`" * ("flags set" in roles)
        return f"{text}{rotated}{flags}{bar}{operands}"
    listed = _VECTORS.template(name) or (_MVE.template(name[4:]) if name.startswith("MVE_") else "")
    return listed or lanes.template(opcode, "distance" in roles)


def _name_structure_operands(opcode: Opcode, roles: list[str]) -> None:
    """NEON's loads and stores have up to four vectors, or one tuple of them."""
    defined = used = 0
    for index, role in enumerate(roles):
        if role or opcode.operands[index].register_class is None:
            continue
        if _letter(opcode, index) == "R":
            roles[index] = "increment"
        elif index < opcode.num_defs:
            roles[index], defined = f"{_ORDINALS[defined % 4]}result:=Dd", defined + 1
        else:
            kind = "old value:passthru" if opcode.num_defs > ("updated base" in roles) else "vector:t"
            roles[index], used = f"{_ORDINALS[used % 4]}{kind}", used + 1


def _roles(opcode: Opcode, stated: Sequence[str]) -> list[str]:
    roles = list(stated)
    if opcode.name.endswith("_preidx"):
        roles[2:4] = "base", "offset" if opcode.name.startswith("t2") else "index"
    if opcode.name.startswith("PIC") and "base" in roles:
        roles[2] = "label"
    roles = [role or "updated base" * updates_base(opcode, index, roles) for index, role in enumerate(roles)]
    if len(roles) > 1 and roles[-2] == "loop counter":
        roles[-1] = "passthru"
    if re.match(r"V(LD|ST)\d", opcode.name):
        _name_structure_operands(opcode, roles)
    return roles


def prose(opcode: Opcode, stated: Sequence[str]) -> Prose:
    """`stated` has the role that the layout gives each operand."""
    return _COMPOSER.prose(opcode, _template(opcode, stated), _roles(opcode, stated))
