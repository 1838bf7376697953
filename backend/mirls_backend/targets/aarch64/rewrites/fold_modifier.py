"""A shift or an extension becomes a part of the instruction or the address that needs its result."""

from collections.abc import Iterator

from mirls_backend.model import Function, Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.rewrites import Offer, Refusal, action, attempt
from mirls_backend.rewrites.folding import bypass_producer, put_folded
from mirls_backend.rewrites.operations import build_like, extra_operands, opcode_named, use
from mirls_backend.rewrites.rewrite import Rewrite
from mirls_backend.rewrites.values import (
    distant_producer_of,
    is_constant,
    last_writer,
    next_reader,
    producer_of,
    result_of,
)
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
    result = result_of(instruction) if step_of(instruction) or _moved_word(instruction) else None
    reader = next_reader(function, instruction, result) if result else instruction
    user = user_named(reader.opcode.name) if reader else None
    own = modifier_in(reader, user) if reader and user else None
    if reader is None or user is None or own is None:
        return
    for index in (2, 1):
        producer, step = _step_before(function, reader, index)
        if (
            producer
            and step
            and instruction in (reader, producer)
            and step.modifier.is_extension == is_extension
        ):
            title = f"Fold {step.modifier}"
            yield attempt(title, _plan, Rewrite(function, title), producer, step, reader, index, user, own)


def _step_before(
    function: Function, reader: Instruction, index: int
) -> tuple[Instruction | None, Step | None]:
    if producer := producer_of(function, reader, index) or distant_producer_of(function, reader, index):
        return producer, step_of(producer)
    # A write to a W register clears the upper half, which goes on with a zero extension.
    value = reader.register(index)
    word = value.physical.subregisters.get("sub_32") if value and value.physical and value.reads else None
    producer = last_writer(function, reader, use(word)) if word and not word.is_constant else None
    result = result_of(producer) if producer else None
    if producer is None or result is None or result.physical is not word:
        return None, None
    step = step_of(producer) or _moved_word(producer)
    return producer, step if step and step.modifier.kind.startswith("uxt") else None


def _moved_word(instruction: Instruction) -> Step | None:
    if instruction.opcode.name != "ORRWrs" or instruction.immediate(3) != 0:
        return None
    zero, source = instruction.register(1), instruction.register(2)
    return Step(Modifier("uxtw", 0), source, 32) if zero and source and is_constant(zero) else None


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
    named = [step.source, *filter(None, [producer.register(0)])]
    widenings = [each for each in extra_operands(producer) if any(_widens(each, word) for word in named)]
    source = bypass_producer(rewrite, producer, reader, index, step.source, widenings)
    if modifier.is_extension and step.source_bits == 64 and isinstance(source, RegisterOperand):
        source = low_word(rewrite, source, reader)
    form, codes = encoded(user, modifier)
    operands: list[Operand] = [reader.operands[0], reader.operands[3 - index], source, *map(Immediate, codes)]
    opcode = opcode_named(rewrite.function, user.stem + form)
    put_folded(rewrite, build_like(reader, opcode, operands), reader, producer)
    rewrite.title += f" into {opcode.name}"
    return rewrite


def _widens(implicit: RegisterOperand, word: RegisterOperand) -> bool:
    """Whether it says no more than that the X register goes with its W register."""
    is_whole = implicit.physical is not None and implicit.physical.subregisters.get("sub_32") is word.physical
    return is_whole and word.physical is not None and implicit.is_def == word.is_def
