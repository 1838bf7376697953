"""Applies actions at random, and compares what the programs then do with what they did."""

import tempfile
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from random import Random

from mirls_backend.engine import CheckedFile, Engine, Options
from mirls_backend.engine.checked_file import PlacedFunction
from mirls_backend.engine.rewriting import rewrite
from mirls_backend.model import Target
from mirls_backend.rewrites import Action, Offer, actions_for
from mirls_backend.rewrites.text import edits_of
from mirls_backend.source.text_edits import TextEdit, apply_edits
from tests.campaigns.execution.programs import Program, Programs
from tests.campaigns.execution.targets import machine_of
from tests.campaigns.execution.toolchain import Toolchain, ToolError

Step = tuple[str, str, tuple[TextEdit, ...]]
"""An action's name, its title, and its edits to the file."""
_DELAYS = {"spill-register": 0.6, "rename-register": 0.7}
_PATIENCE = 20
"""After so many programs in a row with nothing to rewrite, the run ends."""


class Campaign:
    def __init__(
        self,
        target: str,
        seed: int,
        *,
        actions: Collection[str] = (),
        keep: Path | None = None,
        cache: Path | None = None,
    ) -> None:
        self.applied: Counter[tuple[str, str]] = Counter()
        """By action, and by "compiled" or "shaped"."""
        self.throughout: Counter[str] = Counter()
        """By action, what is applied to a whole program afterwards."""
        self.refusals = 0
        self.programs = 0
        self.skipped = 0
        """Programs that llc itself cannot build from the MIR that it wrote."""
        self.failures: list[str] = []
        self._machine = machine_of(target)
        self._seed = seed
        self._action_names = actions
        self._keep = keep
        self._cache = cache

    def run(self, count: int, *, kind: str | None = None, modules: Collection[str] = ()) -> None:
        """Goes on until `count` actions have been applied, or a program fails."""
        with tempfile.TemporaryDirectory() as folder:
            toolchain = Toolchain(self._machine, Path(folder), self._cache)
            programs, stages, fruitless = Programs(toolchain, modules), self._machine.stages, 0
            kinds = [each for each in programs.kinds if kind in (None, each)]
            while (before := self.applied.total()) < count and not self.failures:
                if not kinds or fruitless == _PATIENCE:
                    self.failures.append("no action finds a place in these programs")
                    return
                number, random = self.programs, Random(f"{self._seed}/{self.programs}")
                chosen = kinds[number % len(kinds)]
                make = programs.shaped if chosen == "shaped" else programs.compiled
                self._try(make(random, stages[number % len(stages)]), chosen, random, toolchain)
                self.programs += 1
                fruitless = fruitless + 1 if self.applied.total() == before else 0

    def _actions(self, target: Target) -> list[Action]:
        return [
            each for each in actions_for(target) if not self._action_names or each.name in self._action_names
        ]

    def _try(self, program: Program, kind: str, random: Random, toolchain: Toolchain) -> None:
        try:
            expected = toolchain.expect(program.valid, program.cpu, program.stage)
        except ToolError:
            if kind == "shaped":
                raise
            self.skipped += 1
            return
        result, history = self._rewrite(program, random)
        self.applied.update((name, kind) for steps in history.values() for name, _, _ in steps)
        if self.programs % 4 >= 2:
            result = self._rewrite_throughout(result, random)
        problems = [d.message for d in result.diagnostics if d.rule.severity != "hint"]
        if missing := [f.name for f in result.model.functions if f.name[0] == "f" and f.name not in expected]:
            problems.append(f"{missing[0]} crashes before any action")
        try:
            actual = toolchain.execute(result.text, program.cpu, program.stage)
        except ToolError as error:
            problems.append(str(error))
        else:
            wrong = [name for name in expected if name in actual and actual[name] != expected[name]]
            for name in wrong + [name for name in expected if name not in actual][:1]:
                titles = "; ".join(title for _, title, _ in history.get(name, ()))
                problems.append(f"{name} behaves differently after: {titles}")
        label = f"{kind}-{self.programs}-{program.stage.name}-{program.cpu}"
        self.failures += [f"{label}: {problem}" for problem in problems]
        if problems and self._keep:
            self._keep.mkdir(parents=True, exist_ok=True)
            (self._keep / f"{label}.before.mir").write_text(program.given)
            (self._keep / f"{label}.after.mir").write_text(result.text)

    def _rewrite(self, program: Program, random: Random) -> tuple[CheckedFile, dict[str, list[Step]]]:
        """An action is proved for one text, so each round changes each function once. Repairs come first."""
        engine = Engine(Options())
        start = f"-start-{program.stage.side}={program.stage.llvm_pass}"
        flags = f"-mtriple={self._machine.triple} -mcpu={program.cpu} {start}"
        checked = engine.analyze(f"# RUN: llc {flags} %s\n{program.given}")
        history: dict[str, list[Step]] = {}
        rounds = program.rounds
        while True:
            steps = {f.function.name: step for f in checked.functions if (step := _repair(checked, f))}
            if not steps:
                if not rounds:
                    return checked, history
                rounds -= 1
                steps = {
                    f.function.name: step for f in checked.functions if (step := self._refactor(f, random))
                }
            for name, step in steps.items():
                history.setdefault(name, []).append(step)
            checked = engine.analyze(
                apply_edits(checked.text, [e for step in steps.values() for e in step[2]])
            )

    def _rewrite_throughout(self, checked: CheckedFile, random: Random) -> CheckedFile:
        """As `mirls rewrite` does, which makes many rewrites from one reading."""
        engine, text = Engine(Options()), checked.text
        names = sorted({action.name for action in self._actions(checked.functions[0].function.target)})
        random.shuffle(names)
        for name in names:
            text, count, *_ = rewrite(engine, text, name)
            self.throughout[name] += count
        return engine.analyze(text)

    def _refactor(self, placed: PlacedFunction, random: Random) -> Step | None:
        function = placed.function
        actions = [action for action in self._actions(function.target) if not action.mends]
        # Spilling and renaming are possible almost anywhere. A spill makes the shapes that folds then find.
        actions.sort(key=lambda action: random.random() + _DELAYS.get(action.name, 0))
        instructions = list(function.instructions())
        random.shuffle(instructions)
        for action in actions:
            for instruction in instructions:
                for outcome in action.find(function, instruction):
                    if isinstance(outcome, Offer):
                        return _step(action.name, outcome, placed)
                    self.refusals += 1
        return None


def _repair(checked: CheckedFile, placed: PlacedFunction) -> Step | None:
    (offset, source), function = placed, placed.function
    for diagnostic in checked.diagnostics:
        if diagnostic.rule.severity != "hint" and 0 <= diagnostic.span.start - offset < len(source.text):
            for fix in diagnostic.fixes:
                if fix.name == "long-displacement":
                    return fix.name, fix.title, fix.edits
            instruction = source.instruction_at(diagnostic.span.start - offset)
            for action in actions_for(function.target):
                for outcome in action.find(function, instruction) if action.mends and instruction else ():
                    if isinstance(outcome, Offer):
                        return _step(action.name, outcome, placed)
    return None


def _step(name: str, offer: Offer, placed: PlacedFunction) -> Step:
    edits = edits_of(placed.source, offer.rewrite)
    return name, offer.title, tuple(TextEdit(span.shifted(placed.offset), text) for span, text in edits)
