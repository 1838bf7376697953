"""A test for zero or of one bit, and its `Bcc`, become CBZ, CBNZ, TBZ or TBNZ; and the other way round."""

from collections.abc import Iterator

from mirls_backend.facets.branches import Branches
from mirls_backend.model import Function, Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.model.terminators import terminators
from mirls_backend.rewrites import Offer, Refusal, action, attempt, cc_conditions, conditions
from mirls_backend.rewrites.cc_conditions import ConditionCode
from mirls_backend.rewrites.distances import may_be_out_of_reach
from mirls_backend.rewrites.folding import delay_inputs, put_folded
from mirls_backend.rewrites.operations import (
    build,
    build_beside,
    define,
    explicit_operands,
    extra_operands,
    opcode_named,
    use_of,
)
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import REACH, is_constant
from mirls_backend.targets.aarch64 import logical
from mirls_backend.targets.aarch64.rewrites import operand_conditions
from mirls_backend.targets.aarch64.rewrites.words import low_word
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

_FUSE, _UNFUSE = "Fuse the compare", "Split into a compare and Bcc"
_NZCV = ConditionCode("nzcv")
_SETS_FLAGS = lazy_pattern(r"(ADD|SUB|AND|BIC)S([WX])(r[irs]|rx|rx64)")
_FUSED = lazy_pattern(r"([CT])B(N?)Z([WX])")

# By condition, what it says of a value. Its opposite differs in the lowest bit.
_EQ, _HS, _MI, _HI, _GE, _GT = 0, 2, 4, 8, 10, 12
_OF_RESULT = {_EQ: "zero", _MI: "negative"}
_OF_LOGIC = _OF_RESULT | {_GE + 1: "negative"}
_OF_CONSTANT = {
    ("SUB", 0): _OF_LOGIC | {_HI + 1: "zero"},
    ("ADD", 0): _OF_LOGIC,
    ("SUB", 1): {_HS + 1: "zero"},
    ("ADD", 1): {_GT + 1: "negative"},
}


class _Test(NamedTuple):
    register: RegisterOperand
    bit: int | None
    """None for the whole register."""
    is_taken_on_zero: bool


