"""Tests that do again what one pass did in a log, and how to tell whether they did."""

import re
from collections.abc import Iterator

from mirls_backend.analyses.stages import Milestone, milestone_of
from mirls_backend.compare import Change
from mirls_backend.pipeline.changes import changes_between
from mirls_backend.pipeline.log import Log, Step
from mirls_backend.pipeline.views import Views
from mirls_grammar.named_tuple import NamedTuple

_EARLIER_STARTS = 2
_REWRITERS = ("virtregrewriter", "virt-reg-rewriter")


class Replay(NamedTuple):
    start: Step
    """The dump that the test holds."""
    passes: list[str]
    """llc's flags."""


def replays_of(log: Log, step: Step) -> list[Replay]:
    """The simplest first. There is none without an earlier dump, or a name that llc's flags can take."""
    maker, before = log.maker_of(step), log.before(step)
    if not (maker and before and _has_name(maker)):
        return []
    found = [*_alone(log, maker, before), *_in_pipeline(log, maker, before)]
    # The rewriter needs the allocator's choices, which no dump holds.
    if maker.id in _REWRITERS:
        found.sort(key=lambda each: not _has_allocator(log, each.start, step))
    return found


def _has_name(step: Step) -> bool:
    return re.fullmatch(r"\w[\w.-]*", step.id, re.ASCII) is not None


def _is_legacy(step: Step) -> bool:
    return bool(step.dump.banner.id) or step.dump.banner.is_verifiers


def _alone(log: Log, maker: Step, before: Step) -> Iterator[Replay]:
    yield Replay(before, [f"-{'run-pass' if _is_legacy(maker) else 'passes'}={maker.id}"])


def _in_pipeline(log: Log, maker: Step, before: Step) -> Iterator[Replay]:
    """There a pass has its target's options, and the analyses that earlier passes have left."""
    if not _is_legacy(maker):
        return
    own = log.functions[maker.function]
    ids = {each.id for each in own}
    flags = ["-global-isel"] * ("irtranslator" in ids) + ["-O0"] * (
        "regallocfast" in ids and "greedy" not in ids
    )
    stop = f"-stop-after={maker.name}"
    if not log.has_every_pass and before.maker is not None:
        if (first := log.maker_of(before)) and _has_name(first):
            yield Replay(before, [*flags, f"-start-after={first.name}", stop])
        return
    yield Replay(before, [*flags, f"-start-before={maker.name}", stop])
    earlier = (each for each in reversed(own) if each.number <= before.number and _leaves_a_trace(log, each))
    for _, each in zip(range(_EARLIER_STARTS), earlier, strict=False):
        first, start = log.maker_of(each), log.before(each)
        if first and start and _has_name(first):
            yield Replay(start, [*flags, f"-start-before={first.name}", stop])


def _allocates(log: Log, step: Step) -> bool:
    maker = log.maker_of(step)
    return maker is not None and milestone_of(maker.id) == Milestone.ALLOCATION


def _leaves_a_trace(log: Log, step: Step) -> bool:
    return step.dump.is_changed or _allocates(log, step)


def _has_allocator(log: Log, start: Step, end: Step) -> bool:
    return any(
        _allocates(log, each)
        for each in log.functions[end.function]
        if start.number < each.number < end.number
    )


def result_of(rerun: Log, views: Views, step: Step) -> Step | None:
    """The dump in a test's own log that stands for `step`. None if llc did not get that far."""
    maker = views.log.maker_of(step)
    found = (each for each in reversed(rerun.steps) if maker and each.id == maker.id and each.dump.is_whole)
    return next(found, None)


def differences(views: Views, step: Step, rerun: Log, result: Step) -> list[Change]:
    """By meaning, from what the log shows to what the test gave."""
    other = Views(rerun, views.guess.options)
    return changes_between(views.of(step), other.of(result))
