"""What a vector instruction needs of `vtype` and `vl`, and what a setting fails to give it."""

from mirls_backend.facets.layouts import Layouts
from mirls_backend.model import Function, Instruction, analysis
from mirls_backend.tables.versions import RISCV_MOVES_NEED_A_TYPE_SINCE
from mirls_backend.targets.riscv.vector_stage import SETTERS, reads_type
from mirls_backend.targets.riscv.vector_state import (
    EVERY_ELEMENT,
    FROM_REGISTER,
    Setting,
    keeps_length,
    length_in_words,
    length_set_by,
    type_set_by,
)
from mirls_backend.targets.riscv.vector_types import Shape, VectorType
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

_HAS_OWN_WIDTH = lazy_pattern(r"PseudoV[LS]S?(SEG\d)?E\d+(FF)?_V")
_TOUCHES_FIRST_ELEMENT = ("PseudoVMV_S_X", "PseudoVFMV_S_", "PseudoVMV_X_S", "PseudoVFMV_F")
_SPLATS = ("PseudoVMV_V_X", "PseudoVMV_V_I", "PseudoVFMV_V_F")
_SLIDES = ("PseudoVSLIDEUP_", "PseudoVSLIDEDOWN_")
_WRITES_A_MASK = ("PseudoVMS", "PseudoVMF", "PseudoVMADC")
_HAS_TILES = ("PseudoSF_MM", "PseudoSF_VT", "PseudoSF_VLTE", "PseudoSF_VSTE", "PseudoSF_VSET")
_ANY = range(-4, 11)


class Needs(NamedTuple):
    shape: Shape | None = None
    """As the instruction states it; None if any legal type will do."""
    widths: range = _ANY
    groupings: range = _ANY
    is_by_ratio: bool = False
    length: int | None = None
    is_length_loose: bool = False
    """Whether all that matters is if it is 0."""
    keeps_tail: bool = False
    keeps_inactive: bool = False


def needs_of(function: Function, instruction: Instruction) -> Needs | None:
    """None if it does not depend on the vector state."""
    opcode, layouts = instruction.opcode, Layouts.of(function.target)
    if opcode.name in SETTERS:
        made = type_set_by(instruction)
        return Needs(made.shape, is_by_ratio=True) if made and keeps_length(instruction) else None
    position = layouts.position(opcode, "element width") if opcode.name.startswith("Pseudo") else None
    if position is None or opcode.name.startswith(_HAS_TILES):
        is_move = opcode.name == "COPY" or opcode.name.startswith("VMV")
        is_exempt = is_move and function.target.tables.llvm_version < RISCV_MOVES_NEED_A_TYPE_SINCE
        is_reader = not (is_exempt or opcode.is_meta or opcode.is_call or opcode.name == "BUNDLE")
        return Needs() if is_reader and reads_type(instruction) else None
    width = instruction.immediate(position)
    if width not in (0, 3, 4, 5, 6):
        return Needs()
    length_at, policy_at = layouts.position(opcode, "vector length"), layouts.position(opcode, "policy")
    length = instruction.immediate(length_at) if length_at else None
    needs = _by_kind(function, instruction, width, length if length is not None and length >= -1 else None)
    policy = instruction.immediate(policy_at) if policy_at else None
    if policy is None or not _has_old_value(instruction) or opcode.name.startswith(_WRITES_A_MASK):
        return needs
    has_inactive = opcode.name.endswith("_MASK") and "RED" not in opcode.name
    return needs._replace(keeps_tail=not policy & 1, keeps_inactive=has_inactive and not policy & 2)


def _has_old_value(instruction: Instruction) -> bool:
    old = next(
        (instruction.register(use) for use, result in instruction.operation.ties.items() if not result), None
    )
    return bool(old and old.reads and old.text != "$noreg")


