"""A place in one of a log's listings, as a place in its MIR."""

import re

from mirls_backend.engine.functions import Pause
from mirls_backend.ide.cursor import Cursor
from mirls_backend.model import Instruction
from mirls_backend.pipeline import Log, View, Views
from mirls_backend.source.mentions import Symbol, mention_at, mentions_of
from mirls_grammar.text import Span, line_around

# A listing has these where MIR has no place for them: in comments, and before the blocks.
_NUMBERED = re.compile(r"fi#-?\d+|cp#\d+|%(?:jump-table|bb)\.\d+")


class ListingCursor(Cursor):
    def __init__(self, log: Log, view: View, offset: int) -> None:
        """`offset` is in the MIR."""
        base, source = view.checked.functions[0]
        super().__init__(view.checked, base, source, offset - base)
        self.log, self.view = log, view
        mention = mention_at(view.checked, offset)
        self.symbol = mention and mention.symbol
        self.listed: Span | None = None
        """The name that it is on, if the MIR has that elsewhere."""

    def line_number(self, offset: int) -> int:
        return self.view.line_in_log(super().line_number(offset)) or self.view.step.dump.line + 1

    def quote(self, instruction: Instruction) -> str:
        span = self.view.in_log(self.placed(self.source.line_span(self.source.line_start(instruction))))
        return self.log.read(span) if span else ""


def cursor_in(views: Views, offset: int, pause: Pause = lambda: None) -> ListingCursor | None:
    """None outside the listings, and on what MIR leaves out, such as a slot index."""
    view = views.at(offset, pause)
    start = view.step.dump.span.start if view else 0
    if view is None or offset < start or not view.checked.functions:
        return None
    offset -= start
    names = _NUMBERED.finditer(view.text, *line_around(view.text, offset))
    if name := next((each for each in names if each.start() <= offset <= each.end()), None):
        spelt = {span.of(view.text): own for own, span in declarations(views.log, view).items()}
        kind, _, number = spelt.get(name[0], name[0]).partition(".")
        found = mentions_of(view.checked, Symbol(kind, number), view.checked.functions[0].offset)
        mention = next(found, None) if number else None
        cursor = mention and ListingCursor(views.log, view, mention.name_span.start)
        if cursor:
            cursor.listed = Span(*name.span()).shifted(start)
        return cursor
    span = view.to_mir(Span(offset, offset))
    return span and ListingCursor(views.log, view, span.start)


def declarations(log: Log, view: View) -> dict[str, Span]:
    """Where the listing has `fi#0` for `%stack.0`, and so on. Spans are in the listing."""
    listing = log.listing_of(view.step, view.text)
    lines = {name: slot.line for slot, name in listing.slot_names().items()}
    lines |= {f"%const.{each.number}": each.line for each in listing.constants}
    lines |= {line.text.partition(":")[0]: line for line in listing.jump_tables}
    return {name: Span(line.start, line.start + line.text.find(":")) for name, line in lines.items()}
