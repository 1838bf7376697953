"""The steps that remove comments, whole functions, and lines that mirls has no model of."""

import re
from collections.abc import Callable, Iterator

from mirls_backend.engine import CheckedFile
from mirls_backend.reduce.parts import Parts, deletions
from mirls_grammar.documents import split_documents
from mirls_grammar.text import Span

_FOR_LIT = re.compile(r"\b(?:RUN|REQUIRES|UNSUPPORTED|XFAIL|(?:RE)?DEFINE):")
_COMMENT = re.compile(r"^[ \t]*+[#;].*\n?", re.MULTILINE)
_LINE = re.compile(r".*\n")
_FRAME = re.compile(r"---|\.\.\.|body:|name:")


def comments(checked: CheckedFile, is_kept: Callable[[str], bool]) -> Parts[Span]:
    """FileCheck lines are among them: they describe code that is about to go."""
    found = _COMMENT.finditer(checked.text)
    spans = [Span(*each.span()) for each in found if not (_FOR_LIT.search(each[0]) or is_kept(each[0]))]
    return deletions(checked.text, spans)


def functions(checked: CheckedFile) -> Parts[Span]:
    """Their IR goes when the file is next tidied."""
    spans = []
    for offset, text, kind in split_documents(checked.text):
        if kind == "function":
            # The comments around it may be RUN lines.
            start, end = re.search(r"(?m)^[^#\n]", text), re.search(r"(?m)^\.\.\..*\n?", text)
            spans.append(Span(start.start() if start else 0, end.end() if end else len(text)).shifted(offset))
    spans = [span for span in spans if not _FOR_LIT.search(span.of(checked.text))]
    return deletions(checked.text, spans if len(checked.functions) != 1 or spans[1:] else [])


def ir_lines(checked: CheckedFile) -> Parts[Span]:
    module = checked.module
    within = Span(0, len(module.text) if module else 0).shifted(checked.module_offset)
    return deletions(checked.text, list(_lines(checked.text, within)), is_screened=True)


def unread_lines(checked: CheckedFile) -> Parts[Span]:
    """In a file with errors, or for an unknown target, the other steps may have missed some."""
    is_understood = checked.choice.subtarget and all(
        found.rule.severity != "error" for found in checked.diagnostics
    )
    spans = [] if is_understood else _lines(checked.text, Span(0, len(checked.text)))
    return deletions(checked.text, [span for span in spans if not _COMMENT.match(checked.text, span.start)])


def _lines(text: str, within: Span) -> Iterator[Span]:
    for line in _LINE.finditer(text, *within):
        if line[0].strip() and not (_FRAME.match(line[0]) or _FOR_LIT.search(line[0])):
            yield Span(*line.span())
