"""The instruction that needs a loaded value reads memory instead."""

from collections.abc import Iterator

from mirls_backend.facets.commuting import Commuting
from mirls_backend.model import Function, Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, memory_conditions
from mirls_backend.rewrites.folding import delay_inputs, drop_producer, put_folded
from mirls_backend.rewrites.operations import build_like, explicit_operands, opcode_named
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import last_writer, mentions, next_reader, read_at
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.rewrites import fold_conditions
from mirls_backend.targets.x86.rewrites.apx import keep_below_r16
from mirls_backend.targets.x86.rewrites.places import Load, access_to, address_of, is_constant, plain_load
from mirls_backend.targets.x86.rewrites.twins import Twins, loading_twins

_PLAIN_CALLS = ("CALL32r", "CALL64r")
_SELF_TESTS = {"TEST8rr": "CMP8ri", "TEST16rr": "CMP16ri", "TEST32rr": "CMP32ri", "TEST64rr": "CMP64ri32"}
Form = tuple[Opcode, list[Operand], int]
"""A way to write the reader: opcode, explicit operands, and the position of the loaded value."""


@action("fold-reload", "Makes the instruction that needs a reloaded value read the slot itself.")
def fold_reload(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    for load, reader in _pairs(function, instruction):
        if slot := load.place.slot:
            yield attempt("Fold the reload", _plan, function, f"the reload of {slot.slot}", load, reader)


@action("fold-load", "Makes the instruction that needs a loaded value read memory itself.")
def fold_load(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    for load, reader in _pairs(function, instruction):
        if not load.place.slot:
            yield attempt("Fold the load", _plan, function, f"the load of {load.value.text}", load, reader)


def _pairs(function: Function, instruction: Instruction) -> Iterator[tuple[Load, Instruction]]:
    if load := plain_load(function, instruction):
        reader = next_reader(function, instruction, load.value)
        if reader and _computes(reader):
            yield load, reader
    elif _computes(instruction):
        inputs = [
            o for o in explicit_operands(instruction) if isinstance(o, RegisterOperand) and not o.is_def
        ]
        writers = (last_writer(function, instruction, each) for each in reversed(inputs) if each.reads)
        for writer in dict.fromkeys(writers):
            if writer and (load := plain_load(function, writer)) and read_at(instruction, load.value):
                yield load, instruction


def _computes(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    is_special = opcode.is_target_independent or opcode.is_terminator
    is_special |= opcode.is_call and opcode.name not in _PLAIN_CALLS
    return not is_special and encoding.address_start(opcode) is None


def _plan(function: Function, subject: str, load: Load, reader: Instruction) -> Rewrite:
    """The first form that works. If none does, the first one's reason stands."""
    if not loading_twins(function.target.tables, reader.opcode):
        raise Unsafe(f"`{reader.opcode.name}` has no form that does the same with memory")
    if reader.operation.trailer("cfi-type"):
        raise Unsafe("the check of the callee's type needs its address in a register")
    memory_conditions.ordinary_access(load.place)
    reasons = []
    for opcode, operands, position in _forms(function, load, reader):
        fitting = [
            each for each in loading_twins(function.target.tables, opcode) if each.position == position
        ]
        for twins in sorted(fitting, key=lambda each: each.is_broadcast != load.is_broadcast):
            try:
                if load.is_broadcast or not twins.is_broadcast:
                    return _fold(function, subject, load, reader, twins, operands)
            except Unsafe as reason:
                reasons.append(reason)
    raise next(iter(reasons), Unsafe(f"memory cannot stand for `{load.value.text}` on {line_of(reader)}"))


def _forms(function: Function, load: Load, reader: Instruction) -> Iterator[Form]:
    opcode, operands, positions = reader.opcode, explicit_operands(reader), read_at(reader, load.value)
    if _is_self_test(reader):
        yield opcode_named(function, _SELF_TESTS[opcode.name]), [operands[0], Immediate(0)], 0
        return
    if len(positions) > 1 or (load.value.virtual and len(mentions(reader, load.value)) > 1):
        raise Unsafe(f"{line_of(reader)} names `{load.value.text}` more than once")
    yield opcode, operands, positions[0]
    commuting = Commuting.of(function.target)
    for pair in commuting.pairs(opcode):
        commuted = commuting.commuted(function, reader, pair) if positions[0] in pair else ""
        if not isinstance(commuted, str) and not commuted.mirrors_flags:
            swapped = opcode_named(function, commuted.opcode) if commuted.opcode else opcode
            yield swapped, commuted.applied_to(operands, pair), sum(pair) - positions[0]


def _is_self_test(reader: Instruction) -> bool:
    first, second = reader.register(0), reader.register(1)
    if reader.opcode.name not in _SELF_TESTS or first is None or second is None:
        return False
    return first.is_same(second) and first.reads and second.reads


def _fold(
    function: Function, subject: str, load: Load, reader: Instruction, twins: Twins, operands: list[Operand]
) -> Rewrite:
    place, position, address = load.place, twins.position, address_of(load.place.instruction)
    replaced = operands[position]
    assert isinstance(replaced, RegisterOperand)
    fold_conditions.bytes_loaded(load, replaced, twins)
    fold_conditions.aligned(load, twins)
    fold_conditions.address_portable(place.instruction, twins.memory_form)

    rewrite = Rewrite(function, f"Fold {subject} into {twins.memory_form.name}")
    delay_inputs(rewrite, place.instruction, reader, address)
    if not is_constant(place):
        memory_conditions.source_unchanged(function, place, reader)
    operands = [*operands[:position], *address, *operands[position + 1 :]]
    folded = build_like(reader, twins.memory_form, operands, access_to(place, "load", twins.size))
    fold_conditions.no_rex_conflict(function, folded)
    keep_below_r16(rewrite, twins.memory_form, address)
    put_folded(rewrite, folded, reader, place.instruction)
    first, *others = read_at(reader, load.value)
    drop_producer(rewrite, place.instruction, reader, first, also=others if _is_self_test(reader) else ())
    return rewrite
