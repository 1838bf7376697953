"""The instruction that makes a spilled value writes the slot instead."""

from collections.abc import Iterator

from mirls_backend.analyses.memory import Location, is_same_location
from mirls_backend.model import Function, Immediate, Instruction, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, cc_conditions, memory_conditions
from mirls_backend.rewrites import conditions as common
from mirls_backend.rewrites.folding import delay_inputs, drop_producer, put_folded
from mirls_backend.rewrites.operations import (
    NO_REGISTER,
    build,
    build_like,
    extra_operands,
    implicit_operands,
    opcode_named,
)
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import between, last_writer, next_reader, overlap, result_of
from mirls_backend.targets.systemz.rewrites import conditions
from mirls_backend.targets.systemz.rewrites.places import (
    opcode_reaching,
    plain_load,
    plain_store,
    slot_access,
    stored_places,
)

TITLE = "Fold the spill"

_CONSTANT_STORES = {"LHI": "MVHI", "LHIMux": "MVHI", "LGHI": "MVGHI"}
_SOURCE_STORES = {"LGDR": "STD", "LDGR": "STG"}
_ADDS = {
    name: twin
    for twin, names in {
        "ASI": "AHI AHIK AHIMux AHIMuxK AFI AFIMux AIH",
        "AGSI": "AGHI AGHIK AGFI LA LAY",
        "ALSI": "ALFI ALHSIK SLFI",
        "ALGSI": "ALGFI ALGHSIK SLGFI",
    }.items()
    for name in names.split()
}
PRODUCERS = frozenset({*_CONSTANT_STORES, *_SOURCE_STORES, *_ADDS})


@action("fold-spill", "Makes the instruction whose result is spilled write the slot itself.")
def fold_spill(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    # The cursor may be on the reload, the addition or the spill.
    store: Instruction | None = instruction
    for _ in range(2 if plain_load(function, instruction) else 1):
        if store and (value := result_of(store)):
            store = next_reader(function, store, value)
    slot = plain_store(function, store) if store else None
    producer = producer_for(function, slot) if slot and slot.slot else None
    if slot and producer and instruction in (store, producer, _reload_for(function, producer, slot)):
        yield attempt(TITLE, plan_spill_fold, function, producer, slot)


def producer_for(function: Function, slot: Location) -> Instruction | None:
    """What makes the stored value, if it has the shape of a fold."""
    stored = slot.instruction.register(0)
    producer = last_writer(function, slot.instruction, stored) if stored else None
    if producer is None or producer.opcode.name not in PRODUCERS:
        return None
    result = result_of(producer)
    if not (result and stored and overlap(result, stored)):
        return None
    return producer if producer.opcode.name not in _ADDS or _reload_for(function, producer, slot) else None


def plan_spill_fold(function: Function, producer: Instruction, slot: Location) -> Rewrite:
    spill, name = slot.instruction, producer.opcode.name
    _same_register(producer, spill, 0)
    memory_conditions.ordinary_access(slot)
    if name in _ADDS:
        return _plan_addition(function, producer, slot)
    source = producer.operands[1]
    if name in _CONSTANT_STORES:
        constant = producer.immediate(1)
        if constant is None or not -(1 << 15) <= constant < 1 << 15:
            raise Unsafe(f"`{_CONSTANT_STORES[name]}` takes constants from -32768 to 32767")
        twin, operands = _CONSTANT_STORES[name], [*slot.operands(), source]
    else:
        twin, operands = _SOURCE_STORES[name], [source, *slot.operands(), NO_REGISTER]
    twin = opcode_reaching(function, slot, twin).name
    rewrite = Rewrite(function, f"Fold the spill into {twin}")
    delay_inputs(rewrite, producer, spill, [source])
    drop_producer(rewrite, producer, spill, 0)
    folded = build_like(spill, opcode_named(function, twin), operands, [slot_access(slot, "store")])
    put_folded(rewrite, folded, spill, producer)
    return rewrite


def _plan_addition(function: Function, add: Instruction, slot: Location) -> Rewrite:
    spill, reload = slot.instruction, _reload_for(function, add, slot)
    source = plain_load(function, reload) if reload else None
    assert reload is not None and source is not None
    twin = opcode_reaching(function, slot, _ADDS[add.opcode.name]).name
    _same_register(reload, add, 1)
    memory_conditions.ordinary_access(source)
    addend = _addend(add)
    if addend is None or not -128 <= addend <= 127:
        raise Unsafe(f"`{twin}` adds only constants from -128 to 127")

    rewrite = Rewrite(function, f"Fold the reload and the spill into {twin}")
    common.inputs_unchanged(function, reload, spill, [slot.base])
    memory_conditions.source_unchanged(function, source, spill, stored_places)
    drop_producer(rewrite, reload, add, 1, spill)
    drop_producer(rewrite, add, spill, 0, reload)
    # Subtracting 0 sets the carry, and adding 0 does not.
    sets_same_cc = bool(add.opcode.implicit_defs) and not (add.opcode.name.startswith("SL") and addend == 0)
    cc = implicit_operands(add)
    if not sets_same_cc or any(conditions.CC.is_touched_by(function, each) for each in between(add, spill)):
        cc_conditions.cc_dead_after(function, conditions.CC, spill, twin)
        if cc:
            cc_conditions.cc_dead_after(function, conditions.CC, add, twin)
        cc = []
    folded = build(
        opcode_named(function, twin),
        [*slot.operands(), Immediate(addend), *cc, *extra_operands(spill)],
        [slot_access(slot, "load store")],
        ["nsw"] if "nsw" in add.operation.flags and add.opcode.name[:2] in ("AH", "AG", "AF", "AI") else [],
        spill.operation.trailers,
    )
    put_folded(rewrite, folded, spill, add, reload)
    return rewrite


def _reload_for(function: Function, add: Instruction, slot: Location) -> Instruction | None:
    """The load of the same slot that an addition starts from."""
    value = add.register(1) if add.opcode.name in _ADDS else None
    reload = last_writer(function, add, value) if value else None
    source = plain_load(function, reload) if reload else None
    return reload if source and is_same_location(source, slot) else None


def _addend(add: Instruction) -> int | None:
    name, constant = add.opcode.name, add.immediate(2)
    if constant is None or (name in ("LA", "LAY") and add.operands[3].text != "$noreg"):
        return None
    if name in ("LA", "ALGFI", "SLGFI") and constant < 0:
        return None
    if name in ("ALFI", "SLFI") and 1 << 31 <= constant < 1 << 32:
        constant -= 1 << 32
    return -constant if name.startswith("SL") else constant


def _same_register(producer: Instruction, reader: Instruction, index: int) -> None:
    result, operand = producer.register(0), reader.operands[index]
    if not (result and isinstance(operand, RegisterOperand) and result.is_same(operand)):
        raise Unsafe(f"{line_of(reader)} does not take just the result of {line_of(producer)}")
