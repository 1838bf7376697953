"""Inline assembly."""

from mirls_backend.analyses.inline_asm import Group, groups
from mirls_backend.checks.kinds import named, operation_check
from mirls_backend.model import ExternalSymbol, Instruction, Metadata, RegisterOperand, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.inline_asm import PROPERTIES
from mirls_backend.model.rule import Rule
from mirls_backend.readers.body.rules import UNREADABLE_OUTPUT
from mirls_backend.tables.versions import ASM_MAY_UNWIND_SINCE

INLINE_ASM = Rule(
    "inline-asm",
    "error",
    "The operands of inline assembly are not laid out as its flag words say.",
    """
    After the text and a word of properties come groups: a flag word, then as many operands as bits 3 to
    15 of that word say. Only source-location metadata and implicit registers may follow the last group.
    LLVM 23 also reads these words spelt out, as in `sideeffect attdialect, regdef:GR32, def %0`.
    """,
    'INLINEASM &"nop", 1, $r2d',
)


@operation_check(named("INLINEASM", "INLINEASM_BR"))
def check_inline_asm(target: Target, instruction: Instruction, report: Report) -> None:
    parsed = groups(instruction, as_parsed=True)
    problem = _problem(target, instruction, parsed)
    if problem is None:
        return
    meant = groups(instruction)
    if meant == parsed or _problem(target, instruction, meant):
        report.add(INLINE_ASM, (instruction, problem[0]), problem[1])
        return
    group = next(group for group in meant if group not in parsed)
    report.add(
        UNREADABLE_OUTPUT,
        (instruction, group.position),
        f"this group has {len(group.operands)} operands, but llc takes a flag in words to have one",
        help=f"as a number, the flag word is `{group.word}`",
    )


def _problem(target: Target, instruction: Instruction, layout: list[Group]) -> tuple[int, str] | None:
    operands, word = instruction.operands, instruction.immediate(1)
    if not operands or not isinstance(operands[0], ExternalSymbol):
        return 0, 'inline assembly starts with its text, as in `&"nop"`'
    bits = len(PROPERTIES) - (target.tables.llvm_version < ASM_MAY_UNWIND_SINCE)
    if word is None or not 0 <= word < 2**bits:
        return 1, f"the text must be followed by a word of properties, from 0 to {2**bits - 1}"
    end = 2
    for group in layout:
        end = group.operands.stop
        if end > len(operands):
            present = len(operands) - group.operands.start
            return (
                group.position,
                f"this flag word counts {len(group.operands)} operands, but {present} follow",
            )
    if end < len(operands) and isinstance(operands[end], Metadata):
        end += 1
    for index, operand in enumerate(operands[end:], start=end):
        if not (isinstance(operand, RegisterOperand) and operand.is_implicit):
            return index, "no flag word counts this operand, so it must be an implicit register"
    return None
