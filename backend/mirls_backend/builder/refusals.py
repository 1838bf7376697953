"""Words a finding as the error of the call that caused it."""

import re

from mirls_backend.builder.values import BuildError
from mirls_backend.model import Instruction
from mirls_backend.model.findings import Finding
from mirls_backend.model.place import LINE_MARK, Detail, Place, line_of, owner_of
from mirls_backend.model.spelling import one_of

_SOME_LINE = f"line {LINE_MARK}[^{LINE_MARK}]*{LINE_MARK}"


def refusal_of(finding: Finding, instruction: Instruction) -> BuildError:
    """What is built has no lines yet, so the message names none."""
    message = re.sub(f" on {_SOME_LINE}", "", finding.message).replace(
        line_of(instruction), "this instruction"
    )
    finding = finding._replace(message=re.sub(_SOME_LINE, "another instruction", message))
    line, place = str(instruction.operation), finding.place
    if owner_of(place) is not instruction:
        return refusal(finding, line, None)
    return refusal(
        finding, line, _operand_at(place, instruction), is_in_memory=_is_in_memory(place, instruction)
    )


def refusal(finding: Finding, line: str, operand: int | None, *, is_in_memory: bool = False) -> BuildError:
    message = finding.message
    if finding.misspelling and finding.misspelling.meant:
        message += f"; did you mean {one_of(finding.misspelling.meant)}?"
    subject = f"operand {operand}" if operand is not None else "the memory operand" if is_in_memory else ""
    if not message.startswith(subject):
        message = f"{subject}: {message}"
    return BuildError(f"{message} (in `{line}`)", finding.rule.name, operand)


def _operand_at(place: Place, instruction: Instruction) -> int | None:
    match place:
        case Detail(kind="operands" | "missing operand" | "register"):
            return place.position
        case Detail(kind="word", name=name):
            for index, operand in enumerate(instruction.operands):
                if any(reference.text == name for reference in operand.references):
                    return index
        case (Instruction(), int(index)):
            return index
    return None


def _is_in_memory(place: Place, instruction: Instruction) -> bool:
    names = (reference.text for access in instruction.memory_operands for reference in access.references)
    return isinstance(place, Detail) and (place.kind == "memory operand" or place.name in names)
