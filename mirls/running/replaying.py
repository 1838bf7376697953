"""Makes a test of what a pass did in a log, and has llc show whether the test does it again."""

import os
import re
from typing import Literal, NamedTuple

from mirls.running.crashes import crash_in
from mirls.running.shell import Shell, ShellError
from mirls_backend.compare import Change
from mirls_backend.pipeline import Log, MadeTest, Step, Views, as_test
from mirls_backend.pipeline.replays import Replay, differences, result_of

Verdict = Literal["same", "different", "failed", "not-run"]
_BEST_FIRST = ("same", "different", "failed")


class Replayed(NamedTuple):
    test: MadeTest
    verdict: Verdict
    summary: str
    differences: tuple[Change, ...] = ()
    """From what the log shows to what the test gives."""


async def best_replay(shell: Shell, llc: str, views: Views, step: Step, replays: list[Replay]) -> Replayed:
    """The first that shows the same change, or else the nearest. No shell sees what comes from the log."""
    tried = []
    for replay in replays:
        tried.append(await _replayed(shell, llc, views, step, as_test(views, [replay.start], replay.passes)))
        if tried[-1].verdict == "same":
            break
    return min(tried, key=lambda each: (_BEST_FIRST.index(each.verdict), len(each.differences)))


async def _replayed(shell: Shell, llc: str, views: Views, step: Step, test: MadeTest) -> Replayed:
    name, label = os.path.basename(llc), views.log.label(step)
    whole_masks = ["-print-regmask-num-regs=-1"] * (" more...>" not in views.log.text_of(step))
    words = [llc, "-x=mir", *test.flags, "-print-after-all", *whole_masks, "-o", os.devnull]
    try:
        ran = await shell.run(words, given=test.text, name=name)
    except ShellError as problem:
        return Replayed(test, "failed", f"The test cannot show the change: {problem}.")
    rerun, complaint = Log.of_text(ran.errors), _complaint(ran.status, ran.errors)
    result = result_of(rerun, views, step)
    if result is None:
        reason = f"stops with: {complaint}" if complaint else "does not run the pass."
        return Replayed(test, "failed", f"The test does not show the change: {name} {reason}")
    ending = f" Then {name} stops with: {complaint}" * bool(complaint)
    found = differences(views, step, rerun, result)
    if not found:
        what = "shows the same change as" if step.dump.is_changed else "changes nothing, as in"
        return Replayed(test, "same", f"With {name}, the test {what} the log.{ending}")
    summary = f"The test does not show the same change: {name} gives other code than the log has {label}."
    return Replayed(test, "different", summary + ending, tuple(found))


def _complaint(status: int, errors: str) -> str:
    if crash := crash_in(status, errors):
        return crash[0]
    said = re.search(r"(?m)^(?:\S+: )?error: (?:<stdin>:\d+:\d+: )?(.*)", errors) if status else None
    return said[1] if said else f"status {status}" * bool(status)
