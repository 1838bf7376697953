"""What moving a live range to another register must prove. They work like those in `conditions`."""

import re
from collections.abc import Mapping

from mirls_backend.analyses.free_registers import unsaved_units, widest
from mirls_backend.analyses.live_registers import (
    may_be_live_after,
    may_be_live_before,
    may_hide_edge,
    parts_of,
)
from mirls_backend.analyses.needed_parts import Effect, are_saves_to_come, is_extra, needed_parts
from mirls_backend.analyses.physical_liveness import physical_liveness
from mirls_backend.analyses.physical_ranges import PhysicalRange
from mirls_backend.analyses.special_registers import callee_saved_registers, has_prologue, reserved_registers
from mirls_backend.facets.overlaps import Overlaps
from mirls_backend.facets.renaming import Renaming
from mirls_backend.facets.reserved import Reserved
from mirls_backend.model import Function, Instruction, RegisterOperand, analysis
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import conditions
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.rewrites.spill_conditions import obstacle_to_new_slot
from mirls_backend.rewrites.values import overlap
from mirls_backend.tables import Register

_TAKE_ANY_REGISTER = frozenset({"COPY", "KILL", "IMPLICIT_DEF", "FAKE_USE", "SUBREG_TO_REG"})
_ABOUT_SLOTS = ("offset ", "rel_offset ", "restore ", "same_value ")
_NAME = re.compile(r"\$(\w+)")

Names = Mapping[Register, Register]
"""The new name of each register in a range."""


def liveness_known(function: Function, register: Register) -> None:
    """The `liveins:` lists, and the operands of calls and returns, tell where it holds a value."""
    conditions.no_errors(function)
    if not function.tracks_liveness:
        raise Unsafe("without `tracksRegLiveness`, it is not known which registers are live")
    if function.name.startswith("OUTLINED_FUNCTION_"):
        raise Unsafe("an outlined function shares its registers with its callers")
    for units, reason in _doubts(function):
        if units & register.units:
            raise Unsafe(reason)


def begins_and_ends_inside(span: PhysicalRange) -> None:
    """No caller or unwinder provides the value, and no caller gets it back."""
    function, needed = span.function, needed_parts(span.function)
    if span.live_ins and function.frame.info.get("savePoint") and not has_prologue(function):
        raise Unsafe("the `savePoint` was chosen for the registers that are free there now")
    for block, register in span.live_ins:
        if block is function.blocks[0] or not function.predecessors[block]:
            raise Unsafe(f"`${register.name}` already has its value where the function is entered")
        if block.is_landing_pad or "ehfunclet-entry" in block.attributes:
            raise Unsafe(f"`${register.name}` is live into `{block}`, which is entered by unwinding")
    for (block, gap), parts in span.held.items():
        for later in block.instructions[gap : gap + 1]:
            if later.opcode.is_return and parts & needed.at_exit:
                raise Unsafe(
                    f"the register is callee-saved, and the return on {line_of(later)} hands it back"
                )


def freely_named(span: PhysicalRange) -> None:
    """Each instruction takes the value from, or leaves it in, whichever register its operand names."""
    needed = needed_parts(span.function)
    for (instruction, index), register in span.sites.items():
        if reason := _reason_for_register(span.function, instruction, index):
            raise Unsafe(f"`${register.name}` on {line_of(instruction)} {reason}")
    for (block, gap), parts in span.held.items():
        readers = (
            each for each in block.instructions[gap : gap + 1] if needed.effect(each).fixed_reads & parts
        )
        earlier = block.instructions[max(gap - 1, 0) : gap]
        for each in (*readers, *(each for each in earlier if needed.effect(each).fixed_writes & parts)):
            raise Unsafe(f"the `{each.opcode.name}` on {line_of(each)} uses the register without an operand")


def target_agrees(span: PhysicalRange, register: Register) -> None:
    if obstacle := Renaming.of(span.function.target).obstacle_to_moving(
        span.function, register, span.stretch
    ):
        raise Unsafe(obstacle)