@action("fuse-compare", "Joins a test for zero or of one bit and its branch into CBZ, CBNZ, TBZ or TBNZ.")
def fuse_compare(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    branch: Instruction | None = instruction
    if _SETS_FLAGS.fullmatch(instruction.opcode.name):
        following = instruction.block.instructions[instruction.index + 1 : instruction.index + 1 + REACH]
        branch = next((each for each in following if each.opcode.name == "Bcc"), None)
    if branch and branch.opcode.name == "Bcc" and function.is_sound(branch):
        compare = _NZCV.producer_for(function, branch)
        if compare and instruction in (compare, branch) and _SETS_FLAGS.fullmatch(compare.opcode.name):
            yield attempt(_FUSE, _plan_fusion, function, compare, branch)


def _plan_fusion(function: Function, compare: Instruction, branch: Instruction) -> Rewrite:
    rewrite, bits = Rewrite(function, _FUSE), 32 if compare.opcode.name[4] == "W" else 64
    register, bit, is_taken_on_zero = _give_up_flags(rewrite, compare, branch, bits)
    operand_conditions.not_hardened(function)
    delay_inputs(rewrite, compare, branch, [register])
    if branch not in _NZCV.readers(function, compare):
        raise Unsafe(f"the condition code changes before {line_of(branch)}")
    cc_conditions.single_cc_reader(function, _NZCV, compare, branch)

    if bit is not None and bit < 32 < bits:
        register, bits = low_word(rewrite, register, branch), 32
    name = f"{'C' if bit is None else 'T'}B{'' if is_taken_on_zero else 'N'}Z{'W' if bits == 32 else 'X'}"
    opcode, branches = opcode_named(function, name), Branches.of(function.target)
    destination, reach = branches.destination(function, branch), branches.reach(opcode)
    if (
        bit is not None
        and destination
        and may_be_out_of_reach(function, branch.block, destination, reach or 0)
    ):
        raise Unsafe(f"`{destination}` may be too far away for `{name}`")
    inputs: list[Operand] = [register] if bit is None else [register, Immediate(bit)]
    operands = [*inputs, branch.operands[1], *extra_operands(branch)]
    put_folded(
        rewrite,
        build(opcode, operands, (), branch.operation.flags, branch.operation.trailers),
        branch,
        compare,
    )
    rewrite.title = f"Fuse into {name}"
    return rewrite


def _give_up_flags(rewrite: Rewrite, compare: Instruction, branch: Instruction, bits: int) -> _Test:
    """Deletes the compare or, if its result is needed, keeps the form of it that sets no flags."""
    function, name, condition = rewrite.function, compare.opcode.name, branch.immediate(0)
    if condition is None:
        raise Unsafe(f"the condition on {line_of(branch)} is not a number")
    try:
        operand_conditions.result_unneeded(function, compare)
    except Unsafe as need:
        result = compare.register(0)
        meanings = _OF_LOGIC if name.startswith(("AND", "BIC")) else _OF_RESULT
        test = _test_by(meanings, condition, use_of(result), bits) if result else None
        if test is None or result is None:
            raise Unsafe(
                f"{need}, and {line_of(branch)} tests neither its sign nor whether it is zero"
            ) from None
        operands = [
            result.with_flags(remove=("dead",)),
            *explicit_operands(compare)[1:],
            *extra_operands(compare),
        ]
        opcode, operation = opcode_named(function, name[:3] + name[4:]), compare.operation
        plain = build(opcode, operands, (), operation.flags, operation.trailers)
        conditions.registers_fit(plain, rewrite)
        rewrite.replace(compare, plain)
        return test
    test = _test_of_input(compare, condition, bits)
    if test is None:
        raise Unsafe(f"{line_of(compare)} and its branch test neither for zero nor a single bit")
    conditions.removable(compare)
    rewrite.replace(compare)
    return test


def _test_of_input(compare: Instruction, condition: int, bits: int) -> _Test | None:
    verb, form = compare.opcode.name[:3], compare.opcode.name[5:]
    register, other, number = compare.register(1), compare.register(2), compare.immediate(2)
    if register is None:
        return None
    is_unshifted = form == "rr" or (form in ("rs", "ri") and compare.immediate(3) == 0)
    if verb == "AND" and number is not None:
        mask = logical.decode(number, bits) or 0
        if mask.bit_count() == 1 and condition in (_EQ, _EQ + 1):
            return _Test(register, mask.bit_length() - 1, condition == _EQ)
        has_sign = mask >> bits - 1 and condition not in (_EQ, _EQ + 1)
        return _test_by(_OF_LOGIC, condition, register, bits) if has_sign else None
    if not is_unshifted:
        return None
    if verb == "AND":
        return _test_by(_OF_LOGIC, condition, register, bits) if other and other.is_same(register) else None
    constant = 0 if other and is_constant(other) else number
    meanings = {} if constant is None else _OF_CONSTANT.get((verb, constant), {})
    return _test_by(meanings, condition, register, bits)


def _test_by(meanings: dict[int, str], condition: int, register: RegisterOperand, bits: int) -> _Test | None:
    holds = condition in meanings
    meaning = meanings.get(condition if holds else condition ^ 1)
    if meaning is None:
        return None
    return _Test(register, None, holds) if meaning == "zero" else _Test(register, bits - 1, not holds)


@action("unfuse-compare", "Replaces CBZ, CBNZ, TBZ or TBNZ with a compare and Bcc.")
def unfuse_compare(function: Function, branch: Instruction) -> Iterator[Offer | Refusal]:
    if _FUSED.fullmatch(branch.opcode.name):
        yield attempt(_UNFUSE, _plan_split, function, branch)


def _plan_split(function: Function, branch: Instruction) -> Rewrite:
    name, (register, *_, destination) = branch.opcode.name, explicit_operands(branch)
    width, bits = name[-1], 32 if name.endswith("W") else 64
    conditions.not_bundled(branch)
    if branch not in terminators(branch.block)[:1]:
        raise Unsafe(f"no instruction may stand between the terminators on and above {line_of(branch)}")
    if name.startswith("C"):
        verb, numbers = "SUBS", [0, 0]
    elif (bit := branch.immediate(1)) is not None and bit in range(bits - 32, bits):
        verb, numbers = "ANDS", [logical.encode(1 << bit, bits) or 0]
    else:
        raise Unsafe(f"`{name}` tests a bit from {bits - 32} to {bits - 1}")
    cc_conditions.cc_dead_after(function, _NZCV, branch, f"{verb}{width}ri")

    flags = _NZCV.register(function)
    zero = define(function.target.tables.register(f"{width.lower()}zr"), "dead")
    inputs = [register, *map(Immediate, numbers), define(flags, is_implicit=True)]
    compare = build_beside(function, branch, f"{verb}{width}ri", [zero, *inputs])
    operands = [Immediate(_EQ + ("N" in name)), destination, *extra_operands(branch)]
    rewrite = Rewrite(function, _UNFUSE)
    conditions.registers_fit(compare, rewrite)
    operation = branch.operation
    rewrite.replace(
        branch,
        compare,
        build(opcode_named(function, "Bcc"), operands, (), operation.flags, operation.trailers),
    )
    return rewrite
