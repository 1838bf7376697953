"""What is shown between the words: names, decoded values, places in the stack and the processor's state."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.analyses.stages import has_frame
from mirls_backend.engine import CheckedFile
from mirls_backend.engine.functions import Pause
from mirls_backend.facets.branches import Branches
from mirls_backend.facets.immediates import choice_of
from mirls_backend.facets.roles import Roles
from mirls_backend.facets.states import States
from mirls_backend.ide.hover.numbers import meaning
from mirls_backend.ide.operand_spans import kept_span
from mirls_backend.ide.operand_words import operand_words
from mirls_backend.model import Function, Instruction
from mirls_backend.source.map import SourceMap
from mirls_grammar.text import Span, line_around

_CONDITION_ROLES = ("condition", "predicate", "CC mask")
_LONGEST_MEANING = 40


class InlayHint(NamedTuple):
    offset: int
    text: str
    is_role: bool
    """A role stands before its operand, and a meaning after it."""


def inlay_hints(analysis: CheckedFile, within: Span, pause: Pause = lambda: None) -> Iterator[InlayHint]:
    """Neovim asks for those of the whole file, after every edit."""
    first_line = line_around(analysis.text, within.start).start
    for base, source in analysis.functions:
        for instruction in _instructions_in(source, Span(first_line, within.end).shifted(-base), pause):
            if instruction not in source.function.broken.instructions:
                yield from (hint for hint in _hints(source, instruction, base) if within.touches(hint.offset))


def _instructions_in(source: SourceMap, lines: Span, pause: Pause) -> Iterator[Instruction]:
    if lines.end < 0 or lines.start > len(source.text):
        return
    starts = source.places.starts
    first, end = max(bisect_right(starts, lines.start) - 1, 0), bisect_right(starts, lines.end)
    for block in source.function.blocks[first:end]:
        pause()
        yield from (each for each in block.instructions if lines.touches(source.line_start(each)))


def _hints(source: SourceMap, instruction: Instruction, base: int) -> Iterator[InlayHint]:
    opcode, target = instruction.opcode, source.function.target
    count, first = instruction.operation.explicit_count, opcode.num_defs
    condition = Branches.of(target).condition_index(opcode) if opcode.is_branch else None
    roles = Roles.of(target).roles(opcode)
    # The one input of a `COPY` or a `G_ZEXT` needs no name, and nor do those of a PHI or a list.
    is_plain = opcode.is_target_independent and (opcode.is_variadic or len(roles) - first < 2)
    for index, (name, _) in enumerate(operand_words(target, opcode)[first:count], first):
        if name and not is_plain:
            yield InlayHint(base + kept_span(source, (instruction, index)).start, f"{name}:", is_role=True)
        is_condition = index == condition or roles[index] in _CONDITION_ROLES
        if words := _short_meaning(source.function, instruction, index, is_condition=is_condition):
            yield InlayHint(base + kept_span(source, (instruction, index)).end, f"({words})", is_role=False)
    if has_frame(source.function):
        yield from _stack_hints(source, instruction, base)
    if note := States.of(target).notes(source.function).get(instruction):
        yield InlayHint(base + source.span(instruction).end, note, is_role=False)


def _short_meaning(function: Function, instruction: Instruction, index: int, *, is_condition: bool) -> str:
    """A condition is told in words. Of another value, only a spelling in assembly is short enough."""
    value = instruction.immediate(index)
    # Most encoded operands are 0, which asks for nothing.
    if value is None or not (is_condition or value or len(instruction.opcode.operands) == 1):
        return ""
    words = meaning(function, instruction, index)
    if not is_condition:
        words = choice_of(value, words).label if words.startswith("`") else ""
    words = words.replace("`", "")
    return words if len(words) <= _LONGEST_MEANING else f"{words[: _LONGEST_MEANING - 1]}…"


def _stack_hints(source: SourceMap, instruction: Instruction, base: int) -> Iterator[InlayHint]:
    """They follow the explicit operands, since the rest of a line is often out of sight."""
    from mirls_backend.ide.stack_accesses import stack_notes

    if note := " ".join(stack_notes(source.function, instruction)):
        count = instruction.operation.explicit_count
        # The opcode stands in for an operand that is not there.
        last = count - 1 if count > instruction.opcode.num_defs else len(instruction.operands)
        yield InlayHint(base + kept_span(source, (instruction, last)).end, note, is_role=False)