def unknown_to_unwinder(function: Function, register: Register) -> None:
    for units, directive in _unwinding_registers(function):
        if units & register.units:
            raise Unsafe(f"the CFI directive on {line_of(directive)} names `${register.name}`")


def not_reserved(function: Function, register: Register) -> None:
    whole = widest(function.target.tables, register)
    is_reserved = register.bit & reserved_registers(function).maybe or not register.is_allocatable
    if is_reserved or Reserved.of(function.target).was_reserved(function, whole):
        raise Unsafe(f"`${register.name}` may be reserved")


def callers_value_kept(span: PhysicalRange, register: Register) -> None:
    """If it is callee-saved, then it has been saved by then, or will be."""
    function = span.function
    callee_saved = callee_saved_registers(function)
    if callee_saved is None:
        raise Unsafe("it is not known which registers the function must preserve")
    if not any(each.units & register.units for each in callee_saved):
        return
    if are_saves_to_come(function) and not obstacle_to_new_slot(function):
        return
    if register.units & unsaved_units(function):
        raise Unsafe(f"`${register.name}` is callee-saved, and no prologue saves it")
    for each in span.stretch:
        if may_be_live_before(function, each, register) or may_be_live_after(function, each, register):
            raise Unsafe(f"`${register.name}` may hold another value on {line_of(each)}")


def not_live_meanwhile(span: PhysicalRange, register: Register) -> None:
    needed, parts = needed_parts(span.function), _all_of(span.function, register)
    for block, gap in span.ordered_gaps:
        if needed.gaps(block)[gap] & parts:
            where = f"after {line_of(block.instructions[gap - 1])}" if gap else f"at the start of `{block}`"
            raise Unsafe(f"`${register.name}` holds another value {where}")


def not_changed_meanwhile(span: PhysicalRange, register: Register) -> None:
    """By a result or a mask. Nor does it meet another operand where the two must differ."""
    needed, parts = needed_parts(span.function), _all_of(span.function, register)
    for instruction in span.stretch:
        effect = needed.effect(instruction)
        if span.is_live_across(instruction) and _changes(effect, register, parts):
            raise Unsafe(f"{line_of(instruction)} may change `${register.name}`")
        is_met = effect.named & parts or _changes(effect, register, parts) or effect.reads & parts
        if is_met and (
            span.is_live_across(instruction) or not _may_reuse(span.function, instruction, register)
        ):
            raise Unsafe(f"{line_of(instruction)} uses `${register.name}` too")


def encodable(span: PhysicalRange, names: Names) -> None:
    """Each instruction can name the new registers."""
    renamed: dict[Instruction, dict[int, Register]] = {}
    for (instruction, index), old in span.sites.items():
        described, new = instruction.opcode.operands, names[old]
        is_described = index < min(len(described), instruction.operation.explicit_count)
        wanted = described[index].register_class if is_described else None
        if wanted and not wanted.contains(new):
            raise Unsafe(
                f"the `{instruction.opcode.name}` on {line_of(instruction)} cannot name `${new.name}`"
            )
        renamed.setdefault(instruction, {})[index] = new
    for instruction, registers in renamed.items():
        if not Renaming.of(span.function.target).can_encode(instruction, registers):
            name = next(iter(registers.values())).name
            raise Unsafe(
                f"{line_of(instruction)} cannot be encoded with `${name}` beside its other registers"
            )


def _all_of(function: Function, register: Register) -> int:
    return parts_of(widest(function.target.tables, register))


def _changes(effect: Effect, register: Register, all_parts: int) -> bool:
    """A mask may preserve just the narrower register, but a result may clear the rest of the wider one."""
    return effect.writes & (parts_of(register) | all_parts & (effect.named | effect.fixed_writes)) != 0


