"""From the paths on a command line to the files to work on, each with its settings."""

import os
from collections.abc import Iterable

from mirls.batch.files import Source, read_source, read_standard_input
from mirls.errors import UserError, describe
from mirls.settings import Settings, SettingsFinder
from mirls_grammar.named_tuple import NamedTuple


class Task(NamedTuple):
    path: str
    settings: Settings
    size: int
    piped: Source | None = None
    """Standard input, for which `path` is only a name."""

    def read(self) -> Source:
        return self.piped or read_source(self.path)


class Plan(NamedTuple):
    tasks: list[Task]
    """In the order of their paths."""
    problems: list[str]
    """A line for each path that cannot be used."""


def plan_tasks(paths: Iterable[str], piped_name: str, suffixes: tuple[str, ...] = (".mir",)) -> Plan:
    finder, plan = SettingsFinder(), Plan([], [])

    def is_excluded(folder: str) -> bool:
        return finder.settings_for(folder, is_folder=True).is_excluded

    seen: set[object] = set()
    for given in dict.fromkeys(paths):
        if given == "-":
            _add_standard_input(plan, piped_name, finder.settings_for(piped_name))
            continue
        found = [given]
        if os.path.isdir(given):
            from mirls.batch.walk import files_in

            found = sorted(files_in(given, suffixes, is_excluded, plan.problems))
        for path in found:
            settings = finder.settings_for(path)
            if not settings.is_excluded:
                _add_file(plan, path, settings, seen)
    plan.tasks.sort(key=lambda task: task.path)
    return plan


def _add_standard_input(plan: Plan, name: str, settings: Settings) -> None:
    try:
        source = read_standard_input(name)
    except UserError as problem:
        plan.problems.append(str(problem))
    else:
        plan.tasks.append(Task(name, settings, len(source.text), source))


def _add_file(plan: Plan, path: str, settings: Settings, seen: set[object]) -> None:
    """A file that has several names is taken once, so that it is rewritten once."""
    try:
        status = os.stat(path)
    except OSError as problem:
        plan.problems.append(describe(path, problem))
        return
    # Some file systems give every file the number 0.
    identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
    if identity not in seen:
        seen.add(identity)
        plan.tasks.append(Task(path, settings, status.st_size))
