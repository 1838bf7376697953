"""Cuts a file into its YAML documents without parsing them."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

DocumentKind = Literal["ir", "function", "empty"]


class Document(NamedTuple):
    """A slice of the file, with its `---` and `...` lines. Comments between documents are an "empty" one."""

    offset: int
    text: str
    kind: DocumentKind


# LLVM needs a blank after a marker, so three dots that end the file are ordinary text.
_MARKER = lazy_pattern(r"\n(?:---|\.\.\.)(?=[ \t\r\n])")
_CONTENT_START = lazy_pattern(
    r"\ufeff?(?>(?:\s++|#.*+|^%(?:YAML|TAG) .*+|(?<![^\n\ufeff])(?:---|\.\.\.)(?=\s))*)",
    re.MULTILINE | re.ASCII,
)
_HEAD = 100
_KEY_LINE = lazy_pattern(r"\n(?=\w+:)")


class _Earlier:
    """The documents of an earlier version of the text, found by how they start."""

    def __init__(self, text: str, documents: Iterable[str]) -> None:
        self._text = text
        self._by_head = {document[:_HEAD]: document for document in documents}

    def at(self, start: int) -> str:
        """The one that stands here unchanged, or else the empty string."""
        if not self._by_head:
            return ""
        document = self._by_head.get(self._text[start : start + _HEAD], "")
        return document if self._text.startswith(document, start) else ""

    def slice(self, start: int, end: int) -> str:
        document = self.at(start)
        return document if len(document) == end - start else self._text[start:end]


def split_documents(text: str, earlier_documents: Iterable[str] = ()) -> list[Document]:
    """Consecutive slices that together are `text`. Those among `earlier_documents` are not searched again."""
    earlier = _Earlier(text, earlier_documents)
    documents: list[Document] = []
    is_first = True
    start = 0
    for end in _cuts(text, earlier):
        if end <= start:
            continue
        content = content_start(text, start, end)
        kind: DocumentKind = "empty" if content == end else "function"
        if is_first and content < end:
            is_first = False
            if text[content] in "|>":
                ir_end = _end_of_ir(text, content, end)
                documents.append(Document(start, earlier.slice(start, ir_end), "ir"))
                start = ir_end
        if start < end:
            documents.append(Document(start, earlier.slice(start, end), kind))
        start = end
    return documents


def content_start(text: str, start: int, end: int) -> int:
    """The first offset in the range that is not a marker, a directive, a comment or white space."""
    match = _CONTENT_START.match(text, start, end)
    return match.end() if match else start


def _cuts(text: str, earlier: _Earlier) -> Iterator[int]:
    if text.startswith(("...", "\ufeff...")):
        yield text.find("\n") + 1
    cut = position = 0
    while True:
        # A document has a marker on no line but its first and last.
        if (last_line := earlier.at(cut).rfind("\n", 0, -1)) > 0:
            position = max(position, cut + last_line)
        marker = _MARKER.search(text, position)
        if marker is None:
            break
        line_start, position = marker.start() + 1, marker.end()
        yield (cut := line_start if text[line_start] == "-" else text.find("\n", line_start) + 1)
    yield len(text)


def _end_of_ir(text: str, start: int, end: int) -> int:
    """The first function may follow the IR with no marker in between."""
    has_function = text.find("\nname:", start, end) >= 0
    key = _KEY_LINE.search(text, start, end) if has_function else None
    return key.end() if key else end
