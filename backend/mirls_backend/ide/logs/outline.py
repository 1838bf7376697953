"""A log's structure. It comes from the index and a look at the text, so no dump is analysed for it."""

import re
from itertools import groupby, pairwise

from mirls_backend.ide.outline import Entry, trimmed
from mirls_backend.pipeline import Log, Step
from mirls_grammar.text import Span, line_around

_BANNER = re.compile(r"\*\*\* IR Dump ")
_LABEL = re.compile(r"bb\.\d(?<![%\w.]bb\.\d)[^\n]*:\r?$", re.MULTILINE)


def log_outline(log: Log, text: str) -> list[Entry]:
    """A function that comes back after others, as it does after the outliner, has an entry each time."""
    entries = []
    for function, steps in groupby(log.steps, key=lambda step: step.function):
        passes = tuple(
            Entry("pass", log.short_label(step), step.change, extent(step, text), first_line(step, text))
            for step in steps
            if step.is_listed
        )
        if passes:
            span = Span(passes[0].span.start, passes[-1].span.end)
            entries.append(Entry("function", function or "(no name)", "", span, passes[0].name_span, passes))
    return entries


def first_line(step: Step, text: str) -> Span:
    """Its banner, if it has one."""
    return trimmed(text, line_around(text, step.dump.start))


def extent(step: Step, text: str) -> Span:
    first = first_line(step, text)
    return first if step.dump.is_omitted else trimmed(text, Span(first.start, step.dump.span.end))


def log_folds(log: Log, text: str, limit: int) -> list[Span]:
    """Each dump, of IR too, and then the blocks of as many dumps as `limit` leaves room for."""
    dumps = [extent(step, text) for step in log.steps if not step.dump.is_omitted]
    folds, edges = [*dumps], [0, *(edge for dump in dumps for edge in dump), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        folds += _sections(text, _BANNER, Span(start, end))
    # Those that a pass has changed are the ones that get read.
    for step in sorted(log.steps, key=lambda step: not step.dump.is_changed):
        body = extent(step, text)
        last = text.rfind("\n", *body) if step.dump.is_whole else body.end
        blocks = _sections(text, _LABEL, Span(body.start, max(last, body.start)))
        if len(folds) + len(blocks) > limit:
            break
        folds += blocks
    return sorted(folds)


def _sections(text: str, opening: re.Pattern[str], within: Span) -> list[Span]:
    starts = [text.rfind("\n", 0, each.start()) + 1 for each in opening.finditer(text, *within)]
    return [trimmed(text, Span(*pair)) for pair in pairwise([*starts, within.end])]
