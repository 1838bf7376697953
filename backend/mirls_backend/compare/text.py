"""The rows of a text that cannot be read for its meaning."""

from mirls_backend.compare.changes import Change
from mirls_backend.compare.matching import changes_between
from mirls_backend.compare.rows import Listing, Meaning, Page, Row
from mirls_grammar.comments import comment_start
from mirls_grammar.text import Span


def compare_texts(old: str, new: str) -> list[Change]:
    """Line by line, for what is not MIR."""
    return changes_between(text_listing(Page(old)), text_listing(Page(new)))


def text_listing(page: Page) -> Listing:
    rows, start = [], 0
    for line in page.text.removesuffix("\n").split("\n") if page.text else ():
        rows.append(Row(Meaning(line.removesuffix("\r")), Span(start, start), "text"))
        start += len(line) + 1
    return Listing(page, rows)


def code_listing(page: Page) -> Listing:
    """Of MIR, whose comments, blank lines and document markers still do not count."""
    rows = []
    for row in text_listing(page).ordered:
        code = row.meaning.shape[: comment_start(row.meaning.shape)].rstrip()
        if code not in ("", "---", "..."):
            rows.append(row._replace(meaning=Meaning(code)))
    return Listing(page, rows)
