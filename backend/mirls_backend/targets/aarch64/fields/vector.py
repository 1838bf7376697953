"""The immediates of NEON, SVE and SME. A pseudo takes the ranges of the instruction that it becomes."""

from mirls_backend.facets.arm_family import SMALL_FLOAT, angles, byte_mask, scaled
from mirls_backend.facets.layouts import (
    Field,
    between,
    bit_pattern,
    by_name,
    immediate_positions,
    in_order,
    names,
)
from mirls_backend.facets.limits import among
from mirls_backend.tables import ImmediateRange, Opcode, Subtarget
from mirls_backend.targets.aarch64.elements import BITS, element_bits, real_opcode, scalable_access
from mirls_backend.targets.aarch64.fields.scalar import FRACTION_BITS, LEFT_SHIFT, mask

_PATTERNS = {
    31: "`all`: every element",
    0: "`pow2`: the largest power of two of elements that fits",
    **{
        value: f"`vl{count}`: {count} element{'s' * (count > 1)}, or none if the vector is shorter"
        for value, count in enumerate((*range(1, 9), 16, 32, 64, 128, 256), 1)
    },
    29: "`mul4`: the largest multiple of 4 elements that fits",
    30: "`mul3`: the largest multiple of 3 elements that fits",
}
_PATTERN = Field(
    "pattern",
    meanings=lambda value: _PATTERNS.get(value, f"`#{value}`: no element, since it names no pattern"),
    offered=tuple(_PATTERNS),
)
_MULTIPLIER = Field("multiplier", meanings=lambda value: f"`mul #{value}`", offered=range(1, 17))
_LANE, _AMOUNT, _ANY = Field("lane"), Field("amount"), Field()
_GROUP = Field("vectors", meanings=names("`vlx2`: two vectors", "`vlx4`: four vectors"))
_ONES_SHIFT = Field(
    "shift",
    limit=among(264, 272),
    meanings={256 + n: f"`msl #{n}`: shift left by {n}, filling with ones" for n in (8, 16)},
)
_NO_SHIFT = LEFT_SHIFT._replace(allowed=between(0, 0))


def _tile_words(value: int) -> str:
    tiles = ", ".join(f"za{tile}.d" for tile in range(8) if value >> tile & 1)
    return "`{za}`: all of ZA" if value == 255 else f"`{{{tiles}}}`"


def _either(*numbers: float) -> Field:
    return Field("constant", meanings=names(*(f"`#{each}`: a floating-point constant" for each in numbers)))


def _lengths(what: str, unit: int) -> Field:
    return Field(meanings=lambda value: f"{value * unit} * vscale bytes, in units of one {what}")


_BYTE_MASK = Field(
    "byte mask",
    meanings=lambda value: f"`#{byte_mask(value):#x}`: a byte of ones for each bit that is set",
    offered=(0, 255, *range(1, 255)),
)
_ROWS = (
    (r"(MOVI|MVNI|ORR|BIC)v\di(16|32)", [_ANY, LEFT_SHIFT]),
    (r"M(OV|VN)Iv.s_msl", [_ANY, _ONES_SHIFT]),
    (r"MOVID|MOVIv2d_ns", [_BYTE_MASK]),
    (r"FMOVv\df\d+_ns|F(DUP|CPY)_Z\w+", [SMALL_FLOAT]),
    (r".MOVv\w+_idx0", [Field("lane", between(0, 0))]),
    (r"PMOV_..._B", [Field("part", between(0, 0))]),
    (r"FMOV..Highr", [Field("lane", between(1, 1))]),
    (r"INSv\w+|(LD|ST)(\di\d+\w*|AP1|L1)", [_LANE, _LANE]),
    (r"EXT_ZZI_CONSTRUCTIVE", [Field("start", between(0, 255))]),
    (r"(LUT|AES|PMOV|PEXT)\w+", [Field("part")]),
    (r"EXTQ?[v_]\w+", [Field("start")]),
    (r"(FCVTZ|[SU]CVTF)\w+", [FRACTION_BITS]),
    (r"(F|SQ)?CADD\w+", [angles(90, 270)]),
    (r"(F?CMLA|SQRDCMLAH|CDOT)\w*(_indexed|ZZZI_.)", [_LANE, angles(0, 90, 180, 270)]),
    (r"(F?CMLA|SQRDCMLAH|CDOT)\w+", [angles(0, 90, 180, 270)]),
    (r"(\w*(SHL[LU]?|SHR)|[SU]R?SRA|S[LR]I|ASR|LS[LR]|XAR)\w*", [_AMOUNT]),
    (r"(AND|EOR|ORR|DUPM)_ZI\w*", [mask(64)]),
    (r"PTRUES?_.|\w+_[XWZ]Pi\w+", [_PATTERN, _MULTIPLIER]),
    (r"WHILE.._CXX_.|CNTP_XCI_.", [_GROUP]),
    (r"(DUP_ZI|CPY_ZP.I)_B", [Field("", bit_pattern(8)), _NO_SHIFT]),
    (r"(DUP_ZI|CPY_ZP.I)_.", [Field("", bit_pattern(8)), LEFT_SHIFT]),
    (r"\w+_ZI_B\w*", [_ANY, _NO_SHIFT]),
    (r"\w+_ZI_\w+", [_ANY, LEFT_SHIFT]),
    (r"F(ADD|SUBR?)_ZP.I_\w+", [_either(0.5, 1.0)]),
    (r"FMUL_ZP.I_\w+", [_either(0.5, 2.0)]),
    (r"FM(AX|IN)(NM)?_ZP.I_\w+", [_either(0.0, 1.0)]),
    (r"(ADDVL|RDVLI)_X\w+", [_lengths("vector", 16)]),
    (r"ADDPL_XXI", [_lengths("predicate", 2)]),
    (r"MOVT(_TIZ\w*)?", [Field("part")]),
    (r"ZERO_M(_PSEUDO)?", [Field("tiles", meanings=_tile_words, offered=(255, *(1 << n for n in range(8))))]),
    (r"MOVT_(TIX|XTI)", [Field("offset", meanings=lambda value: f"byte {8 * value}, in units of 8")]),
    (r"\w+(lane\w*|_indexed|Idx|_ZZZI\w*)|DUPi\d+|DUPQ?_ZZI_.|.MOVv\w+|SM3TT\w+|BFDOT_ZZI", [_LANE]),
)


