"""Vector arithmetic, in all its encodings."""

from mirls_backend.facets.symbols import Unprintable
from mirls_backend.targets.amdgpu import isa
from mirls_backend.targets.amdgpu.assembly.line import Line, vcc
from mirls_backend.targets.amdgpu.assembly.modifiers import modifiers
from mirls_backend.targets.amdgpu.decoding.sources import source_number
from mirls_backend.targets.amdgpu.fields import ABS, NEG, sext_bit
from mirls_backend.targets.amdgpu.stems import has_sign, marks, operation_at
from mirls_grammar.lazy_pattern import lazy_pattern

_SOURCES = ("src0", "src1", "src2", "imm", "idx", "scale_src0", "scale_src1")
_WITHOUT_SUFFIX = lazy_pattern(r"V_(DOT[24](ACC|C)|PK_FMAC|CVT_PK_F16_[BF]+P?8)\w*_gfx1\d+")
_MISPRINTED = ("V_CNDMASK_B32_dpp_gfx12", "V_CNDMASK_B32_dpp_gfx13")
"""llc puts the mask inside the modifiers of their `src1`."""
_PARAMETERS = ("p10", "p20", "p0")


def attribute(line: Line) -> str:
    return f"attr{line.value('attr') % 2**32}.{'xyzw'[line.value('attrchan') & 3]}"


def vector_text(line: Line) -> str:
    if line.stem.startswith("V_DUAL_"):
        return _dual_issue(line)
    results = line.texts("vdst", "sdst")
    if "attr" in line:
        sources = _interpolated(line)
    else:
        sources = [_source(line, name) for name in line.names if name in _SOURCES and _is_printed(line, name)]
    if not line.opcode.ts_flags & isa.VOP3:
        writes, reads = _implied_masks(line)
        results, sources = [*results, *writes], [*sources, *reads]
    if "sdst" in line and line.opcode.name.endswith("_sdwa_vi"):
        return line.joined(["vcc", *sources], modifiers(line))
    return line.joined(
        [*results, *sources], modifiers(line), _suffix(line) if "vdst" in line or "sdst" in line else ""
    )


def _is_printed(line: Line, name: str) -> bool:
    """An accumulator that must be the result is left out, except in a matrix product."""
    operation = line.stem
    if name == "src2" and operation.startswith("V_SMFMAC"):
        return False
    if (
        name == "src2"
        and operation.startswith(("V_CVT_SR_", "V_CVT_PK_FP8", "V_CVT_PK_BF8"))
        and "_SR_PK" not in operation
    ):
        return False
    if name == "src1" and operation.startswith("V_SWAP"):
        return False
    is_tied = line.opcode.operands[line.names.index(name)].tied_to is not None
    return name != "src2" or not is_tied or bool(line.opcode.ts_flags & (isa.WMMA | isa.MATRIX))


def _implied_masks(line: Line) -> tuple[list[str], list[str]]:
    """What a short encoding shows of VCC, among its results and among its sources."""
    opcode = line.opcode
    sizes = {"w32": "vcc_lo", "w64": "vcc"}
    mask = next((sizes[mark] for mark in marks(opcode) if mark in sizes), vcc(line.isa))
    if line.isa.generation < 10 and not (opcode.ts_flags & isa.VOPC or "CNDMASK_B32_e32" in opcode.name):
        mask = "vcc"
    writes = "sdst" not in line and any(register.name.startswith("vcc") for register in opcode.implicit_defs)
    reads = any(register.name.startswith("vcc") for register in opcode.implicit_uses)
    return [mask] * writes, [mask] * reads


def _suffix(line: Line) -> str:
    """An opcode with a single encoding has none."""
    flags, name = line.opcode.ts_flags, line.opcode.name
    if flags & isa.DPP:
        return "_e64_dpp" if flags & isa.VOP3 else "_dpp"
    if flags & isa.SDWA:
        return "_sdwa"
    if _WITHOUT_SUFFIX.fullmatch(name):
        return ""
    if flags & isa.VINTRP and not flags & isa.VOP3:
        return "_e32" * (line.isa.generation not in (6, 7))
    if flags & isa.VOP3:
        is_interpolation = line.stem.startswith("V_INTERP_") and "_e64" in name
        return "_e64" * (
            is_interpolation or ("_e64" in name and line.isa.tables.has_opcode(name.replace("_e64", "_e32")))
        )
    return "_e32" * ("_e32" in name)


def _source(line: Line, name: str) -> str:
    text, flags = line.text(name), line.opcode.ts_flags
    operation, bits = operation_at(line.opcode, name), line.value(f"{name}_modifiers")
    if "_MIX" not in operation if flags & isa.VOP3P else "dpp8" in line and not flags & isa.VOP3:
        return text
    if not has_sign(operation, source_number(name)) or (flags & isa.SDWA and operation.startswith("V_PK_")):
        if flags & isa.SDWA:
            return f"sext({text})" if bits & sext_bit(line.isa) else text
        if bits & (NEG | ABS | sext_bit(line.isa)):
            raise Unprintable
        return text
    if name == "src1" and bits & (NEG | ABS) and line.opcode.name.startswith(_MISPRINTED):
        raise Unprintable
    if bits & ABS:
        return f"{'-' * (bits & NEG)}|{text}|"
    return text if not bits & NEG else f"neg({text})" if line.is_number(name) else f"-{text}"


def _interpolated(line: Line) -> list[str]:
    first = "vsrc" if "vsrc" in line else "src0"
    weight = line.among(first, _PARAMETERS) if "_MOV_" in line.stem else _source(line, first)
    return [weight, attribute(line), *([_source(line, "src2")] if "src2" in line else [])]


def _dual_issue(line: Line) -> str:
    names = line.names[2:]
    middle = names.index("src0Y")
    halves = [
        [
            line.text(f"vdst{half}"),
            *(
                _source(line, name)
                for name in own
                if name.startswith(("src0", "vsrc", "imm")) and not name.endswith("_modifiers")
            ),
        ]
        for half, own in (("X", names[:middle]), ("Y", names[middle:]))
    ]
    # The tables have only the first mnemonic.
    second = operation_at(line.opcode, "Y").lower().replace("v_", "v_dual_", 1)
    second = second.replace("legacy", "dx9_zero").replace("dot2c", "dot2acc").replace("_u32", "_nc_u32")
    if not line.opcode.name.endswith("_gfx11"):
        second = second.replace("min_f32", "min_num_f32").replace("max_f32", "max_num_f32")
    return " ".join([line.joined(halves[0]), "::", second, ", ".join(halves[1]), *modifiers(line)])
