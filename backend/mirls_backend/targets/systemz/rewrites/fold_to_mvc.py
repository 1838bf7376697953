"""A load and the store of its result become one MVC, when one of them is at a spill slot."""

from collections.abc import Iterator

from mirls_backend.model import Function, Immediate, Instruction
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, memory_conditions
from mirls_backend.rewrites.folding import delay_inputs, drop_producer, put_folded
from mirls_backend.rewrites.operations import build_like, opcode_named
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import last_writer, next_reader, overlap, result_of
from mirls_backend.targets.systemz.addresses import addresses_of
from mirls_backend.targets.systemz.rewrites import conditions
from mirls_backend.targets.systemz.rewrites.places import plain_load, plain_store, slot_access, stored_places

TITLE = "Fold to MVC"


@action("fold-to-mvc", "Replaces a load and its spill, or a reload and its store, with one MVC.")
def fold_to_mvc(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    value = instruction.register(0)
    if value and _is_load(instruction):
        load, store = instruction, next_reader(function, instruction, value)
    elif value and _is_store(instruction):
        load, store = last_writer(function, instruction, value) or instruction, instruction
    else:
        return
    if store and is_copy(load, store):
        yield attempt(TITLE, plan_mvc, function, load, store)


def is_copy(load: Instruction, store: Instruction) -> bool:
    """Whether the one stores what the other loads, be it extended or cut."""
    if not (_is_store(store) and _is_load(load)):
        return False
    loaded, stored = load.register(0), store.register(0)
    return bool(loaded and stored and overlap(loaded, stored))


def plan_mvc(function: Function, load: Instruction, store: Instruction) -> Rewrite:
    source, destination = plain_load(function, load), plain_store(function, store)
    loaded, stored = load.register(0), store.register(0)
    if source is None or loaded is None:
        raise Unsafe(f"the `{load.opcode.name}` on {line_of(load)} is not a plain load of a whole register")
    if destination is None or stored is None:
        raise Unsafe(
            f"the `{store.opcode.name}` on {line_of(store)} is not a plain store of a whole register"
        )
    if source.size is None or source.size != destination.size or not loaded.is_same(stored):
        raise Unsafe(
            f"{line_of(store)} does not store just the {source.size} bytes that {line_of(load)} loads"
        )
    if not (source.is_spill_slot or destination.is_spill_slot):
        raise Unsafe("neither side is a spill slot, so the two may overlap in part")
    memory_operands = []
    for place, verb in sorted([(source, "load"), (destination, "store")], key=lambda p: p[0].is_spill_slot):
        conditions.short_address(place, "MVC")
        memory_conditions.ordinary_access(place)
        if place.is_spill_slot:
            memory_operands.append(slot_access(place, verb))
        else:
            memory_conditions.described_access(place)
            memory_operands += place.instruction.memory_operands

    rewrite = Rewrite(function, TITLE)
    delay_inputs(rewrite, load, store, [source.base])
    conditions.no_partial_overlap(function, source, destination)
    memory_conditions.source_unchanged(function, source, store, stored_places)
    drop_producer(rewrite, load, store, 0)
    operands = [*destination.operands(), Immediate(source.size), *source.operands()]
    mvc = build_like(store, opcode_named(function, "MVC"), operands, memory_operands)
    put_folded(rewrite, mvc, store, load)
    return rewrite


def _is_load(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    return (
        opcode.may_load
        and not opcode.may_store
        and _moves_first_operand(instruction)
        and bool(result_of(instruction))
    )


def _is_store(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    return (
        opcode.may_store and not opcode.may_load and not opcode.num_defs and _moves_first_operand(instruction)
    )


def _moves_first_operand(instruction: Instruction) -> bool:
    addresses = addresses_of(instruction.opcode)
    return len(addresses) == 1 and addresses[0].base == 1
