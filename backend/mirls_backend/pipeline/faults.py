"""The findings of a whole log, each at the first dump that has it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from mirls_backend.engine.functions import Pause
from mirls_backend.model.rule import Rule
from mirls_backend.pipeline.log import Step
from mirls_backend.pipeline.views import View, Views
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

_Kind = tuple[str, str]
"""A rule and its message, without what passes change as a matter of course."""


class Fault(NamedTuple):
    step: Step
    diagnostic: Diagnostic
    """Its spans count from the start of `step.dump.span`."""


def _is_serious(rule: Rule) -> bool:
    return rule.severity != "hint"


def faults_in(
    views: Views, steps: Iterable[Step] | None = None, is_wanted: Callable[[Rule], bool] = _is_serious
) -> Iterator[Fault]:
    """In the order of the log."""
    finder = FaultFinder(views, is_wanted)
    for step in views.log.steps if steps is None else steps:
        yield from finder.new_in(step)


class FaultFinder:
    """Give it each function's dumps in order. One that equals the dump before is not analysed."""

    def __init__(
        self, views: Views, is_wanted: Callable[[Rule], bool], clean: set[int] | None = None
    ) -> None:
        """`clean` gains the fingerprints of dumps with no finding. They are not analysed again."""
        self._views, self._is_wanted, self._clean = views, is_wanted, clean
        self._latest: dict[str, Counter[_Kind]] = {}
        self._seen: set[tuple[str, _Kind, str]] = set()

    def new_in(self, step: Step, pause: Pause = lambda: None) -> list[Fault]:
        if not step.dump.is_changed:
            return []
        found = self._findings(step, pause)
        counts = Counter(kind for kind, _, _ in found)
        # A finding whose line has changed is the same one, unless there are now more of its kind.
        new, faults = counts - self._latest.get(step.function, Counter()), []
        for kind, statement, each in found:
            if new[kind] > 0 and (step.function, kind, statement) not in self._seen:
                new[kind] -= 1
                faults.append(Fault(step, each))
        self._seen.update((step.function, kind, statement) for kind, statement, _ in found)
        self._latest[step.function] = counts
        return faults

    def _findings(self, step: Step, pause: Pause) -> list[tuple[_Kind, str, Diagnostic]]:
        fingerprint = 0 if self._clean is None else self._views.fingerprint(step)
        if fingerprint in (self._clean or ()):
            return []
        view = self._views.of(step, pause)
        wanted = [each for each in view.diagnostics if self._is_wanted(each.rule)]
        if self._clean is not None and not wanted:
            self._clean.add(fingerprint)
        return [(_kind(each), _statement(view, each.span), each) for each in wanted]


def _kind(diagnostic: Diagnostic) -> _Kind:
    return diagnostic.rule.name, re.sub(
        r"(?<=[Ll]ine )\d+|(?<=bb\.)\d+|, on the path .*", "", diagnostic.message
    )


def _statement(view: View, span: Span) -> str:
    line = view.lines.line_span(view.lines.position(span.start)[0])
    own = view.to_mir(line)
    return own.of(view.checked.text) if own else ""
