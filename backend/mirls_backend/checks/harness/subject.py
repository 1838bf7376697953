"""What the checks of a harness may read."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal

from mirls_backend.source.diagnostics import QuickFix
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.tables import Subtarget, TableSet
from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.run_lines import RunLine
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span, line_around

if TYPE_CHECKING:
    from mirls_grammar.harness.file_check.commands import FileCheckCommand
    from mirls_grammar.ir.module import IrModule

_WORD = lazy_pattern(r"\w")
_MIR_FLAGS = frozenset(("run-pass", "passes", "p", "stop-before", "stop-after"))
_REPORTING = ("debug", "remarks", "stats", "dump", "verify", "test", "analy")
"""Flags and passes that are so named may write text of their own."""


class CheckedTest(NamedTuple):
    harness: Harness
    functions: Sequence[tuple[str, Span]]
    """Each name, and where it is written."""
    modules: "Sequence[IrModule]"
    tables: TableSet
    has_new_names: bool
    """It is for a fork or a newer LLVM, which may have names that the tables lack."""
    other_versions: tuple[int, ...]
    """Shipped versions that it may be for instead."""
    is_version_certain: bool
    subtarget_of: Callable[[RunLine], Subtarget | None]


def output_of(harness: Harness, check: "FileCheckCommand") -> Literal["mir", "assembly"] | None:
    """What the command reads. None if that is not llc's result alone."""
    llc, source = harness.llc_of(check), check.source
    if not llc or not source or llc.expects_failure or llc.input not in ("file", "split-file"):
        return None
    options = llc.options()
    words = " ".join(each for each in llc.arguments if "verify-machineinstrs" not in each)
    takes_errors = source.pipes_errors or not check.command.piped_from
    if (
        "print" in words
        or "=-" in words.replace("-o=-", "").replace("attr=-", "")
        or (takes_errors and any(word in words for word in _REPORTING))
    ):
        return None
    if options.get("o") == "/dev/null" or options.get("filetype", "asm") != "asm":
        return None
    return "assembly" if _MIR_FLAGS.isdisjoint(options) else "mir"


def is_in_the_input(harness: Harness, name: str, *, is_whole: bool) -> bool:
    """Whether the file spells it outside its comments, so that llc may print it again."""
    text = harness.text
    start = text.find(name)
    while start >= 0:
        line, end = line_around(text, start), start + len(name)
        is_comment = text[line.start : start].lstrip("\ufeff \t").startswith(("#", ";"))
        if not is_comment and not (is_whole and _WORD.search(text[start - 1 : start] + text[end : end + 1])):
            return True
        start = text.find(name, line.end if is_comment else end)
    return False


def spelling_fixes(span: Span, names: Sequence[str]) -> tuple[QuickFix, ...]:
    """None is safe: a line that starts to run may fail."""
    return tuple(QuickFix("spelling", f"Change to `{name}`", (TextEdit(span, name),)) for name in names)


def word_fixes(word: Excerpt, names: Sequence[str]) -> tuple[QuickFix, ...]:
    return spelling_fixes(word.span, names) if word.is_verbatim else ()
