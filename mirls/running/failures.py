"""Finds the cause of a `RUN:` line's failure, and the place in the test to show it."""

import os
import re
import signal
from contextlib import suppress
from typing import Any, NamedTuple

from lit.ShCommands import Command, Pipeline

from mirls.failure_rules import COMMAND_FAILED, INPUT_REFUSED
from mirls.running.lit_shell import Finished, execute
from mirls.running.llc import placed_refusal
from mirls.running.messages import Places, read_messages, squeezed
from mirls.running.mismatches import mismatches
from mirls.running.script import Step, pipelines_of, unwrapped
from mirls.running.shell import Shell, ShellError
from mirls.running.worker import Ran
from mirls_backend.engine import CheckedFile, Engine, Options
from mirls_backend.ide.llc_flags import llc_arguments
from mirls_backend.source.diagnostics import Diagnostic, RelatedSpan
from mirls_grammar.harness.reader import Harness
from mirls_grammar.text import Span

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_CAUSE = re.compile(
    r"^.*(?:error|ERROR|Assertion|UNREACHABLE|not found|Unknown command line).*", re.MULTILINE
)
_BAD_CODE = re.compile(r"^\*\*\* Bad machine code: (.*?) ?\*\*\*\n((?:.+\n)*)", re.MULTILINE)
_UNPLACED_REFUSAL = re.compile(
    r"input module (?:cannot be verified|is broken)|^error: <stdin>: ", re.MULTILINE
)
_PASS = re.compile(r"Running pass '(.*)' on function '@?(.*)'|Running pass \"(.*)\" on \w+ \"(.*)\"")


class Failure(NamedTuple):
    shell: Shell
    step: Step
    finished: Finished
    places: Places
    llc: str
    options: Options


def is_llc(program: str) -> bool:
    return re.fullmatch(r"llc(?:-\d+)?(?:\.exe)?", os.path.basename(program)) is not None


def alone(pipeline: Any, index: int) -> Any:
    """That command with what feeds it, but without `not`, and with its output left where it can be seen."""
    command = pipeline.commands[index]
    start = len(command.args) - len(unwrapped(command.args))
    wrappers = [word for word in command.args[:start] if word not in ("not", "!", "--crash")]
    inputs = [redirect for redirect in command.redirects if redirect[0] == ("<",)]
    return Pipeline([*pipeline.commands[:index], Command([*wrappers, *command.args[start:]], inputs)])


async def diagnose(failure: Failure) -> list[Diagnostic]:
    """There is at least one finding."""
    step = failure.step
    culprit = await _culprit(failure)
    errors = _COLOUR.sub("", culprit.errors).replace("\r\n", "\n")
    program = os.path.basename(unwrapped(culprit.words)[0])
    is_bash = step.line in culprit.words[1:]
    # bash gives what all its commands wrote as one text.
    said = [message for message in read_messages(errors) if message.kind == "error"]
    if is_bash and said and not said[0].is_from_llc and not re.search("Stack dump|Bad machine code", errors):
        program = "FileCheck"
    found = []
    if program.startswith("FileCheck"):
        found = list(mismatches(errors, failure.places, step.span))
    elif culprit.status and (is_llc(program) or is_bash):
        found = await _refusals(failure, errors)
    if not found:
        words, help = _how_it_failed("the command" if is_bash else f"`{program}`", culprit, errors)
        return [Diagnostic(COMMAND_FAILED, step.span, words, help)]
    command = RelatedSpan(step.span, "for this command")
    return [each if each.span == step.span else each._replace(related=(command,)) for each in found]


async def _culprit(failure: Failure) -> Ran:
    """The first command of the last pipeline to fail, since those after it only lacked their input."""
    ran = failure.finished.commands
    pipeline = next(
        (each for each in reversed(pipelines_of(failure.step.command)) if _has_run(each, ran)), None
    )
    if pipeline is None:
        return ran[-1]
    failed = [(index, each) for index, each in enumerate(ran[-len(pipeline.commands) :]) if each.status]
    index, culprit = next((each for each in failed if not _lost_its_reader(each[1])), failed[-1])
    is_negated = "not" in culprit.words[: -len(unwrapped(culprit.words))]
    is_hidden = not culprit.errors and pipeline.commands[index].redirects
    if not (is_llc(unwrapped(culprit.words)[0]) and (is_negated or is_hidden)):
        return culprit
    # `2>&1` has taken llc's words, or `not` its status.
    with suppress(ShellError):
        again = await failure.shell.call(execute, alone(pipeline, index), failure.finished.state)
        return again.commands[-1]._replace(words=culprit.words)
    return culprit


