"""What tells an opcode from the others of its mnemonic, and how likely someone is to want it."""

from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.isa import IMAGE, Isa
from mirls_backend.targets.amdgpu.stems import marks, stem
from mirls_grammar.lazy_pattern import lazy_pattern

_MARKS = {
    "e32": "short form",
    "e64": "long form",
    "e96": "three words",
    "dpp": "DPP",
    "dpp8": "DPP8",
    "sdwa": "SDWA",
    "t16": "16-bit registers",
    "fake16": "32-bit registers",
    "nosdst": "writes only EXEC",
    "term": "terminator",
    "soft": "may be relaxed",
    "exact": "no helper lanes",
    "ec": "early-clobber result",
    "mac": "accumulates in place",
    "vgprcd": "accumulator in VGPRs",
    "twoaddr": "accumulates in place",
    "threeaddr": "separate result",
    "nsa": "separate address registers",
    "nortn": "no result",
    "w32": "wave32",
    "w64": "wave64",
    "agpr": "data in AGPRs",
    "mode": "writes only the mode",
}
_PARTS = {
    "SADDR": "scalar base",
    "SVS": "scalar base and vector offset",
    "ST": "constant address",
    "OFFSET": "no address register",
    "OFFEN": "offset in a VGPR",
    "IDXEN": "index in a VGPR",
    "BOTHEN": "index and offset in VGPRs",
    "ADDR64": "64-bit address",
    "VBUFFER": "for GFX12 and later",
    "RTN": "returns a value",
    "TFE": "with a status",
    "SGPR": "offset in an SGPR",
    "IMM": "with a constant",
}
_GENERATIONS = {"si": "GFX6", "ci": "GFX7", "vi": "GFX8 and GFX9", "gfx940": "gfx942"}
_IMAGE_SIZES = lazy_pattern(r"_V(\d+)_V(\d+)")
_COMMON = lazy_pattern(
    r"S_(MOV|AND|OR|XOR|ANDN2|LSHL|LSHR|CSELECT|AND_SAVEEXEC)_B(32|64)|S_(ADDC?|SUB|MUL|ASHR|CMP_(EQ|LG|LT|GT))_[IU]32"
    r"|S_(BRANCH|CBRANCH_(SCC|VCC|EXEC)\w+|WAITCNT|ENDPGM|NOP|LOAD_DWORD(X[24])?_IMM)|SI_(RETURN|CALL|IF|ELSE|END_CF)"
    r"|V_((MOV|AND|OR|XOR|CNDMASK|LSHLREV|LSHRREV)_B32|(ADD|SUB|MUL|MIN|MAX|FMAC?)_F32|(ADD|ADDC|ADD_CO|SUB|MUL_LO)_U32"
    r"|ASHRREV_I32|CMP_(EQ|NE|LT|GT)_[FIU]32)_e(32|64)|V_READFIRSTLANE_B32"
    r"|(GLOBAL|FLAT|SCRATCH|BUFFER)_(LOAD|STORE)_DWORD(X[24])?(_SADDR|_OFFEN|_OFFSET)?|DS_(READ|WRITE)_B(32|64)(_gfx9)?"
)


def _generations(opcode: Opcode) -> list[str]:
    return [mark for mark in marks(opcode) if mark.startswith("gfx") or mark in _GENERATIONS]


def form(opcode: Opcode) -> str:
    words = [_PARTS[part] for part in stem(opcode).split("_")[1:] if part in _PARTS]
    if sizes := _IMAGE_SIZES.search(opcode.name):
        words.append(f"{sizes[1]} data and {sizes[2]} address VGPRs")
    if not opcode.name.startswith("V_DUAL_"):
        words += [_MARKS[mark] for mark in marks(opcode) if mark in _MARKS]
    elif "_e96" in opcode.name:
        words.append(_MARKS["e96"])
    if generations := _generations(opcode):
        owner = _GENERATIONS.get(generations[-1], generations[-1])
        words.append(f"from {owner} on" if opcode.is_pseudo and owner != "gfx80" else f"encoding for {owner}")
    return ", ".join(words)


def is_common(opcode: Opcode) -> bool:
    return bool(_COMMON.fullmatch(opcode.name))


def is_for_the_assembler(isa: Isa, opcode: Opcode) -> bool:
    """Compilers write pseudos, except for images and dual issue, where they write this GPU's real opcodes."""
    if opcode.is_pseudo:
        return False
    if not (opcode.ts_flags & IMAGE or opcode.name.startswith("V_DUAL_")):
        return True
    if not (isa.generation and isa.target.is_cpu_known):
        return False
    generation = "".join(_generations(opcode)[-1:])
    if isa.generation >= 10:
        return not generation.startswith(f"gfx{isa.generation}")
    return generation not in (
        ("gfx90a",) if isa.has("gfx90a-insts") else ("", "vi" if isa.generation >= 8 else "si")
    )
