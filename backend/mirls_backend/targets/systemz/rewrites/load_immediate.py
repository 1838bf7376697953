"""Loads a constant with the shortest instructions that can hold it."""

from collections.abc import Iterator

from mirls_backend.analyses.stages import Milestone, command_past, may_need_ssa
from mirls_backend.model import Function, Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions
from mirls_backend.rewrites.operations import build_beside, build_like, define, opcode_named, use
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import result_of

TITLE = "Load the constant"
_SUMMARY = "Loads a constant with the shortest instructions that can hold it."

Step = tuple[str, list[Operand]]
"""An opcode's name and its operands."""

_S16, _U16 = range(-(1 << 15), 1 << 15), range(1 << 16)
_S32, _U32 = range(-(1 << 31), 1 << 31), range(1 << 32)
_WORDS = range(_S32.start, _U32.stop)
# What each opcode holds, and how far it shifts that to the left. The shortest come first.
_WIDE_LOADS = {
    "LGHI": (_S16, 0),
    "LLILL": (_U16, 0),
    "LLILH": (_U16, 16),
    "LLIHL": (_U16, 32),
    "LLIHH": (_U16, 48),
    "LGFI": (_S32, 0),
    "LLILF": (_U32, 0),
    "LLIHF": (_U32, 32),
}
_WORD_LOADS = {"LHI": (_S16, 0), "IILF": (_WORDS, 0), "LHIMux": (_S16, 0), "IIFMux": (_WORDS, 0)}
_LOADS = _WIDE_LOADS | _WORD_LOADS


@action("load-immediate", _SUMMARY, mends="immediate-range")
def repair_load(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    if _is_in_range(instruction) is False:
        yield attempt(TITLE, _plan, function, instruction)


@action("load-immediate", _SUMMARY)
def shorten_load(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    if _is_in_range(instruction) and instruction.opcode.name in ("LGFI", "LLILF", "LLIHF", "IILF", "IIFMux"):
        yield attempt(TITLE, _plan, function, instruction)


def constant_steps(rewrite: Rewrite, result: RegisterOperand, value: int) -> list[Step]:
    """Instructions that put a 64-bit value in `result` and leave the condition code alone."""
    unsigned = value % (1 << 64)
    for name, (values, shift) in _WIDE_LOADS.items():
        bits = _signed(unsigned, 64) if values.start else unsigned
        if bits >> shift in values and bits >> shift << shift == bits:
            return [(name, [result, Immediate(bits >> shift)])]
    high, low = Immediate(unsigned >> 32), Immediate(unsigned & 0xFFFFFFFF)
    if result.subregister:
        raise Unsafe(f"it takes two instructions, and the result is only a part of `{result.text}`")
    if result.virtual and _keeps_ssa_form(rewrite.function):
        wide = rewrite.function.target.tables.register_class("gr64bit")
        assert wide is not None
        empty, half = rewrite.new_register(wide), rewrite.new_register(wide)
        steps: list[Step] = [("IMPLICIT_DEF", [empty]), ("IIHF64", [half, use(empty.text), high])]
        return [*steps, ("IILF64", [result, use(half.text), low])]
    register = result.physical or result.virtual
    return [("LLIHF", [define(register), high]), ("IILF64", [result, use(register), low])]


def _keeps_ssa_form(function: Function) -> bool:
    """Whether the second half of a constant takes a new register, or is inserted in the first one's."""
    if not function.is_ssa:
        return False
    if not command_past(function, Milestone.TWO_ADDRESS):
        return True
    if may_need_ssa(function):
        raise Unsafe("it takes two instructions, and it is not clear whether they must be in SSA form")
    return False


def _is_in_range(instruction: Instruction) -> bool | None:
    """None for what is not a load of a number."""
    written = instruction.immediate(1) if instruction.opcode.name in _LOADS else None
    if written is None or result_of(instruction) is None:
        return None
    return written in _LOADS[instruction.opcode.name][0]


def _plan(function: Function, load: Instruction) -> Rewrite:
    name, result, written = load.opcode.name, result_of(load), load.immediate(1)
    assert result is not None and written is not None
    values, shift = _LOADS[name]
    if shift and written not in values:
        raise Unsafe(f"`{name}` shifts its operand, so it is not clear which value is meant")
    conditions.not_bundled(load)
    value, rewrite = written << shift, Rewrite(function, TITLE)
    steps = (
        constant_steps(rewrite, result, value) if name in _WIDE_LOADS else [_word_step(load, result, value)]
    )
    names = [step for step, _ in steps if step != "IMPLICIT_DEF"]
    if written in values and _LOADS[names[0]][0] not in (_S16, _U16):
        raise Unsafe(f"nothing shorter than the `{name}` on {line_of(load)} loads {value}")
    if len(steps) > 1:
        conditions.only_location_attached(load)
    rewrite.title = f"Load {value} with {' and '.join(names)}"
    last = build_like(load, opcode_named(function, steps[-1][0]), steps[-1][1])
    rewrite.replace(load, *(build_beside(function, load, *step) for step in steps[:-1]), last)
    return rewrite


def _word_step(load: Instruction, result: RegisterOperand, value: int) -> Step:
    if value not in _WORDS:
        raise Unsafe(f"{value} does not fit in the 32 bits of `{result.text}`")
    short, long = ("LHIMux", "IIFMux") if load.opcode.name.endswith("Mux") else ("LHI", "IILF")
    if _signed(value % (1 << 32), 32) in _S16:
        return short, [result, Immediate(_signed(value % (1 << 32), 32))]
    return long, [result, Immediate(value % (1 << 32))]


def _signed(unsigned: int, bits: int) -> int:
    return unsigned - (1 << bits) if unsigned >> bits - 1 else unsigned
