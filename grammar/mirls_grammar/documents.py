"""Cuts a file into its YAML documents without parsing them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

DocumentKind = Literal["ir", "function", "empty"]


class Document(NamedTuple):
    """A slice of the file, with its `---` and `...` lines. Comments between documents are an "empty" one."""

    offset: int
    text: str
    kind: DocumentKind


# LLVM needs a blank after a marker, so three dots that end the file are ordinary text.
_MARKER = re.compile(r"\n(?:---|\.\.\.)(?=[ \t\r\n])")
_CONTENT_START = re.compile(
    r"\ufeff?(?:\s++|#.*+|^%(?:YAML|TAG) .*+|(?<![^\n\ufeff])(?:---|\.\.\.)(?=\s))*+", re.MULTILINE | re.ASCII
)
_KEY_LINE = re.compile(r"\n(?=\w+:)")


def split_documents(text: str) -> list[Document]:
    """Consecutive slices that together are `text`."""
    documents: list[Document] = []
    is_first = True
    start = 0
    for end in _cuts(text):
        if end <= start:
            continue
        content = content_start(text, start, end)
        kind: DocumentKind = "empty" if content == end else "function"
        if is_first and content < end:
            is_first = False
            if text[content] in "|>":
                ir_end = _end_of_ir(text, content, end)
                documents.append(Document(start, text[start:ir_end], "ir"))
                start = ir_end
        if start < end:
            documents.append(Document(start, text[start:end], kind))
        start = end
    return documents


def content_start(text: str, start: int, end: int) -> int:
    """The first offset in the range that is not a marker, a directive, a comment or white space."""
    match = _CONTENT_START.match(text, start, end)
    return match.end() if match else start


def _cuts(text: str) -> Iterator[int]:
    if text.startswith(("...", "\ufeff...")):
        yield text.find("\n") + 1
    for marker in _MARKER.finditer(text):
        line_start = marker.start() + 1
        if text[line_start] == "-":
            yield line_start
        else:
            yield text.find("\n", line_start) + 1
    yield len(text)


def _end_of_ir(text: str, start: int, end: int) -> int:
    """The first function may follow the IR with no marker in between."""
    has_function = text.find("\nname:", start, end) >= 0
    key = _KEY_LINE.search(text, start, end) if has_function else None
    return key.end() if key else end
