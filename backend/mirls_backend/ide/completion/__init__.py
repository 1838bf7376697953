"""What may be typed at the cursor."""

import re
from typing import NamedTuple

from mirls_backend.engine import Analysis
from mirls_backend.ide.completion.body import in_body
from mirls_backend.ide.completion.header import in_header
from mirls_backend.ide.completion.items import Item
from mirls_backend.ide.cursor import cursor_at
from mirls_grammar.text import Span

__all__ = ["Completions", "Item", "completions"]

_MOST_ITEMS = 200
_TYPED = re.compile(
    r"(?:%(?:bb|stack|fixed-stack|const|jump-table|subreg|ir|ir-block)\.[\w.$-]*|@[\w.$-]*|[%$]?[\w-]*)$"
)


class Completions(NamedTuple):
    span: Span
    """What has been typed of the word, which an item replaces."""
    items: list[Item]
    """The likeliest first. Only those that have the typed text in them, so ask again as it changes."""


def completions(analysis: Analysis, offset: int) -> Completions:
    cursor = cursor_at(analysis, offset)
    if cursor is None:
        return Completions(Span(offset, offset), [])
    line = cursor.function.text[cursor.line.start : cursor.offset]
    found = _TYPED.search(line, max(len(line) - 200, 0))
    typed = found[0] if found else ""
    before = line[: len(line) - len(typed)]
    candidates = in_body(cursor, before, typed) if cursor.is_in_body else in_header(cursor, before, typed)
    wanted = typed.lower()
    fitting = {item.label: item for item in candidates if wanted in item.label.lower()}
    ranked = sorted(fitting.values(), key=lambda item: not item.label.lower().startswith(wanted))
    return Completions(Span(offset - len(typed), offset), ranked[:_MOST_ITEMS])
