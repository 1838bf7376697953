"""The cursor over a document, and the reading of plain and quoted values."""

import re

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, SyntaxProblem
from mirls_grammar.yaml.nodes import Scalar

_GAP = lazy_pattern(r"(?>(?:[ \t\r\n]++|#.*+)+)")
_BLANKS = lazy_pattern(r"[ \t\r\n]*+")
_BLOCK_WORDS = lazy_pattern(r"(?>(?:[^ \t\r\n:]++|:(?=[^ \t\r\n])|[ \t]++(?=[^ \t\r\n#:]|:[^ \t\r\n]))*)")
_FLOW_WORDS = lazy_pattern(
    r"(?>(?:[^ \t\r\n:,\[\]{}]++|:(?=[^ \t\r\n,\[\]{}])|[ \t]++(?=[^ \t\r\n#:,\[\]{}]|:[^ \t\r\n,\[\]{}]))*)"
)
_QUOTED = lazy_pattern(r"""'(?>(?:[^']++|'')*)'|"(?>(?:[^"\\]++|\\.)*)\"""", re.DOTALL)

# Rarely needed, so left to the cache of `re`.
_LINE_FOLD = r"(?:(?<![ \t])[ \t]++)?\r?\n[ \t\r\n]*"
_ESCAPE = r"(?s)\\(\r?\n[ \t]*|x\w{2}|u\w{4}|U\w{8}|.)|" + _LINE_FOLD
_AFTER_QUOTE = r"[ \t]*(?:[\r\n#,\]}:]|\Z)"
_ESCAPED = dict(zip('0abt\tnvfre "/\\N_LP', '\0\a\b\t\t\n\v\f\r\x1b "/\\\x85\xa0\u2028\u2029', strict=True))


def end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


class ScalarReader:
    """Each `read_` method starts at `position` and leaves it just after what it read."""

    def __init__(self, text: str, position: int) -> None:
        self.text = text
        self.position = position
        self.problems: list[SyntaxProblem] = []
        self._first_line_start = int(text.startswith("\ufeff"))
        self._line_start = self._line_start_known_at = self._first_line_start

    def report(self, start: int, end: int, message: str, kind: str = "syntax") -> None:
        """Keeps the first problem of a line, since the rest follow from it."""
        if self.problems:
            previous = self.problems[-1].span.start
            if self.text.find("\n", min(previous, start), max(previous, start)) < 0:
                return
        self.problems.append(SyntaxProblem(Span(start, end), message, kind))

    def peek(self) -> str:
        return self.text[self.position : self.position + 1]

    def at_indicator(self, character: str) -> bool:
        """Whether `character` is next, and stands alone rather than starting a word."""
        position = self.position
        return (
            self.text.startswith(character, position) and self.text[position + 1 : position + 2] in " \t\r\n"
        )

    def skip_gap(self) -> None:
        if gap := _GAP.match(self.text, self.position):
            self.position = gap.end()

    def column(self, offset: int) -> int:
        # Searching back only to the last answer keeps a very long line linear.
        if offset < self._line_start:
            self._line_start = self._line_start_known_at = self._first_line_start
        line_end = self.text.rfind("\n", self._line_start_known_at, offset)
        if line_end >= 0:
            self._line_start = line_end + 1
        self._line_start_known_at = offset
        return offset - self._line_start

    def line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        if end < 0:
            end = len(self.text)
        return end - 1 if end > offset and self.text[end - 1] == "\r" else end

    def read_scalar(self, indent: int, in_flow: bool) -> Scalar:
        """`indent` is the column of the innermost block mapping or list."""
        first = self.peek()
        if first in ("'", '"'):
            return self._read_quoted(in_flow)
        scalar = self._read_plain(indent, in_flow)
        if first in ("%", "@", "`", "*", "|", ">"):
            message = f"a value that starts with `{first}` must be in quotes"
            self.report(scalar.start, scalar.end, message, "unquoted-value")
        return scalar

    def _read_plain(self, indent: int, in_flow: bool) -> Scalar:
        text, start = self.text, self.position
        words = _FLOW_WORDS if in_flow else _BLOCK_WORDS
        first_line_end = end = end_of(words, text, start)
        while True:
            following = end_of(_BLANKS, text, end)
            if text.find("\n", end, following) < 0:
                break
            self._refuse_tabs(end, following, indent)
            if text.startswith("#", following) or (not in_flow and self.column(following) <= indent):
                break
            line_end = end_of(words, text, following)
            if line_end == following or text.startswith(":", line_end):
                # The next line is a key, whose indentation or missing comma the caller reports.
                break
            end = line_end
        self.position = end
        value = text[start:end]
        return Scalar(start, end, value if end == first_line_end else re.sub(_LINE_FOLD, _fold, value), start)

    def _refuse_tabs(self, start: int, end: int, indent: int) -> None:
        """Only after a plain value does llc mind a tab in the indentation."""
        tab = self.text.find("\t", self.text.find("\n", start), end)
        while tab >= 0 and self.column(tab) > indent:
            tab = self.text.find("\t", tab + 1, end)
        if tab >= 0:
            self.report(tab, tab + 1, "llc does not accept a tab as indentation here; use spaces", "tab")

    def _read_quoted(self, in_flow: bool) -> Scalar:
        text, start = self.text, self.position
        quote = text[start]
        end = end_of(_QUOTED, text, start)
        value = text[start + 1 : end - 1]
        is_multiline = "\n" in value
        if end == start or (is_multiline and not re.compile(_AFTER_QUOTE).match(text, end)):
            return self._read_unclosed(in_flow)
        if quote == "'":
            value = value.replace("''", "'")
            if is_multiline:
                value = re.sub(_LINE_FOLD, _fold, value)
        elif is_multiline or "\\" in value:
            value = re.sub(_ESCAPE, lambda match: self._unescape(match, start + 1), value)
        self.position = end
        return Scalar(start, end, value, start + 1)

    def _read_unclosed(self, in_flow: bool) -> Scalar:
        start = self.position
        self.position = end = end_of(_FLOW_WORDS if in_flow else _BLOCK_WORDS, self.text, start)
        self.report(start, end, f"the closing {self.text[start]} of this value is missing")
        return Scalar(start, end, self.text[start + 1 : end], start + 1)

    def _unescape(self, match: re.Match[str], offset: int) -> str:
        escape = match[1]
        if escape is None:
            return _fold(match)
        if escape[0] in "\r\n":
            return ""
        if escape[0] in "xuU":
            try:
                return chr(int(escape[1:], 16))
            except (ValueError, OverflowError):
                return "\ufffd"
        if escape not in _ESCAPED:
            message = f"`\\{escape}` is not a YAML escape; single quotes keep a backslash as it is"
            self.report(offset + match.start(), offset + match.end(), message)
        return _ESCAPED.get(escape, escape)


def _fold(line_breaks: re.Match[str]) -> str:
    return "\n" * (line_breaks[0].count("\n") - 1) or " "
