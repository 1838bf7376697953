"""Condition masks against each other, and against the instruction that set CC."""

from mirls_backend.checks.kinds import instruction_check
from mirls_backend.model import Function, Instruction, Target
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix, Related, Report
from mirls_backend.model.place import at_opcode, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Opcode
from mirls_backend.targets.systemz.condition_codes import (
    Outcomes,
    condition_of,
    mask_words,
    outcomes_of,
    producer_of,
    restores_cc,
    writes_cc,
)

CC_MASK = Rule(
    "systemz-cc-mask",
    "warning",
    "The two masks of a condition disagree with each other, or with the instruction that set CC.",
    """
    A condition is the set of values that CC can have, and then the set for which it holds; 8, 4, 2 and 1
    stand for CC 0, 1, 2 and 3. LLVM reverses a condition by taking the second set from the first, so a value
    that the first lacks goes the wrong way once a branch has been turned round.
    """,
    """
    bb.0:
      liveins: $f0d, $f2d
      CDBR $f0d, $f2d, implicit-def $cc, implicit $fpc
      BRC 14, 4, %bb.1, implicit $cc
    bb.1:
      Return
    """,
)
CC_OVERWRITTEN = Rule(
    "systemz-cc-overwritten",
    "hint",
    "The result of a compare is overwritten before anything tests it.",
    "Most arithmetic sets CC too. Move it above the compare, or use `LA`, which leaves CC alone.",
    """
    bb.0:
      liveins: $r2l, $r3l
      CHI $r3l, 0, implicit-def $cc
      $r2l = AHI $r2l, 1, implicit-def $cc
      BRC 15, 8, %bb.1, implicit $cc
    bb.1:
      Return
    """,
)


def _has_two_masks(opcode: Opcode, target: Target) -> bool:
    condition = condition_of(opcode)
    return condition is not None and condition.valid is not None


@instruction_check(_has_two_masks, reads_other_blocks=True)
def check_condition(function: Function, instruction: Instruction, report: Report) -> None:
    condition = condition_of(instruction.opcode)
    assert condition is not None
    assert condition.valid is not None
    valid, mask = instruction.immediate(condition.valid), instruction.immediate(condition.mask)
    if valid is None or mask is None or not (0 <= valid <= 15 and 0 <= mask <= 15):
        return
    if mask & ~valid:
        _report_outside(instruction, condition.valid, valid, mask, report)
        return
    producer = producer_of(function, instruction)
    if producer is None or producer in function.broken.instructions:
        return
    if compare := _overwritten_compare(producer):
        message = f"`{producer.opcode.name}` sets CC, so {line_of(instruction)} does not test"
        message += f" the compare on {line_of(compare)}"
        related = [
            Related(compare, "nothing reads this result"),
            Related(instruction, "tested here"),
        ]
        if _first_reader(producer) is instruction:
            report.add(CC_OVERWRITTEN, at_opcode(producer), message, related=related)
    elif outcomes := outcomes_of(producer.opcode):
        lacking = _values(producer, outcomes) & ~valid
        if lacking and not _is_split_count_branch(producer, instruction):
            _report_lacking(instruction, condition.valid, valid, producer, outcomes, lacking, report)


def _values(producer: Instruction, outcomes: Outcomes) -> int:
    """The values that this very instruction can set."""
    name = producer.opcode.name
    if restores_cc(producer):
        return 0
    if name.startswith("TM"):
        bits = producer.immediate(len(producer.opcode.operands) - 1) or 0
        return outcomes.values & {0: 8, 1: 9}.get(bits.bit_count(), 15)
    cannot_overflow = "nsw" in producer.operation.flags and outcomes.meanings[3] == "overflow"
    return outcomes.values & 14 if cannot_overflow else outcomes.values


def _is_split_count_branch(producer: Instruction, reader: Instruction) -> bool:
    """LLVM writes a BRCT whose target is far away as a decrement, and a branch with a compare's masks."""
    is_decrement = producer.opcode.name in ("AHI", "AGHI", "AIH") and producer.immediate(2) == -1
    return is_decrement and reader.opcode.name == "BRCL"


def _reads_cc(instruction: Instruction) -> bool:
    return any(not operand.is_def and operand.text == "$cc" for _, operand in instruction.operation.physicals)


def _first_reader(producer: Instruction) -> Instruction | None:
    following = producer.block.instructions
    return next(filter(_reads_cc, (following[i] for i in range(producer.index + 1, len(following)))), None)


def _overwritten_compare(producer: Instruction) -> Instruction | None:
    if producer.opcode.is_compare:
        return None
    for index in range(producer.index, -1, -1):
        earlier = producer.block.instructions[index]
        if earlier is not producer and writes_cc(earlier):
            is_dead = any(operand.is_dead for _, operand in earlier.operation.physicals)
            return earlier if earlier.opcode.is_compare and not (is_dead or earlier.opcode.num_defs) else None
        if _reads_cc(earlier):
            break
    return None


def _report_outside(instruction: Instruction, index: int, valid: int, mask: int, report: Report) -> None:
    message = (
        f"the mask {mask} tests {mask_words(mask & ~valid, None)}, which the valid mask {valid} rules out"
    )
    help, fixes = "", []
    if not valid & ~mask:
        help = f"the valid mask comes first: `{mask}, {valid}`"
        swap = (
            Replace((instruction, index), str(mask)),
            Replace((instruction, index + 1), str(valid)),
        )
        fixes = [Fix("swap-operands", "Swap the two masks", swap)]
    report.add(CC_MASK, (instruction, index + 1), message, help=help, fixes=fixes)


def _report_lacking(
    instruction: Instruction,
    index: int,
    valid: int,
    producer: Instruction,
    outcomes: Outcomes,
    lacking: int,
    report: Report,
) -> None:
    message = f"`{producer.opcode.name}` on {line_of(producer)} can set {mask_words(lacking, None)}"
    message += f" ({mask_words(lacking, outcomes)}), which the valid mask {valid} lacks"
    edit = Replace((instruction, index), str(valid | lacking))
    report.add(
        CC_MASK,
        (instruction, index),
        message,
        help="if LLVM reverses the condition, that case goes the wrong way",
        related=[Related(producer, "CC is set here")],
        fixes=[Fix("widen-valid-mask", f"Change to {valid | lacking}", (edit,))],
    )