def _reason_for_register(function: Function, instruction: Instruction, index: int) -> str | None:
    opcode, operand = instruction.opcode, instruction.register(index)
    assert operand is not None
    if instruction.is_bundled:
        return "is in a bundle"
    if instruction.is_inline_asm:
        return "belongs to inline assembly, whose text may name it"
    if opcode.is_call or opcode.is_return:
        return "may be fixed by the calling convention"
    if instruction.is_frame_code:
        return "is part of the prologue or epilogue"
    if opcode.name in _TAKE_ANY_REGISTER:
        return None if opcode.name != "COPY" or _is_accounted_for(instruction, operand) else "is implicit"
    if not _is_accounted_for(instruction, operand):
        return "is implicit"
    described = opcode.operands[index] if index < len(opcode.operands) else None
    has_class = operand.is_implicit or (described is not None and described.register_class is not None)
    # What such a pseudo turns into may count on a register that was chosen before allocation.
    is_obscure = opcode.is_pseudo and opcode.has_side_effects and not operand.is_implicit
    if (
        not has_class
        or (is_obscure and "renamable" not in operand.flags)
        or Renaming.of(function.target).is_particular(opcode, about_results=operand.is_def)
    ):
        return f"must meet more demands of `{opcode.name}` than a class tells"
    return None


def _is_accounted_for(instruction: Instruction, operand: RegisterOperand) -> bool:
    """Whether it is explicit, or only tells of the whole or a part of an explicit one."""
    explicit = (each for _, each in instruction.operation.physicals if not each.is_implicit)
    return not operand.is_implicit or (
        is_extra(instruction, operand) and any(overlap(operand, each) for each in explicit)
    )


def _may_reuse(function: Function, instruction: Instruction, register: Register) -> bool:
    """Whether its result may be in the register of an input."""
    opcode, target = instruction.opcode, function.target
    operands = [operand for _, operand in instruction.operation.physicals if operand.physical]
    is_simple = opcode.num_defs == 1 and not opcode.is_pseudo and Renaming.of(target).may_reuse_inputs
    meeting = [each for each in operands if each.physical and each.physical.units & register.units]
    return (
        (is_simple or opcode.name == "COPY")
        and bool(meeting)
        and all(not each.is_implicit and not each.is_undef for each in meeting)
        and all(each.physical and each.physical.units == register.units for each in meeting)
        and not any("early-clobber" in each.flags for each in operands)
        and not any(each.is_early_clobber for each in opcode.operands)
        and not any(Overlaps.of(target).forbidden(instruction))
        and not any(is_extra(instruction, each) and not each.is_def for each in operands)
    )


@analysis
def _doubts(function: Function) -> list[tuple[int, str]]:
    """The units whose liveness the text gets wrong or leaves open, each with the reason."""
    liveness, broken = physical_liveness(function), function.broken
    doubts = [
        (register.units, f"`${register.name}` is not known to be live where {line_of(reader)} reads it")
        for reader, _, register in liveness.undefined
    ]
    for block in function.blocks:
        if block in broken.successors or block in broken.live_ins or may_hide_edge(function, block):
            doubts.append((-1, f"it is not known where `{block}` leads, or what is live there"))
        for earlier in () if block.is_landing_pad else function.predecessors[block]:
            doubts += [
                (register.units, f"`${register.name}` is live into `{block}`, but not out of `{earlier}`")
                for register, _ in block.live_ins
                if not register.with_subregisters & liveness.live_out[earlier]
            ]
    return doubts


@analysis
def _unwinding_registers(function: Function) -> list[tuple[int, Instruction]]:
    """Those from which the unwinder computes the frame's address, or takes another register's value."""
    found = []
    for each in function.instructions():
        directive = each.operands[0].text if each.opcode.name == "CFI_INSTRUCTION" and each.operands else ""
        for name in () if directive.startswith(_ABOUT_SLOTS) else _NAME.findall(directive):
            if register := function.target.tables.register(name):
                found.append((register.units, each))
    return found
