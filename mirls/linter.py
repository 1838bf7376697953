"""The findings that a user sees: the engine's diagnostics after suppressions, settings and expectations."""

from collections.abc import Sequence
from typing import NamedTuple

from mirls.rules import UNUSED_SUPPRESSION
from mirls.settings import Settings
from mirls.suppressions import Suppressions
from mirls_backend.diagnostics import Diagnostic, Related, Severity
from mirls_backend.engine import Analysis, Engine
from mirls_backend.engine.rules import INTERNAL_ERROR
from mirls_grammar.run_lines import is_expected_to_fail


class Finding(NamedTuple):
    diagnostic: Diagnostic
    severity: Severity
    """The rule's own, unless the settings change it."""
    is_expected: bool
    """It is in a test that is meant to fail."""


def analyze_all_runs(engine: Engine, text: str) -> list[Analysis]:
    """One analysis for each target that the `RUN:` lines name."""
    first = engine.analyze(text)
    return [first, *(engine.analyze(text, run) for run in range(1, max(p.run_count for p in first.parts)))]


def findings_of(analysis: Analysis, settings: Settings, other_runs: Sequence[Analysis] = ()) -> list[Finding]:
    """In the order of the text. `other_runs` are analyses of the same text for further targets."""
    if not (analysis.diagnostics or other_runs or analysis.mentions("mirls:")):
        return []
    suppressions = Suppressions(analysis)
    always_fails = analysis.mentions("XFAIL:") and is_expected_to_fail(analysis.text)
    expectations: dict[Diagnostic, bool] = {}
    runs: dict[Diagnostic, Related] = {}
    for each in (analysis, *other_runs):
        for diagnostic in each.diagnostics:
            if suppressions.hides(diagnostic):
                continue
            run_line = each.part_at(diagnostic.span.start).run_line
            is_expected = always_fails or bool(run_line and run_line.expects_failure)
            if each is not analysis and run_line and diagnostic not in expectations:
                runs[diagnostic] = Related(run_line.span, "for the target of this command")
            expectations[diagnostic] = is_expected and expectations.get(diagnostic, True)
    expectations.update(dict.fromkeys(suppressions.unused(), False))
    findings = [
        Finding(
            _with_run(diagnostic, runs[diagnostic], analysis) if diagnostic in runs else diagnostic,
            severity,
            is_expected and diagnostic.rule not in (INTERNAL_ERROR, UNUSED_SUPPRESSION),
        )
        for diagnostic, is_expected in expectations.items()
        if (severity := settings.severity_of(diagnostic.rule))
    ]
    return sorted(findings, key=lambda finding: finding.diagnostic.span)


def fixable(analysis: Analysis, settings: Settings) -> list[Diagnostic]:
    """What "fix all" may repair: the mistakes in a test that is meant to fail are the test."""
    return [finding.diagnostic for finding in findings_of(analysis, settings) if not finding.is_expected]


def _with_run(diagnostic: Diagnostic, run: Related, analysis: Analysis) -> Diagnostic:
    line = analysis.position(run.span.start)[0] + 1
    message = f"{diagnostic.message} (for the `RUN:` on line {line})"
    return diagnostic._replace(message=message, related=(*diagnostic.related, run))
