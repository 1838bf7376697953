"""A shift or an extension becomes a part of the instruction or the address that needs its result."""

from collections.abc import Iterator

from mirls_backend.model import Function, Immediate, Instruction, Operand
from mirls_backend.rewrites import Offer, Refusal, action, attempt
from mirls_backend.rewrites.folding import bypass_producer, put_folded
from mirls_backend.rewrites.operations import build_like, opcode_named
from mirls_backend.rewrites.rewrite import Rewrite
from mirls_backend.rewrites.values import next_reader, producer_of, result_of
from mirls_backend.targets.aarch64.rewrites import operand_conditions
from mirls_backend.targets.aarch64.rewrites.modifiers import (
    Modifier,
    Step,
    User,
    encoded,
    modifier_in,
    step_of,
    user_named,
)
from mirls_backend.targets.aarch64.rewrites.words import low_word


@action("fold-shift", "Makes a shift or a rotation a part of the instruction or address that needs it.")
def fold_shift(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    return _folds(function, instruction, is_extension=False)


@action("fold-extension", "Makes an extension a part of the addition, subtraction or address that needs it.")
def fold_extension(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    return _folds(function, instruction, is_extension=True)


def _folds(function: Function, instruction: Instruction, *, is_extension: bool) -> Iterator[Offer | Refusal]:
    result = result_of(instruction) if step_of(instruction) else None
    reader = next_reader(function, instruction, result) if result else instruction
    user = user_named(reader.opcode.name) if reader else None
    own = modifier_in(reader, user) if reader and user else None
    if reader is None or user is None or own is None:
        return
    for index in (2, 1):
        producer = producer_of(function, reader, index)
        step = step_of(producer) if producer and instruction in (reader, producer) else None
        if producer and step and step.modifier.is_extension == is_extension:
            title = f"Fold {step.modifier}"
            yield attempt(title, _plan, Rewrite(function, title), producer, step, reader, index, user, own)


def _plan(
    rewrite: Rewrite,
    producer: Instruction,
    step: Step,
    reader: Instruction,
    index: int,
    user: User,
    own: Modifier,
) -> Rewrite:
    if index == 1:
        operand_conditions.may_change_places(user, reader, own)
    else:
        operand_conditions.modifiers_combine(reader, step.modifier, own)
    modifier = step.modifier._replace(amount=step.modifier.amount + own.amount)
    operand_conditions.modifier_fits(user, modifier)
    bypass_producer(rewrite, producer, reader, index, step.source)
    is_too_wide = modifier.is_extension and step.source_bits == 64
    source = low_word(rewrite, step.source, reader) if is_too_wide else step.source
    form, codes = encoded(user, modifier)
    operands: list[Operand] = [reader.operands[0], reader.operands[3 - index], source, *map(Immediate, codes)]
    opcode = opcode_named(rewrite.function, user.stem + form)
    put_folded(rewrite, build_like(reader, opcode, operands), reader, producer)
    rewrite.title += f" into {opcode.name}"
    return rewrite