def _slices(name: str) -> int:
    """How many slices of ZA one step of an SME offset is."""
    stem, _, form = name.partition("_")
    if stem.startswith(("MOVA", "ZERO")):
        is_grouped = stem != "ZERO" and form.startswith("VG")
        return 1 if is_grouped else 4 if "4Z" in form else 2 if "2Z" in form else 1
    return 4 if stem.endswith(("MLALL", "MLSLL")) else 2 if stem.endswith(("MLAL", "MLSL")) else 1


def _matrix_fields(opcode: Opcode) -> dict[int, Field] | None:
    """An immediate after the register that selects a slice is its offset."""
    held = [operand.register_class.name if operand.register_class else "" for operand in opcode.operands]
    selector = next((i for i, name in enumerate(held) if name.startswith("matrixindex")), None)
    fields, places = {}, immediate_positions(opcode)
    if places[0] == opcode.num_defs and "_PSEUDO" in opcode.name and len(held) > 1:
        fields[places.pop(0)] = Field("tile")
    elif selector is None and "TMOPA" not in opcode.name:
        return None
    for index in places:
        fields[index] = _slice_offset(_slices(opcode.name)) if index - 1 == selector else _LANE
    return fields


def _slice_offset(count: int) -> Field:
    def words(value: int) -> str:
        return f"`{count * value}:{count * value + count - 1}`: {count} slices, from {count * value} on"

    return Field("offset", meanings=words, offered=range(8)) if count > 1 else Field("offset")


def _tile_range(real: Opcode) -> ImmediateRange | None:
    """There are as many tiles as an element has bytes."""
    for operand in real.operands:
        if operand.register_class and operand.register_class.name.startswith("mpr"):
            return between(0, int(operand.register_class.name[3:] or 8) // 8 - 1)
    return None


def _ranged(tables: Subtarget, opcode: Opcode, fields: dict[int, Field]) -> dict[int, Field]:
    real = real_opcode(tables, opcode) or opcode
    twins = iter(immediate_positions(real))
    for index in immediate_positions(opcode):
        field, allowed = fields.get(index, _ANY), None
        if field.role == "tile":
            allowed = _tile_range(real)
        elif (twin := next(twins, None)) is not None:
            allowed = tables.immediate_range(real, twin)
        if allowed and real is not opcode:
            allowed = allowed._replace(is_verified=False)
        # The probes find no range for an offset that can only be 0.
        if field.role == "offset" and (element_bits(real.name) or 0) * _slices(real.name) >= 128:
            allowed = allowed or between(0, 0)
        fields[index] = field if field.allowed or field.limit else field._replace(allowed=allowed)
    return fields


def vector_fields(tables: Subtarget, opcode: Opcode, known: dict[int, Field]) -> dict[int, Field]:
    """`known` has the fields of its address."""
    fields = _matrix_fields(opcode) or in_order(opcode, by_name(opcode, _ROWS))
    return _ranged(tables, opcode, fields | known)


def _vector_lengths(count: int, each: int) -> Field:
    """It counts groups of `count` registers, of which each takes `each` * vscale bytes of memory."""

    def words(value: int) -> str:
        return f"`#{value * count}, mul vl`: {value * count * each} * vscale bytes"

    return Field("displacement", meanings=words)


def scalable_displacement(name: str) -> Field:
    if name.endswith("_ZA"):
        return scaled(1, (0, 15))
    if name.startswith(("LDR_", "STR_")):
        return _vector_lengths(1, 2 if name[4] == "P" else 16)
    access = scalable_access(name)
    if access is None:
        return scaled(1)
    memory = BITS[access["memory"]]
    if access["repeat"] or access["scattered"] or name.endswith("PZI"):
        return scaled({"RQ_": 16, "RO_": 32}.get(access["repeat"], memory // 8))
    element = BITS[access["element"]] if access["element"] else memory
    return _vector_lengths(int(access["group"] or access["count"] or 1), 16 * memory // element)
