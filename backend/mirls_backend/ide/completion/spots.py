"""Where in a file a word is being typed. It needs neither a target nor a function that can be read."""

import re
from bisect import bisect_right
from typing import Literal, NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.cursor import Cursor, cursor_at
from mirls_backend.ide.header_keys import place_of
from mirls_backend.model import Target
from mirls_grammar.body.partial import PartialLine
from mirls_grammar.documents import content_start
from mirls_grammar.text import Span, line_around

Region = Literal["header", "body", "prose"]
"""`prose` is a comment, a string in a body, or the IR."""

_LONGEST_WORD = 200
_TYPED = re.compile(
    r"(?:%(?:bb|stack|fixed-stack|const|jump-table|subreg|ir|ir-block)\.[\w.$-]*|@[\w.$-]*|[%$]?[\w-]*"
    # A mnemonic may have dots, as `vadd.vv` does.
    r"|(?<![^\s=])(?!bb\.)[a-z]\w*\.[\w.]*)$"
)
_MARGIN_LINE = re.compile(r"^(?:body *:|[^\s#])", re.MULTILINE)


class Spot(NamedTuple):
    span: Span
    """What has been typed of the word, in the file. An item replaces it."""
    typed: str
    before: str
    """The line up to the word."""
    after: str
    """The rest of the line."""
    above: str
    """The YAML document up to the line."""
    region: Region
    is_file_begun: bool
    """Whether anything but comments and markers stands above the line."""
    cursor: Cursor | None

    @property
    def target(self) -> Target | None:
        return self.cursor.target if self.cursor else None

    @property
    def openings(self) -> list[str]:
        """What larger thing could start here, for those who offer templates."""
        if self.region == "prose" or self.after.strip():
            return []
        if self.region == "body":
            return self._openings_in_body()
        if self.before.strip():
            return []
        path = place_of(self.above + self.before, len(self.above + self.before)).path
        has_keys = content_start(self.above, 0, len(self.above)) < len(self.above)
        found = ["key"] if has_keys else []
        if self.before:
            return [*found, f"entry of {'.'.join(path)}"]
        if not has_keys and re.search("^---", self.above, re.MULTILINE):
            return found
        return [
            *found,
            "function",
            *([] if has_keys else ["comment"]),
            *([] if self.is_file_begun else ["file"]),
        ]

    def _openings_in_body(self) -> list[str]:
        line = PartialLine(self.before)
        if line.kind == "empty":
            return ["statement"]
        is_after_operands = self.before.endswith(" ") and not (line.unfinished or line.memory_operands)
        return ["memory operand"] if line.opcode and is_after_operands else []

    @property
    def indentation(self) -> Span:
        """In the file."""
        start = self.span.start - len(self.before)
        return Span(start, self.span.start - len(self.before.lstrip()))

    @property
    def beyond_margin(self) -> Span:
        """What to delete of the line's indentation for it to start where the labels above it do."""
        labels = re.findall(r"^([ \t]*)bb\.\d", self.above, re.MULTILINE) if self.region == "body" else [""]
        start, end = self.indentation
        return Span(min(start + len(labels[-1]), end) if labels else end, end)


def spot_at(analysis: CheckedFile, offset: int) -> Spot:
    text = analysis.text
    line = line_around(text, offset)
    found = _TYPED.search(text, max(offset - _LONGEST_WORD, line.start), offset)
    span = Span(found.start() if found else offset, offset)
    before = text[line.start : span.start]
    start = _start_of_document(analysis, offset)
    above = text[start : line.start]
    cursor = cursor_at(analysis, offset)
    region: Region
    if _is_in_ir(above + before, before):
        region = "prose"
    elif cursor.is_in_body and before[:1].isspace() if cursor else _is_in_body(above, before):
        region = "prose" if PartialLine(before).ends_in_prose else "body"
    else:
        region = "prose" if re.search(r"(?<!\S)#", before) else "header"
    is_file_begun = content_start(text, 0, line.start) < line.start
    return Spot(span, span.of(text), before, text[offset : line.end], above, region, is_file_begun, cursor)


def _start_of_document(analysis: CheckedFile, offset: int) -> int:
    index = bisect_right(analysis.offsets, offset) - 1
    if index < 0:
        return 0
    # The end of a file that ends with `...` is in no document yet.
    is_past_end = offset == len(analysis.text) and re.search(
        r"\n\.\.\.\s*\n$", analysis.text[-_LONGEST_WORD:]
    )
    return offset if is_past_end else analysis.offsets[index]


def _is_in_ir(so_far: str, before: str) -> bool:
    start = content_start(so_far, 0, len(so_far))
    return so_far.startswith(("|", ">"), start) and bool(before)


def _is_in_body(above: str, before: str) -> bool:
    return before[:1].isspace() and ["", *_MARGIN_LINE.findall(above)][-1].startswith("body")
