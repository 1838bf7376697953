"""Cache policies, buffer formats, image controls and export targets."""

from mirls_backend.source.wording import series
from mirls_backend.tables import Opcode
from mirls_backend.tables.versions import AMDGPU_PRINTS_GFX1250_SINCE, AMDGPU_TELLS_KINDS_OF_HINT_SINCE
from mirls_backend.targets.amdgpu.decoding.coding import Coding, keyed, listed, set_bits
from mirls_backend.targets.amdgpu.fields import DIMENSIONS, SCALE_OFFSET, VOLATILE
from mirls_backend.targets.amdgpu.isa import ATOMIC, GATHER4, SMEM, Isa

_SCOPES = {"CU": "compute unit", "SE": "shader engine", "DEV": "device", "SYS": "system"}
_HINTS = {
    "NT": "non-temporal",
    "HT": "high-temporal",
    "LU": "last use",
    "WB": "write-back",
    "RT_WB": "write-back",
    "BYPASS": "bypasses the caches",
    "NT_RT": "non-temporal in near caches, regular in far ones",
    "RT_NT": "regular in near caches, non-temporal in far ones",
    "NT_HT": "non-temporal in near caches, high-temporal in far ones",
    "NT_WB": "non-temporal in near caches, write-back in far ones",
    "RETURN": "returns the old value",
    "NT_RETURN": "non-temporal, returns the old value",
    "CASCADE_RT": "cascading",
    "CASCADE_NT": "cascading, non-temporal",
}
_BITS = {
    "glc": "globally coherent",
    "slc": "system-level coherent (streaming)",
    "dlc": "device-level coherent",
    "scc": "coherent with the system's caches",
    "nt": "non-temporal",
}
_NON_VOLATILE = 32


def _has_old_hints(isa: Isa) -> bool:
    return isa.tables.llvm_version < AMDGPU_TELLS_KINDS_OF_HINT_SINCE


def _kind_of_access(isa: Isa, opcode: Opcode) -> str:
    if opcode.ts_flags & ATOMIC or (opcode.is_pre_isel and "_ATOMIC_" in opcode.name):
        return "ATOMIC"
    is_store = opcode.may_store and (not opcode.may_load or "_FROM_LDS" in opcode.name or _has_old_hints(isa))
    return "STORE" if is_store else "LOAD"


def _temporal_hint(kind: str, hint: int, scope: int) -> str:
    """Empty for a reserved value."""
    if kind == "ATOMIC":
        cascading = ("CASCADE_RT", "CASCADE_RT", "CASCADE_NT", "CASCADE_NT") if scope >= 2 else ("",) * 4
        return ("", "RETURN", "NT", "NT_RETURN", *cascading)[hint]
    third = "BYPASS" if scope == 3 else "WB" if kind == "STORE" else "LU"
    return ("", "NT", "HT", third, "NT_RT", "RT_NT", "NT_HT", "NT_WB" * (kind == "STORE"))[hint]


def _scoped_policy(isa: Isa, opcode: Opcode, value: int) -> dict[str, str]:
    kind, hint, scope = _kind_of_access(isa, opcode), value & 7, value >> 3 & 3
    has_extras = isa.tables.llvm_version >= AMDGPU_PRINTS_GFX1250_SINCE
    parts = {}
    if value & SCALE_OFFSET and has_extras:
        parts["scale_offset"] = "the offset register counts elements, not bytes"
    if hint:
        name = _temporal_hint(kind, hint, scope)
        name = "RT_WB" if name == "WB" and _has_old_hints(isa) else name
        prefix = f"TH_{kind}_" * (bool(name) or kind == "ATOMIC")
        parts[f"th:{prefix}{name or hex(hint)}"] = _HINTS.get(name, "a reserved hint")
    if scope:
        short, whole = [*_SCOPES.items()][scope]
        parts[f"scope:SCOPE_{short}"] = f"{whole} scope"
    if value & _NON_VOLATILE and has_extras:
        parts["nv"] = "non-volatile"
    return parts


def policy_parts(isa: Isa, opcode: Opcode, value: int) -> dict[str, str]:
    """What assembly has for each bit that this GPU heeds, and its meaning."""
    if isa.generation >= 12:
        return _scoped_policy(isa, opcode, value)
    is_renamed = "gfx940-insts" in isa.features
    names = {
        1: "sc0" if is_renamed and not opcode.ts_flags & SMEM else "glc",
        2: "nt" if is_renamed else "slc",
    }
    if isa.generation >= 10:
        names[4] = "dlc"
    if "gfx90a-insts" in isa.features:
        names[16] = "sc1" if is_renamed else "scc"
    parts = {name: _BITS.get(name, "") for name in set_bits(value, names)}
    if _kind_of_access(isa, opcode) == "ATOMIC":
        meanings = {names[1]: _HINTS["RETURN"], "sc1": "system scope"}
    else:
        scope = {1: "workgroup scope", 16: "device scope", 17: "system scope"}.get(value & 17, "")
        meanings = {"sc0": scope, "sc1": scope}
    return {name: meanings.get(name, words) for name, words in parts.items()}