def _has_run(pipeline: Any, ran: list[Ran]) -> bool:
    words = [tuple(map(str, command.args)) for command in pipeline.commands]
    return [each.words for each in ran[-len(words) :]] == words


def _lost_its_reader(command: Ran) -> bool:
    """LLVM's tools turn SIGPIPE into status 74."""
    return command.status in (-13, 74)


async def _refusals(failure: Failure, errors: str) -> list[Diagnostic]:
    """What llc has against the test's own text. A pass that breaks the code is the command's failure."""
    places = failure.places
    for message in read_messages(errors):
        if message.kind == "error" and (span := places.of(message)):
            word = re.match(r"[^\s,]*", span.of(places.text))
            span = Span(span.start, span.start + (word.end() if word else 0))
            is_cut_short = span.end == len(places.text) and span.of(places.text) == "..."
            help = "llc needs a line break after the final `...`" * is_cut_short
            return [Diagnostic(INPUT_REFUSED, span, f"llc refuses this: {message.words}", help)]
    is_bad_input = _BAD_CODE.search(errors) and not re.search(
        r"(?m)^# (?:After|Before) |Running pass", errors
    )
    errors = errors.replace(places.source, "<stdin>")
    if not (is_bad_input or _UNPLACED_REFUSAL.search(errors)):
        return []
    analysis, offset = _analysis(failure)
    command = failure.llc, *llc_arguments(analysis, offset)
    try:
        found = await placed_refusal(failure.shell, command, analysis, offset, errors)
    except ShellError:
        return []
    judge = "llc's verifier" if is_bad_input else "llc"
    return [Diagnostic(INPUT_REFUSED, span, f"{judge} refuses this: {words}") for span, words in found]


def _analysis(failure: Failure) -> tuple[CheckedFile, int]:
    """The text as this `RUN:` line has it, and a place in the part that llc has read."""
    text, step = failure.places.text, failure.step
    # llc comes before FileCheck, which may name another part.
    mentions = (
        (found.start(), span.start)
        for name, span in Harness(text).parts
        if (found := re.search(rf"[\s/<]{re.escape(name)}(?![\w.-])", step.line))
    )
    offset = min(mentions, default=(0, 0))[1]
    first = Engine(failure.options).analyze(text)
    for run in range(first.part_at(offset).run_count):
        analysis = Engine(failure.options).analyze(text, run) if run else first
        run_line = analysis.part_at(offset).run_line
        if run_line and step.span.touches(run_line.span.end):
            return analysis, offset
    return first, offset


def _how_it_failed(subject: str, culprit: Ran, errors: str) -> tuple[str, str]:
    """A message, and its help."""
    wrappers = culprit.words[: -len(unwrapped(culprit.words))]
    if "--crash" in wrappers and 0 <= culprit.status < 128:
        return f"{subject} does not crash, though `not --crash` expects it to", _cause(errors)
    if culprit.status == 0:
        return f"{subject} succeeds, though `not` expects it to fail", ""
    passes = [[name for name in each if name] for each in _PASS.findall(errors)]
    where = "the pass `{}` on `{}`".format(*passes[-1]) if passes and len(passes[-1]) == 2 else ""
    if bad := _BAD_CODE.search(errors):
        banner = re.search(r"(?m)^# ((?:After|Before) .*)", errors)
        details = dict(re.findall(r"(?m)^- (function|instruction): *(?:\d+B\t)?(.*)", bad[2]))
        when = f" {banner[1][0].lower()}{banner[1][1:]}" if banner else ""
        help = f"the instruction is `{squeezed(details['instruction'])}`" if "instruction" in details else ""
        return f"llc's verifier refuses `{details.get('function', '')}`{when}: {bad[1]}", help
    cause = _cause(errors)
    if culprit.status < 0 or "Stack dump" in errors:
        how = f" ({signal.strsignal(-culprit.status)})" if culprit.status < 0 else ""
        return f"{subject} crashed{how}{f' in {where}' if where else ''}{f': {cause}' if cause else ''}", ""
    cause = cause or errors.strip().partition("\n")[0]
    return f"{subject} failed with status {culprit.status}{f': {cause[:400]}' if cause else ''}", ""


def _cause(errors: str) -> str:
    found = _CAUSE.search(errors.partition("PLEASE submit")[0])
    return re.sub(r"^(?:\S*llc[^\s:]*: )?(?:error: )?", "", squeezed(found[0]))[:400] if found else ""
