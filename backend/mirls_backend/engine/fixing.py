"""Changes a whole text by its safe quick fixes, until nothing is left to do."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from mirls_backend.engine.checked_file import CheckedFile
from mirls_backend.engine.engine import Engine
from mirls_backend.engine.functions import Pause
from mirls_backend.engine.rules import CHANGED_MEANING
from mirls_backend.following.result import note_of
from mirls_backend.model.findings import UPGRADE
from mirls_backend.readers.body.rules import SYNTAX
from mirls_backend.readers.yaml_problems import YAML_SYNTAX
from mirls_backend.source.diagnostics import Diagnostic, QuickFix
from mirls_backend.source.text_edits import Movement, TextEdit, apply_edits
from mirls_grammar.text import Span, line_around

_MAX_ROUNDS = 200


class Changed(NamedTuple):
    text: str
    edit_count: int
    """How many fixes or rewrites were applied."""
    refusals: tuple[tuple[int, str], ...] = ()
    """Why the action was not applied, by zero-based line of the original text."""
    note: str = ""
    """Why the FileCheck lines may need updating; empty if they do not."""


class _Candidate(NamedTuple):
    diagnostic: Diagnostic
    fix: QuickFix

    @property
    def key(self) -> tuple[int, str]:
        return self.diagnostic.span.start, self.fix.name

    @property
    def only_respells(self) -> bool:
        """It lets text be read, so an error that then shows was there before."""
        return self.fix.name in ("spelling", UPGRADE) or self.diagnostic.rule in (SYNTAX, YAML_SYNTAX)


def fix_all(
    engine: Engine,
    text: str,
    wanted: Callable[[CheckedFile], Iterable[Diagnostic]] = attrgetter("diagnostics"),
    pause: Pause = lambda: None,
    *,
    upgrades_checks: bool = True,
) -> Changed:
    """Applies the safe fixes of the `wanted` diagnostics, and then of those that this uncovers.

    A fix is taken back if it brings an error or leaves one on its line: the mistake was then another one.
    FileCheck lines follow each fix, and are upgraded if the LLVM is certain.
    """
    analysis, counts, count = engine.analyze(text, pause=pause), {hash(text): 0}, 0
    withdrawn: set[tuple[int, str]] = set()
    doubts: list[str] = []
    for _ in range(_MAX_ROUNDS):
        candidates = [each for each in _candidates(wanted(analysis), count) if each.key not in withdrawn]
        meanings = [each for each in candidates if each.fix.name == CHANGED_MEANING.name]
        respellings = meanings or [each for each in candidates if each.only_respells]
        chosen = _independent(analysis.text, respellings or candidates)
        if not chosen:
            break
        edits, reasons = with_checks(analysis, chosen)
        result, movement = engine.analyze(apply_edits(analysis.text, edits), pause=pause), Movement(edits)
        if not respellings and (failures := _failures(chosen, analysis, result, movement)):
            withdrawn.update(each.key for each in failures)
            continue
        withdrawn = {(movement.of(offset), name) for offset, name in withdrawn}
        analysis, count, doubts = result, count + len(chosen), doubts + reasons
        if hash(analysis.text) in counts:
            # Fixes that undo each other have achieved nothing since this text was first seen.
            count = counts[hash(analysis.text)]
            break
        counts[hash(analysis.text)] = count
    edits, reasons = upgrades_of_checks(analysis) if upgrades_checks else ([], [])
    count += len({analysis.position(edit.span.start)[0] for edit in edits})
    return Changed(apply_edits(analysis.text, edits), count, note=note_of(doubts + reasons) if count else "")


def with_checks(
    analysis: CheckedFile, fixes: Sequence[tuple[Diagnostic, QuickFix]]
) -> tuple[list[TextEdit], list[str]]:
    """The edits of the fixes and of the FileCheck lines that follow them, and why those may not be enough."""
    edits = [edit for _, fix in fixes for edit in fix.edits]
    if not analysis.harness.file_checks:
        return edits, []
    from mirls_backend.following.fixes import followed_fixes

    following = followed_fixes(analysis, [(fix, found.rule.severity == "error") for found, fix in fixes])
    taken = sorted(edit.span for edit in edits)
    return [*edits, *(each for each in following.edits if not _overlaps(taken, each.span))], following.reasons


def upgrades_of_checks(analysis: CheckedFile) -> tuple[list[TextEdit], list[str]]:
    """Of the FileCheck lines that spell what an older LLVM printed."""
    harness = analysis.harness
    if not (analysis.llvm.is_certain and harness.file_checks) or analysis.llvm.latitude.has_new_names:
        return [], []
    if all(run.expects_failure for run in harness.run_lines):
        return [], []
    from mirls_backend.rewrites.migration.checks import upgraded_checks

    following = upgraded_checks(analysis, analysis.llvm.upgrades_from)
    return following.edits, following.reasons


def _candidates(diagnostics: Iterable[Diagnostic], fixed: int) -> Iterator[_Candidate]:
    """Once anything is `fixed`, the text no longer shows which meaning its names have."""
    for diagnostic in diagnostics:
        if fix := next(
            (
                fix
                for fix in diagnostic.fixes
                if fix.is_safe and not (fixed and fix.name == CHANGED_MEANING.name)
            ),
            None,
        ):
            yield _Candidate(diagnostic, fix)


def _independent(text: str, candidates: list[_Candidate]) -> list[_Candidate]:
    chosen: list[_Candidate] = []
    taken: list[Span] = []
    for candidate in candidates:
        if not any(_overlaps(taken, _territory(text, edit)) for edit in candidate.fix.edits):
            chosen.append(candidate)
            for span in {_territory(text, edit) for edit in candidate.fix.edits}:
                insort(taken, span)
    return chosen


def _territory(text: str, edit: TextEdit) -> Span:
    """More than a change of one word takes its lines: two new `liveins:` would clash, and not overlap."""
    if len(edit.text.split()) == len(edit.span.of(text).split()) == 1:
        return edit.span
    return Span(line_around(text, edit.span.start).start, line_around(text, edit.span.end).end)


def _overlaps(taken: list[Span], span: Span) -> bool:
    index = bisect_left(taken, span)
    return any(
        other == span or (other.start < span.end and span.start < other.end)
        for other in taken[max(index - 1, 0) : index + 1]
    )


def _failures(
    chosen: list[_Candidate], before: CheckedFile, after: CheckedFile, movement: Movement
) -> list[_Candidate]:
    """Where an error comes that no fix on its line explains, all those in its function are suspect."""

    def line_of(offset: int) -> int:
        return after.position(offset)[0]

    lines = [line_of(movement.of(each.diagnostic.span.start)) for each in chosen]
    fixed_lines = set(lines)
    known = Counter((d.rule, line_of(movement.of(d.span.start))) for d in _errors(before))
    failed_lines: set[int] = set()
    failed_documents: set[int] = set()
    for error in _errors(after):
        line = line_of(error.span.start)
        known[error.rule, line] -= 1
        is_new = known[error.rule, line] < 0
        if line in fixed_lines and (is_new or not any(fix.is_safe for fix in error.fixes)):
            failed_lines.add(line)
        elif is_new:
            failed_documents.add(bisect_right(after.offsets, error.span.start))
    if failed_lines:
        return [each for each, line in zip(chosen, lines, strict=True) if line in failed_lines]
    return [
        each
        for each in chosen
        if bisect_right(before.offsets, each.diagnostic.span.start) in failed_documents
    ]


def _errors(analysis: CheckedFile) -> list[Diagnostic]:
    return [diagnostic for diagnostic in analysis.diagnostics if diagnostic.rule.severity == "error"]
