"""The shift or extension within an instruction or an address becomes an instruction of its own."""

from collections.abc import Iterator

from mirls_backend.model import Function, Immediate, Instruction, Operand
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions
from mirls_backend.rewrites.operations import build_beside, build_like, opcode_named, use_of, without_kill
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.scratch import scratch_register
from mirls_backend.rewrites.values import read_at
from mirls_backend.targets.aarch64.rewrites.modifiers import (
    PLAIN,
    Modifier,
    User,
    bitfield_move,
    encoded,
    modifier_in,
    user_named,
)
from mirls_backend.targets.aarch64.rewrites.words import widened


@action("unfold-shift", "Does the shift or rotation of a register in an instruction of its own.")
def unfold_shift(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    return _unfolding(function, instruction, is_extension=False)


@action("unfold-extension", "Does the extension of a register in an instruction of its own.")
def unfold_extension(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    return _unfolding(function, instruction, is_extension=True)


def _unfolding(function: Function, reader: Instruction, *, is_extension: bool) -> Iterator[Offer | Refusal]:
    user = user_named(reader.opcode.name)
    modifier = user and modifier_in(reader, user)
    if user and modifier and modifier.is_extension == is_extension and (is_extension or modifier.amount):
        title = f"Unfold {modifier}"
        yield attempt(title, _plan, Rewrite(function, title), reader, user, modifier)


def _plan(rewrite: Rewrite, reader: Instruction, user: User, modifier: Modifier) -> Rewrite:
    function, source = rewrite.function, reader.register(2)
    conditions.not_bundled(reader)
    conditions.not_frame_code(reader)
    if source is None or not (source.reads and (source.physical or source.virtual)):
        raise Unsafe(f"`{reader.operands[2]}` is no register with a value")
    scratch = scratch_register(rewrite, reader, f"gpr{user.bits}common")
    if read_at(reader, source) != [2]:
        source = source.with_flags(remove=("killed",))
    if modifier.is_extension and user.bits == 64:
        source = widened(rewrite, source, reader)
    inputs: list[Operand]
    if modifier.kind == "ror":
        name, inputs = f"EXTR{user.stem[-1]}rri", [without_kill(source), source, Immediate(modifier.amount)]
    else:
        name, rotation, top = bitfield_move(modifier, user.bits)
        inputs = [source, Immediate(rotation), Immediate(top)]
    form, codes = encoded(user, PLAIN)
    operands = [*reader.operands[:2], use_of(scratch, "killed"), *map(Immediate, codes)]
    plain = build_like(reader, opcode_named(function, user.stem + form), operands)
    rewrite.replace(reader, build_beside(function, reader, name, [scratch, *inputs]), plain)
    return rewrite