def cache_policies(isa: Isa, opcode: Opcode) -> Coding:
    is_scoped = isa.generation >= 12
    # A generic opcode carries these in its policy.
    extras = {64 if is_scoped else 8: "swizzled", VOLATILE: "volatile"}

    def meaning(value: int) -> str:
        parts = policy_parts(isa, opcode, value)
        words = ", ".join([*dict.fromkeys(parts.values()), *set_bits(value, extras)])
        return f"`{' '.join(parts)}`: {words}" if parts else words or "the default cache policy"

    values = (
        range(32)
        if is_scoped
        else (n for n in range(24) if len(policy_parts(isa, opcode, n)) == n.bit_count())
    )
    return Coding(meaning, [value for value in values if "reserved" not in meaning(value)])


_NUMBERS = {
    "UNORM": "unsigned, normalized to 0.0 to 1.0",
    "SNORM": "signed, normalized to -1.0 to 1.0",
    "USCALED": "unsigned, converted to float",
    "SSCALED": "signed, converted to float",
    "UINT": "unsigned integer",
    "SINT": "signed integer",
    "FLOAT": "float",
}
_LAYOUTS = (
    *("8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10", "10_10_10_2", "2_10_10_10"),
    *("8_8_8_8", "32_32", "16_16_16_16", "32_32_32", "32_32_32_32"),
)


def _unified_formats(generation: int) -> list[tuple[str, str]]:
    """From GFX10 on, the pairs of layout and number format that make sense are numbered from 1."""

    def exists(layout: str, number: str) -> bool:
        if layout.startswith("32"):
            return number in ("UINT", "SINT", "FLOAT")
        if "11" in layout:
            return generation == 10 or number == "FLOAT"
        if generation > 10 and layout == "10_10_10_2" and "SCALED" in number:
            return False
        return number != "FLOAT" or layout.startswith("16")

    return [(layout, number) for layout in _LAYOUTS for number in _NUMBERS if exists(layout, number)]


def _format(isa: Isa, value: int) -> tuple[list[str], str, str]:
    """The names in assembly, the layout and the number format."""
    if isa.generation >= 10:
        formats = _unified_formats(isa.generation)
        if not 0 < value <= len(formats):
            return ["BUF_FMT_INVALID"] * (value == 0), "", ""
        layout, number = formats[value - 1]
        return [f"BUF_FMT_{layout}_{number}"], layout, number
    odd = "SNORM_OGL" if isa.generation in (6, 7) else "RESERVED_6" if isa.generation else ""
    layout = ("INVALID", *_LAYOUTS, "RESERVED_15")[value & 15]
    number = (*[*_NUMBERS][:6], odd, "FLOAT")[value >> 4 & 7]
    names = [f"BUF_DATA_FORMAT_{layout}"] * (layout != "8" or value == 1) + [f"BUF_NUM_FORMAT_{number}"] * (
        number != "UNORM"
    )
    return names if number else [], layout, number


def format_text(isa: Isa, value: int) -> str:
    names = _format(isa, value)[0]
    return f"format:[{','.join(names)}]" if names else f"format:{value}"


def buffer_formats(isa: Isa) -> Coding:
    def meaning(value: int) -> str:
        _, layout, number = _format(isa, value)
        if layout not in _LAYOUTS or number not in _NUMBERS or not 0 < value < 128:
            return ""
        return f"`{format_text(isa, value)}`: {series(layout.split('_'))} bits, {_NUMBERS[number]}"

    return Coding(meaning, range(128))


DIMENSION_NAMES = ("1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY")
IMAGE_DIMENSIONS = listed(
    *(
        f"`dim:SQ_RSRC_IMG_{name}`: a {dimension.name} image"
        for name, dimension in zip(DIMENSION_NAMES, DIMENSIONS, strict=True)
    )
)


def channel_masks(opcode: Opcode) -> Coding:
    def meaning(value: int) -> str:
        channels = set_bits(value, {1: "x", 2: "y", 4: "z", 8: "w"})
        words = f"channel{'s' * (len(channels) > 1)} {series(channels)}" if channels else "no channel"
        if opcode.ts_flags & ATOMIC or "_ATOMIC_" in opcode.name:
            words = f"{32 * len(channels)} bits of data"
        elif opcode.ts_flags & GATHER4 and len(channels) == 1:
            words = f"gathers {words}"
        return f"`{'dmask:' * ('IMAGE' in opcode.name)}{value:#x}`: {words}" * (0 <= value < 16)

    return Coding(meaning, (15, 1, 3, 7, 2, 4, 8, 5, 6, 9, 10, 11, 12, 13, 14))


def export_targets(isa: Isa) -> dict[int, tuple[str, str]]:
    generation = isa.generation
    targets = {number: (f"mrt{number}", f"colour target {number}") for number in range(8)}
    targets[8] = "mrtz", "the depth target"
    targets |= {12 + n: (f"pos{n}", f"position {n}") for n in range(5 if generation >= 10 else 4)}
    if generation >= 10:
        targets[20] = "prim", "the primitive's connectivity"
    if generation >= 11:
        targets |= {21 + n: (f"dual_src_blend{n}", f"source {n} of dual-source blending") for n in (0, 1)}
    else:
        targets[9] = "null", "no target"
    if generation not in (11, 12):
        targets |= {32 + n: (f"param{n}", f"parameter {n}") for n in range(32)}
    return targets


def exports(isa: Isa) -> Coding:
    return keyed({number: f"`{name}`: {words}" for number, (name, words) in export_targets(isa).items()})
