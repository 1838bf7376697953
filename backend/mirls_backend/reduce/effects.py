"""What a pass does to one instruction, in words that do not depend on the code around it.

A comment marks the instruction, so that it can be found in every candidate.
"""

import re
from typing import NamedTuple

from mirls_backend.compare.sequences import align, gaps
from mirls_backend.engine import CheckedFile
from mirls_backend.model import Function, Instruction, RegisterOperand
from mirls_grammar.text import LineIndex

_NUMBERS = re.compile(r"(%(?:[a-z-]+\.)?)\d+(?:(?<=\.\d)[\w.$-]*)?")


class Marked(NamedTuple):
    function: Function
    position: int
    """Among the function's instructions."""


def marked_text(checked: CheckedFile, line: int, mark: str) -> str | None:
    """With the mark on that line, counted from 1, and on no other. None if it holds no instruction."""
    text = checked.text
    if not 0 < line <= text.count("\n") + 1:
        return None
    span = LineIndex(text).line_span(line - 1)
    placed = checked.function_at(span.start)
    if not (placed and placed.source.instructions_on_line(span.start - placed.offset)):
        return None
    before, after = (part.replace(mark, "") for part in (text[: span.end].rstrip(), text[span.end :]))
    return f"{before}{mark}{after}"


def find_mark(checked: CheckedFile, mark: str) -> Marked | None:
    offset = checked.text.find(mark)
    placed = checked.function_at(offset) if offset >= 0 else None
    found = placed.source.instructions_on_line(offset - placed.offset) if placed else []
    if not (placed and found):
        return None
    return Marked(placed.function, list(placed.function.instructions()).index(found[0]))


def effect_on(position: int, before: Function, after: Function) -> str:
    """Such as "removes it"; empty if it is left as it is. Both functions are as llc has printed them."""
    old, new = list(before.instructions()), list(after.instructions())
    if position >= len(old):
        return ""
    chosen = old[position]
    pairs = align([*map(_meaning, old)], [*map(_meaning, new)])
    if (same := dict(pairs).get(position)) is not None:
        return "" if _flags(chosen) == _flags(new[same]) else f"leaves it the flags `{_flags(new[same])}`"
    unmatched = list(gaps(pairs, len(old), len(new)))
    anywhere = [new[index] for _, added in unmatched for index in added]
    if any(_meaning(each) == _meaning(chosen) for each in anywhere):
        return "moves it"
    nearby = [new[index] for gone, added in unmatched if position in gone for index in added]
    heir = max(nearby, key=lambda each: _likeness(chosen, each), default=None)
    if heir is None or not any(_likeness(chosen, heir)[:2]):
        return "removes it"
    return "gives it other operands" if _shape(heir) == _shape(chosen) else f"turns it into `{_shape(heir)}`"


def _shape(instruction: Instruction) -> str:
    """Without flags, classes, or the numbers of names."""
    results: list[str] = []
    arguments: list[str] = []
    for each in instruction.operands[: instruction.operation.explicit_count]:
        text = _NUMBERS.sub(r"\1_", each.text) + (f".{each.subregister.name}" if each.subregister else "")
        is_result = isinstance(each, RegisterOperand) and each.is_def and not arguments
        (results if is_result else arguments).append(text)
    head = f"{', '.join(results)} = " * bool(results) + instruction.opcode.name
    return f"{head} {', '.join(arguments)}".rstrip()


def _meaning(instruction: Instruction) -> tuple[object, ...]:
    return instruction.opcode.name, *((each.text, each.subregister) for each in instruction.operands)


def _flags(instruction: Instruction) -> str:
    registers = (each for each in instruction.operands if isinstance(each, RegisterOperand))
    return " ".join(
        [*instruction.operation.flags, *(flag for each in registers for flag in sorted(each.flags))]
    )


def _likeness(old: Instruction, new: Instruction) -> tuple[bool, bool, int]:
    first, second = ([each.text for each in i.operands[: i.operation.explicit_count]] for i in (old, new))
    has_same_result = bool(first) and first[:1] == second[:1]
    return has_same_result, old.opcode.name == new.opcode.name, len({*first} & {*second})
