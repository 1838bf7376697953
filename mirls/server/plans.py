"""The code actions of the kind `source`, which change a whole function or file."""

from functools import partial

from mirls.linter import fixed
from mirls.server.documents import Document
from mirls.server.interruption import pause
from mirls_backend.engine.fixing import upgrades_of_checks
from mirls_backend.ide.live_ins import recomputed_live_ins
from mirls_backend.ide.proposal import Outcome, Plan, edits_between
from mirls_backend.ide.renumber import renumberings
from mirls_backend.ide.simplifying import simplifications

FIX_ALL = "source.fixAll.mirls"
_QUICK_TO_SIMPLIFY = 70_000


def kind_of(plan: Plan) -> str:
    return f"source.{plan.name}"


def is_within(kind: str, families: list[str]) -> bool:
    """The family with no name has every kind."""
    return any(not family or f"{kind}.".startswith(f"{family}.") for family in families)


def plans_at(document: Document, offset: int, only: list[str], *, is_for_later: bool) -> list[Plan]:
    """Those of the wanted kinds. Unless they are for later, the caller will work out every one."""
    analysis = document.analysis
    plans = [*renumberings(analysis, offset), *recomputed_live_ins(analysis, offset)]
    # Each rewrites and checks the whole file, which for a long one is worth it only when asked for.
    if is_for_later or "" not in only or len(analysis.text) < _QUICK_TO_SIMPLIFY:
        plans += simplifications(analysis, document.settings.options, offset, pause)
    can_fix = any(fix.is_safe for finding in document.findings for fix in finding.diagnostic.fixes)
    if is_within(FIX_ALL, only) and (can_fix or upgrades_of_checks(analysis)[0]):
        name = FIX_ALL.removeprefix("source.")
        plans.append(Plan(name, "Fix all that is safe to fix", partial(_all_fixed, document)))
    return [plan for plan in plans if is_within(kind_of(plan), only)]


def _all_fixed(document: Document) -> Outcome:
    text = document.text.string
    changed = fixed(document.spare_engine(), text, document.settings, document.later_runs, pause)
    return Outcome(edits_between(text, changed.text), changed.note)
