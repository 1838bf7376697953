"""Copies parts of a function's text, with the new numbers of its registers, blocks, slots and IR values."""

from mirls_backend.readers.body.literals import number
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.mentioned import mentions_in
from mirls_backend.simplify.register_order import register_order
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions import Mention
from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_grammar.text import Span


class Copier:
    def __init__(self, source: SourceMap, kept: Kept) -> None:
        function = source.function
        self._source = source
        self._kept = kept
        self.registers = register_order(source, kept)
        self.copied: list[Mention] = []
        """What the copies name, as the old text has it."""
        self._numbers = {name: new for name, new in self.registers.after.items() if name[1:].isdecimal()}
        self._numbers |= {str(block): position for block, position in function.positions.items()}
        for is_fixed in (False, True):
            slots = (slot for slot, each in function.frame.objects.items() if each.is_fixed == is_fixed)
            self._numbers |= {slot: new for new, slot in enumerate(slots)}

    def number_of(self, name: str) -> int:
        return self._numbers[name]

    def copy(self, span: Span) -> str:
        edits, previous = [], None
        for mention in mentions_in(self._source, span):
            if previous and _is_suffix(mention, previous):
                if not (self._kept.ir_blocks if previous.symbol.kind == "%bb" else self._kept.ir):
                    edits.append(TextEdit(Span(previous.span.end, mention.span.end), ""))
            else:
                self.copied.append(mention)
                if (name := self._new_name(mention)) is not None:
                    edits.append(TextEdit(mention.name_span, name))
            previous = mention
        moved = (TextEdit(place.shifted(-span.start), text) for place, text in edits)
        return apply_edits(span.of(self._source.text), moved)

    def _new_name(self, mention: Mention) -> str | None:
        symbol = mention.symbol
        if symbol.kind != "%ir":
            new = self._numbers.get(str(symbol))
        elif _is_bare(mention) or not symbol.name.isdecimal():
            new = None
        elif not self._kept.ir:
            return stub_label(symbol.name)
        else:
            # Another function's block is named only for its address, and such a function keeps its numbers.
            is_own = symbol.scope == self._source.function.name
            new = self._kept.ir_numbers.get(number(symbol.name)) if is_own else None
        return None if new is None else str(new)


def stub_label(ir_block: str) -> str:
    """A stub has too few values for its blocks to keep their numbers."""
    return f"block{ir_block}" if ir_block.isdecimal() else ir_block


def _is_bare(mention: Mention) -> bool:
    """With no `%ir.` before it, even `3` is a name."""
    return mention.span == mention.name_span


def _is_suffix(mention: Mention, previous: Mention) -> bool:
    """As the `loop` of `%bb.3.loop` is."""
    return _is_bare(mention) and mention.span.start == previous.span.end + 1
