"""Turns a COPY between physical registers into the moves that the machine has."""

from collections.abc import Iterator

from mirls_backend.model import Function, Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions
from mirls_backend.rewrites.operations import (
    NO_REGISTER,
    build,
    build_beside,
    build_like,
    define,
    explicit_operands,
    implicit_operands,
    opcode_named,
    use,
)
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import overlap
from mirls_backend.tables import Register, Subtarget
from mirls_backend.targets.systemz.moves import copy_opcodes, is_high_word
from mirls_backend.targets.systemz.rewrites.load_immediate import Step

_SAVED_CC_BITS = 0x3000
"""Where IPM leaves the condition code, within the high halfword."""


@action("lower-copy", "Replaces a COPY between physical registers with real moves.")
def lower_copy(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    result, source = instruction.register(0), instruction.register(1)
    if instruction.opcode.name == "COPY" and result and source:
        yield attempt("Lower the COPY", _plan, function, instruction, result, source)


def word_move(result: RegisterOperand, source: RegisterOperand, low_name: str, bits: int = 32) -> Step:
    """Moves the last `bits` bits of a low or high word into another, and clears the rest of that word."""
    assert result.physical is not None and source.physical is not None
    words = "".join("H" if is_high_word(register) else "L" for register in (result.physical, source.physical))
    if words == "LL":
        return low_name, [result, source]
    # 128 in the end bit asks for the rest to be cleared.
    selection = [Immediate(32 - bits), Immediate(128 + 31), Immediate(0 if words == "HH" else 32)]
    return f"RISB{words}", [result, use(result.physical, "undef"), source, *selection]


def halves(pair: Register) -> tuple[Register, Register]:
    """The high one comes first."""
    return pair.subregisters["subreg_h64"], pair.subregisters["subreg_l64"]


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

    names = copy_opcodes(function.target.tables, result.physical, source.physical)
    if names is None:
        raise Unsafe(f"no instruction moves `{source.text}` to `{result.text}`")
    *earlier, (name, operands) = _steps(function.target.tables, names, result, source)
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
    rewrite = Rewrite(function, f"Lower the COPY to {' and '.join(dict.fromkeys(names))}")
    rewrite.replace(copy, *operations)
    return rewrite


def _steps(
    tables: Subtarget, names: tuple[str, ...], result: RegisterOperand, source: RegisterOperand
) -> list[Step]:
    assert result.physical is not None and source.physical is not None
    name = names[-1]
    # One half of a pair may be undefined, which a use of the whole pair excuses.
    whole, last_whole = use(source.physical, is_implicit=True), use(source.physical, is_implicit=True)
    if source.is_killed:
        last_whole = last_whole.with_flags(add=("killed",))
    if name.startswith("RISB"):
        return [word_move(result, source, "LR")]
    if name in ("TMLH", "TMHH"):
        return [(name, [source, Immediate(_SAVED_CC_BITS), define(result.physical, is_implicit=True)])]
    if name == "VLVGP":
        return [(name, [result, *map(use, halves(source.physical)), last_whole])]
    if name == "VMRHG":
        return [
            (name, [result, *(use(_vector(tables, half)) for half in halves(source.physical)), last_whole])
        ]
    if len(names) == 1 and name != "VREPG":
        return [(name, [result, source])]
    high, low = halves(result.physical)
    if name == "VREPG":
        first: list[Step] = [("VLR", [define(_vector(tables, high)), use(source.physical)])]
        last: list[Operand] = [
            define(_vector(tables, low)),
            source if len(names) > 1 else use(source.physical),
        ]
        return [*first[: len(names) - 1], (name, [*last, Immediate(1)])]
    if name == "VLGVG":
        return [
            (name, [define(high), use(source.physical), NO_REGISTER, Immediate(0)]),
            (name, [define(low), source, NO_REGISTER, Immediate(1)]),
        ]
    from_high, from_low = halves(source.physical)
    return [(name, [define(high), use(from_high), whole]), (name, [define(low), use(from_low), last_whole])]


def _vector(tables: Subtarget, scalar: Register) -> Register | None:
    return tables.register(f"v{scalar.encoding}")
