"""The commands that ask of a log what `mirls passes` does. Their names, arguments and results are public."""

import asyncio
import re
from collections.abc import Iterable, Iterator

from pygls.exceptions import JsonRpcInvalidParams

from mirls.errors import UserError
from mirls.pass_logs import failure_notes, functions_named, register_named, steps_named, verdicts
from mirls.reports.passes import line_rows, row
from mirls.server.commands import Json, offset_in
from mirls.server.core import Server, command
from mirls.server.interruption import pause
from mirls.server.logs.document import LogDocument, log_at
from mirls.server.protocol import PlainJson
from mirls_backend.compare import Line, render
from mirls_backend.ide.logs.outline import extent
from mirls_backend.pipeline import Step, changes_of, introductions, normalised, story_of
from mirls_grammar.text import line_around

_MOST_LINES = 200
_REGISTER = re.compile(r"%\d+|\$[a-z]\w*|%\w+(?=:)")


@command("mirls.listPasses")
async def list_passes(server: Server, argument: Json) -> PlainJson:
    document = log_at(server, argument.get("uri"))
    while argument.get("wait") is True and not document.check.done():
        await asyncio.wait([document.check])
    faults: dict[int, list[Json]] = {}
    for fault, mark in zip(document.found, document.found_in_background, strict=True):
        severity, place = document.finding_of(fault).severity, mark.range.start
        faults.setdefault(fault.step.number, []).append(
            {"line": place.line + 1, "text": fault.diagnostic.message, "severity": severity}
        )
    steps = (step for step in document.log.steps if step.is_listed)
    passes = [_row(document, step) | {"faults": faults.get(step.number, [])} for step in steps]
    return PlainJson({"version": document.version, "summary": _summary(document), "passes": passes})


def _summary(document: LogDocument) -> str | None:
    log, obstacle = document.log, document.obstacle
    if obstacle is None:
        return None
    faulty = [fault.step for fault in document.found]
    sentences = verdicts(log, faulty, len(log.steps)) if faulty or not obstacle else []
    if obstacle:
        sentences.append(f"{'The rest' if faulty else 'This'} is not checked: {obstacle}.")
    return "\n".join(failure_notes(log) + sentences)


def _row(document: LogDocument, step: Step) -> Json:
    log, place = document.log, document.text.plain_range(extent(step, document.text.string))
    more = {"label": log.short_label(step), "change": step.change, "isFirst": step.previous is None}
    return row(log, step) | more | {"range": place}


def _with_lines(document: LogDocument, step: Step, message: str, lines: Iterable[Line]) -> Json:
    return _row(document, step) | {"message": message, "lines": line_rows([*lines][:_MOST_LINES])}


@command("mirls.findInPasses")
def find(server: Server, argument: Json) -> PlainJson:
    document, wanted = log_at(server, argument.get("uri")), _text(argument, "text")
    if not wanted:
        raise JsonRpcInvalidParams("mirls.findInPasses needs a `text`")
    log, functions = document.log, {*functions_named(document.log, _text(argument, "function"), "the log")}

    def steps() -> Iterator[Step]:
        for step in log.steps:
            pause()
            yield from [step] * (step.function in functions)

    passes = [_with_lines(document, step, "", lines) for step, lines in introductions(log, steps(), wanted)]
    summary = f"The passes that introduce `{wanted}`" if passes else f"No dump has `{wanted}`."
    return PlainJson({"version": document.version, "summary": summary, "passes": passes})


@command("mirls.followRegister")
def follow(server: Server, argument: Json) -> PlainJson:
    document = log_at(server, argument.get("uri"))
    register = register_named(_text(argument, "register") or _register_at(document, argument))
    for function in _functions(document, argument):
        pause()
        if events := story_of(document.log, function, register):
            passes = [_with_lines(document, step, words, lines) for step, _, words, lines in events]
            summary = f"What becomes of `{register}`" + f" in `{function}`" * bool(function)
            return PlainJson({"version": document.version, "summary": summary, "passes": passes})
    raise UserError(f"no dump of the function has the register `{register}`")


def _register_at(document: LogDocument, argument: Json) -> str:
    text, offset = document.text.string, offset_in(document, argument) or 0
    for found in _REGISTER.finditer(text, *line_around(text, offset)):
        if found.start() <= offset <= found.end():
            return found[0]
    raise UserError("put the cursor on a register, or name one")


@command("mirls.diffPass")
def diff(server: Server, argument: Json) -> Json:
    document, step = chosen_step(server, argument)
    log, before = document.log, document.log.before(step)
    if before is None:
        raise UserError(f"there is no earlier dump to compare with the one {log.label(step)}")
    old, new = ({"label": log.label(each), "text": normalised(log, each)} for each in (before, step))
    changes = render(changes_of(document.views, step))
    return {"function": step.function, "before": old, "after": new, "changes": changes}


def chosen_step(server: Server, argument: Json) -> tuple[LogDocument, Step]:
    """That of `pass`, or else the one at `position`."""
    document = log_at(server, argument.get("uri"))
    if name := _text(argument, "pass"):
        return document, steps_named(document.log, _functions(document, argument), name)[0]
    if step := _step_at(document, argument):
        return document, step
    raise UserError("put the cursor in a dump of machine code, or name a pass")


def _step_at(document: LogDocument, argument: Json) -> Step | None:
    offset = offset_in(document, argument)
    return None if offset is None else document.log.step_at(offset)


def _functions(document: LogDocument, argument: Json) -> list[str]:
    """That of `function`, or else the one at `position`, or else all."""
    named, here = _text(argument, "function"), _step_at(document, argument)
    return functions_named(document.log, here.function if here and named is None else named, "the log")


def _text(argument: Json, key: str) -> str | None:
    value = argument.get(key)
    if not isinstance(value, str | None):
        raise JsonRpcInvalidParams(f"`{key}` must be a string")
    return value
