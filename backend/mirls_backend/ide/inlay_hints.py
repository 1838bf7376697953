"""Operands' roles and decoded conditions, to be shown between the words."""

from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.facets.branches import Branches
from mirls_backend.facets.roles import Roles
from mirls_backend.ide.hover.numbers import meaning
from mirls_backend.model import Instruction
from mirls_backend.source.map import SourceMap
from mirls_grammar.text import Span

_CONDITION_ROLES = ("condition", "predicate", "CC mask")
_LONGEST_MEANING = 40


class InlayHint(NamedTuple):
    offset: int
    text: str
    is_role: bool
    """A role stands before its operand, and a meaning after it."""


def inlay_hints(source: SourceMap, analysis: CheckedFile, within: Span) -> list[InlayHint]:
    hints: list[InlayHint] = []
    for base, function in analysis.functions:
        if base > within.end or base + len(source.text) < within.start:
            continue
        first = analysis.text.rfind("\n", 0, within.start) - base
        for instruction in function.instructions():
            if (
                first < source.line_start(instruction) <= within.end - base
                and instruction not in function.broken.instructions
            ):
                hints += (hint._replace(offset=hint.offset + base) for hint in _hints(source, instruction))
    return [hint for hint in hints if within.touches(hint.offset)]


def _hints(source: SourceMap, instruction: Instruction) -> Iterator[InlayHint]:
    opcode, target = instruction.opcode, source.function.target
    condition = Branches.of(target).condition_index(opcode) if opcode.is_branch else None
    for index, role in enumerate(Roles.of(target).roles(opcode)[: instruction.operation.explicit_count]):
        if role and index >= opcode.num_defs:
            yield InlayHint(source.span((instruction, index)).start, f"{role}:", is_role=True)
        if index == condition or role in _CONDITION_ROLES:
            words = meaning(source.function, instruction, index).replace("`", "")
            if len(words) > _LONGEST_MEANING:
                words = f"{words[: _LONGEST_MEANING - 1]}…"
            if words:
                yield InlayHint(source.span((instruction, index)).end, f"({words})", is_role=False)
