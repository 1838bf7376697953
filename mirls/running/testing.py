"""Runs a test as lit would, or only the llc command of one of its `RUN:` lines."""

import re
import shlex
from collections.abc import Sequence
from typing import Literal, NamedTuple

from lit.ShCommands import Command, Pipeline

from mirls.errors import UserError
from mirls.failure_rules import TIMED_OUT, UNEXPECTED_PASS, UNRESOLVED
from mirls.running.failures import Failure, alone, diagnose, is_llc
from mirls.running.lit_shell import execute
from mirls.running.messages import Places
from mirls.running.script import NotRunError, Script, Step, pipelines_of, read_script, tools_of, unwrapped
from mirls.running.shell import Shell, ShellError, TimedOutError
from mirls.running.tools import Tools
from mirls.running.worker import Ran
from mirls_backend.options import Options
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.text import Span

Verdict = Literal["PASS", "FLAKYPASS", "XFAIL", "UNSUPPORTED", "FAIL", "XPASS", "TIMEOUT", "UNRESOLVED"]
FAILING: tuple[Verdict, ...] = ("FAIL", "XPASS", "TIMEOUT", "UNRESOLVED")
_LONGEST_OUTPUT = 100_000
_DEFAULT_OPTIONS = Options()


class Outcome(NamedTuple):
    verdict: Verdict
    diagnostics: Sequence[Diagnostic] = ()
    """At least one if the verdict is among `FAILING`, and otherwise none."""
    log: str = ""
    """Each command and what it wrote, or why the test was not run."""


async def run_test(
    shell: Shell, tools: Tools, path: str, text: str, options: Options = _DEFAULT_OPTIONS
) -> Outcome:
    """Raises `MissingToolError` before any of its commands has run."""
    try:
        script = await read_script(shell, tools, path, text)
    except NotRunError as reason:
        if reason.is_unsupported:
            return Outcome("UNSUPPORTED", log=str(reason))
        return _unresolved(reason, reason.span or _first_line(text))
    except ShellError as problem:
        return _unresolved(problem, _first_line(text))
    for step in script.steps:
        for name in tools_of(step):
            tools.require(name)
    for attempt in range(max(script.retries, 0) + 1):
        outcome = await _attempt(shell, tools, script, text, options)
        if attempt and outcome.verdict == "PASS":
            return outcome._replace(verdict="FLAKYPASS")
        if outcome.verdict != "FAIL":
            break
    if script.is_expected_to_fail and outcome.verdict == "FAIL":
        return Outcome("XFAIL", log=outcome.log)
    if script.is_expected_to_fail and outcome.verdict == "PASS":
        mark = re.search(r"XFAIL:[^\r\n]*", text)
        span = Span(*mark.span()) if mark else _first_line(text)
        words = "the test passes, though it is expected to fail"
        return Outcome("XPASS", [Diagnostic(UNEXPECTED_PASS, span, words)], outcome.log)
    return outcome


async def _attempt(shell: Shell, tools: Tools, script: Script, text: str, options: Options) -> Outcome:
    state, log = script.state, ""
    for step in script.steps:
        log += f"# RUN: at line {text.count(chr(10), 0, step.span.start) + 1}\n{step.line}\n"
        try:
            finished = await shell.call(execute, step.command, state)
        except TimedOutError as problem:
            late = Diagnostic(TIMED_OUT, step.span, f"the command {problem}")
            return Outcome("TIMEOUT", [late], f"{log}# {late.message}\n")
        except ShellError as problem:
            return _unresolved(problem, step.span)._replace(log=f"{log}# {problem}\n")
        state = finished.state
        log += "".join(map(_logged, finished.commands))
        if finished.status:
            failure = Failure(
                shell, step, finished, Places(text, script.source), tools.find("llc") or "", options
            )
            return Outcome("FAIL", [] if script.is_expected_to_fail else await diagnose(failure), log)
    return Outcome("PASS", log=log)


