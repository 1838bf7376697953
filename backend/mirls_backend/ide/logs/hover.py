"""Hovers in a log. None says what has only been made up for the sake of the MIR."""

from mirls_backend.engine.functions import Pause
from mirls_backend.ide.hover import Hover, hover_at
from mirls_backend.ide.logs.cursor import ListingCursor, cursor_in
from mirls_backend.ide.logs.navigation import IR_KINDS, declaration_of
from mirls_backend.ide.markdown import code, code_block, escaped, facts, paragraphs
from mirls_backend.ide.outline import trimmed
from mirls_backend.pipeline import Log, Step, Views
from mirls_backend.source.mentions import mention_at
from mirls_grammar.listing.lines import COLOUR
from mirls_grammar.text import line_around

_LONGEST_QUOTE = 400


def log_hover(views: Views, text: str, offset: int, pause: Pause = lambda: None) -> Hover | None:
    step, line = views.log.step_at(offset), line_around(text, offset)
    if step and step.id and line.start <= step.dump.start < min(line.end, step.dump.span.start):
        return Hover(trimmed(text, line), _describe_pass(views.log, step))
    cursor = cursor_in(views, offset, pause)
    if cursor is None:
        return None
    found = _describe_name(cursor, text) if cursor.symbol else _describe_word(cursor, text)
    return found if found and found.span.touches(offset) else None


def _describe_pass(log: Log, step: Step) -> str:
    before = log.before(step)
    against = f", against the dump {code(log.label(before))} on line {before.dump.line + 1}" if before else ""
    rows = [
        ("Function", code(step.function) if step.function else ""),
        ("Instructions", f"{step.dump.instructions:,}"),
        ("Lines changed", (step.change or "none") + against if before and step.dump.is_whole else ""),
    ]
    heading = f"{step.dump.banner.when.capitalize()} the pass {code(step.name)}"
    return paragraphs(heading, escaped(step.dump.banner.title), facts(rows))


def _describe_name(cursor: ListingCursor, text: str) -> Hover | None:
    mention = mention_at(cursor.analysis, cursor.base + cursor.offset)
    span = cursor.listed or (mention and cursor.view.in_log(mention.span))
    if not (mention and span):
        return None
    kind = mention.symbol.kind
    declared = None if kind in ("%", "%bb") else declaration_of(cursor)
    line = COLOUR.sub("", line_around(text, declared.start).of(text)).strip() if declared else ""
    if kind in (*IR_KINDS, "%const") or ": dead" in line:
        return Hover(span, code_block(line.removesuffix(" {")[:_LONGEST_QUOTE], "llvm")) if line else None
    found = hover_at(cursor) if declared or kind in ("%", "%bb") else None
    return found and found._replace(span=span)


def _describe_word(cursor: ListingCursor, text: str) -> Hover | None:
    found = hover_at(cursor) if cursor.is_in_body else None
    span = found and cursor.view.in_log(found.span)
    if not (found and span):
        return None
    listed, own = span.of(text), found.span.of(cursor.analysis.text)
    is_same = listed == own or (listed.startswith("<regmask") and cursor.tables.register_mask(own))
    return found._replace(span=span) if is_same else None
