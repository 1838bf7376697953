"""What may follow a `/* */` comment. llc's lexer passes over one, and then wants a token."""

from mirls_backend.model.findings import Report
from mirls_backend.readers.body.dating import check_date
from mirls_backend.readers.body.rules import SYNTAX
from mirls_backend.tables import Subtarget
from mirls_backend.tables.versions import COMMENTS_ALLOW_SPACE_SINCE
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_FOLLOWED = lazy_pattern(r"\*/[ \t;/]")
_PART = lazy_pattern(r'"[^"]*"|;.*|/\*(?s:.*?)(?:\*/(?P<space>[ \t]*)(?=(?P<another>;|/\*)?)|\Z)')


def check_comments(line: str, tables: Subtarget) -> Report:
    report = Report()
    for part in _PART.finditer(line) if _FOLLOWED.search(line) else ():
        if part["another"]:
            span = Span(*part.span("another"))
            report.add(
                SYNTAX, span, "llc cannot read a comment straight after a `/* */`", help="join the two"
            )
        elif part["space"]:
            span = Span(*part.span("space"))
            check_date(COMMENTS_ALLOW_SPACE_SINCE, "a space after `*/`", span, tables, report)
    return report
