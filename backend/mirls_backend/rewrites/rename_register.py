"""Moves one live range of a physical register to another register."""

from collections.abc import Iterator

from mirls_backend.analyses.free_registers import unsaved_units
from mirls_backend.analyses.physical_ranges import PhysicalRange, counterpart, range_of
from mirls_backend.analyses.special_registers import callee_saved_registers, reserved_registers
from mirls_backend.facets.renaming import Renaming
from mirls_backend.model import Function, Instruction, RegisterOperand, analysis
from mirls_backend.rewrites import rename_conditions
from mirls_backend.rewrites.action import Offer, Refusal, action, attempt
from mirls_backend.rewrites.debug_values import follow_debug_values
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.tables import Register


@action(
    "rename-register",
    "Moves one live range of a physical register to a free register of its class.",
    is_ubiquitous=True,
)
def rename_register(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    reserved, spans = reserved_registers(function).maybe, []
    for index, operand in () if instruction.is_debug else instruction.operation.physicals:
        register = operand.physical
        if register and register.is_allocatable and not (operand.is_implicit or register.bit & reserved):
            spans.append(range_of(function, (instruction, index)))
    planned = _planned(function)
    for span in dict.fromkeys(spans):
        if span not in planned:
            planned[span] = attempt(f"Rename ${(span.whole or span.registers[0]).name}", _plan_any, span)
        yield planned[span]


@analysis
def _planned(function: Function) -> dict[PhysicalRange, Offer | Refusal]:
    return {}


def movable_whole(span: PhysicalRange) -> Register:
    """The register that holds the range. It is proved that nothing keeps the range there."""
    function, whole = span.function, span.whole
    if whole is None:
        raise Unsafe(
            f"no register holds all of `${span.registers[0].name}` and the others that it is used with"
        )
    rename_conditions.liveness_known(function, whole)
    for register in span.registers:
        rename_conditions.not_reserved(function, register)
    rename_conditions.begins_and_ends_inside(span)
    rename_conditions.freely_named(span)
    rename_conditions.unknown_to_unwinder(function, whole)
    rename_conditions.target_agrees(span, whole)
    return whole


def plan_choice(span: PhysicalRange, old: Register, new: Register) -> Rewrite:
    """`old` is one of the range's registers, and the others go to the same part or whole of `new`."""
    whole = movable_whole(span)
    for other in Renaming.of(span.function.target).alternatives(whole):
        if counterpart(whole, other, old) is new:
            return _plan(span, whole, other)
    if whole is old:
        raise Unsafe(f"`${new.name}` is not the same kind of register as `${old.name}`")
    raise Unsafe(f"`${old.name}` is used as a part of `${whole.name}`, and `${new.name}` is no such part")


def _plan_any(span: PhysicalRange) -> Rewrite:
    function, whole = span.function, movable_whole(span)
    unsaved, saved = unsaved_units(function), 0
    for register in callee_saved_registers(function) or ():
        saved |= register.units
    others = [
        each for each in Renaming.of(function.target).alternatives(whole) if not each.units & whole.units
    ]
    # One that has yet to be saved costs a store and a load.
    for other in sorted(others, key=lambda each: (each.units & unsaved != 0, each.units & saved != 0)):
        try:
            return _plan(span, whole, other)
        except Unsafe:
            continue
    if callee_saved_registers(function) is None:
        rename_conditions.callers_value_kept(span, whole)
    raise Unsafe(f"no other register that could take the place of `${whole.name}` is free for so long")


def _plan(span: PhysicalRange, whole: Register, other: Register) -> Rewrite:
    function = span.function
    rename_conditions.not_reserved(function, other)
    if other.units & whole.units:
        raise Unsafe(f"`${other.name}` overlaps `${whole.name}`")
    if not Renaming.of(function.target).is_spare(function, other):
        raise Unsafe(f"`${other.name}` cannot hold just any value here")
    rename_conditions.callers_value_kept(span, other)
    rename_conditions.not_live_meanwhile(span, other)
    rename_conditions.not_changed_meanwhile(span, other)
    rename_conditions.liveness_known(function, other)
    rename_conditions.unknown_to_unwinder(function, other)
    names = {}
    for old in span.registers:
        new = counterpart(whole, other, old)
        if new is None:
            raise Unsafe(f"`${other.name}` has no part like `${old.name}`")
        rename_conditions.not_reserved(function, new)
        names[old] = new
    rename_conditions.encodable(span, names)

    rewrite = Rewrite(function, f"Rename ${whole.name} to ${other.name}")
    for (instruction, index), old in span.sites.items():
        operand = instruction.operands[index]
        assert isinstance(operand, RegisterOperand)
        rewrite.set_operand(instruction, index, operand.with_register(names[old]))
    rewrite.live_ins |= {(block, old): names[old] for block, old in span.live_ins}
    rewrite.claims |= {*span.stretch, *span.gaps}
    follow_debug_values(rewrite, span, whole, other)
    return rewrite
