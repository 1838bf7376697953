"""A load, an operation and a store to the same place become one instruction."""

from collections.abc import Iterator

from mirls_backend.analyses.memory import Location
from mirls_backend.model import Function, Instruction, Operand, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions, memory_conditions
from mirls_backend.rewrites.folding import delay_inputs, drop_producer, put_folded
from mirls_backend.rewrites.operations import build, explicit_operands, implicit_operands, location_of
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import last_writer, next_reader, overlap, result_of
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.rewrites import fold_conditions
from mirls_backend.targets.x86.rewrites.places import (
    Load,
    access_to,
    address_of,
    moved_bytes,
    place_of,
    plain_load,
)
from mirls_backend.targets.x86.rewrites.twins import Twins, unfolded_twins, updating_twins
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

_SYMMETRIC = lazy_pattern(r"(AD[CD]|AND|X?OR)\d+rr\w*")
_STORED = encoding.ADDRESS_LENGTH


class _Source(NamedTuple):
    """Where an operation gets an input from memory."""

    place: Location
    position: int
    """In its register form."""
    load: Load | None
    """None if the operation reads memory itself."""


@action(
    "fold-read-modify-write", "Makes one instruction of a load, an operation and a store to the same place."
)
def fold_update(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    operation = _operation_near(function, instruction)
    twins = operation and _twins_of(function, operation)
    result = operation and result_of(operation)
    store = operation and result and next_reader(function, operation, result)
    if not (operation and twins and result and store and _stored_value(function, store)):
        return
    sources = [
        each
        for each in _sources(function, operation)
        if instruction in (each.place.instruction, operation, store)
    ]
    outcomes = [
        attempt("Fold into read-modify-write", _plan, function, source, operation, store, twins)
        for source in sources
    ]
    yield from [each for each in outcomes if isinstance(each, Offer)][:1] or outcomes[:1]


def _operation_near(function: Function, instruction: Instruction) -> Instruction | None:
    if load := plain_load(function, instruction):
        return next_reader(function, instruction, load.value)
    if value := _stored_value(function, instruction):
        return last_writer(function, instruction, value)
    return instruction


def _stored_value(function: Function, store: Instruction) -> RegisterOperand | None:
    return store.register(_STORED) if store.opcode.may_store and moved_bytes(function, store) else None


def _twins_of(function: Function, operation: Instruction) -> Twins | None:
    tables, opcode = function.target.tables, operation.opcode
    loading = unfolded_twins(tables, opcode) if opcode.may_load and not opcode.may_store else None
    return updating_twins(tables, loading.register_form if loading else opcode)


def _sources(function: Function, operation: Instruction) -> Iterator[_Source]:
    if twins := unfolded_twins(function.target.tables, operation.opcode):
        if place := place_of(function, operation, twins.size):
            yield _Source(place, twins.position, None)
        return
    for position in (1, 2):
        value = operation.register(position) if position < operation.operation.explicit_count else None
        writer = last_writer(function, operation, value) if value and value.reads else None
        if value and writer and (load := plain_load(function, writer)) and overlap(load.value, value):
            yield _Source(load.place, position, load)


def _plan(
    function: Function, source: _Source, operation: Instruction, store: Instruction, twins: Twins
) -> Rewrite:
    place, position, load = source
    destination, result, stored = (
        place_of(function, store, twins.size),
        result_of(operation),
        store.register(_STORED),
    )
    assert result is not None and stored is not None
    fold_conditions.same_address(place.instruction, store)
    if destination is None or not stored.is_same(result) or moved_bytes(function, store) != twins.size:
        raise Unsafe(f"{line_of(store)} does not store just the result of {line_of(operation)}")
    if position != 1 and not _SYMMETRIC.fullmatch(twins.register_form.name):
        raise Unsafe(f"`{twins.memory_form.name}` updates its first input, but the second comes from memory")
    memory_conditions.ordinary_access(place)
    memory_conditions.ordinary_access(destination)
    conditions.removable(store)
    fold_conditions.address_portable(store, twins.memory_form)
    fold_conditions.flags_unseen(function, operation, store)

    rewrite = Rewrite(function, f"Fold the load and the store into {twins.memory_form.name}")
    inputs, implicit = _other_inputs(operation, source), implicit_operands(operation)
    conditions.straight_line(function, place.instruction, store)
    conditions.inputs_unchanged(function, place.instruction, store, address_of(store))
    memory_conditions.source_unchanged(function, place, store)
    delay_inputs(rewrite, operation, store, [*inputs, *(each for each in implicit if not each.is_def)])
    drop_producer(rewrite, operation, store, _STORED, *[place.instruction] * bool(load))
    if load:
        value = operation.register(position)
        assert value is not None
        fold_conditions.bytes_loaded(load, value, twins)
        drop_producer(rewrite, place.instruction, operation, position, *[store] * overlap(load.value, result))
    memory = [*access_to(destination, "store", twins.size), *access_to(place, "load", twins.size)]
    operands = [*address_of(store), *inputs, *implicit]
    folded = build(
        twins.memory_form, operands, memory, operation.operation.flags, location_of(operation, store)
    )
    fold_conditions.no_rex_conflict(function, folded)
    put_folded(rewrite, folded, store, operation)
    return rewrite


def _other_inputs(operation: Instruction, source: _Source) -> list[Operand]:
    operands, length = explicit_operands(operation), 1 if source.load else encoding.ADDRESS_LENGTH
    return [*operands[1 : source.position], *operands[source.position + length :]]
