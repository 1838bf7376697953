"""What follows the operands of vector arithmetic."""

from collections.abc import Iterable

from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.symbols import Unprintable
from mirls_backend.tables.versions import AMDGPU_SELECTS_ONLY_RESULTS_SINCE
from mirls_backend.targets.amdgpu import isa
from mirls_backend.targets.amdgpu.assembly.line import Line, certain
from mirls_backend.targets.amdgpu.decoding.lanes import control_text, eight_lanes_text
from mirls_backend.targets.amdgpu.fields import (
    ABS,
    MATRIX_FORMATS,
    NEG,
    OP_SEL,
    OP_SEL_HI,
    SCALE_FORMATS,
    SDWA_PARTS,
    SDWA_UNUSED,
)

_OUTPUT_SCALES = {1: "mul:2", 2: "mul:4", 3: "div:2"}
_MATRIX_CHOICES = {
    "fmt": [*MATRIX_FORMATS],
    "scale": ("MATRIX_SCALE_ROW0", "MATRIX_SCALE_ROW1"),
    "scale_fmt": SCALE_FORMATS,
}


def modifiers(line: Line) -> list[str]:
    flags = line.opcode.ts_flags
    if flags & isa.SDWA:
        return _sub_word(line)
    if flags & isa.VINTERP:
        return [*line.flags("clamp"), *_selections(line), f"wait_exp:{line.value('waitexp')}"]
    if (
        "attr" in line
        and "op_sel" in line
        and (line.value("src0_modifiers") | line.value("src2_modifiers")) > NEG | ABS
    ):
        raise Unprintable
    table = line.value("bitop3") % 256
    words = [f"bitop3:{table if table <= 10 else hex(table)}"] if table else []
    words += [*_matrix_controls(line), *_selections(line), *_broadcasts(line)]
    words += [*line.numbers("scale_sel", "byte_sel"), *line.flags("high", "clamp"), *_output_scale(line)]
    return words + _lane_controls(line)


def _output_scale(line: Line) -> list[str]:
    return [_OUTPUT_SCALES[value]] if (value := line.value("omod")) in _OUTPUT_SCALES else []


def _sub_word(line: Line) -> list[str]:
    is_gfx8 = line.opcode.name.endswith("_vi")
    words = line.flags("clamp") if is_gfx8 or "vdst" in line else []
    words += [] if is_gfx8 else _output_scale(line)
    if "dst_sel" in line and not line.stem.endswith(("_FP8", "_BF8")):
        words.append(f"dst_sel:{line.among('dst_sel', SDWA_PARTS)}")
        words.append(f"dst_unused:{line.among('dst_unused', [*SDWA_UNUSED])}")
    return words + [
        f"{name}:{line.among(name, SDWA_PARTS)}" for name in ("src0_sel", "src1_sel") if name in line
    ]


def _listed(name: str, bits: Iterable[int], default: int = 0) -> list[str]:
    digits = [int(bit != 0) for bit in bits]
    return [f"{name}:[{','.join(map(str, digits))}]"] if set(digits) - {default} else []


def _selections(line: Line) -> list[str]:
    """`op_sel` and its like gather a bit from the modifiers of each source."""
    flags = line.opcode.ts_flags
    count = 3 if flags & (isa.WMMA | isa.SWMMAC) else sum(f"src{n}" in line for n in range(3))

    def bits(bit: int) -> list[int]:
        names = (f"src{n}_modifiers" for n in range(count))
        return [line.value(name) & bit if name in line else bit == OP_SEL_HI for name in names]

    if line.stem.startswith(("V_PERMLANE16", "V_PERMLANEX16")):
        return _listed("op_sel", bits(OP_SEL)[:2])
    if line.stem.startswith("V_MFMA_SCALE"):
        if "scale_src0_opsel" in line:
            raise Unprintable
        return _listed("op_sel", bits(OP_SEL)) + _listed("op_sel_hi", [*bits(OP_SEL_HI)[:2], 0], default=1)
    words = []
    if "op_sel" in line and not line.stem.startswith("V_CNDMASK"):
        has_result = flags & isa.SELECTS_RESULT_HALF and (
            line.opcode.num_defs or line.isa.tables.llvm_version < AMDGPU_SELECTS_ONLY_RESULTS_SINCE
        )
        words += _listed(
            "op_sel", bits(OP_SEL) + [line.value("src0_modifiers") & OP_SEL_HI] * bool(has_result)
        )
    if "op_sel_hi" in line:
        words += _listed("op_sel_hi", bits(OP_SEL_HI), default=int(flags & isa.PACKED != 0))
    for name, bit in (("neg_lo", NEG), ("neg_hi", ABS)):
        words += _listed(name, bits(bit)) if name in line else []
    return words


def _matrix_controls(line: Line) -> list[str]:
    words = [f"index_key:{key}"] if (key := line.value("index_key") & 7) else []
    for field, choices in _MATRIX_CHOICES.items():
        words += [
            f"{name}:{line.among(name, choices)}"
            for name in line.flags(f"matrix_a_{field}", f"matrix_b_{field}")
        ]
    return words + line.flags("matrix_a_reuse", "matrix_b_reuse")


def _broadcasts(line: Line) -> list[str]:
    if line.stem.startswith("V_MFMA_F64") and "gfx940-insts" in line.isa.features:
        return line.numbers("cbsz", "abid") + _listed("neg", (line.value("blgp") & bit for bit in (1, 2, 4)))
    return line.numbers("cbsz", "abid", "blgp")


def _lane_controls(line: Line) -> list[str]:
    words = [eight_lanes_text(line.value("dpp8"))] if "dpp8" in line else []
    if "dpp_ctrl" in line:
        control = line.value("dpp_ctrl")
        if (
            not Immediates.of(line.isa.target)
            .limits(line.opcode)[line.names.index("dpp_ctrl")]
            .accepts(control)
        ):
            raise Unprintable
        words.append(certain(control_text(line.isa, control)))
        words += [f"{name}:{line.value(name):#x}" for name in ("row_mask", "bank_mask")]
    return (
        words + ["bound_ctrl:1"] * bool(line.value("bound_ctrl")) + ["fi:1"] * (line.value("fi") in (1, 0xEA))
    )
