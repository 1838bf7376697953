"""Inlay hints in a log."""

from collections.abc import Iterator

from mirls_backend.engine.functions import Pause
from mirls_backend.ide.inlay_hints import InlayHint, inlay_hints
from mirls_backend.pipeline import Views
from mirls_grammar.text import Span

_MOST_DUMPS = 20
"""An editor that asks for more is asking for the whole log, and would keep the server busy."""


def log_hints(views: Views, within: Span, pause: Pause) -> Iterator[InlayHint]:
    printed = (step for step in views.log.steps if not step.dump.is_omitted)
    steps = [
        step for step in printed if step.dump.span.start < within.end and within.start < step.dump.span.end
    ]
    for step in steps if len(steps) <= _MOST_DUMPS else ():
        view = views.of(step, pause)
        shown = view.to_mir(within.shifted(-step.dump.span.start))
        for hint in inlay_hints(view.checked, shown, pause) if shown else ():
            place = view.in_log(Span(hint.offset, hint.offset))
            if place and within.touches(place.start):
                yield hint._replace(offset=place.start)
