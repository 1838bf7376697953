"""Constants, conversions, comparisons and bit fields."""

from mirls_backend.checks.generic.requirements import (
    GENERIC_OPERAND,
    NOT_POINTER,
    NOT_VECTOR,
    POINTERS,
    SCALAR,
    SCALARS,
    TypeRequirements,
    TypeRules,
    same_size,
)
from mirls_backend.facets.generic_types import GenericTypes
from mirls_backend.model import FloatImmediate, Immediate, RegisterOperand, TypedImmediate, VirtualRegister
from mirls_backend.tables.versions import (
    ROUNDING_TAKES_VECTORS_SINCE,
    THREE_WAY_COMPARISON_NEEDS_TWO_BITS_SINCE,
    UNMERGE_CUTS_POINTER_VECTORS_SINCE,
)

RULES = TypeRules()


@RULES.of("G_CONSTANT", "G_FCONSTANT")
def _constant(it: TypeRequirements) -> None:
    result = it.shape(0, NOT_VECTOR)
    constant = it.operand(1, TypedImmediate) if it.name == "G_CONSTANT" else it.operand(1, FloatImmediate)
    if constant.bits != result.bits:
        it.fail(1, f"this constant has {constant.bits} bits, but {it.shown(0)}")


@RULES.of("G_VSCALE")
def _vscale(it: TypeRequirements) -> None:
    factor = it.operand(1, TypedImmediate)
    if factor.value % 2**factor.bits == 0:
        it.fail(1, "the factor of `G_VSCALE` cannot be 0", GENERIC_OPERAND)


@RULES.of("G_PHI")
def _phi(it: TypeRequirements) -> None:
    it.same_type([index for index, operand in enumerate(it.operands) if isinstance(operand, RegisterOperand)])


@RULES.of("G_BITCAST")
def _bitcast(it: TypeRequirements) -> None:
    result, source = it[0], it[1]
    it.relation(
        result.is_pointer == source.is_pointer, 0, 1, "cannot turn a pointer into anything else, or back"
    )
    it.relation(same_size(result, source), 0, 1, "keeps the size")
    if not GenericTypes.of(it.function.target).tells_kinds_apart:
        result, source = result.without_kind, source.without_kind
    it.relation(result != source, 0, 1, "must change the type (use `COPY`)")


@RULES.of("G_INTTOPTR", "G_PTRTOINT", "G_ADDRSPACE_CAST")
def _pointer_cast(it: TypeRequirements) -> None:
    result = it.shape(0, SCALARS if it.name == "G_PTRTOINT" else POINTERS)
    source = it.shape(1, SCALARS if it.name == "G_INTTOPTR" else POINTERS)
    it.same_lanes(0, 1)
    it.relation(result.address_space != source.address_space, 0, 1, "must change the address space")


@RULES.of("G_SEXT", "G_ZEXT", "G_ANYEXT", "G_FPEXT")
def _extension(it: TypeRequirements) -> None:
    result, source = it.shape(0, SCALARS), it.shape(1, SCALARS)
    it.same_lanes(0, 1)
    it.relation(result.element_bits > source.element_bits, 0, 1, "must widen its input")


@RULES.of("G_TRUNC", "G_TRUNC_SSAT_S", "G_TRUNC_SSAT_U", "G_TRUNC_USAT_U", "G_FPTRUNC")
def _truncation(it: TypeRequirements) -> None:
    result, source = it.shape(0, SCALARS), it.shape(1, SCALARS)
    it.same_lanes(0, 1)
    it.relation(result.element_bits < source.element_bits, 0, 1, "must narrow its input")


@RULES.of("G_SEXT_INREG")
def _extension_in_place(it: TypeRequirements) -> None:
    it.number(2, "width", 1, it[1].element_bits - 1)


@RULES.of("G_ASSERT_SEXT", "G_ASSERT_ZEXT")
def _extension_hint(it: TypeRequirements) -> None:
    _extension_in_place(it)
    result, source = (it.virtuals[operand.text] for operand in it.operands[:2])
    if not _keeps_home(result, source):
        it.fail(
            0,
            f"`{it.name}` cannot move a value: `{result}` must keep the class or bank of `{source}`",
            other=1,
        )


def _keeps_home(result: VirtualRegister, source: VirtualRegister) -> bool:
    if result.register_class:
        return result.register_class is source.register_class
    if result.bank and source.register_class:
        return result.bank.covers(source.register_class)
    return result.bank in (None, source.bank)


