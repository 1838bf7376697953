"""A compare with zero becomes a shorter test of the register against itself.

The two set every flag alike but the auxiliary carry, which the test leaves undefined.
"""

from collections.abc import Iterator

from mirls_backend.model import Function, Instruction, RegisterOperand, analysis
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions
from mirls_backend.rewrites.operations import build_like, opcode_named, without_kill
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.targets.x86.rewrites.fold_conditions import FLAGS
from mirls_grammar.lazy_pattern import lazy_pattern

_COMPARE = lazy_pattern(r"CMP(8|16|32|64)ri(8|32)?")
_SEES_ALL_FLAGS = lazy_pattern(r"LAHF|PUSHF\d+|RDFLAGS\d+|AA[AS]|DA[AS]|INLINEASM(_BR)?")


@action("compare-to-test", "Makes a compare of a register with zero a test of the register against itself.")
def compare_to_test(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    found, value = _COMPARE.fullmatch(instruction.opcode.name), instruction.register(0)
    if found and value and instruction.immediate(1) == 0:
        name = f"TEST{found[1]}rr"
        title = f"Test {value.text} with {name}"
        yield attempt(title, _plan, function, title, instruction, value, name)


def _plan(function: Function, title: str, compare: Instruction, value: RegisterOperand, name: str) -> Rewrite:
    conditions.not_bundled(compare)
    if _may_see_auxiliary_carry(function):
        _check_readers(function, compare, name)
    rewrite = Rewrite(function, title)
    rewrite.replace(compare, build_like(compare, opcode_named(function, name), [without_kill(value), value]))
    return rewrite


def _check_readers(function: Function, compare: Instruction, name: str) -> None:
    for reader in FLAGS.readers(function, compare):
        if _SEES_ALL_FLAGS.fullmatch(reader.opcode.name):
            raise Unsafe(f"{line_of(reader)} reads the auxiliary carry, which `{name}` leaves undefined")


@analysis
def _may_see_auxiliary_carry(function: Function) -> bool:
    """No condition tests it, so only a few opcodes can."""
    return conditions.has_errors(function) or any(
        _SEES_ALL_FLAGS.fullmatch(each.opcode.name) and FLAGS.is_tested_by(function, each)
        for each in function.instructions()
    )
