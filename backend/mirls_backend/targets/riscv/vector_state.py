"""The values that `vtype` and `vl` may have at each instruction, once `vsetvli`s have been inserted."""

from collections.abc import Iterator

from mirls_backend.analyses.dataflow import solve
from mirls_backend.analyses.dominators import reverse_post_order
from mirls_backend.facets.frames import is_outlined
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.targets.riscv.vector_stage import SETTERS
from mirls_backend.targets.riscv.vector_types import VectorType
from mirls_grammar.named_tuple import NamedTuple

EVERY_ELEMENT, FROM_REGISTER = -1, -2
"""Lengths, beside the constants. The first is spelt so in a pseudo's operand too."""


class Setting(NamedTuple):
    type: VectorType | None
    """None if it is not known here."""
    length: int | None
    """As it was asked for; None if that is not known here."""
    is_made: bool = True
    """False where anything may be left in `vtype`, the mark of an illegal value included."""


UNSET = Setting(None, None, is_made=False)
OPAQUE = Setting(None, None)
Settings = dict[Setting, Instruction | Block]
"""One for each kind of path, with where it was made or lost. The entry block stands for the caller."""


@analysis
def settings_at_start(function: Function) -> dict[Block, Settings]:
    order = reverse_post_order(function)
    entry = order[0]
    is_given = is_outlined(function) or any(register.name == "vtype" for register, _ in entry.live_ins)
    initial: dict[Block, Settings] = {
        block: {UNSET: block} if block.is_landing_pad else {} for block in order
    }
    initial[entry] = {OPAQUE if is_given else UNSET: entry}

    def transfer(block: Block, settings: Settings) -> Settings:
        for instruction in changers(block):
            settings = after(instruction, settings)
        return settings

    edges = {block: [to for to in function.successors[block] if not to.is_landing_pad] for block in order}
    return solve(order, edges, initial, transfer, lambda known, other: other | known)


def settings_in(function: Function) -> Iterator[tuple[Instruction, Settings]]:
    """Before each instruction that can be reached."""
    for block, settings in settings_at_start(function).items():
        changing = changers(block)
        for instruction in block.instructions:
            yield instruction, settings
            if instruction in changing:
                settings = after(instruction, settings)


@analysis
def changers(block: Block) -> dict[Instruction, None]:
    return dict.fromkeys(filter(_may_change, block.instructions))


def _may_change(instruction: Instruction) -> bool:
    if instruction.opcode.is_call:
        # The routine that saves registers for a prologue leaves the vector state alone.
        return "frame-setup" not in instruction.operation.flags
    return instruction.is_inline_asm or instruction.opcode.name in SETTERS or bool(_written(instruction))


def _written(instruction: Instruction) -> set[str]:
    if instruction.opcode.name == "BUNDLE":
        return set()
    names = (each.text for _, each in instruction.operation.physicals if each.is_def)
    written = {name for name in names if name in ("$vl", "$vtype")}
    return written | {"$vl"} if "FF_V" in instruction.opcode.name else written


def keeps_length(instruction: Instruction) -> bool:
    """`vsetvli x0, x0`."""
    return (
        instruction.opcode.name in SETTERS and [each.text for each in instruction.operands[:2]] == ["$x0"] * 2
    )


def type_set_by(instruction: Instruction) -> VectorType | None:
    value = instruction.immediate(2)
    return None if value is None else VectorType.of(value)


def after(instruction: Instruction, settings: Settings) -> Settings:
    if instruction.opcode.name in SETTERS:
        made = type_set_by(instruction)
        lengths = (
            [each.length for each in settings] if keeps_length(instruction) else [length_set_by(instruction)]
        )
        return {Setting(made, length): instruction for length in lengths}
    if instruction.is_inline_asm or instruction.operation.template.has_masks:
        return {UNSET: instruction}
    # A call with no mask goes to code that was outlined from here.
    if instruction.opcode.is_call or "$vtype" in _written(instruction):
        return {OPAQUE: instruction}
    return {each._replace(length=None): origin for each, origin in settings.items()}


def length_set_by(setter: Instruction) -> int | None:
    source = setter.register(1)
    if source is None:
        return setter.immediate(1)
    if source.text == "$x0":
        return EVERY_ELEMENT
    return FROM_REGISTER if source.reads and source.text != "$noreg" else None


def length_in_words(length: int) -> str:
    return {EVERY_ELEMENT: "VLMAX", FROM_REGISTER: "from a register"}.get(length, str(length))
