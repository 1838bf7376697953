"""The commands that make a `.mir` file of a dump."""

import re
from textwrap import fill

from mirls.errors import UserError
from mirls.server.commands import Json
from mirls.server.core import Server, command
from mirls.server.logs.document import NO_TARGET, LogDocument
from mirls.server.logs.questions import chosen_step
from mirls.server.tools import advised, tools_for, working
from mirls_backend.compare import render
from mirls_backend.pipeline import MadeTest, Step, as_test
from mirls_backend.pipeline.replays import replays_of


@command("mirls.showPass")
def show(server: Server, argument: Json) -> Json:
    document, step = _with_target(server, argument)
    return _file(step, document.log.label(step), as_test(document.views, [step]))


@command("mirls.makeTest")
async def make_test(server: Server, argument: Json) -> Json:
    from mirls.running.replaying import Replayed, best_replay

    document, step = _with_target(server, argument)
    views, log = document.views, document.log
    replays = replays_of(log, step)
    if not replays:
        reason = "the log has no dump before it" if step.previous is None else "llc's flags cannot name it"
        summary = f"The test runs no pass, and has the function {log.label(step)}: {reason}."
        made = Replayed(as_test(views, [step]), "not-run", summary)
    else:
        try:
            server.require_trust()
            llc = tools_for(server, document, views.guess.options.tables().llvm_version).require("llc")
        except UserError as problem:
            test = as_test(views, [replays[0].start], replays[0].passes)
            made = Replayed(test, "not-run", f"The test has not been run: {advised(problem)}.")
        else:
            async with working(server, argument, "Running llc"), server.shells.lent() as shell:
                made = await best_replay(shell, llc, views, step, replays)
    outcome = {"verdict": made.verdict, "summary": made.summary, "differences": render(made.differences)}
    return _file(step, log.short_label(step), made.test) | outcome


def _with_target(server: Server, argument: Json) -> tuple[LogDocument, Step]:
    document, step = chosen_step(server, argument)
    if not document.views.guess.has_target:
        raise UserError(NO_TARGET)
    return document, step


def _file(step: Step, label: str, test: MadeTest) -> Json:
    """An editor has no standard error, so what was made up is said in the file."""
    run_line, _, rest = test.text.partition("\n")
    notes = (fill(note, 100, initial_indent="# - ", subsequent_indent="#   ") for note in test.made_up)
    text = "\n".join(
        [run_line, "", "# This is made from a listing, which leaves things out:", *notes, "", rest]
    )
    name = "-".join(re.findall(r"\w+", f"{step.function[:60]} {label[:60]}", re.ASCII))
    return {"name": f"{name}.mir", "text": text}
