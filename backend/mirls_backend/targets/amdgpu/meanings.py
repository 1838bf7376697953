"""Which coding each immediate of an opcode has."""

from mirls_backend.facets.limits import Limit
from mirls_backend.model import Instruction
from mirls_backend.source.wording import series
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.constants import Constants, Source
from mirls_backend.targets.amdgpu.decoding import lanes, memory, sources
from mirls_backend.targets.amdgpu.decoding.coding import Coding, counted, listed, set_bits, switch
from mirls_backend.targets.amdgpu.decoding.control import ROUNDINGS, control_coding, mode_written
from mirls_backend.targets.amdgpu.decoding.waiting import value_at
from mirls_backend.targets.amdgpu.fields import (
    MATRIX_FORMATS,
    SCALE_FORMATS,
    SDWA_PARTS,
    SDWA_UNUSED,
    element_bytes,
)
from mirls_backend.targets.amdgpu.isa import SMEM, Isa
from mirls_backend.targets.amdgpu.stems import stem
from mirls_grammar.lazy_pattern import lazy_pattern

_SWITCHES = {
    "a16": "the address has 16-bit components",
    "compr": "each source holds two 16-bit values",
    "d16": "the data has 16-bit components",
    "da": "the image is an array",
    "gds": "uses the global data share, not LDS",
    "high": "uses the high half of the attribute",
    "idxen": "the index is used",
    "IsAsync": "the transfer is asynchronous",
    "lwe": "a further register says whether the level of detail was too fine",
    "matrix_a_reuse": "hints that neighbouring instructions share matrix A",
    "matrix_b_reuse": "hints that neighbouring instructions share matrix B",
    "swz": "the buffer may be swizzled, so accesses are not merged",
    "tfe": "a further register says whether the fetch failed",
    "unorm": "the coordinates are in texels, not from 0 to 1",
    "vm": "EXEC tells which pixels are valid",
}
_TYPE = lazy_pattern(r"(B?F|[BIU]|FP)\d+")
_PARTS = ("byte 0", "byte 1", "byte 2", "byte 3", "the low word", "the high word", "all 32 bits")
_FORMATS = listed(*(f"`{name}`: {words}" for name, words in MATRIX_FORMATS.items()))
_SCALES = listed(*(f"`{name}`" for name in SCALE_FORMATS))
_ROWS = listed("the scales are in lanes 0 to 15", "the scales are in lanes 16 to 31")
_PARAMETERS = listed("`p10`: vertex 1 less vertex 0", "`p20`: vertex 2 less vertex 0", "`p0`: vertex 0")
_FIXED = {
    **{name: switch(name, effect) for name, effect in _SWITCHES.items()},
    **dict.fromkeys(
        ("dst_sel", "src0_sel", "src1_sel"),
        listed(*(f"`{name}`: {part}" for name, part in zip(SDWA_PARTS, _PARTS, strict=True))),
    ),
    "dst_unused": listed(*(f"`{name}`: {words}" for name, words in SDWA_UNUSED.items())),
    "omod": listed(
        "no scaling",
        "`mul:2`: the result times 2",
        "`mul:4`: the result times 4",
        "`div:2`: the result halved",
    ),
    "bound_ctrl": Coding(
        lambda value: (
            "`bound_ctrl:1`: a lane whose source lane is missing or disabled reads 0"
            if value
            else "off: a lane whose source lane is missing or disabled is not written"
        ),
        (0, 1),
    ),
    "fi": Coding(
        lambda value: "`fi:1`: inactive lanes are read too" if value in (1, 0xEA) else "off", (0, 1)
    ),
    "row_mask": lanes.enabled("row_mask", "row"),
    "bank_mask": lanes.enabled("bank_mask", "bank"),
    "dpp8": lanes.EIGHT_LANES,
    "dim": memory.IMAGE_DIMENSIONS,
    "attr": Coding(lambda value: f"`attr{value}`" * (0 <= value < 64)),
    "attrchan": listed(*(f"`{name}`: component {number}" for number, name in enumerate("xyzw"))),
    "byte_sel": listed(*_PARTS[:4]),
    "en": Coding(
        lambda value: f"exports {series(set_bits(value, {1: 'x', 2: 'y', 4: 'z', 8: 'w'})) or 'nothing'}",
        range(15, -1, -1),
    ),
    "waitexp": Coding(lambda n: f"`wait_exp:{n}`: {_at_most(n, 7, 'export or parameter load')}", range(8)),
    "waitvdst": Coding(lambda n: _at_most(n, 15, "vector ALU result"), range(16)),
    "waitvsrc": listed("waits until vector memory instructions have read their VGPRs", "no wait"),
    "matrix_a_fmt": _FORMATS,
    "matrix_b_fmt": _FORMATS,
    "matrix_a_scale": _ROWS,
    "matrix_b_scale": _ROWS,
    "matrix_a_scale_fmt": _SCALES,
    "matrix_b_scale_fmt": _SCALES,
    "round": listed(*ROUNDINGS),
    "strategy": listed("the target's choice", "a loop over the active lanes", "DPP"),
    "killvalue": Coding(
        lambda value: f"acts on the lanes where `src` is {'true' if value else 'false'}", (0, -1)
    ),
}
_LANE_GROUPS = listed(
    "each lane uses its own part of B",
    "all lanes use lanes 0 to 31 of B",
    "all lanes use lanes 32 to 63 of B",
    "B is rotated down by 16 lanes",
    *(f"all lanes use lanes {first} to {first + 15} of B" for first in range(0, 64, 16)),
)


