"""Has lit read a test: whether it is to run here, and its `RUN:` lines with everything filled in."""

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, NamedTuple

from lit import ShUtil, Test, TestRunner
from lit.ShCommands import Command, Pipeline
from lit.ShellEnvironment import ShellEnvironment

from mirls.running.build import ask_build
from mirls.running.lit_shell import Configuration
from mirls.running.shell import Shell
from mirls.running.suite import configuration_for
from mirls.running.tools import Tools, is_llvm_tool
from mirls_grammar.text import LineIndex, Span

_QUOTED = r"""\\[^\0]|'[^']*'|"(?:[^"\\]|\\.)*\""""
_ONLY_BASH = re.compile(
    r"""[`('"]|\|&|<<|(?<![&<>])&(?![&>])|(?:^|\s)(?:#|\{\s|~/)|\S\{\S*,\S*\}"""
    r"|(?:^|[|&;])\s*(?:\w+=|(?:for|if|while|until|case|exit|set|source|exec|eval|unset|command|trap)\s)"
)
_FIRST_WITH_LITS_SHELL = 22
_WRAPPERS = ("not", "!", "env", "--crash")


class NotRunError(Exception):
    """The test is not for this build, or else lit cannot read it."""

    def __init__(self, reason: str, *, is_unsupported: bool = False, span: Span | None = None) -> None:
        super().__init__(reason)
        self.is_unsupported, self.span = is_unsupported, span


class Step(NamedTuple):
    span: Span
    """From `RUN:` to the end of its last continuation."""
    line: str
    """After substitutions."""
    command: Any
    """As lit's shell takes it."""


class Script(NamedTuple):
    steps: list[Step]
    state: ShellEnvironment
    source: str
    """What `%s` stands for."""
    is_expected_to_fail: bool
    retries: int


async def read_script(
    shell: Shell, tools: Tools, path: str, text: str, *, ignores_conditions: bool = False
) -> Script:
    """Begins a job. With `ignores_conditions`, even a test that is not for this build is read."""
    scratch, path = await shell.begin_job(), os.path.abspath(path)
    configuration = await configuration_for(shell, tools, path, text)
    if configuration.unsupported and not ignores_conditions:
        raise NotRunError("its folder's lit.local.cfg rules it out", is_unsupported=True)
    source = _file_with(text, path, scratch)
    folder, name = os.path.split(source)
    config = SimpleNamespace(available_features=configuration.available_features, limit_to_features=())
    test = Test.Test(Test.TestSuite("", folder, scratch, SimpleNamespace(test_times={})), (name,), config)
    if ignores_conditions:
        test.getMissingRequiredFeatures = test.getUnsupportedFeatures = list
    lines = LineIndex(text)
    try:
        directives = TestRunner.parseIntegratedTestScript(test)
        if isinstance(directives, Test.Result):
            raise _refusal(directives, text, lines)
        commands = _substituted(directives, configuration, path, source, scratch)
        is_expected_to_fail = test.isExpectedToFail()
    except (ValueError, IndexError, RecursionError) as problem:
        raise _refusal(Test.Result(Test.UNRESOLVED, str(problem)), text, lines) from None
    runs = (each for each in directives if isinstance(each, TestRunner.CommandDirective))
    steps = []
    for run, line in zip(runs, commands, strict=True):
        if line:
            span = _span(text, lines, run.start_line_number, run.end_line_number)
            needs_bash = await _needs_bash(shell, tools, line)
            steps.append(Step(span, line, _parsed(line, span, needs_bash, configuration.pipefail)))
    os.mkdir(work := os.path.join(scratch, "work"))
    os.mkdir(os.path.join(work, "Output"))
    environment = tools.environment(" ".join(commands), scratch, configuration.environment)
    return Script(
        steps, ShellEnvironment(work, environment), source, is_expected_to_fail, test.allowed_retries
    )


def _file_with(text: str, path: str, scratch: str) -> str:
    """The user's own file if it holds this text, and otherwise a copy of the same name."""
    data = text.encode(errors="replace")
    with suppress(OSError):
        if os.path.isfile(path) and os.path.getsize(path) == len(data):
            with open(path, "rb") as file:
                if file.read() == data:
                    return path
    os.mkdir(folder := os.path.join(scratch, "source"))
    with open(copy := os.path.join(folder, os.path.basename(path)), "wb") as copied:
        copied.write(data)
    return copy


def _refusal(result: Any, text: str, lines: LineIndex) -> NotRunError:
    reason = " ".join(result.output.split())
    number = re.search(r" (?:at|from|on test) line (\d+)(?: to \d+)?", reason)
    if number:
        reason = reason.replace(number[0], "", 1)
    if found := re.fullmatch(r"(expected: .*?) have: (.*?) in expression: .* in (\w+:) directive", reason):
        reason = f"`{found[3]}` is malformed: {found[1].replace(':', '', 1)}, but found {found[2]}"
    span = _span(text, lines, int(number[1]), int(number[1])) if number else None
    reason = re.sub(r"^Test ", "the test ", reason)
    return NotRunError(reason, is_unsupported=result.code is Test.UNSUPPORTED, span=span)


