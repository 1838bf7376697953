"""Loads a constant with the shortest instructions that can hold it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from mirls_backend.analyses.stages import Milestone, command_past, may_need_ssa
from mirls_backend.facets.constant_loads import SO_FAR, Constant, ConstantLoads, Piece
from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.moves import Step
from mirls_backend.model import Function, Instruction, Operand, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import cc_conditions, conditions
from mirls_backend.rewrites.action import Offer, Refusal, action, attempt
from mirls_backend.rewrites.folding import drop_producer
from mirls_backend.rewrites.operations import build_beside, build_like, define, opcode_named, use_of
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import next_reader, producer_of, result_of
from mirls_backend.source.wording import series
from mirls_backend.tables import RegisterClass

_TITLE = "Load the constant"
_SUMMARY = "Loads a constant with the shortest instructions that can hold it."
_LONGEST_CHAIN = 10

Chain = list[Instruction]
"""A load of a number, and the instructions that each make another of the one before."""


@action("load-immediate", _SUMMARY, mends="immediate-range")
def repair_truncated_load(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    return _repair(function, instruction, is_verified=False)


@action("load-immediate", _SUMMARY, mends="invalid-immediate")
def repair_invalid_load(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    return _repair(function, instruction, is_verified=True)


@action("load-immediate", _SUMMARY)
def shorten_load(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    loads = ConstantLoads.of(function.target)
    if found := _whole_chain(function, instruction):
        chain, constant = found
        is_expanded = chain[-1].opcode.name in loads.expanded
        if is_expanded or sum(loads.size(each.opcode) for each in chain) > loads.least_size:
            yield attempt(_TITLE, _plan, function, chain, constant)


def constant_steps(rewrite: Rewrite, result: RegisterOperand, value: int, bits: int) -> list[Step]:
    """For another action, on a target whose shortest load is always safe."""
    loads = ConstantLoads.of(rewrite.function.target)
    pieces = next(iter(loads.ways(rewrite.function, None, result, value % (1 << bits), bits)))
    return _steps(rewrite, result, pieces)


def _repair(function: Function, load: Instruction, *, is_verified: bool) -> Iterator[Offer | Refusal]:
    constant = ConstantLoads.of(function.target).loaded(load) if result_of(load) else None
    if constant and constant.stray is not None:
        limit = Immediates.of(function.target).limits(load.opcode).get(constant.stray)
        if is_verified == bool(limit and limit.is_verified):
            yield attempt(_TITLE, _plan, function, [load], constant)


def _whole_chain(function: Function, member: Instruction) -> tuple[Chain, Constant] | None:
    """It goes on for as long as each value serves only to make the next."""
    found = _chain_to(function, member, _LONGEST_CHAIN)
    while found and found[0][-1].opcode.name not in ConstantLoads.of(function.target).expanded:
        last = found[0][-1]
        result = result_of(last)
        reader = result and next_reader(function, last, result)
        longer = reader and _chain_to(function, reader, _LONGEST_CHAIN)
        if not (
            result and longer and longer[0][:-1] == found[0] and _ends_at(function, result, longer[0][-1])
        ):
            break
        found = longer
    return found


def _ends_at(function: Function, value: RegisterOperand, reader: Instruction) -> bool:
    is_overwritten = reader.operands[0].text == value.text
    return is_overwritten or (value.virtual is not None and len(function.virtuals[value.text].uses) == 1)


def _chain_to(function: Function, last: Instruction, room: int) -> tuple[Chain, Constant] | None:
    loads = ConstantLoads.of(function.target)
    if not room or not result_of(last):
        return None
    if constant := loads.loaded(last):
        return ([last], constant) if constant.stray is None else None
    # Most instructions continue no constant, which spares the search.
    if loads.continued(last, Constant(0, 64)) is None:
        return None
    producer = producer_of(function, last, 1)
    found = _chain_to(function, producer, room - 1) if producer else None
    if found is None or found[0][0].opcode.name in loads.expanded:
        return None
    value = loads.continued(last, found[1])
    return None if value is None else ([*found[0], last], found[1]._replace(value=value))


def _plan(function: Function, chain: Chain, constant: Constant) -> Rewrite:
    load, loads, (value, bits, stray) = chain[-1], ConstantLoads.of(function.target), constant
    name, result = load.opcode.name, result_of(load)
    assert result is not None
    if value is None:
        raise Unsafe(f"`{name}` shifts its operand, so it is not clear which value is meant")
    conditions.not_bundled(load)
    if not -(1 << bits - 1) <= value < 1 << bits:
        raise Unsafe(f"{value} does not fit in the {bits} bits of `{result.text}`")
    must_be_shorter = stray is None and name not in loads.expanded
    size, obstacle = sum(loads.size(each.opcode) for each in chain), None
    for pieces in loads.ways(function, load, result, value % (1 << bits), bits):
        try:
            new_size = sum(loads.size(opcode_named(function, piece.opcode)) for piece in pieces)
            if not must_be_shorter or new_size < size:
                return _plan_with(function, chain, value, pieces)
        except Unsafe as unsafe:
            obstacle = unsafe
    if obstacle is None and not must_be_shorter:
        raise Unsafe(f"no instructions are known to load {value} on every CPU that may be meant")
    what = f"`{name}` on" if len(chain) == 1 else f"{len(chain)} instructions up to"
    raise obstacle or Unsafe(f"nothing shorter than the {what} {line_of(load)} loads {value}")


def _plan_with(function: Function, chain: Chain, value: int, pieces: Sequence[Piece]) -> Rewrite:
    load, result, rewrite = chain[-1], result_of(chain[-1]), Rewrite(function, _TITLE)
    assert result is not None
    *earlier, (name, operands) = steps = _steps(rewrite, result, pieces)
    if earlier or operands[0] is not result:
        conditions.only_location_attached(load)
    last = build_like(load, opcode_named(function, name), operands)
    operations = [*(build_beside(function, load, *step) for step in earlier), last]
    for operation in operations:
        conditions.available(function, operation, *chain)
        wanted, had = (each.opcode.operands[0].register_class for each in (operation, load))
        if earlier or wanted is not had:
            conditions.registers_fit(operation, rewrite)
        for register in operation.opcode.implicit_defs:
            flags = cc_conditions.ConditionCode(register.name)
            cc_conditions.cc_dead_after(function, flags, load, operation.opcode.name)
    for producer, reader in pairwise(chain):
        drop_producer(rewrite, producer, reader, 1, *chain)
    names = dict.fromkeys(name for name, _ in steps if name != "IMPLICIT_DEF")
    rewrite.title = f"Load {value} with {series(names)}"
    rewrite.replace(load, *operations)
    return rewrite


def _steps(rewrite: Rewrite, result: RegisterOperand, pieces: Sequence[Piece]) -> list[Step]:
    function, last = rewrite.function, pieces[-1]
    if last.part:
        whole = define(result.physical, *result.flags & {"dead"}, is_implicit=True)
        return [(last.opcode, [define(last.part, *result.flags), *last.inputs, whole])]
    if len(pieces) > 1 and result.subregister:
        raise Unsafe(f"it takes several instructions, and the result is only a part of `{result.text}`")
    if len(pieces) > 1 and result.physical and result.physical is function.target.tables.stack_pointer:
        raise Unsafe("it takes several instructions, and the stack pointer must be valid between them")
    is_ssa = len(pieces) > 1 and result.virtual is not None and _keeps_ssa_form(function)
    if is_ssa:
        pieces = ConstantLoads.of(function.target).in_ssa_form(pieces)
    steps: list[Step] = []
    so_far: Operand = SO_FAR
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        if following is None:
            made = result
        elif is_ssa:
            made = rewrite.new_register(_class_between(function, piece, following))
        else:
            made = define(result.physical or result.virtual)
        steps.append((piece.opcode, [made, *(so_far if each is SO_FAR else each for each in piece.inputs)]))
        so_far = use_of(made)
    return steps


def _class_between(function: Function, piece: Piece, following: Piece) -> RegisterClass:
    made = opcode_named(function, piece.opcode).operands[0].register_class
    read = opcode_named(function, following.opcode).operands[1].register_class
    common = function.target.tables.common_subclass(made, read) if made and read else read
    assert common is not None
    return common


def _keeps_ssa_form(function: Function) -> bool:
    """Whether each further piece of a constant takes a new register, or goes into the first one's."""
    if not function.is_ssa:
        return False
    if not command_past(function, Milestone.TWO_ADDRESS):
        conditions.no_errors(function)
        return True
    if may_need_ssa(function):
        raise Unsafe("it takes several instructions, and it is not clear whether they must be in SSA form")
    return False
