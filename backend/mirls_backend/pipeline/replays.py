"""Tests that do again what one pass did in a log, and how to tell whether they did."""

import re
from collections.abc import Iterator

from mirls_backend.analyses.stages import Milestone, milestone_of
from mirls_backend.compare import Change
from mirls_backend.pipeline.changes import changes_between
from mirls_backend.pipeline.log import Log, Step
from mirls_backend.pipeline.views import Views
from mirls_backend.readers.listing.body import without_metadata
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
    is_legacy = maker.dump.banner.id or maker.dump.banner.is_verifiers
    found = [*(_legacy_replays if is_legacy else _new_replays)(log, maker, before)]
    # The rewriter needs the allocator's choices, which no dump holds.
    if maker.id in _REWRITERS:
        found.sort(key=lambda each: not _has_allocator(log, each.start, step))
    return found


def _has_name(step: Step) -> bool:
    return re.fullmatch(r"\w[\w.<>-]*", step.id, re.ASCII) is not None


def _legacy_replays(log: Log, maker: Step, before: Step) -> Iterator[Replay]:
    """In its pipeline a pass has its target's options, and the analyses that earlier passes have left."""
    yield Replay(before, [f"-run-pass={maker.id}"])
    ids = {each.id for each in log.functions[maker.function]}
    is_fast = "regallocfast" in ids and "greedy" not in ids
    flags, stop = ["-global-isel"] * ("irtranslator" in ids) + ["-O0"] * is_fast, f"-stop-after={maker.name}"
    earlier = log.maker_of(before)
    if earlier and _has_name(earlier) and not log.has_every_pass:
        yield Replay(before, [*flags, f"-start-after={earlier.name}", stop])
        return
    for start, first in [(before, maker), *_earlier_starts(log, before)]:
        yield Replay(start, [*flags, f"-start-before={first.name}", stop])


def _new_replays(log: Log, maker: Step, before: Step) -> Iterator[Replay]:
    """A few passes need an analysis of the whole module, and cannot ask for it themselves."""
    yield Replay(before, [f"-passes={maker.id}"])
    for start, first in [(before, maker), *_earlier_starts(log, before)]:
        between = (
            each for each in log.functions[maker.function] if first.number <= each.number <= maker.number
        )
        names = ",".join(
            each.id for each in between if each.dump.banner.when == maker.dump.banner.when and _has_name(each)
        )
        yield Replay(start, [f"-passes=require<profile-summary>,function(machine-function({names}))"])


def _earlier_starts(log: Log, before: Step) -> list[tuple[Step, Step]]:
    """The latest passes that did something, each after the dump that it was given."""
    own = (each for each in reversed(log.functions[before.function]) if each.number <= before.number)
    pairs = (
        (log.before(each), log.maker_of(each))
        for each in own
        if each.dump.is_changed or _allocates(log, each)
    )
    found = [(start, first) for start, first in pairs if start and first and _has_name(first)]
    return found[:_EARLIER_STARTS] if log.has_every_pass else []


def _allocates(log: Log, step: Step) -> bool:
    maker = log.maker_of(step)
    return maker is not None and milestone_of(maker.id) == Milestone.ALLOCATION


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
    old, new = (Views(_without_metadata(log), views.guess.options) for log in (views.log, rerun))
    return changes_between(old.of(step), new.of(result))


def _without_metadata(log: Log) -> Log:
    """A test's is made up, so it cannot be the log's."""
    return Log(log.index, lambda span: without_metadata(log.read(span)))