def _span(text: str, lines: LineIndex, first: int, last: int) -> Span:
    start, end = lines.line_span(first - 1), lines.line_span(last - 1)
    keyword = re.search(r"[A-Z_]+:", start.of(text))
    return Span(start.start + (keyword.start() if keyword else 0), end.start + len(end.of(text).rstrip()))


def _substituted(
    directives: list[Any], configuration: Configuration, path: str, source: str, scratch: str
) -> list[str]:
    """lit pastes paths in as they are. Here they are quoted, so that a name with spaces stays one word."""
    output = os.path.join(scratch, "work", "Output")
    base = os.path.join(output, os.path.basename(path))

    def defaults(file: str) -> list[tuple[str, str]]:
        test = SimpleNamespace(getSourcePath=lambda: file, config=SimpleNamespace(substitutions=[]))
        return list(TestRunner.getDefaultSubstitutions(test, output, base, normalize_slashes=True))

    patterns, values = [], []
    for (pattern, of_source), (_, of_path) in zip(defaults(source), defaults(path), strict=True):
        patterns.append(pattern)
        values.append(of_source if re.match(r"%[{/:]*s(?![a-z])", pattern) else of_path)
    marks = [(pattern, f"\0{index}\0") for index, pattern in enumerate(patterns)]
    # Later releases of lit have dropped this one.
    marks.append(("%T", f"\0{len(values)}\0"))
    values.append(output)

    def filled(piece: re.Match[str]) -> str:
        quote = piece[0][0] if piece[0][0] in "'\"" else ""
        return re.sub(r"\0(\d+)\0", lambda mark: _quoted(values[int(mark[1])], quote), piece[0])

    features = dict.fromkeys(configuration.available_features, True)
    lines = TestRunner.applySubstitutions(directives, [*configuration.substitutions, *marks], features)
    return [re.sub(rf"{_QUOTED}|\0\d+\0", filled, re.sub(r"^%dbg\(.*?\)\s*", "", line)) for line in lines]


def _quoted(value: str, open_quote: str) -> str:
    quoted = shlex.quote(value)
    return value if quoted == value else f"{open_quote}{quoted}{open_quote}"


async def _needs_bash(shell: Shell, tools: Tools, line: str) -> bool:
    """lit's own shell tells which command failed, but knows little syntax. Before LLVM 22, tests had bash."""
    expanded = re.sub(_QUOTED, lambda piece: re.sub(r"\\.", "", piece[0]) * (piece[0][0] == '"'), line)
    if _ONLY_BASH.search(re.sub(_QUOTED, "_", line) + " ") or re.search(r"\$[({?$!]|`", expanded):
        return True
    if not re.search(r"\$\w", expanded):
        return False
    return not tools.find("llc") or (await ask_build(shell, tools)).version < _FIRST_WITH_LITS_SHELL


def _parsed(line: str, span: Span, needs_bash: bool, pipefail: bool) -> Any:
    bash = shutil.which("bash") if sys.platform != "win32" else None
    if not (needs_bash and bash):
        try:
            return ShUtil.ShParser(line, sys.platform == "win32", pipefail).parse()
        except (ValueError, AssertionError, IndexError) as problem:
            if not bash:
                raise NotRunError(f"lit's shell cannot read this command: {problem}", span=span) from None
    return Pipeline([Command([bash, *["-o", "pipefail"] * pipefail, "-c", line], [])])


def pipelines_of(command: Any) -> list[Any]:
    if isinstance(command, Pipeline):
        return [command]
    return [*pipelines_of(command.lhs), *pipelines_of(command.rhs)]


def unwrapped(words: list[Any] | tuple[Any, ...]) -> list[str]:
    """The program and its arguments, without `not` or `env` before them."""
    rest = list(map(str, words))
    while len(rest) > 1 and (rest[0] in _WRAPPERS or "=" in rest[0]):
        del rest[0]
    return rest


def tools_of(step: Step) -> list[str]:
    """LLVM's tools that it calls. lit's shell does the work of a plain `not` itself."""
    commands = [each.split() for each in re.split(r"[|&;(`]", re.sub(_QUOTED, "_", step.line))]
    names = [unwrapped(words)[0] for words in commands if words]
    is_for_bash = step.line in pipelines_of(step.command)[0].commands[0].args[1:]
    if re.search(r"\bnot\s" if is_for_bash else r"\bnot\s+--crash", step.line):
        names.append("not")
    return list(filter(is_llvm_tool, names))