def _at_most(count: int, most: int, noun: str) -> str:
    return (
        "no wait"
        if count >= most
        else f"waits until at most {counted(count, noun)} remain{'s' * (count == 1)}"
    )


def meaning(isa: Isa, instruction: Instruction, index: int, limit: Limit | None) -> str:
    opcode, value = instruction.opcode, value_at(isa, instruction, index)
    if value is None or (limit and not limit.accepts(value)):
        return ""
    if opcode.name.startswith("S_SETREG") and isa.name_at(opcode, index) == "imm":
        return mode_written(isa.value(instruction, "simm16"), value)
    found = coding(isa, opcode, index)
    return found.meaning(value) if found else ""


def _depends_on_gpu(opcode: Opcode, name: str) -> bool:
    is_message_or_register = opcode.name.startswith(("S_SENDMSG", "S_GETREG", "S_SETREG"))
    is_packed_word = is_message_or_register or stem(opcode) == "S_WAITCNT"
    return name in ("cpol", "cachepolicy", "format", "r128") or (
        is_packed_word and name in ("simm16", "src0")
    )


def coding(isa: Isa, opcode: Opcode, index: int) -> Coding | None:
    name = isa.name_at(opcode, index)
    if not name or (not isa.target.is_cpu_known and _depends_on_gpu(opcode, name)):
        return None
    if found := control_coding(isa, opcode, name):
        return found
    if source := Constants.of(isa.target).source(opcode.operands[index]):
        return sources.constants(isa, opcode, name, source)
    if name == "src1" and opcode.name.startswith("SI_KILL_F32"):
        return sources.constants(isa, opcode, name, Source("b32", "inline"))
    if name.endswith("_modifiers"):
        return sources.modifiers(isa, opcode, name)
    if name.startswith("offset"):
        return _offsets(isa, opcode, name)
    if name in ("cbsz", "abid", "blgp"):
        return _matrix_control(isa, opcode, name)
    return _FIXED.get(name) or _by_gpu_or_opcode(isa, opcode, name)


def _by_gpu_or_opcode(isa: Isa, opcode: Opcode, name: str) -> Coding | None:
    if name in ("cpol", "cachepolicy"):
        return memory.cache_policies(isa, opcode)
    if name == "clamp":
        return switch("clamp", _clamping(opcode))
    if name == "r128":
        return (
            _FIXED["a16"]
            if "r128-a16" in isa.features
            else switch(name, "the resource has 128 bits, not 256")
        )
    if name == "dmask":
        return memory.channel_masks(opcode)
    if name == "bitop3":
        return sources.truth_tables(has_two_inputs=opcode.name.startswith("V_DUAL_"))
    if name in ("vsrc", "src0") and opcode.name.startswith("V_INTERP_MOV"):
        return _PARAMETERS
    if name == "subreg":
        return Coding(lambda value: _subregister(isa, value))
    maker = {"dpp_ctrl": lanes.controls, "format": memory.buffer_formats, "tgt": memory.exports}.get(name)
    return maker(isa) if maker else None


def _subregister(isa: Isa, number: int) -> str:
    names = isa.tables.subregister_index_names
    return f"`{names[number - 1]}`" if 0 < number <= len(names) else ""


def _clamping(opcode: Opcode) -> str:
    operation = stem(opcode)
    if operation.startswith("V_CMP"):
        return "a NaN raises an exception" if "_F" in operation[-4:] else "no effect on the result"
    result = next((part for part in operation.split("_") if _TYPE.fullmatch(part)), "")
    if result in ("F16", "BF16", "F32", "F64"):
        return "the result is clamped to the range from 0.0 to 1.0"
    can_wrap = any(word in operation for word in ("ADD", "SUB", "MAD", "MUL", "DOT", "SAD", "WMMA"))
    return "the result saturates instead of wrapping" if can_wrap else "the result is clamped"


def _offsets(isa: Isa, opcode: Opcode, name: str) -> Coding | None:
    if opcode.name.startswith("DS_SWIZZLE"):
        return lanes.swizzles(isa)
    if opcode.name.startswith("DS_ORDERED_COUNT"):
        return Coding(_ordered_count)
    if name != "offset":
        return Coding(lambda value: f"{element_bytes(opcode) * (value % 256)} bytes")
    if opcode.ts_flags & SMEM and isa.generation in (6, 7):
        return Coding(lambda value: f"{4 * value} bytes")
    return None


def _ordered_count(value: int) -> str:
    effects = set_bits(value, {0x100: "releases the wave", 0x200: "the wave is done"})
    return "; ".join([f"{'swaps' if value & 0x1000 else 'adds to'} counter {value >> 2 & 63}", *effects])


def _matrix_control(isa: Isa, opcode: Opcode, name: str) -> Coding | None:
    if "F8F6F4" in opcode.name:
        return _FORMATS
    if opcode.name.startswith("V_SMFMAC"):
        return None
    if name == "cbsz":
        return listed("no broadcast", *(f"one block of A serves {2**size} blocks" for size in range(1, 5)))
    if name == "abid":
        return Coding(lambda value: f"block {value} of A is the one that is broadcast" * (value > 0))
    if "_F64_" in opcode.name:
        negated = {1: "A", 2: "B", 4: "C"}
        is_negation = "gfx940-insts" in isa.features
        return (
            Coding(lambda n: f"negates {series(set_bits(n, negated)) or 'nothing'}", range(8))
            if is_negation
            else None
        )
    return _LANE_GROUPS
