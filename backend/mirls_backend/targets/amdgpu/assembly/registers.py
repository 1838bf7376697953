"""The names of registers in assembly."""

from mirls_backend.tables import Register
from mirls_grammar.lazy_pattern import lazy_pattern

_NUMBERED = lazy_pattern(r"(sgpr|vgpr|agpr|ttmp)(\d+)")
_REACHING_VCC = lazy_pattern(r"sgpr(\d+)_(\d+)")
_SPECIAL = lazy_pattern(
    r"(vcc|exec|tba|tma|xnack_mask)(_lo|_hi)?|m0|src_(vccz|execz|scc|pops_exiting_wave_id)|src_flat_scratch_base_(lo|hi)"
)
_APERTURE = lazy_pattern(r"(src_(?:shared|private)_(?:base|limit))(?:_lo)?")
_RENAMED = {
    "flat_scr": "flat_scratch",
    "flat_scr_lo": "flat_scratch_lo",
    "flat_scr_hi": "flat_scratch_hi",
    "sgpr_null": "null",
    "sgpr_null64": "null",
    "lds_direct": "src_lds_direct",
}
_BANK = 256
"""The encoding has room for so many VGPRs. `S_SET_VGPR_MSB` supplies the rest of the number."""


def register_text(register: Register) -> str:
    """Empty for a register that assembly cannot name."""
    name = register.name
    if reaching := _REACHING_VCC.fullmatch(name):
        members = [*(f"s{number}" for number in range(int(reaching[1]), 106)), "vcc_lo", "vcc_hi"]
        return f"[{','.join(members[: int(reaching[2]) // 32])}]"
    if parts := _NUMBERED.findall(name):
        file, first = parts[0][0] if name[0] == "t" else name[0], int(parts[0][1])
        half = {"_lo16": ".l", "_hi16": ".h"}.get(name[-5:], "")
        if half and file != "v":
            return ""
        texts = [
            f"{file}[{start}:{start + len(parts) - 1}]" if parts[1:] else f"{file}{start}{half}"
            for start in (first % _BANK, first)
        ]
        return texts[0] if first < _BANK else "{} /*{}*/".format(*texts)
    if aperture := _APERTURE.fullmatch(name):
        return aperture[1]
    return name if _SPECIAL.fullmatch(name) else _RENAMED.get(name, "")
