"""The real opcode that a pseudo is encoded as on a GPU. Nearly every opcode in MIR is such a pseudo."""

from mirls_backend.tables import Opcode
from mirls_backend.tables.versions import AMDGPU_LISTS_RENAMED_OPCODES_SINCE
from mirls_backend.targets.amdgpu.isa import D16_BUFFER, MATRIX, SDWA, Isa
from mirls_grammar.lazy_pattern import lazy_pattern

FAMILIES = {
    "si": "GFX6 and GFX7",
    "vi": "GFX8 and GFX9",
    "gfx80": "early GFX8",
    "sdwa": "GFX8",
    "sdwa9": "GFX9",
    "gfx9": "GFX9",
    "gfx90a": "gfx90a",
    "gfx940": "gfx942",
    "sdwa10": "GFX10",
    "gfx10": "GFX10",
    "gfx11": "GFX11",
    "gfx1170": "gfx1170",
    "gfx12": "GFX12",
    "gfx1250": "gfx1250",
    "gfx13": "GFX13",
}
"""Each family of encodings that the tables know, and whose it is."""


_RENAMED_IN_GFX9 = lazy_pattern(
    r"V_(ADDC?|SUBB?(REV)?)(_CO)?_U32_(e32|e64|dpp)|V_(DIV_FIXUP|FMA)_F16_gfx9\w+|V_INTERP_P2_F16|V_MAD_[FIU]16_e64"
)
_FLAGGED_AS_RENAMED = 1 << 44


def _is_renamed_in_gfx9(isa: Isa, opcode: Opcode) -> bool:
    if isa.tables.llvm_version < AMDGPU_LISTS_RENAMED_OPCODES_SINCE:
        return bool(opcode.ts_flags & _FLAGGED_AS_RENAMED)
    return bool(_RENAMED_IN_GFX9.fullmatch(opcode.name))


def _families(isa: Isa, opcode: Opcode) -> list[str]:
    """In order of preference."""
    generation, features = isa.generation, isa.features
    if opcode.ts_flags & SDWA:
        return {8: ["sdwa"], 9: ["sdwa9"], 10: ["sdwa10"]}.get(generation, [])
    is_unpacked = bool(opcode.ts_flags & D16_BUFFER) and "unpacked-d16-vmem" in features
    if is_unpacked or "_gfx80" in opcode.name:
        # Its 16-bit components take a register each, which other opcodes and GPUs do not agree on.
        return ["gfx80"] if is_unpacked and "_gfx80" in opcode.name else []
    refinements = {9: ("gfx940", "gfx90a"), 11: ("gfx1170",), 12: ("gfx1250",)}.get(generation, ())
    needs = {"gfx1170": "gfx11-7-insts"}
    own = [family for family in refinements if needs.get(family, f"{family}-insts") in features]
    if generation == 9:
        return [*own, "gfx9", "vi"] if own else ["gfx9" if _is_renamed_in_gfx9(isa, opcode) else "vi"]
    return [*own, "si" if generation < 8 else "vi" if generation == 8 else f"gfx{generation}"]


def real_opcode(isa: Isa, opcode: Opcode) -> Opcode | None:
    """None for a pseudo that is expanded instead, or that this GPU lacks. A real opcode is its own."""
    tables = isa.tables
    if not opcode.is_pseudo:
        return opcode if opcode.mnemonic else None
    if opcode.ts_flags & MATRIX and "_mac_" in opcode.name:
        opcode = tables.opcode(opcode.name.replace("_mac_", "_")) or opcode
    candidates = (tables.related(opcode, f"encoding-{family}") for family in _families(isa, opcode))
    return next(filter(None, candidates), None)


def real_opcodes(isa: Isa, opcode: Opcode) -> dict[str, Opcode]:
    """By family, on any GPU."""
    found = {family: isa.tables.related(opcode, f"encoding-{family}") for family in FAMILIES}
    return {family: real for family, real in found.items() if real}
