"""`mirls: ignore[rule]` comments: what they hide, which of them hide nothing, and how to add one."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from mirls.rules import UNUSED_SUPPRESSION, is_rule, unknown_rule
from mirls_backend.engine import CheckedFile
from mirls_backend.engine.rules import INTERNAL_ERROR
from mirls_backend.source.diagnostics import Diagnostic, QuickFix
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.comments import comment_start
from mirls_grammar.documents import content_start
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span, line_around

_COMMENT = lazy_pattern(r"([;#])[ \t]*+mirls:[ \t]*+ignore\b(?:[ \t]*+\[([^][\n]*+)\])?")
_NAME = lazy_pattern(r"[^\s,]+")
_BLANKS_AND_COMMENTS = lazy_pattern(r"(?>(?:\s++|[;#].*+)*)")
_COMMENTS = lazy_pattern(r"\ufeff?(?>(?:\s++|#.*+)*)")


class _Suppression(NamedTuple):
    rule: str
    """Empty if the comment names none."""
    span: Span
    """Of the rule's name."""
    comment: Span
    is_alone: bool
    scope: Span
    """It hides the findings that start here."""


class Suppressions:
    def __init__(self, analysis: CheckedFile) -> None:
        self._text = analysis.text
        self._all = list(_read(analysis)) if analysis.mentions("mirls:") else []
        self._used: set[tuple[str, Span]] = set()
        self._scopes = {(each.rule, each.scope) for each in self._all}
        self._analysis = analysis

    def hides(self, diagnostic: Diagnostic) -> bool:
        if not self._all or diagnostic.rule is INTERNAL_ERROR:
            return False
        analysis, offset = self._analysis, diagnostic.span.start
        around = (
            line_around(self._text, offset),
            _document_span(analysis, _document_index(analysis, offset)),
            analysis.part_at(offset).span,
            Span(0, len(self._text)),
        )
        hiding = self._scopes.intersection((diagnostic.rule.name, scope) for scope in around)
        self._used |= hiding
        return bool(hiding)

    def unused(self, run_count: int) -> Iterator[Diagnostic]:
        """Of the comments that `hides` has had no use for, after that many `RUN:` lines."""
        for each in self._all:
            part = self._analysis.part_at(each.span.start)
            is_exact = part.choice.subtarget is not None and not part.llvm.latitude.cause
            is_checked = is_exact and part.run_count <= run_count
            if (each.rule, each.scope) in self._used or each.rule == UNUSED_SUPPRESSION.name:
                continue
            if not each.rule:
                message = "this comment names no rule; write `mirls: ignore[rule]`"
            elif not is_rule(each.rule):
                message = unknown_rule(each.rule)
            elif is_checked:
                message = f"there is no `{each.rule}` to ignore here"
            else:
                continue
            fix = QuickFix("remove-suppression", "Remove the unused suppression", (self._removal(each),))
            diagnostic = Diagnostic(UNUSED_SUPPRESSION, each.span, message, fixes=(fix,))
            if not self.hides(diagnostic):
                yield diagnostic

    def _removal(self, suppression: _Suppression) -> TextEdit:
        text, comment, name = self._text, suppression.comment, suppression.span
        if not suppression.is_alone:
            if following := _NAME.search(text, name.end, comment.end - 1):
                return TextEdit(Span(name.start, following.start()), "")
            return TextEdit(
                Span(comment.start + len(text[comment.start : name.start].rstrip(", \t")), name.end), ""
            )
        line = line_around(text, comment.start)
        before = text[line.start : comment.start].rstrip()
        end = comment.end + len(text[comment.end : line.end].rstrip("\r\n"))
        return TextEdit(Span(line.start + len(before), end) if before else line, "")


def suppression_fix(analysis: CheckedFile, diagnostic: Diagnostic) -> QuickFix | None:
    """Hides a finding: on its line in a body, else for its function, else for the file."""
    if diagnostic.rule in (INTERNAL_ERROR, UNUSED_SUPPRESSION) or not analysis.documents:
        return None
    text, name, offset = analysis.text, diagnostic.rule.name, diagnostic.span.start
    line, index = line_around(text, offset), _document_index(analysis, offset)
    document = _document_span(analysis, index)
    keys = content_start(text, *document)
    if _is_in_body(text, document, line):
        end = line.start + len(line.of(text).rstrip())
        reach, edit = "on this line", TextEdit(Span(end, end), f" ; mirls: ignore[{name}]")
        existing = next(_comments(text, line), None)
        if existing and existing[1] == ";" and existing[2]:
            edit = TextEdit(Span(existing.end(2), existing.end(2)), f", {name}")
    else:
        is_in_function = analysis.documents[index].name is not None and offset >= keys
        start = line_around(text, keys).start if is_in_function else int(text.startswith("\ufeff"))
        reach = "in this file" if _is_in_head(analysis, start) else "in this function"
        edit = TextEdit(Span(start, start), f"# mirls: ignore[{name}]\n")
    return QuickFix("ignore", f"Ignore `{name}` {reach}", analysis.place_edits((edit,), 0))


def _is_in_body(text: str, document: Span, line: Span) -> bool:
    keys = re.findall(r"^\w+(?=:)", text[document.start : line.start], re.MULTILINE)
    return keys[-1:] == ["body"] and text.startswith((" ", "\t"), line.start)


def _comments(text: str, within: Span) -> Iterator[re.Match[str]]:
    """Such words in a string are only text."""
    line, start = Span(0, 0), 0
    for match in _COMMENT.finditer(text, *within):
        if match.start() >= line.end:
            line = line_around(text, match.start())
            start = line.start + comment_start(line.of(text))
        if match.start() >= start:
            yield match


def _read(analysis: CheckedFile) -> Iterator[_Suppression]:
    for match in _comments(analysis.text, Span(0, len(analysis.text))):
        comment = Span(*match.span())
        scope = _line_scope(analysis.text, comment) if match[1] == ";" else _wide_scope(analysis, comment)
        names = list(_NAME.finditer(analysis.text, *match.span(2))) if match[2] else []
        if not names:
            yield _Suppression("", comment, comment, True, scope)
        for name in names:
            yield _Suppression(name[0], Span(*name.span()), comment, len(names) == 1, scope)


def _line_scope(text: str, comment: Span) -> Span:
    """The comment's line; or, if that holds nothing else, the next line that is not a comment."""
    return line_around(text, _end_of(_BLANKS_AND_COMMENTS, text, line_around(text, comment.start).start))


def _wide_scope(analysis: CheckedFile, comment: Span) -> Span:
    """The file or part that the comment heads, or the function that it is in or above."""
    text, part = analysis.text, analysis.part_at(comment.start)
    if comment.start < _end_of(_COMMENTS, text, 0):
        return Span(0, len(text))
    if _is_in_head(analysis, comment.start):
        return part.span
    line_start = line_around(text, comment.start).start
    following = _end_of(_COMMENTS, text, line_start)
    return _document_span(
        analysis, _document_index(analysis, following if following < part.span.end else line_start)
    )


def _is_in_head(analysis: CheckedFile, offset: int) -> bool:
    start = analysis.part_at(offset).span.start
    return offset <= _end_of(_COMMENTS, analysis.text, start)


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _document_index(analysis: CheckedFile, offset: int) -> int:
    return max(bisect_right(analysis.offsets, offset) - 1, 0)


def _document_span(analysis: CheckedFile, index: int) -> Span:
    return Span(0, len(analysis.documents[index].text)).shifted(analysis.offsets[index])
