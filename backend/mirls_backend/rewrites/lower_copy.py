"""Turns a COPY between physical registers into the moves that the machine has."""

from collections.abc import Iterator

from mirls_backend.facets.moves import Moves
from mirls_backend.model import Function, Instruction, RegisterOperand
from mirls_backend.rewrites import conditions
from mirls_backend.rewrites.action import Offer, Refusal, action, attempt
from mirls_backend.rewrites.operations import (
    build,
    build_beside,
    build_like,
    explicit_operands,
    implicit_operands,
    opcode_named,
)
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import overlap
from mirls_backend.source.wording import series


@action("lower-copy", "Replaces a COPY between physical registers with real moves.")
def lower_copy(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    result, source = instruction.register(0), instruction.register(1)
    if instruction.opcode.name == "COPY" and result and source and Moves.of(function.target).is_described:
        yield attempt("Lower the COPY", _plan, function, instruction, result, source)


def _plan(function: Function, copy: Instruction, result: RegisterOperand, source: RegisterOperand) -> Rewrite:
    extras = implicit_operands(copy)
    if result.physical is None or source.physical is None:
        raise Unsafe("the coalescer and the allocator need to see a COPY of a virtual register")
    conditions.not_bundled(copy)
    is_dead = result.is_dead and all(operand.is_dead for operand in extras if operand.is_def)
    if is_dead or source.is_undef or (result.physical is source.physical and extras):
        rewrite = Rewrite(function, "Lower the COPY to KILL")
        rewrite.replace(copy, build_like(copy, opcode_named(function, "KILL"), explicit_operands(copy)))
        return rewrite
    if result.physical is source.physical:
        conditions.removable(copy)
        rewrite = Rewrite(function, "Delete the COPY of a register to itself")
        rewrite.replace(copy)
        return rewrite

    steps = Moves.of(function.target).copy_steps(function, copy)
    if steps is None or isinstance(steps, str):
        raise Unsafe(steps or f"no instruction is known to move `{source.text}` to `{result.text}`")
    *earlier, (name, operands) = steps
    if operands[0] is not result:
        conditions.only_location_attached(copy)
        # The last step does not write all of the result, so it must not kill what the first one wrote.
        extras = [o.with_flags(remove=("killed",)) if overlap(o, result) else o for o in extras]
    last = build(
        opcode_named(function, name), [*operands, *extras], (), copy.operation.flags, copy.operation.trailers
    )
    operations = [*(build_beside(function, copy, *step) for step in earlier), last]
    for operation in operations:
        conditions.available(function, operation, copy)
    rewrite = Rewrite(function, f"Lower the COPY to {series(dict.fromkeys(name for name, _ in steps))}")
    rewrite.replace(copy, *operations)
    return rewrite
