"""What each AArch64 opcode does and what its operands are, composed as `facets/arm_prose.py` describes."""

import re
from collections.abc import Sequence

from mirls_backend.facets.arm_prose import Composer, Families, Prose, respelt, slots_of, updates_base
from mirls_backend.tables import Opcode
from mirls_backend.targets.aarch64.summaries import integer, memory, system
from mirls_backend.targets.aarch64.summaries.words import GLOSSARY, WORDS

_SCALARS = Families(
    WORDS,
    *(memory.TRANSFERS, integer.BRANCHES, integer.INTEGER, integer.FLOATING, system.PSEUDOS, system.SYSTEM),
    *(memory.ATOMICS, memory.BLOCKS, memory.TAGS, system.AUTHENTICATION, system.GENERIC),
)
_LETTERS = {"zpr": "Z", "ppr": "P", "pnr": "P", "fpr": "V", "dd": "V", "qq": "V"}
_SPELLINGS = (
    (r"((?:LD|ST)(?!UR)(?:TR|L?L?A?P?U?R|[AL]?XR))([BH])(i?)", r"\1\2\2\3"),
    (r"LDAPURi", "LDAPURWi"),
    (r"LDFMINMN(.)", r"LDFMINNM\1"),
    (r"(LDAPUR|STLUR)([bhsdq])i", lambda found: f"{found[1]}{found[2].upper()}i"),
    (r"(ST\w+G|STG)P(re|ost)Index", r"\1p\2"),
)
"""Irregular names, and how the families spell them. Those of `LDUR` and `STUR` are regular."""
_SPECIAL_ROLES = (
    (r"INSv\w+lane", -1, "source lane:lane"),
    (r"[SU]?BFM[WX]ri", -2, "rotation:immr"),
    (r"(GLD|SST)\w+_IMM|PRF\w+PZI", 2, "base:bases"),
    (r"BLRA_RVMARKER", -5, "marker"),
    (r"BLRA_RVMARKER", 0, "runtime:symbol"),
    (r"AUTPAC", 3, "new key:key"),
)


def _class(opcode: Opcode, index: int) -> str:
    held = opcode.operands[index].register_class
    return held.name if held else ""


def _letter(opcode: Opcode, index: int) -> str:
    name = _class(opcode, index)
    if opcode.is_pre_isel:
        return "R" if opcode.name == "G_ADD_LOW" else "V"
    return next((letter for start, letter in _LETTERS.items() if name.startswith(start)), "R")


_COMPOSER = Composer(GLOSSARY, _letter)


def _template(opcode: Opcode) -> str:
    held = {_class(opcode, index)[:3] for index in range(len(opcode.operands))}
    is_scalable = not held.isdisjoint(("zpr", "ppr", "pnr", "mpr", "ztr", "mat"))
    if not is_scalable and (template := _SCALARS.template(respelt(opcode.name, _SPELLINGS))):
        return template
    from mirls_backend.targets.aarch64.summaries import neon, sme, sve

    if not is_scalable and (template := neon.template(opcode)):
        return template
    return sve.template(opcode) or sme.FAMILIES.template(opcode.name.replace("_PSEUDO", ""))


def _role_by_class(opcode: Opcode, index: int, roles: Sequence[str]) -> str:
    name = _class(opcode, index)
    if name.startswith("mpr"):
        part = "tile" if name[3:] else "ZA"
        return f"new {part}:{part}" if index < opcode.num_defs else part
    is_updated = updates_base(opcode, index, roles)
    return "updated base" if is_updated else "slice" if name.startswith("matrix") else "ZT0" * (name == "ztr")


def _roles(opcode: Opcode, template: str, stated: Sequence[str]) -> list[str]:
    """Adds those that follow from an operand's class and from what the template leaves over."""
    roles = [role or _role_by_class(opcode, index, stated) for index, role in enumerate(stated)]
    inputs = [
        index for index in range(opcode.num_defs, len(roles)) if not roles[index] and _class(opcode, index)
    ]
    predicates = [index for index in inputs if _letter(opcode, index) == "P"]
    if opcode.name.endswith("_PPmP"):
        predicates = predicates[1:]
    governing = ("Pg",) if "`Pg`" in template else ("Pn:rows", "Pm:columns") if "rows and" in template else ()
    for index, role in zip(predicates, governing, strict=False):
        roles[index] = role
        inputs.remove(index)
    if " | " not in template and len(inputs) == len(slots_of(template)) + 1 and "`Pg`" in template:
        roles[inputs[0]] = "passthru"
    for pattern, index, role in _SPECIAL_ROLES:
        if re.fullmatch(pattern, opcode.name) and len(roles) > abs(index):
            roles[index] = role
    return roles


def prose(opcode: Opcode, stated: Sequence[str]) -> Prose:
    """`stated` has the role that the layout gives each operand."""
    template = _template(opcode)
    return _COMPOSER.prose(opcode, template, _roles(opcode, template, stated))