@RULES.of("G_ASSERT_ALIGN")
def _alignment_hint(it: TypeRequirements) -> None:
    if it.instruction.immediate(2) is not None:
        it.number(2, "alignment", 1)


@RULES.of("G_SELECT")
def _select(it: TypeRequirements) -> None:
    if it[1].is_vector:
        it.same_lanes(1, 0)


@RULES.of("G_ICMP", "G_FCMP")
def _comparison(it: TypeRequirements) -> None:
    it.same_lanes(0, 2)


@RULES.of("G_SCMP", "G_UCMP")
def _three_way_comparison(it: TypeRequirements) -> None:
    it.shape(1, SCALARS)
    if it.shape(0, SCALARS).element_bits < 2 and it.llvm_version >= THREE_WAY_COMPARISON_NEEDS_TWO_BITS_SINCE:
        it.fail(0, f"`{it.name}` gives -1, 0 or 1, which needs 2 bits, but {it.shown(0)}")
    it.same_lanes(0, 1)


@RULES.of("G_IS_FPCLASS")
def _float_class_test(it: TypeRequirements) -> None:
    it.shape(0, SCALARS)
    it.shape(1, SCALARS)
    it.same_lanes(0, 1)
    it.number(2, "set of classes", 0, 1023)


@RULES.of("G_LROUND", "G_LLROUND")
def _rounding(it: TypeRequirements) -> None:
    shape = NOT_POINTER if it.llvm_version >= ROUNDING_TAKES_VECTORS_SINCE else SCALAR
    it.shape(0, shape)
    if it.shape(1, shape).is_scalar:
        it.shape(0, SCALAR)
    it.same_lanes(0, 1)


@RULES.of("G_SHL", "G_LSHR", "G_ASHR", "G_ROTL", "G_ROTR")
def _shift(it: TypeRequirements) -> None:
    it.relation(it[1].is_vector == it[2].is_vector, 2, 1, "takes two vectors or two scalars")


@RULES.of("G_BSWAP")
def _byte_swap(it: TypeRequirements) -> None:
    if it[0].element_bits % 16:
        it.fail(0, f"`G_BSWAP` needs an even number of bytes, but {it.shown(0)}")


@RULES.of("G_SBFX", "G_UBFX")
def _bit_field(it: TypeRequirements) -> None:
    it.shape(0, NOT_VECTOR)


@RULES.of("G_EXTRACT")
def _extraction(it: TypeRequirements) -> None:
    part, whole = it[0].bits, it[1].bits
    it.relation(part < whole, 0, 1, "takes a part")
    _bit_offset(it, 2, whole - part, part)


@RULES.of("G_INSERT")
def _insertion(it: TypeRequirements) -> None:
    whole, part = it[0].bits, it[2].bits
    it.relation(part < whole, 2, 0, "puts in a part")
    _bit_offset(it, 3, whole - part, part)


def _bit_offset(it: TypeRequirements, index: int, highest: int, part: int) -> None:
    # llc looks only at where the part ends.
    if it.operand(index, Immediate).value > highest:
        it.fail(index, f"a part of {part} bits can start at bit {highest} at most", GENERIC_OPERAND)


@RULES.of("G_MERGE_VALUES")
def _merge(it: TypeRequirements) -> None:
    count = len(it.operands) - 1
    result, _ = it.shape(0, NOT_VECTOR), it.shape(1, NOT_VECTOR)
    part = it.same_input_type()
    it.relation(same_size(result, part, count), 0, 1, f"must fill its result with its {count} inputs")


@RULES.of("G_UNMERGE_VALUES")
def _unmerge(it: TypeRequirements) -> None:
    last = len(it.operands) - 1
    part, whole = it.same_type(range(last)), it[last]
    if part.is_vector:
        may_cast = whole.address_space is not None and it.llvm_version >= UNMERGE_CUTS_POINTER_VECTORS_SINCE
        keeps_elements = whole.is_vector and (it.agree(whole.element, part.element) or may_cast)
        it.relation(keeps_elements, last, 0, "cuts vectors only from a vector of the same elements")
    it.relation(same_size(whole, part, last), last, 0, f"must cut its whole input into {last} parts")


@RULES.of("G_UBSANTRAP")
def _trap(it: TypeRequirements) -> None:
    it.number(0, "kind", -128, 127)