def _logged(ran: Ran) -> str:
    if not (ran.status or ran.output or ran.errors):
        return ""
    written = (each[:_LONGEST_OUTPUT].rstrip() + "\n" for each in (ran.output, ran.errors) if each)
    return f"# {shlex.join(unwrapped(ran.words)[:1])}: status {ran.status}\n{''.join(written)}"


def _unresolved(problem: Exception, span: Span) -> Outcome:
    return Outcome("UNRESOLVED", [Diagnostic(UNRESOLVED, span, str(problem))], str(problem))


def _first_line(text: str) -> Span:
    return Span(0, len(text.partition("\n")[0].rstrip()))


class LlcOutput(NamedTuple):
    run_line: Span
    status: int
    """llc's own, whatever `not` would make of it."""
    output: str
    errors: str
    diagnostics: Sequence[Diagnostic] = ()
    """Why it has failed, if it has."""


async def output_of_llc(
    shell: Shell,
    tools: Tools,
    path: str,
    text: str,
    offset: int = -1,
    options: Options = _DEFAULT_OPTIONS,
    *,
    names_frames: bool = True,
) -> LlcOutput:
    """Of the `RUN:` line at `offset`, or else of the first that calls llc, wherever it sends its output.

    The commands before it run only if it reads a temporary file, and FileCheck never does. Naming the
    frames of a crash takes longer than llc runs.
    """
    try:
        script = await read_script(shell, tools, path, text, ignores_conditions=True)
    except NotRunError as reason:
        raise UserError(str(reason)) from None
    calls = [
        (step, pipeline, index)
        for step in script.steps
        for pipeline in pipelines_of(step.command)
        for index, command in enumerate(pipeline.commands)
        if is_llc(unwrapped(command.args)[0])
    ]
    if not calls:
        raise UserError("no `RUN:` line has a plain llc command")
    step, pipeline, index = next((each for each in calls if _is_at(each[0], text, offset)), calls[0])
    tools.require("llc")
    wanted = alone(pipeline, index)
    llc = wanted.commands[-1]
    llc.args = [*_without_output(llc.args), "-o", "-"]
    state = script.state
    if not names_frames:
        state.env["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    if script.source not in map(str, (word for each in wanted.commands for word in _inputs(each))):
        for earlier in _preparations(script, pipeline):
            state = (await shell.call(execute, earlier, state)).state
    try:
        finished = await shell.call(execute, wanted, state)
    except TimedOutError as problem:
        raise TimedOutError(f"llc {problem}") from None
    ran, found = finished.commands[-1], []
    if ran.status:
        places = Places(text, script.source)
        failure = Failure(
            shell, step._replace(command=wanted), finished, places, tools.require("llc"), options
        )
        found = await diagnose(failure)
    return LlcOutput(step.span, ran.status, ran.output, ran.errors, found)


def _is_at(step: Step, text: str, offset: int) -> bool:
    return text.rfind("\n", 0, step.span.start) < offset <= step.span.end


def _inputs(command: Command) -> list[object]:
    return [*command.args, *(file for _, file in command.redirects)]


def _without_output(words: list[object]) -> list[object]:
    flags = ("-o", "--o")
    pairs = zip(["", *words], words, strict=False)
    return [
        word for before, word in pairs if str(before) not in flags and str(word).split("=")[0] not in flags
    ]


def _preparations(script: Script, last: Pipeline) -> list[Pipeline]:
    """The pipelines before that one, each cut off at FileCheck."""
    everything = [pipeline for step in script.steps for pipeline in pipelines_of(step.command)]
    kept = []
    for pipeline in everything[: [id(each) for each in everything].index(id(last))]:
        checks = [unwrapped(command.args)[0] == "FileCheck" for command in pipeline.commands]
        if commands := pipeline.commands[: [*checks, True].index(True)]:
            kept.append(Pipeline(commands))
    return kept
