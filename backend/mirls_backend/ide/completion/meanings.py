"""At an encoded operand, the meanings that it can have. Taking one inserts its number."""

import re

from mirls_backend.facets.immediates import Immediates
from mirls_backend.ide.completion.items import Item
from mirls_backend.ide.completion.spots import Spot
from mirls_backend.tables import Opcode
from mirls_grammar.body.partial import Part, PartialLine
from mirls_grammar.text import Span

# What is on its way to being an operand of MIR's own.
_MIR_OPERAND = r"-?\d+|-|.*[%$@&].*|implicit.*|target-.*"


def meanings_at(spot: Spot) -> tuple[Spot, list[Item]]:
    """The spot grows to all that is typed of a meaning, which may have spaces and commas: `e32, m2`."""
    cursor, text = spot.cursor, spot.before + spot.typed
    if cursor is None or not cursor.is_in_body or ";" in text:
        return spot, []
    line = PartialLine(text)
    opcode = cursor.tables.opcode(line.opcode) if line.opcode else None
    if opcode is None or line.opcode is None or line.memory_operands:
        return spot, []
    parts, start = line.operands, text.index(line.opcode, line.opcode.start_pos) + len(line.opcode)
    index = next((part.position for part in parts if _is_being_typed(part)), line.position_at(len(text)))
    if index is None or not opcode.num_defs <= index < len(opcode.operands) or start == len(text):
        return spot, []
    earlier = [part for part in parts if part.position < index]
    typed = (
        text[earlier[-1].span.end if earlier else start :].lstrip().removeprefix("," * bool(earlier)).lstrip()
    )
    if re.fullmatch(_MIR_OPERAND, typed):
        return spot, []
    span = Span(spot.span.end - len(typed), spot.span.end)
    grown = spot._replace(span=span, typed=typed, before=text[: len(text) - len(typed)])
    return grown, _items(grown, opcode, index, earlier)


def _is_being_typed(part: Part) -> bool:
    """A bare word is whole to the grammar, which takes it for a register mask."""
    return not part.is_whole or [token.type for token in part.tokens] == ["WORD"]


def _items(spot: Spot, opcode: Opcode, index: int, earlier: list[Part]) -> list[Item]:
    assert spot.target is not None
    values = {part.position: int(part.text) for part in earlier if re.fullmatch(r"-?[0-9]{1,20}", part.text)}
    choices = Immediates.of(spot.target).choices(opcode, index, [*map(values.get, range(index))])
    wanted, found = _letters(spot.typed), dict[str, Item]()
    for label, value, detail in choices:
        if label not in found and wanted in _letters(label):
            found[label] = Item(label, "value", detail, pieces=(str(value),), note=str(value))
    return sorted(
        found.values(),
        key=lambda item: (_letters(item.label) != wanted, not _letters(item.label).startswith(wanted)),
    )


def _letters(text: str) -> str:
    """`lsr4` finds `lsr #4`."""
    return re.sub(r"[\s#,():]", "", text.lower())
