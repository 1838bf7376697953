"""The findings that a user sees: the engine's diagnostics after suppressions, settings and expectations."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mirls.settings import Settings
from mirls.suppressions import Suppressions
from mirls_backend.engine import CheckedFile, Engine, Options
from mirls_backend.engine.functions import Pause
from mirls_backend.engine.rules import INTERNAL_ERROR, NOT_CHECKED
from mirls_backend.model.rule import Severity
from mirls_backend.source.diagnostics import Diagnostic, RelatedSpan
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

if TYPE_CHECKING:
    from mirls_backend.engine.fixing import Changed


class Finding(NamedTuple):
    diagnostic: Diagnostic
    severity: Severity
    """The rule's own, unless the settings change it."""
    is_expected: bool
    """It is in a test that is meant to fail."""


class LaterRuns:
    """Checks a text under its further `RUN:` lines. Like an engine, it reuses what has not changed."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._engines: list[Engine] = []

    def after(self, first: CheckedFile, pause: Pause = lambda: None) -> list[CheckedFile]:
        count = max(part.run_count for part in first.parts) - 1
        del self._engines[max(count, 0) :]
        while len(self._engines) < count:
            self._engines.append(Engine(self._options, keeps_functions=False))
        return [engine.analyze(first.text, run, pause) for run, engine in enumerate(self._engines, 1)]


_Place = tuple[str, Span]
"""A rule's name and where it reports. Commands may word the same finding for their own target."""


def findings_of(
    analysis: CheckedFile,
    settings: Settings,
    later_runs: Sequence[CheckedFile] = (),
    *,
    is_exhaustive: bool = False,
) -> list[Finding]:
    """In the order of the text. What only a later `not llc` finds is left out, unless `is_exhaustive`."""
    runs = analysis, *later_runs
    if not (any(run.diagnostics for run in runs) or analysis.mentions("mirls:")):
        return []
    suppressions = Suppressions(analysis)
    always_fails = analysis.harness.is_expected_to_fail
    places: dict[_Place, dict[CheckedFile, list[Diagnostic]]] = {}
    for run in runs:
        for diagnostic in run.diagnostics:
            if not suppressions.hides(diagnostic):
                place = diagnostic.rule.name, diagnostic.span
                places.setdefault(place, {}).setdefault(run, []).append(diagnostic)
    shown: list[tuple[Diagnostic, bool]] = []
    of_harness = {diagnostic.rule.name for diagnostic in analysis.harness_diagnostics}
    for (rule, span), found in places.items():
        must_pass = [analysis] if rule in of_harness else [run for run in runs if _must_pass(run, span)]
        must_pass = [] if always_fails else must_pass
        run = next((run for run in must_pass if run in found), next(iter(found)))
        is_expected = run not in must_pass and rule not in (INTERNAL_ERROR.name, NOT_CHECKED.name)
        if is_expected and run is not analysis and not is_exhaustive:
            continue
        for diagnostic in found[run]:
            diagnostic = _safe_for_all(diagnostic, [found.get(other, []) for other in must_pass])
            shown.append((diagnostic if run is analysis else _with_run(diagnostic, run), is_expected))
    shown += ((diagnostic, False) for diagnostic in suppressions.unused(len(runs)))
    findings = [
        Finding(diagnostic, severity, is_expected)
        for diagnostic, is_expected in shown
        if (severity := settings.severity_of(diagnostic.rule))
    ]
    return sorted(findings, key=lambda finding: finding.diagnostic.span)


def fixable(
    analysis: CheckedFile,
    settings: Settings,
    later_runs: LaterRuns | None = None,
    pause: Pause = lambda: None,
) -> list[Diagnostic]:
    """What "fix all" may repair: the mistakes in a test that is meant to fail are the test."""
    findings = findings_of(analysis, settings, later_runs.after(analysis, pause) if later_runs else ())
    return [finding.diagnostic for finding in findings if not finding.is_expected]


def fixed(
    engine: Engine, text: str, settings: Settings, later_runs: LaterRuns | None, pause: Pause = lambda: None
) -> "Changed":
    """What `--fix` and an editor's "fix all" make of a text."""
    from mirls_backend.engine.fixing import fix_all
    from mirls_backend.readers.body.rules import UNKNOWN_OPCODE

    def wanted(analysis: CheckedFile) -> list[Diagnostic]:
        return fixable(analysis, settings, later_runs, pause)

    # Whoever turns that rule off keeps the code's old names, and so the checks must keep them too.
    return fix_all(engine, text, wanted, pause, upgrades_checks=bool(settings.severity_of(UNKNOWN_OPCODE)))


def _must_pass(run: CheckedFile, span: Span) -> bool:
    run_line = run.part_at(span.start).run_line
    return not (run_line and run_line.expects_failure)


def _safe_for_all(diagnostic: Diagnostic, of_each_run: list[list[Diagnostic]]) -> Diagnostic:
    """A fix that one command needs may break another, and is then for the user to choose."""
    if len(of_each_run) < 2:
        return diagnostic
    wanted = [{fix.edits for each in found for fix in each.fixes if fix.is_safe} for found in of_each_run]
    return diagnostic._replace(
        fixes=tuple(
            fix._replace(is_safe=all(fix.edits in edits for edits in wanted)) for fix in diagnostic.fixes
        )
    )


def _with_run(diagnostic: Diagnostic, run: CheckedFile) -> Diagnostic:
    run_line = run.part_at(diagnostic.span.start).run_line
    if run_line is None or run_line.span == diagnostic.span:
        return diagnostic
    line = run.position(run_line.span.start)[0] + 1
    return diagnostic._replace(
        message=f"{diagnostic.message} (for the `RUN:` on line {line})",
        related=(*diagnostic.related, RelatedSpan(run_line.span, "for this command")),
    )
