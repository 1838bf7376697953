"""Exchanges two inputs of an instruction, and keeps its result."""

from collections.abc import Iterator

from mirls_backend.facets.commuting import Commuted, Commuting, Pair
from mirls_backend.model import Function, Instruction, Operand, RegisterOperand
from mirls_backend.rewrites import commute_conditions, conditions
from mirls_backend.rewrites.action import Offer, Refusal, action, attempt
from mirls_backend.rewrites.cc_conditions import ConditionCode
from mirls_backend.rewrites.operations import build_like, explicit_operands, opcode_named
from mirls_backend.rewrites.rewrite import Rewrite


@action(
    "commute",
    "Exchanges two inputs, and adjusts the opcode or condition so that the result stays.",
    is_ubiquitous=True,
)
def commute(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    for pair in Commuting.of(function.target).pairs(instruction.opcode):
        first, second = (_name(instruction.operands[index]) for index in pair)
        if first != second:
            title = f"Commute {first} and {second}"
            yield attempt(title, _plan, function, title, instruction, pair)


def _name(operand: Operand) -> str:
    if isinstance(operand, RegisterOperand) and operand.subregister:
        return f"{operand.text}.{operand.subregister.name}"
    return str(operand) if operand.target_flags else operand.text


def _plan(function: Function, title: str, instruction: Instruction, pair: Pair) -> Rewrite:
    conditions.not_bundled(instruction)
    commute_conditions.same_result(function, instruction, pair)
    answer = Commuting.of(function.target).commuted(function, instruction, pair)
    commuted = answer if isinstance(answer, Commuted) else Commuted()
    operands = commuted.applied_to(explicit_operands(instruction), pair)
    opcode = opcode_named(function, commuted.opcode) if commuted.opcode else instruction.opcode
    operation = build_like(instruction, opcode, operands)

    rewrite = Rewrite(function, title if opcode is instruction.opcode else f"{title} with {opcode.name}")
    conditions.available(function, operation, instruction)
    conditions.registers_fit(operation, rewrite)
    rewrite.replace(instruction, operation)
    if commuted.mirrors_flags:
        _mirror_readers(rewrite, instruction)
    return rewrite


def _mirror_readers(rewrite: Rewrite, compare: Instruction) -> None:
    commuting = Commuting.of(rewrite.function.target)
    for reader in ConditionCode(commuting.flags_register).readers(rewrite.function, compare):
        commute_conditions.mirrorable(rewrite.function, compare, reader)
        for index, operand in (commuting.mirrored(compare, reader) or {}).items():
            rewrite.set_operand(reader, index, operand)
