"""Where `registers:` gives a virtual register its class, for the edits that change it."""

from bisect import bisect_left

from mirls_backend.model import VirtualRegister
from mirls_backend.source.map import SourceMap
from mirls_grammar.text import Span
from mirls_grammar.yaml import Mapping, Node, Scalar, Sequence
from mirls_grammar.yaml.rows import NumberedRows


def declared_class_span(source: SourceMap, virtual: VirtualRegister) -> Span | None:
    entries = source.header.get("registers")
    if virtual.name not in source.declarations or not isinstance(entries, Sequence):
        return None
    start = source.declarations[virtual.name].start
    if not entries.span.touches(start):
        return None
    if isinstance(entries, NumberedRows):
        is_row = entries.rows[bisect_left(entries.rows, (start,), hi=len(entries.rows) - 1)][0] == start
        entry: Node | None = entries.item(start) if is_row else None
    else:
        entry = entries.items[bisect_left(entries.items, start, key=lambda item: item.end)]
    number, name = (entry.get("id"), entry.get("class")) if isinstance(entry, Mapping) else (None, None)
    is_own = number is not None and number.span.touches(start)
    return name.value_span if is_own and isinstance(name, Scalar) else None
