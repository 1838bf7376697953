"""Inline assembly."""

from mirls_backend.analyses.inline_asm import PROPERTIES, groups
from mirls_backend.checks import form_check, named
from mirls_backend.diagnostics import Report, Rule
from mirls_backend.model import ExternalSymbol, Instruction, Metadata, RegisterOperand

INLINE_ASM = Rule(
    "inline-asm",
    "error",
    "The operands of inline assembly are not laid out as its flag words say.",
    """
    After the text and a word of properties come groups: a flag word, then as many operands as bits 3 to
    15 of that word say. Only source-location metadata and implicit registers may follow the last group.
    """,
    'INLINEASM &"nop", 1, $r2d',
)


@form_check(named("INLINEASM", "INLINEASM_BR"))
def check_inline_asm(instruction: Instruction, report: Report) -> None:
    if problem := _problem(instruction):
        report.add(INLINE_ASM, instruction.operand_span(problem[0]), problem[1])


def _problem(instruction: Instruction) -> tuple[int, str] | None:
    operands, word = instruction.operands, instruction.immediate(1)
    if not operands or not isinstance(operands[0], ExternalSymbol):
        return 0, 'inline assembly starts with its text, as in `&"nop"`'
    if word is None or not 0 <= word < 2 ** len(PROPERTIES):
        return 1, f"the text must be followed by a word of properties, from 0 to {2 ** len(PROPERTIES) - 1}"
    end = 2
    for group in groups(instruction):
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
