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
    views: Views,
    steps: Iterable[Step] | None = None,
    pause: Pause = lambda: None,
    is_wanted: Callable[[Rule], bool] = _is_serious,
) -> Iterator[Fault]:
    """In the order of the log. A dump that equals its function's dump before is not analysed."""
    latest: dict[str, Counter[_Kind]] = {}
    seen: set[tuple[str, _Kind, str]] = set()
    for step in views.log.steps if steps is None else steps:
        pause()
        if not step.dump.is_changed:
            continue
        view = views.of(step, pause)
        found = [(_kind(each), each) for each in view.diagnostics if is_wanted(each.rule)]
        counts = Counter(kind for kind, _ in found)
        # A finding whose line has changed is the same one, unless there are now more of its kind.
        new = counts - latest.get(step.function, Counter())
        keys = [(step.function, kind, _statement(view, each.span)) for kind, each in found]
        for key, (kind, each) in zip(keys, found, strict=True):
            if new[kind] > 0 and key not in seen:
                new[kind] -= 1
                yield Fault(step, each)
        seen.update(keys)
        latest[step.function] = counts


def _kind(diagnostic: Diagnostic) -> _Kind:
    return diagnostic.rule.name, re.sub(r"(?<=[Ll]ine )\d+|(?<=bb\.)\d+", "", diagnostic.message)


def _statement(view: View, span: Span) -> str:
    line = view.lines.line_span(view.lines.position(span.start)[0])
    own = view.to_mir(line)
    return own.of(view.checked.text) if own else ""
