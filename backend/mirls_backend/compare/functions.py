"""Compares two functions."""

from collections.abc import Mapping

from mirls_backend.compare.body import body_rows
from mirls_backend.compare.changes import Change
from mirls_backend.compare.header import header_rows, own_metadata
from mirls_backend.compare.matching import changes_between
from mirls_backend.compare.model_header import model_header_rows
from mirls_backend.compare.rows import Listing, Page
from mirls_backend.compare.tokens import Metadata
from mirls_backend.source.map import SourceMap


def compare_functions(old: SourceMap, new: SourceMap, first_lines: tuple[int, int] = (0, 0)) -> list[Change]:
    """They are taken to share their IR. `first_lines` are how many lines come before each one's text."""
    listings = listing_of(old, first_lines[0]), listing_of(new, first_lines[1])
    return [change._replace(function=new.function.name) for change in changes_between(*listings)]


def listing_of(source: SourceMap, first_line: int, ir_spellings: Mapping[str, str] | None = None) -> Listing:
    metadata = Metadata(own_metadata(source), ir_spellings)
    body = body_rows(source, metadata)
    header = header_rows(source, metadata, body) if source.header.entries else [*model_header_rows(source)]
    return Listing(Page(source.text, first_line), body, header)
