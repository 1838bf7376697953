"""Finds the extent of the text under a `|` without visiting its lines."""

import re
from functools import lru_cache

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span
from mirls_grammar.yaml.nodes import BlockScalar
from mirls_grammar.yaml.scalars import ScalarReader, end_of

_HEADER = lazy_pattern(r"[|>][+-]?([1-9])?[+-]?[ \t]*+(?:#.*)?\r?")
_PLAIN_START = lazy_pattern(r"\|\r?\n( ++)(?![\r\n]|\Z)")
_EMPTY_LINES = lazy_pattern(r"(?>(?: *+\r?\n)*) *+")
_COMMENT_LINES = lazy_pattern(r"(?>(?:[ \t\r]*+(?:#.*+)?(?:\n|\Z))*)")
_BODY_KEYS = r"(?:bb\.\d|successors:|liveins:[ \t]*\$)"
_NEXT_ENTRY = lazy_pattern(
    rf"[ \t]*+(?!{_BODY_KEYS})(?:['\"]?[\w-]+['\"]?[ \t]*:(?:\s|\Z)|-\s|\.\.\.\s*\Z|---\Z)"
)


@lru_cache(maxsize=32)
def _line_indented_less_than(indent: int) -> re.Pattern[str]:
    return re.compile(rf"\n(?! {{{indent}}})(?! *+\r?(?:\n|\Z))")


def read_block_scalar(reader: ScalarReader, parent_indent: int) -> BlockScalar:
    text, start = reader.text, reader.position
    plain = _PLAIN_START.match(text, start)
    if plain and len(plain[1]) > parent_indent:
        content_start, indent = plain.start(1), len(plain[1])
    else:
        content_start, indent = _read_start(reader, parent_indent)
    stray_lines: list[Span] = []
    end = content_start
    while True:
        outdented = _line_indented_less_than(indent).search(text, end - 1) if end < len(text) else None
        end = outdented.end() if outdented else len(text)
        if end == len(text):
            break
        resumption = end_of(_COMMENT_LINES, text, end)
        if resumption == len(text) or _starts_entry(text, resumption, parent_indent):
            break
        line = Span(end, reader.line_end(end))
        if not stray_lines or stray_lines[-1].end + 2 < line.start:
            _report_stray_line(reader, line, indent)
        end = max(resumption, text.find("\n", end) + 1 or len(text))
        stray_lines.append(Span(line.start, max(line.end, end - 1)))
    reader.position = end
    return BlockScalar(start, Span(content_start, end), indent, tuple(stray_lines))


def _read_start(reader: ScalarReader, parent_indent: int) -> tuple[int, int]:
    """Where the content starts, and its indentation."""
    text, start = reader.text, reader.position
    header = _HEADER.match(text, start)
    assert header
    if header.end() < reader.line_end(start):
        reader.report(header.end(), reader.line_end(start), "the text must start on the line after the `|`")
    content_start = text.find("\n", start) + 1 or len(text)
    first = end_of(_EMPTY_LINES, text, content_start)
    first_column = reader.column(first)
    # Unlike the standard, LLVM counts an explicit indentation from the margin.
    indent = max(int(header[1] or first_column), parent_indent + 1, 1)
    if not header[1] and first_column == indent and first < len(text):
        _refuse_long_blank_line(reader, content_start, first, indent)
    return content_start, indent


def _starts_entry(text: str, line_start: int, parent_indent: int) -> bool:
    if text[line_start : line_start + max(parent_indent, 0) + 1].isspace():
        return False
    return _NEXT_ENTRY.match(text, line_start) is not None


def _refuse_long_blank_line(reader: ScalarReader, start: int, first: int, indent: int) -> None:
    blanks = reader.text.find(" " * (indent + 1), start, first)
    if blanks >= 0:
        message = "this blank line has more spaces than the first line of text, which llc refuses"
        reader.report(blanks, reader.line_end(blanks), message, "trailing-spaces")


def _report_stray_line(reader: ScalarReader, line: Span, indent: int) -> None:
    rest = line.of(reader.text).lstrip(" ")
    start = line.end - len(rest)
    if rest.startswith("\t"):
        reader.report(start, start + 1, "llc does not accept a tab as indentation here; use spaces", "tab")
    elif rest.startswith("#"):
        message = "a `#` comment ends the indented text, but more follows; indent it and start it with `;`"
        reader.report(start, line.end, message, "comment-in-block")
    elif start == line.start and rest.startswith("%"):
        message = "llc silently ignores the rest of the file from a `%` at the margin; indent this line"
        reader.report(start, line.end, message, "ignored-text")
    else:
        message = f"this line must be indented by at least {indent}, like the first line after the `|`"
        reader.report(start, line.end, message, "indentation")
