"""Numbers a function's registers, blocks or slots from 0, in the order that they are defined.

llc prints numbers of its own, whatever these are. So only a check of its parser's messages has to follow.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from mirls_backend.engine import CheckedFile, PlacedFunction
from mirls_backend.following.commands import doubt_filters
from mirls_backend.following.messages import Messages, follow_messages, follow_numbers
from mirls_backend.following.result import Following
from mirls_backend.ide.proposal import Outcome, Plan
from mirls_backend.model import Block, Function, analysis
from mirls_backend.readers.body.virtuals import virtuals_in
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions import Mention, Symbol, mentions
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.source.words import block_text, body_lines
from mirls_grammar.body import parse_line

_Order = Callable[[Function], Iterable[str]]
"""The names that the function defines, such as `%bb.3`, perhaps with repeats."""


def _registers(function: Function) -> Iterator[str]:
    for block in function.blocks:
        yield from _defined_in(block)
    for block in function.blocks:
        yield from virtuals_in(block)
    yield from function.virtuals


@analysis
def _defined_in(block: Block) -> list[str]:
    operands = (operand for each in block.instructions for _, operand in each.operation.virtuals)
    return [operand.text for operand in operands if operand.is_def]


def _blocks(function: Function) -> Iterator[str]:
    return (str(block) for block in function.blocks if block.number >= 0)


def _slots(function: Function) -> Iterable[str]:
    return function.frame.objects


_SUBJECTS: dict[str, tuple[_Order, tuple[str, ...]]] = {
    "registers": (_registers, ("%",)),
    "blocks": (_blocks, ("%bb",)),
    "slots": (_slots, ("%stack", "%fixed-stack")),
}


def renumberings(file: CheckedFile, offset: int) -> list[Plan]:
    """For the function at `offset`; none for what is in order already."""
    placed = file.function_at(offset)
    if placed is None:
        return []
    return [
        Plan(f"renumber-{noun}", f"Renumber {noun}", partial(_renumbered, file, placed, order, kinds))
        for noun, (order, kinds) in _SUBJECTS.items()
        if any(old != new for _, old, new in _numbering(order(placed.function)))
    ]


def _numbering(names: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """The kind, the old number and the new number of each that has one."""
    seen: set[str] = set()
    counts: Counter[str] = Counter()
    for name in names:
        if name not in seen:
            seen.add(name)
            kind, _, old = name.partition(".") if "." in name else ("%", "", name[1:])
            if old.isdecimal():
                yield kind, old, str(counts[kind])
                counts[kind] += 1


def _renumbered(file: CheckedFile, placed: PlacedFunction, order: _Order, kinds: tuple[str, ...]) -> Outcome:
    base, source = placed
    if _has_syntax_error(source):
        return Outcome(refusal="the function has a syntax error")
    found = [m for m in mentions(source) if m.symbol.kind in kinds and m.symbol.name.isdecimal()]
    # A mention is all that it takes to make a register.
    names = [*order(source.function), *(str(m.symbol) for m in found if m.symbol.kind == "%")]
    numbers = {Symbol(kind, old): new for kind, old, new in _numbering(names)}
    if refusal := _obstacle(found, numbers):
        return Outcome(refusal=refusal)
    changed = {symbol: number for symbol, number in numbers.items() if symbol.name != number}
    edits = [TextEdit(m.name_span.shifted(base), changed[m.symbol]) for m in found if m.symbol in changed]
    messages, following = Messages(file.harness), Following(file)
    spellings = {str(symbol): str(symbol._replace(name=number)) for symbol, number in changed.items()}
    doubt_filters(file, spellings, following)
    follow_numbers(messages, placed, spellings, following)
    follow_messages(messages, edits, following)
    return Outcome((*edits, *following.edits), following.note)


def _has_syntax_error(source: SourceMap) -> bool:
    broken = source.function.broken
    suspects = (block_text(source, block) for block in {*broken.blocks, *broken.successors})
    lines = (line for suspect in suspects for _, line in body_lines(source, suspect))
    return broken.header or any(parse_line(line).problem for line in lines)


def _obstacle(found: list[Mention], numbers: dict[Symbol, str]) -> str:
    """A new number could otherwise give a meaning to a name that has none, or hide a mistake."""
    declared: set[Symbol] = set()
    for symbol, _, _, access in found:
        if symbol not in numbers:
            return f"{symbol} is not defined"
        if access == "declaration":
            if symbol in declared:
                return f"{symbol} is defined twice"
            declared.add(symbol)
    return ""
