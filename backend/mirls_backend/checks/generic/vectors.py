"""Building, taking apart and reducing vectors."""

from mirls_backend.checks.generic.requirements import (
    GENERIC_OPERAND,
    NOT_VECTOR,
    SCALABLE,
    SCALAR,
    SCALARS,
    VECTOR,
    TypeRequirements,
    TypeRules,
)
from mirls_backend.facets.generic_types import GenericTypes
from mirls_backend.model import Immediate, ShuffleMask, TypedImmediate
from mirls_backend.tables.versions import (
    SCALABLE_VECTORS_HAVE_FIXED_PARTS_SINCE,
    SHUFFLE_NEEDS_VECTORS_SINCE,
    SPLAT_TAKES_POINTERS_SINCE,
    SUBVECTORS_MUST_FIT_SINCE,
)

RULES = TypeRules()


@RULES.of("G_BUILD_VECTOR")
def _build(it: TypeRequirements) -> None:
    result, count = it.shape(0, VECTOR), len(it.operands) - 1
    it.relation(it.agree(it.same_input_type(), result.element), 0, 1, "takes its result's elements")
    if count != result.lanes:
        it.fail(0, f"`G_BUILD_VECTOR` needs an input for each lane, but has {count} and {it.shown(0)}")


@RULES.of("G_BUILD_VECTOR_TRUNC")
def _build_truncating(it: TypeRequirements) -> None:
    result, _ = it.shape(0, VECTOR), it.shape(1, NOT_VECTOR)
    source = it.same_input_type()
    it.relation(source.bits > result.element_bits, 1, 0, "must narrow each input")


@RULES.of("G_CONCAT_VECTORS")
def _concatenation(it: TypeRequirements) -> None:
    result, _, count = it.shape(0, VECTOR), it.shape(1, VECTOR), len(it.operands) - 1
    if count < 2:
        it.fail(None, "`G_CONCAT_VECTORS` needs at least two inputs", GENERIC_OPERAND)
    part = it.same_input_type()
    adds_up = result.lanes == part.lanes * count and result.is_scalable == part.is_scalable
    it.relation(adds_up, 0, 1, f"must fill its result's lanes with its {count} inputs")


@RULES.of("G_SPLAT_VECTOR")
def _splat(it: TypeRequirements) -> None:
    result = it.shape(0, SCALABLE)
    source = it.shape(1, NOT_VECTOR if it.llvm_version >= SPLAT_TAKES_POINTERS_SINCE else SCALAR)
    it.relation(result.element_bits <= source.bits, 1, 0, "cannot widen its input")


@RULES.of("G_STEP_VECTOR")
def _steps(it: TypeRequirements) -> None:
    step = it.operand(1, TypedImmediate)
    if not 0 < step.value % 2**step.bits < 2 ** (step.bits - 1):
        it.fail(1, "the step of `G_STEP_VECTOR` must be positive", GENERIC_OPERAND)
    it.shape(0, SCALABLE)
    if it.shape(0, SCALARS).element_bits != step.bits:
        it.fail(1, f"this step has {step.bits} bits, but {it.shown(0)}")


@RULES.of("G_INSERT_SUBVECTOR")
def _subvector_insertion(it: TypeRequirements) -> None:
    _subvector(it, whole=0, part=2, position=3)


@RULES.of("G_EXTRACT_SUBVECTOR")
def _subvector_extraction(it: TypeRequirements) -> None:
    _subvector(it, whole=1, part=0, position=2)


def _subvector(it: TypeRequirements, whole: int, part: int, position: int) -> None:
    first_lane = it.operand(position, Immediate).value
    outer, inner = it.shape(whole, VECTOR), it.shape(part, VECTOR)
    it.relation(it.agree(outer.element, inner.element), part, whole, "keeps the type of the elements")
    if it.llvm_version < SUBVECTORS_MUST_FIT_SINCE:
        lanes = it[position - 1].lanes
        if first_lane and lanes % first_lane:
            it.fail(position, f"the first lane must divide the source's {lanes} lanes", GENERIC_OPERAND)
        return
    if outer.is_scalable > inner.is_scalable and it.llvm_version >= SCALABLE_VECTORS_HAVE_FIXED_PARTS_SINCE:
        # Where the part ends depends on `vscale`.
        it.number(position, "first lane", 0, outer.lanes - 1)
    else:
        it.relation(
            outer.is_scalable == inner.is_scalable, part, whole, "cannot mix fixed and scalable vectors"
        )
        it.relation(inner.lanes <= outer.lanes, part, whole, "works on a part of a vector")
        it.number(position, "first lane", 0, outer.lanes - inner.lanes)
    if first_lane % inner.lanes:
        it.fail(position, f"the first lane must be a multiple of the part's {inner.lanes}", GENERIC_OPERAND)


@RULES.of("G_SHUFFLE_VECTOR")
def _shuffle(it: TypeRequirements) -> None:
    mask = it.operand(3, ShuffleMask).lanes
    if it.llvm_version >= SHUFFLE_NEEDS_VECTORS_SINCE:
        it.shape(0, VECTOR)
        it.shape(1, VECTOR)
    result, source = it[0], it[1]
    it.relation(it.agree(result.element, source.element), 0, 1, "keeps the type of the elements")
    if len(mask) != (result.lanes or 1):
        it.fail(3, f"this mask has {len(mask)} lanes, but {it.shown(0)}")
    available = 2 * (source.lanes or 1)
    if max(mask) >= available:
        it.fail(3, f"lane {max(mask)} is past the {available} that the inputs have together", GENERIC_OPERAND)


@RULES.of("G_EXTRACT_VECTOR_ELT")
def _element_extraction(it: TypeRequirements) -> None:
    it.shape(0, NOT_VECTOR)
    it.shape(1, VECTOR)
    _lane_index(it, 2)


@RULES.of("G_INSERT_VECTOR_ELT")
def _element_insertion(it: TypeRequirements) -> None:
    it.shape(0, VECTOR)
    it.shape(2, NOT_VECTOR)
    _lane_index(it, 3)


def _lane_index(it: TypeRequirements, index: int) -> None:
    target = it.function.target
    bits = GenericTypes.of(target).vector_index_bits()
    if it[index].bits != bits:
        it.fail(index, f"a lane's index on {target.tables.name} is `s{bits}`, but {it.shown(index)}")


@RULES.of("G_VECREDUCE_SEQ_FADD", "G_VECREDUCE_SEQ_FMUL")
def _ordered_reduction(it: TypeRequirements) -> None:
    it.shape(0, SCALAR)
    it.shape(1, SCALAR)
    it.shape(2, VECTOR)


_REDUCED = ("FADD", "FMUL", "FMAX", "FMIN", "FMAXIMUM", "FMINIMUM", "ADD", "MUL", "AND", "OR", "XOR")


@RULES.of(*(f"G_VECREDUCE_{name}" for name in (*_REDUCED, "SMAX", "SMIN", "UMAX", "UMIN")))
def _reduction(it: TypeRequirements) -> None:
    it.shape(0, SCALAR)
