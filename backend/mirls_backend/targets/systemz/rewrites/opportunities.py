"""The places where a fold or a fused compare is proved safe."""

from collections.abc import Callable, Iterator, Sequence

from mirls_backend.analyses.memory import Location
from mirls_backend.analyses.opcodes import has_any_opcode
from mirls_backend.analyses.slot_uses import slot_uses
from mirls_backend.model import Function, Instruction
from mirls_backend.model.findings import Finding
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offers
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import last_writer, next_reader
from mirls_backend.tables import Opcode
from mirls_backend.targets.systemz.rewrites.fold_reload import memory_twin, plan_reload_fold
from mirls_backend.targets.systemz.rewrites.fold_spill import plan_spill_fold, producer_for
from mirls_backend.targets.systemz.rewrites.fold_to_mvc import is_copy, plan_mvc
from mirls_backend.targets.systemz.rewrites.fuse_compare import STEMS, SUFFIXES, compare_for, plan_fusion
from mirls_backend.targets.systemz.rewrites.places import plain_load, plain_store
from mirls_grammar.named_tuple import NamedTuple

_IS_PLAIN_MOVE = 3
"""The bits of an opcode's flags that mark a plain load and a plain store."""


class Opportunity(NamedTuple):
    here: Instruction
    other: Instruction
    message: str
    action: str


def opportunities(function: Function, findings: Sequence[Finding]) -> Iterator[Opportunity]:
    offers = Offers(function, findings)
    hinted: set[Instruction] = set()
    for instruction, accesses in slot_uses(function).accesses.items():
        is_plain_move = instruction.opcode.ts_flags & _IS_PLAIN_MOVE
        is_trusted = instruction.block not in function.broken.blocks and function.is_sound(instruction)
        if is_plain_move and is_trusted and accesses[0].slot.is_spill_slot:
            yield from _folds(function, instruction, offers, hinted)
    if function.has_no_virtuals and has_any_opcode(function, SUFFIXES):
        for instruction in function.instructions():
            if instruction.opcode.name in SUFFIXES and instruction.block not in function.broken.blocks:
                yield from _fusions(function, instruction, offers)


def _fusions(function: Function, test: Instruction, offers: Offers) -> Iterator[Opportunity]:
    compare = compare_for(function, test)
    if compare and compare.opcode.name in STEMS and _holds(offers, plan_fusion, compare, test):
        message = f"this compare can be fused with the `{test.opcode.name}` on {line_of(test)}"
        yield Opportunity(compare, test, message, "fuse-compare")


def _folds(
    function: Function, move: Instruction, offers: Offers, hinted: set[Instruction]
) -> Iterator[Opportunity]:
    """`hinted` keeps a copy from one slot to another at one hint."""
    place = plain_load(function, move) or plain_store(function, move)
    if place is None or not place.is_spill_slot or move in hinted:
        return
    found = (
        _fold_of_reload(function, place, offers)
        if move.opcode.may_load
        else _fold_of_spill(function, place, offers)
    )
    if found:
        other, action = found
        hinted.add(other)
        kind = "reload" if move.opcode.may_load else "spill"
        outcome = "one `MVC`" if action == "fold-to-mvc" else "one instruction"
        message = f"this {kind} and the `{other.opcode.name}` on {line_of(other)} can be {outcome}"
        yield Opportunity(move, other, message, action)


def _fold_of_reload(function: Function, slot: Location, offers: Offers) -> tuple[Instruction, str] | None:
    reload, value = slot.instruction, slot.instruction.register(0)
    reader = next_reader(function, reload, value) if value else None
    if reader is None:
        return None
    if is_copy(reload, reader):
        return (reader, "fold-to-mvc") if _holds(offers, plan_mvc, reload, reader) else None
    twin = memory_twin(function.target.tables, reader.opcode)
    if twin is None or _would_move_result(function, reader, twin):
        return None
    return (reader, "fold-reload") if _holds(offers, plan_reload_fold, slot, reader) else None


def _would_move_result(function: Function, reader: Instruction, twin: Opcode) -> bool:
    """The twin overwrites an input, and the result is none of them. Most plans would fail for this, late."""
    if function.is_ssa or not twin.num_defs or twin.operands[1].tied_to is None:
        return False
    result, *inputs = (operand.text for operand in reader.operands)
    return result not in inputs


def _fold_of_spill(function: Function, slot: Location, offers: Offers) -> tuple[Instruction, str] | None:
    spill, value = slot.instruction, slot.instruction.register(0)
    writer = last_writer(function, spill, value) if value else None
    if writer is None:
        return None
    if is_copy(writer, spill):
        return (writer, "fold-to-mvc") if _holds(offers, plan_mvc, writer, spill) else None
    producer = producer_for(function, slot)
    return (producer, "fold-spill") if producer and _holds(offers, plan_spill_fold, producer, slot) else None


def _holds(offers: Offers, plan: Callable[..., Rewrite], *arguments: Instruction | Location) -> bool:
    try:
        return not offers.obstacle_to(plan(offers.function, *arguments))
    except Unsafe:
        return False
