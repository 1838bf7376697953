"""Two loads or two stores at neighbouring addresses become one LDP or STP."""

from collections.abc import Iterator

from mirls_backend.analyses.memory import Location, has_same_base
from mirls_backend.model import Function, Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions, memory_conditions
from mirls_backend.rewrites.folding import delay_inputs, put_folded
from mirls_backend.rewrites.operations import build, opcode_named, without_kill
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import REACH, between, mentions
from mirls_backend.targets.aarch64.rewrites import access_conditions
from mirls_backend.targets.aarch64.rewrites.transfers import (
    Family,
    family_of,
    frame_flags,
    place_of,
    refuse_if_unwound_by_count,
)


@action("pair-accesses", "Joins two loads or two stores at neighbouring addresses into LDP or STP.")
def pair_accesses(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    family = family_of(instruction.opcode.name)
    place = place_of(function, instruction, family) if family and family.paired else None
    if family is None or place is None:
        return
    for partners in _partners(function, place, family):
        side = "above" if partners[0].displacement > place.displacement else "below"
        title = f"Pair with the address {side} into {family.paired}"
        outcomes = [attempt(title, _plan, function, family, title, place, each) for each in partners]
        yield next((each for each in outcomes if isinstance(each, Offer)), outcomes[0])


def _partners(function: Function, place: Location, family: Family) -> Iterator[list[Location]]:
    """For the address above and for that below, the nearest access before it and the nearest after it."""
    instructions, index = place.instruction.block.instructions, place.instruction.index
    found: dict[int, dict[bool, Location]] = {family.size: {}, -family.size: {}}
    alike = [
        each
        for each in instructions[max(index - REACH, 0) : index + 1 + REACH]
        if family_of(each.opcode.name) == family and function.is_sound(each)
    ]
    for each in sorted(alike, key=lambda each: abs(each.index - index)):
        other = place_of(function, each, family)
        if other and has_same_base(place, other) and other.displacement - place.displacement in found:
            found[other.displacement - place.displacement].setdefault(each.index > index, other)
    return ([*nearest.values()] for nearest in found.values() if nearest)


def _plan(function: Function, family: Family, title: str, one: Location, other: Location) -> Rewrite:
    first, second = sorted((one, other), key=lambda place: place.instruction.index)
    conditions.straight_line(function, first.instruction, second.instruction)
    conditions.inputs_unchanged(function, first.instruction, second.instruction, [first.base])
    for place in (first, second):
        memory_conditions.ordinary_access(place)
        conditions.only_location_attached(place.instruction)
        refuse_if_unwound_by_count(function, place.instruction)
    if frame_flags(first.instruction) != frame_flags(second.instruction):
        raise Unsafe("only one of the two is part of the prologue or epilogue")
    if family.verb == "LD":
        access_conditions.independent_loads(first.instruction, second.instruction)

    # A load is better early and a store late, so that way is tried first, and its obstacle is the reason.
    moved, staying = (second, first) if family.verb == "LD" else (first, second)
    try:
        return _join(Rewrite(function, title), family, moved, staying)
    except Unsafe as obstacle:
        try:
            return _join(Rewrite(function, title), family, staying, moved)
        except Unsafe:
            raise obstacle from None


def _join(rewrite: Rewrite, family: Family, moved: Location, staying: Location) -> Rewrite:
    function, name = rewrite.function, family.paired or ""
    lower, upper = sorted((moved, staying), key=lambda place: place.displacement)
    access_conditions.offset_fits(lower, name, family.paired_offsets)
    if lower.is_symbolic and (slot := lower.slot) and slot.alignment < family.size:
        raise Unsafe(f"`{name}` needs `{slot.slot}` to be aligned to {family.size} bytes")
    operands = {moved.instruction: _move(rewrite, moved, staying.instruction)}
    operands[staying.instruction] = [*staying.instruction.operands]

    halves = lower.instruction, upper.instruction
    later = max(halves, key=lambda each: each.index)
    explicit = [*(operands[each][0] for each in halves), operands[later][1]]
    implicit = [operand for each in halves for operand in operands[each][each.operation.explicit_count :]]
    # To name one access would be to deny the other.
    is_described = all(each.memory_operands for each in halves)
    memory = [operand for each in halves for operand in each.memory_operands if is_described]
    pair = build(
        opcode_named(function, name),
        [*explicit, Immediate(lower.displacement // family.size), *implicit],
        memory,
        [flag for flag in halves[0].operation.flags if flag in halves[1].operation.flags],
        staying.instruction.operation.trailers,
    )
    rewrite.replace(moved.instruction)
    put_folded(rewrite, pair, staying.instruction, moved.instruction)
    return rewrite


def _move(rewrite: Rewrite, place: Location, destination: Instruction) -> list[Operand]:
    """Proves that the access may be made at `destination`, and gives its operands as they must be there."""
    function, access = rewrite.function, place.instruction
    first, last = sorted((access, destination), key=lambda each: each.index)
    registers = [operand for operand in access.operands if isinstance(operand, RegisterOperand)]
    inputs = [operand for operand in registers if not operand.is_def]
    conditions.results_unseen(function, first, last, [operand for operand in registers if operand.is_def])
    if access.opcode.may_load:
        memory_conditions.source_unchanged(function, place, destination)
    else:
        memory_conditions.store_unseen(function, place, destination)
    if access is first:
        delay_inputs(rewrite, first, last, inputs)
        return [*access.operands]
    conditions.inputs_unchanged(function, first, last, inputs)
    still_needed = [each for each in inputs if any(mentions(other, each) for other in between(first, last))]
    return [without_kill(operand) if operand in still_needed else operand for operand in access.operands]
