"""What a reduction may be asked to keep. Each goal learns it from the input."""

import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from mirls.errors import UserError
from mirls.linter import findings_of
from mirls.rules import is_rule, unknown_rule
from mirls.running import worker
from mirls.running.crashes import crash_in
from mirls.running.shell import Shell, ShellError, TimedOutError
from mirls.running.testing import LlcOutput, output_of_llc
from mirls.running.tools import Tools
from mirls.settings import Settings
from mirls_backend.engine import CheckedFile, Engine, Options
from mirls_backend.ide.pass_output import Variant, llc_calls, with_one_pass, with_passes, without_passes
from mirls_backend.model import Function
from mirls_backend.reduce.effects import effect_on, find_mark, marked_text
from mirls_backend.reduce.run_lines import ending_with
from mirls_backend.simplify import NotSimplifiedError
from mirls_backend.simplify.run_line import with_run_line
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.harness.run_lines import llc_flags

_OWN_NUMBER = r"(%(?:[a-z-]+\.)?|\bbb\.|\blines? )\d[\w.]*"
_LONGEST_QUOTE = 200


class Goal(ABC):
    kept = ""
    """What the result still shows, for the user."""
    cuts_ir = True
    """Whether the test can be left to refuse a candidate whose IR is invalid."""

    def keeps_comment(self, comment: str) -> bool:
        return False

    def doubt_about(self, result: CheckedFile) -> str:
        return ""

    @abstractmethod
    async def learn(self, shell: Shell, checked: CheckedFile, engine: Engine) -> str:
        """Gives a text to start from, for which it holds, or raises `UserError` with the reason."""

    @abstractmethod
    async def holds(self, shell: Shell, checked: CheckedFile) -> bool: ...


class PassingProgram(Goal):
    def __init__(self, program: str, arguments: Sequence[str], path: str, folder: str) -> None:
        """It runs in `folder`, on a file with the name of `path`."""
        own = os.path.join(folder, program)
        found = own if os.path.isfile(own) else shutil.which(program)
        if found is None:
            advice = "; its arguments are given apart from its name" * (" " in program)
            raise UserError(f"there is no program `{program}`{advice}")
        if not os.access(found, os.X_OK):
            raise UserError(f"{program}: the test is not executable; `chmod +x` makes it so")
        self._words = os.path.abspath(found), *arguments
        self._name, self._folder = os.path.basename(path), folder
        self.kept = f"it passes {program}"

    def doubt_about(self, result: CheckedFile) -> str:
        functions = [placed.function for placed in result.functions]
        if not functions or any(block.instructions for each in functions for block in each.blocks):
            return ""
        return "no instruction is left; does the test read the file that it is given, as its last argument?"

    async def learn(self, shell: Shell, checked: CheckedFile, engine: Engine) -> str:
        try:
            ran = await self._run(shell, checked.text)
        except TimedOutError as problem:
            raise UserError(f"the test {problem}") from None
        except ShellError as problem:
            advice = "; a script needs a first line such as `#!/bin/sh`" * ("Exec format" in str(problem))
            raise UserError(f"the test cannot be run: {problem}{advice}") from None
        if ran.status:
            how = f"exits with {ran.status}, not 0" if ran.status > 0 else f"dies of signal {-ran.status}"
            raise UserError(f"the input does not pass the test, which {how}{_quote(ran.errors)}")
        return checked.text

    async def holds(self, shell: Shell, checked: CheckedFile) -> bool:
        return (await self._run(shell, checked.text)).status == 0

    async def _run(self, shell: Shell, text: str) -> worker.Ran:
        file = Path(await shell.begin_job(), self._name)
        file.write_bytes(text.encode(errors="replace"))
        return await shell.call(
            worker.run_program, (*self._words, str(file)), self._folder, dict(os.environ), ""
        )


class SameFinding(Goal):
    """The rule's first, or that on a line. Removing code easily causes others of the same rule."""

    def __init__(self, rule: str, line: int | None, settings: Settings) -> None:
        if not is_rule(rule):
            raise UserError(unknown_rule(rule))
        self._rule, self._line, self._all_rules = rule, line, settings
        self._settings = settings._replace(selected=frozenset([rule]), ignored=frozenset())
        self._message = ""
        self.kept = f"it keeps the finding of {rule}"

    async def learn(self, shell: Shell, checked: CheckedFile, engine: Engine) -> str:
        for run in range(max(1, *(part.run_count for part in checked.parts))):
            analysis = engine.analyze(checked.text, run) if run else checked
            for found in self._findings_in(analysis):
                if self._line not in (None, analysis.position(found.span.start)[0] + 1):
                    continue
                self.cuts_ir = found.rule.severity == "error"
                self._message, command = _without_numbers(found), analysis.part_at(found.span.start).run_line
                calls = [call for call, each in analysis.harness.llc_commands.items() if each == command]
                # Candidates are checked for their first command only.
                start = engine.analyze(ending_with(analysis, calls[0])) if run and calls else analysis
                if await self.holds(shell, start):
                    return start.text
        rules = sorted({finding.diagnostic.rule.name for finding in findings_of(checked, self._all_rules)})
        others = f"; the input has {', '.join(rules)}" if rules else ""
        where = f" on line {self._line}" if self._line else ""
        raise UserError(f"there is no finding of `{self._rule}`{where}{others}")

    async def holds(self, shell: Shell, checked: CheckedFile) -> bool:
        return self._message in map(_without_numbers, self._findings_in(checked))

    def _findings_in(self, checked: CheckedFile) -> list[Diagnostic]:
        found = (finding.diagnostic for finding in findings_of(checked, self._settings))
        return [each for each in found if each.rule.name == self._rule]


