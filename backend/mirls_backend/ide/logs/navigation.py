"""From a name in a listing to its other mentions there, and to its definition in the log's IR."""

import re

from mirls_backend.ide import navigation
from mirls_backend.ide.logs.cursor import ListingCursor, declarations
from mirls_backend.ide.navigation import Occurrence
from mirls_backend.readers.listing.body import quoted
from mirls_grammar.text import Span

IR_KINDS = ("@", "%ir", "!")


def occurrences(cursor: ListingCursor) -> list[Occurrence]:
    view, declared = cursor.view, declaration_of(cursor)
    found = navigation.occurrences(view.checked, cursor.base + cursor.offset)
    placed = (
        (view.in_log(span), access) for span, access in found if not declared or access != "declaration"
    )
    own = {Occurrence(span, access) for span, access in placed if span}
    return sorted(own | {Occurrence(declared, "declaration")} if declared else own)


def definitions(cursor: ListingCursor) -> list[Span]:
    return navigation.defining(occurrences(cursor))


def declaration_of(cursor: ListingCursor) -> Span | None:
    """Of a slot, a constant, a jump table, or a name from the IR."""
    symbol, dump = cursor.symbol, cursor.view.step.dump
    if symbol is None:
        return None
    if symbol.kind not in IR_KINDS:
        span = declarations(cursor.log, cursor.view).get(str(symbol))
        return span and span.shifted(dump.span.start)
    is_numbered = symbol.name.isdecimal()
    name = re.escape(symbol.name if is_numbered else quoted(symbol.name.strip('"')))
    if symbol.kind == "@":
        return _search(cursor, dump.module_ir, rf"(?:define|declare) [^@\n]*(@{name})\(|(@{name}) = ")
    # Only a log of every pass is sure to show the IR as instruction selection got it.
    if symbol.kind == "%ir" and symbol.scope == dump.function and cursor.log.has_every_pass:
        pattern = rf"(%{name}) = |define [^\n]* (%{name})[,)]|(?<!\S)({name}):(?:\s+; preds|\s*$)"
        return _search(cursor, dump.function_ir, pattern)
    return None


def _search(cursor: ListingCursor, within: Span | None, pattern: str) -> Span | None:
    found = within and re.search(pattern, cursor.log.read(within), re.MULTILINE)
    return Span(*found.span(found.lastindex or 0)).shifted(within.start) if found and within else None
