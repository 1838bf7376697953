"""Functions that LLVM's update script for MIR would miss."""

from collections.abc import Iterator, Sequence

from mirls_backend.checks.harness.rules import SKIPPED_BY_UPDATE
from mirls_backend.source.diagnostics import Diagnostic, QuickFix
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.harness.update_note import Layout
from mirls_grammar.text import Span

_SCRIPT = "the update script will not renew this function's checks"


def skipped_functions(layouts: Sequence[Layout]) -> Iterator[Diagnostic]:
    """`layouts` are those of all the file's documents."""
    is_open = is_in_function = False
    for layout in layouts:
        is_open = is_open or (layout.opens and not is_in_function)
        if layout.name_span:
            if is_in_function:
                yield _skipped(layout, "no `...` ends the function before it", "...\n")
            elif not is_open:
                yield _skipped(
                    layout, "no line that is just `---` starts it", "" if layout.has_marker else "---\n"
                )
            elif not layout.has_plain_name:
                yield _skipped(
                    layout, "its name has a quote, or a character other than letters, digits and `_.-`"
                )
            elif not layout.has_plain_body:
                yield _skipped(layout, "no `body: |` follows its name")
            is_in_function, is_open = is_in_function or is_open, False
        if layout.closes:
            is_open = is_in_function = False


def _skipped(layout: Layout, reason: str, missing_line: str = "") -> Diagnostic:
    assert layout.name_span
    edit = TextEdit(Span(layout.start, layout.start), missing_line)
    fixes = (QuickFix("add-marker", f"Add `{missing_line.strip()}`", (edit,)),) if missing_line else ()
    return Diagnostic(SKIPPED_BY_UPDATE, layout.name_span, f"{_SCRIPT}: {reason}", fixes=fixes)