class _OfLlc(Goal):
    """It runs the last llc command of a candidate."""

    def __init__(self, tools: Tools, path: str, options: Options) -> None:
        self._tools, self._path, self._options = tools, path, options
        self._llc = tools.require("llc")

    async def _output(self, shell: Shell, variant: Variant) -> LlcOutput:
        return await output_of_llc(
            shell, self._tools, self._path, *variant, self._options, names_frames=False
        )


class SameCrash(_OfLlc):
    """Of the first `RUN:` line whose llc crashes."""

    _crash: tuple[str, ...] = ()

    def keeps_comment(self, comment: str) -> bool:
        """A FileCheck line for the crash's message stays true."""
        head, _, pattern = comment.partition(":")
        pattern = pattern.strip(" *\n")
        return len(pattern) > len("error:") and "-" not in head and pattern in self._crash[0]

    async def learn(self, shell: Shell, checked: CheckedFile, engine: Engine) -> str:
        if not llc_calls(checked):
            raise UserError("no `RUN:` line calls llc; add the command that crashes, with %s for the file")
        refusal = ""
        for call in llc_calls(checked):
            start = engine.analyze(ending_with(checked, call))
            ran = await self._run(shell, start)
            if crash := crash_in(ran.status, ran.errors):
                # The frames of a stack overflow, for one, differ from run to run.
                again = await self._run(shell, start)
                pairs = zip(crash, crash_in(again.status, again.errors), strict=False)
                self._crash = tuple(each for each, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
                if not self._crash:
                    raise UserError(f"llc crashes with {crash[0]}, but not every time")
                self.kept = f"llc crashes with {crash[0]}"
                return start.text
            refusal = refusal or (f"; it fails{_quote(ran.errors)}" if ran.status else "")
        raise UserError(f"{self._llc} does not crash on any `RUN:` line{refusal}")

    async def holds(self, shell: Shell, checked: CheckedFile) -> bool:
        ran = await self._run(shell, checked) if llc_calls(checked) else None
        return ran is not None and crash_in(ran.status, ran.errors)[: len(self._crash)] == self._crash

    async def _run(self, shell: Shell, checked: CheckedFile) -> LlcOutput:
        return await self._output(shell, Variant(checked.text, llc_calls(checked)[-1].script.span.start))


class SameEffect(_OfLlc):
    """Of a pass on one line. The result's `RUN:` line runs that pass."""

    def __init__(self, name: str, line: int, tools: Tools, path: str, options: Options) -> None:
        if not re.fullmatch(r"\w[\w.,-]*", name, re.ASCII):
            raise UserError(f"`{name}` is not a pass's name, as `-run-pass` takes it")
        super().__init__(tools, path, options)
        self._name, self._line = name, line
        self._mark = f" ; {name} changes this line"
        self._effect = ""
        self._readers: tuple[Engine, ...] = ()

    async def learn(self, shell: Shell, checked: CheckedFile, engine: Engine) -> str:
        marked = marked_text(checked, self._line, self._mark)
        if marked is None:
            raise UserError(f"line {self._line} holds no instruction")
        start = self._running_the_pass(engine.analyze(marked), engine)
        self._readers = tuple(Engine(self._options._replace(target=start.choice.flags)) for _ in range(2))
        self._effect = await self._effect_in(shell, start)
        if not self._effect:
            raise UserError(f"{self._name} leaves line {self._line} as it is")
        self.kept = f"of the marked line, {self._name} {self._effect}"
        return start.text

    def _running_the_pass(self, checked: CheckedFile, engine: Engine) -> CheckedFile:
        """With the flags of the command that names it, or else of the first."""
        calls = llc_calls(checked)
        naming = (
            call
            for call in calls
            for flag in llc_flags(call)
            if flag.value and self._name in flag.value.text.split(",")
        )
        if calls:
            checked = engine.analyze(ending_with(checked, next(naming, calls[0])))
        if not calls or any(self._options.target):
            try:
                checked = engine.analyze(with_run_line(checked.text, checked.choice.flags, checked))
            except NotSimplifiedError as problem:
                raise UserError(str(problem)) from None
        return engine.analyze(with_one_pass(checked, llc_calls(checked)[-1], self._name))

    async def holds(self, shell: Shell, checked: CheckedFile) -> bool:
        return await self._effect_in(shell, checked) == self._effect

    async def _effect_in(self, shell: Shell, checked: CheckedFile) -> str:
        marked, calls = find_mark(checked, self._mark), llc_calls(checked)
        if not (marked and calls):
            return ""
        before, after = [
            _function_in(await self._output(shell, vary(checked, calls[-1])), marked.function.name, reader)
            for vary, reader in zip((without_passes, with_passes), self._readers, strict=True)
        ]
        return effect_on(marked.position, before, after)


def _function_in(ran: LlcOutput, name: str, reader: Engine) -> Function:
    if crash := crash_in(ran.status, ran.errors):
        raise ShellError(f"llc crashes with {crash[0]}; keep that crash instead")
    if ran.status:
        raise ShellError(f"llc fails{_quote(ran.errors)}")
    for function in reader.analyze(ran.output).model.functions:
        if function.name == name:
            return function
    raise ShellError(f"llc prints no function `{name}`")


def _without_numbers(finding: Diagnostic) -> str:
    """Its message, without those that change as code goes."""
    return re.sub(_OWN_NUMBER, r"\1", finding.message)


def _quote(errors: str) -> str:
    """Its first error, or else its first line, without the folder of the candidate."""
    lines = errors.strip().splitlines()
    line = next((each for each in lines if "error" in each), "".join(lines[:1]))
    return line and ": " + re.sub(r"\S*/mirls-\S*/", "", line)[:_LONGEST_QUOTE]
