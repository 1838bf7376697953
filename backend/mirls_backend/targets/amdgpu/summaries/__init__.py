"""What each opcode does, composed from its family, its types and its form.

Families match a stem. Their templates name operands plainly, and the backticks are added here.
"""

import re
from collections.abc import Mapping

from mirls_backend.facets.families import Families, sentence
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu import isa
from mirls_backend.targets.amdgpu.stems import marks, operation_at, stem
from mirls_backend.targets.amdgpu.summaries import (
    control,
    conversions,
    memory,
    pseudos,
    scalar,
    vector,
    waves,
)
from mirls_backend.targets.amdgpu.summaries.images import image_summary
from mirls_backend.targets.amdgpu.summaries.words import WORDS

_IN_A_LANE = Families(WORDS, vector.FAMILIES, conversions.FAMILIES)
_IN_THE_WAVE = Families(WORDS, scalar.FAMILIES, control.FAMILIES, waves.FAMILIES, pseudos.FAMILIES)
_OF_MEMORY = Families(WORDS, memory.FAMILIES)
_BY_WHOLE_NAME = {
    "S_SETPC_B64_return": "returns from the function, by jumping to the address in src0",
    "S_WAITCNT_lds_direct": "waits for the earlier loads that write straight to LDS",
    "V_MOV_B32_indirect_read": (
        "in each active lane, copies to vdst the VGPR that VGPR indexing puts in place of src0"
    ),
    "V_MOV_B32_indirect_write": (
        "in each active lane, copies src0 to the VGPR that VGPR indexing puts in place of vdst"
    ),
}
_GENERIC_TWINS = ("G_AMDGPU_CVT_", "G_AMDGPU_FFB")
# After an article or an adjective, `offset` or `mask` is just a word.
_WORD = re.compile(r"(?<![`\w])(?:(?:an|uniform|byte|the|its|given|bit) (?:offset|mask|ordering|size)\b|\w+)")
_BEFORE_VOWEL = re.compile(r"\ba (?=unsigned|8)")
_ORDINARY_WORDS = {"old", "data", "scope", "format", "high", "strategy"}
"""Operands have these names, but templates never mean them."""


def _described(families: Families, name: str, context: Mapping[str, str]) -> str:
    return next((template.format_map({**context, **words}) for template, words in families.matches(name)), "")


def _context(opcode: Opcode, names: tuple[str, ...]) -> dict[str, str]:
    """The words that depend on the operands, such as where a carry goes."""
    written = {register.name.removesuffix("_lo") for register in opcode.implicit_defs}
    mask = "sdst" if "sdst" in names else "VCC" if "vcc" in written else ""
    return {
        "mask": "src2" if "src2" in names else "VCC",
        "carry": mask and f"; the carry out goes to {mask}",
        "borrow": mask and f"; the borrow goes to {mask}",
        "verdict": " and ".join(filter(None, (mask, "EXEC" * ("exec" in written)))),
        "result": "sdst" if "sdst" in names else "vdst",
        "blocks": _blocks(opcode),
    }


def _blocks(opcode: Opcode) -> str:
    """A result with room for several products holds that many."""
    shape = re.match(r"V_MFMA_[FI](\d+)_(\d+)X(\d+)X", opcode.name)
    if shape is None or (result := opcode.operands[0].register_class) is None:
        return ""
    count = result.size_bits * 64 // (int(shape[1]) * int(shape[2]) * int(shape[3]))
    return f", for {count} independent blocks" if count > 1 else ""


def _dual_issue(opcode: Opcode, names: tuple[str, ...]) -> str:
    halves = []
    for half in "XY":
        mask = f"vsrc2{half}" if f"vsrc2{half}" in names else "VCC"
        text = _described(
            _IN_A_LANE,
            operation_at(opcode, half),
            {"mask": mask, "carry": "", "borrow": "", "result": "vdst"},
        )
        text = re.sub(r"\b(src[12])\b", r"v\1", text).replace(
            " imm", " immX" if half == "X" and "immX" in names else " imm"
        )
        halves.append(re.sub(r"\b(v?src\d|vdst)\b", rf"\1{half}", text))
    return (
        "issues two operations at once, in each active lane: X {}; Y {}".format(*halves)
        if all(halves)
        else ""
    )


def _arithmetic(opcode: Opcode, name: str, names: tuple[str, ...]) -> str:
    context = _context(opcode, names)
    if text := _described(_IN_THE_WAVE, name, context):
        return text
    if name.startswith(("S_", *_GENERIC_TWINS)):
        return _described(_IN_A_LANE, f"V_{name.removeprefix('S_').removeprefix('G_AMDGPU_')}", context)
    if context["carry"] and name.endswith(("ADD_I32", "SUB_I32", "SUBREV_I32")):
        name = name.replace("_I32", "_U32")  # The oldest mnemonics call a carry signed.
    if name.startswith("V_PK_"):
        text = _described(_IN_A_LANE, name.replace("_PK_", "_"), context)
        return text and f"in each active lane, and for both halves of packed operands, {text}"
    if "inreg" in marks(opcode) and name == "V_INTERP_P2_F32":
        name = "V_INTERP_P2_F32_INREG"
    text = _described(_IN_A_LANE, name, context)
    if (text and opcode.ts_flags & isa.DPP) or name.endswith("DPP_PSEUDO"):
        text += "; src0 is read from another lane (DPP)" * ("src0" in names)
    elif text and opcode.ts_flags & isa.SDWA:
        text += "; its operands may be single bytes or words of their registers (SDWA)"
    return text and f"in each active lane, {text}"


def summary(opcode: Opcode, names: tuple[str, ...]) -> str:
    """Empty for an opcode that belongs to no family. `names` are those of its operands."""
    name = stem(opcode)
    if name.startswith("IMAGE_"):
        text = image_summary(opcode, name)
    elif name.startswith("V_DUAL_"):
        text = _dual_issue(opcode, names)
    else:
        text = (
            _BY_WHOLE_NAME.get(opcode.name)
            or _described(_OF_MEMORY, memory.without_forms(name), {})
            or memory.memory_summary(opcode, name, names)
            or _arithmetic(opcode, name, names)
        )
    return text and _sentence(text, set(names) - _ORDINARY_WORDS)


def _sentence(text: str, names: set[str]) -> str:
    text = _WORD.sub(
        lambda word: f"`{word[0]}`" if word[0] in names else word[0], _BEFORE_VOWEL.sub("an ", text)
    )
    return sentence(text).replace(" * ", " \N{MULTIPLICATION SIGN} ")
