"""Text that is refused whole, with one message: what is too large or deep, and what is not MIR at all."""

import re

from mirls_backend.engine.rules import NOT_CHECKED, NOT_MIR
from mirls_backend.options.limits import MAX_FILE_SIZE, TOO_LARGE
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.body.parser import MAX_NESTING, parse_line
from mirls_grammar.documents import Document
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, line_around

_DUMP_HELP = "have llc write MIR: `llc -stop-after=PASS -o file.mir`"
_DUMP = "this is llc's debug listing (from `-print-after-all` or the like), which llc cannot read back"
_LISTING_HELP = (
    "`mirls passes --show PASS` or the quick fix makes MIR of it; llc does with `-stop-after=PASS`"
)
_BARE_RETURN = lazy_pattern(r"[^\r\n]*+\r++[^\n]")
_PASTED_DUMP = lazy_pattern(r"\n(?:[ \t]+|(?=.*\n\s*[^#\s.-]))(# Machine code for function .*)")
_LONG_LINE = lazy_pattern(rf"^[ \t].{{{MAX_NESTING},}}", re.MULTILINE)
_KINDS = (
    (r"# (?:\*\*\* IR Dump|Machine code for function) |\d+B\tbb\.\d", _DUMP, _LISTING_HELP),
    (r"bb\.\d", "these are blocks with no function around them", "indent them under `name: f` and `body: |`"),
    (r"define |; ModuleID = |target triple = ", "this is LLVM IR, not MIR", _DUMP_HELP),
    (r"\t\.(?:text|file|globl)\b", "this is assembly, not MIR", _DUMP_HELP),
)


def refusal_of_file(text: str) -> Diagnostic | None:
    if len(text) > MAX_FILE_SIZE:
        return Diagnostic(NOT_CHECKED, Span(0, 0), TOO_LARGE)
    if _BARE_RETURN.match(text):
        message = "the lines end in a bare carriage return, so the file is not checked"
        return Diagnostic(NOT_CHECKED, Span(0, 0), message, "save it with LF or CRLF line ends")
    return None


def refusal_of(document: Document) -> Diagnostic | None:
    if document.kind != "function":
        return None
    return _other_kind(document.text) or _deep_nesting(document.text)


def is_of_listing(diagnostic: Diagnostic) -> bool:
    return diagnostic.rule is NOT_MIR and diagnostic.message == _DUMP


def _other_kind(text: str) -> Diagnostic | None:
    if "body:" in text:
        pasted = "# Machine code for" in text and _PASTED_DUMP.search(text, text.find("body:"))
        return _not_mir(text, pasted.start(1), _DUMP, _LISTING_HELP) if pasted else None
    if text.startswith("name:") or "\nname:" in text:
        return None
    for pattern, message, help in _KINDS:
        if found := re.search(f"^(?:{pattern})", text, re.MULTILINE):
            return _not_mir(text, found.start(), message, help)
    return None


def _not_mir(text: str, start: int, message: str, help: str) -> Diagnostic:
    words = text[start : line_around(text, start).end].rstrip()
    return Diagnostic(NOT_MIR, Span(start, start + len(words)), message, help)


def _deep_nesting(text: str) -> Diagnostic | None:
    """llc reads such a line, so it is no syntax error."""
    if "!" not in text or text.count("!DILocation") <= MAX_NESTING:
        return None
    for line in _LONG_LINE.finditer(text):
        problem = parse_line(line[0]).problem if line[0].count("!DILocation") > MAX_NESTING else None
        if problem and problem.kind == "too-deep":
            message = f"{problem.message}, so this function is not checked"
            return Diagnostic(NOT_CHECKED, problem.span.shifted(line.start()), message)
    return None
