"""What a reduction may be asked to keep. Each goal learns it from the first text that it is shown."""

import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from mirls.errors import UserError
from mirls.linter import findings_of
from mirls.running import worker
from mirls.running.crashes import crash_in
from mirls.running.shell import Shell, ShellError, TimedOutError
from mirls.running.testing import output_of_llc
from mirls.running.tools import Tools
from mirls.settings import Settings
from mirls_backend.engine import CheckedFile, Engine, Options
from mirls_backend.ide.llc_flags import llc_arguments
from mirls_backend.model import Function
from mirls_backend.reduce.effects import effect_on, find_mark, marked_text

_OWN_NUMBER = r"(%(?:[a-z-]+\.)?|\bbb\.|\blines? )\d[\w.]*"


class Goal(ABC):
    kept = ""
    """What the result still shows, for the user."""

    def prepared(self, text: str) -> str:
        return text

    def keeps_comment(self, comment: str) -> bool:
        return False

    @abstractmethod
    async def learn(self, shell: Shell, checked: CheckedFile) -> None:
        """Raises `UserError`, with the reason, if the input does not pass."""

    @abstractmethod
    async def holds(self, shell: Shell, checked: CheckedFile) -> bool: ...


class PassingProgram(Goal):
    def __init__(self, program: str, arguments: Sequence[str], path: str, folder: str) -> None:
        """It runs in `folder`, on a file with the name of `path`."""
        own = os.path.join(folder, program)
        found = own if os.path.isfile(own) else shutil.which(program)
        if found is None:
            raise UserError(f"{program}: there is no such program")
        if not os.access(found, os.X_OK):
            raise UserError(f"{program}: the test is not executable; `chmod +x` makes it so")
        self._words = os.path.abspath(found), *arguments
        self._name, self._folder = os.path.basename(path), folder
        self.kept = f"it passes {program}"

    async def learn(self, shell: Shell, checked: CheckedFile) -> None:
        try:
            ran = await self._run(shell, checked.text)
        except ShellError as problem:
            how = "" if isinstance(problem, TimedOutError) else "cannot be run: "
            raise UserError(f"the test {how}{problem}") from None
        if ran.status:
            said = "".join(f": {line[:200]}" for line in ran.errors.strip().splitlines()[:1])
            raise UserError(f"the input does not pass the test, which exits with {ran.status}, not 0{said}")

    async def holds(self, shell: Shell, checked: CheckedFile) -> bool:
        return (await self._run(shell, checked.text)).status == 0

    async def _run(self, shell: Shell, text: str) -> worker.Ran:
        file = Path(await shell.begin_job(), self._name)
        file.write_bytes(text.encode(errors="replace"))
        return await shell.call(
            worker.run_program, (*self._words, str(file)), self._folder, dict(os.environ), ""
        )


class SameCrash(Goal):
    """Of the first `RUN:` line whose llc crashes."""

    def __init__(self, tools: Tools, path: str, options: Options) -> None:
        self._tools, self._path, self._options = tools, path, options
        self._crash: tuple[str, ...] = ()
        self._index = 0

    def keeps_comment(self, comment: str) -> bool:
        """A FileCheck line for the crash's message stays true."""
        head, _, pattern = comment.partition(":")
        pattern = pattern.strip(" *\n")
        return len(pattern) > len("error:") and "-" not in head and pattern in self._crash[0]

    async def learn(self, shell: Shell, checked: CheckedFile) -> None:
        if not checked.harness.run_lines:
            raise UserError("no `RUN:` line calls llc; add the command that crashes, with %s for the file")
        for self._index in range(len(checked.harness.run_lines)):
            if crash := await self._crash_of(shell, checked):
                self._crash, self.kept = crash, f"llc crashes with {crash[0]}"
                return
        raise UserError(f"{self._tools.require('llc')} does not crash on any `RUN:` line of the input")

    async def holds(self, shell: Shell, checked: CheckedFile) -> bool:
        return await self._crash_of(shell, checked) == self._crash

    async def _crash_of(self, shell: Shell, checked: CheckedFile) -> tuple[str, ...]:
        for run in checked.harness.run_lines[self._index : self._index + 1]:
            ran = await output_of_llc(
                shell, self._tools, self._path, checked.text, run.span.end, self._options
            )
            return crash_in(ran.status, ran.errors)
        return ()


class SameFinding(Goal):
    """The rule's first. Removing code easily causes others of the same rule."""

    def __init__(self, rule: str, settings: Settings) -> None:
        self._rule, self._settings = rule, settings
        self._finding = ("", "")

    async def learn(self, shell: Shell, checked: CheckedFile) -> None:
        found = self._findings_in(checked)
        own = [each for each in found if each[0] == self._rule]
        if not own:
            others = f"; it has {', '.join(sorted(dict(found)))}" if found else ""
            raise UserError(f"the input has no finding of `{self._rule}`{others}")
        self._finding, self.kept = own[0], f"it keeps the finding of {self._rule}"

    async def holds(self, shell: Shell, checked: CheckedFile) -> bool:
        return self._finding in self._findings_in(checked)

    def _findings_in(self, checked: CheckedFile) -> list[tuple[str, str]]:
        """Each rule and message, without the numbers that change as code goes."""
        found = (finding.diagnostic for finding in findings_of(checked, self._settings))
        return [(each.rule.name, re.sub(_OWN_NUMBER, r"\1", each.message)) for each in found]


class SameEffect(Goal):
    """Of a pass on one line."""

    def __init__(self, name: str, line: int, tools: Tools, options: Options) -> None:
        self._name, self._line, self._options = name, line, options
        self._llc = tools.require("llc")
        self._mark = f" ; {' '.join(name.split())} changes this line"
        self._effect = ""

    def prepared(self, text: str) -> str:
        marked = marked_text(Engine(self._options).analyze(text), self._line, self._mark)
        if marked is None:
            raise UserError(f"line {self._line} holds no instruction")
        return marked

    async def learn(self, shell: Shell, checked: CheckedFile) -> None:
        self._effect = await self._effect_in(shell, checked)
        if not self._effect:
            raise UserError(f"{self._name} leaves line {self._line} as it is")
        self.kept = f"of the marked line, {self._name} {self._effect}"

    async def holds(self, shell: Shell, checked: CheckedFile) -> bool:
        return await self._effect_in(shell, checked) == self._effect

    async def _effect_in(self, shell: Shell, checked: CheckedFile) -> str:
        marked = find_mark(checked, self._mark)
        if marked is None:
            return ""
        after = await self._printed(shell, checked, marked.function.name, self._name)
        before = await self._printed(shell, checked, marked.function.name, "none")
        return effect_on(marked.position, before, after)

    async def _printed(self, shell: Shell, checked: CheckedFile, function: str, passes: str) -> Function:
        flags = (
            f"-run-pass={passes}" if each == "-run-pass=none" else each for each in llc_arguments(checked, 0)
        )
        ran = await shell.run([self._llc, *flags, "-o=-"], given=checked.text, name="llc")
        options = self._options._replace(target=checked.choice.flags)
        printed = [] if ran.status else Engine(options).analyze(ran.output).model.functions
        for each in printed:
            if each.name == function:
                return each
        said = (
            crash_in(ran.status, ran.errors)
            or ran.errors.strip().splitlines()
            or ["it prints no such function"]
        )
        raise ShellError(f"llc -run-pass={passes} fails: {said[0]}")