def _by_kind(function: Function, instruction: Instruction, width: int, length: int | None) -> Needs:
    """Merging two instructions may drop an `undef`, so what llc allows only with one is allowed without."""
    name, shape = instruction.opcode.name, Shape.of(width or 3, instruction.opcode.ts_flags >> 8)
    same_width, same_grouping = range(shape.width, shape.width + 1), range(shape.grouping, shape.grouping + 1)
    wider = range(shape.width, 7)
    if not width or _HAS_OWN_WIDTH.match(name):
        return Needs(shape, is_by_ratio=True, length=length)
    if name.startswith(_TOUCHES_FIRST_ELEMENT):
        is_insert = "_S_" in name[:13]
        return Needs(shape, wider if is_insert else same_width, length=length, is_length_loose=True)
    if length == 1 and name.startswith(_SPLATS + _SLIDES):
        widths = wider if name.startswith(_SPLATS) else same_width
        return Needs(shape, widths, range(-3, max(shape.grouping, 0) + 1), length=1, is_length_loose=True)
    if name.startswith("PseudoVMV_V_V") and function.has_no_virtuals:
        # A lowered copy takes its operands from the instruction that made the value, however loose that was.
        return Needs(shape, groupings=same_grouping)
    return Needs(shape, same_width, same_grouping, length=length)


def shortfall(function: Function, needs: Needs, setting: Setting) -> tuple[str, str] | None:
    """What is needed and what is set, in words, if the width, the grouping or the length is wrong."""
    if needs.shape and setting.type:
        shape = setting.type.shape
        if needs.is_by_ratio and shape.ratio != needs.shape.ratio:
            return f"as many elements to a group as `{needs.shape}` has", f"`{shape}`"
        if shape.width not in needs.widths or shape.grouping not in needs.groupings:
            is_width_alone = needs.groupings is _ANY
            return f"`e{1 << needs.shape.width}`" if is_width_alone else f"`{needs.shape}`", f"`{shape}`"
    if needs.length is None or setting.length is None or _has_length(function, needs, setting.length):
        return None
    return f"the length {length_in_words(needs.length)}", f"the length {length_in_words(setting.length)}"


def broken_policy(needs: Needs, made: VectorType) -> tuple[str, str] | None:
    if needs.keeps_tail and made.is_tail_agnostic:
        return "`tu` to keep its tail", "`ta`"
    if needs.keeps_inactive and made.is_mask_agnostic:
        return "`mu` to keep its inactive elements", "`ma`"
    return None


def _has_length(function: Function, needs: Needs, length: int) -> bool:
    if length == needs.length:
        return True
    if length == FROM_REGISTER:
        return needs.is_length_loose or _may_have_constant_in_register(function)
    if needs.is_length_loose:
        return (length == 0) == (needs.length == 0)
    # If llc is told the size of the registers, which the file need not show, it counts the elements itself.
    is_count = needs.length == EVERY_ELEMENT and length.bit_count() == 1
    return is_count and needs.shape is not None and length << needs.shape.ratio >= _least_bits(function)


@analysis
def _least_bits(function: Function) -> int:
    features = function.target.tables.features if function.target.is_cpu_known else ()
    return max((1 << n for n in range(5, 17) if f"zvl{1 << n}b" in features), default=32)


@analysis
def _may_have_constant_in_register(function: Function) -> bool:
    """As `li` leaves one, and a `vsetvli` of a constant length. llc sees through the second."""
    asked = {
        o.text for each in function.instructions() if each.opcode.name in SETTERS for o in each.operands[1:2]
    }
    for instruction in function.instructions():
        result, name = instruction.register(0), instruction.opcode.name
        if not result or result.is_dead or result.text == "$x0" or not function.is_sound(instruction):
            continue
        if name in SETTERS and length_set_by(instruction) != FROM_REGISTER:
            return True
        is_li = name == "ADDI" and instruction.operands[1].text == "$x0"
        if is_li and result.text in asked and (instruction.immediate(2) or 0) < 32:
            return True
    return False
