"""What runs in the worker for a test: its folders' configuration, and its commands in lit's own shell."""

import os
import re
import sys
from typing import Any, NamedTuple

from lit import TestRunner
from lit.ShellEnvironment import ShellEnvironment

from mirls.running.worker import Ran


class Configuration(NamedTuple):
    """What lit's configuration files may change, under lit's names."""

    available_features: set[str]
    substitutions: list[tuple[str, str]]
    environment: dict[str, str]
    unsupported: bool = False
    pipefail: bool = True


class _Config:
    """The `config` and `lit_config` of a configuration file. What CMake would have set is empty."""

    def __init__(self, **values: object) -> None:
        self.__dict__.update(values, root=self, parent=self)

    def __getattr__(self, name: str) -> Any:
        return ""


def configure(start: Configuration, files: list[str], facts: dict[str, object]) -> Configuration:
    import lit.formats  # noqa: F401  Configuration files count on it.

    config = _Config(**start._asdict(), **facts, suffixes={".mir"}, excludes=[])
    lit_config = _Config(params={}, note=print, warning=print, error=sys.exit, fatal=sys.exit)
    for path in files:
        try:
            with open(path, "rb") as file:
                code = compile(file.read(), path, "exec")
            exec(code, {"config": config, "lit_config": lit_config, "__file__": path, "os": os, "sys": sys})
        except (Exception, SystemExit) as problem:
            raise ValueError(f"{path} has failed: {type(problem).__name__}: {problem}") from None
        if config.unsupported:
            break
    substitutions = [(str(pattern), str(value)) for pattern, value in config.substitutions]
    for pattern, _ in substitutions:
        re.compile(pattern)
    return Configuration(
        set(config.available_features),
        substitutions,
        dict(config.environment),
        bool(config.unsupported),
        bool(config.pipefail),
    )


class Finished(NamedTuple):
    status: int
    commands: list[Ran]
    state: ShellEnvironment
    """The folder and variables for the next line."""


def execute(command: object, state: ShellEnvironment) -> Finished:
    """`command` is what lit's `ShParser` has made of a line."""
    results: list[Any] = []
    status, _ = TestRunner.executeShCmd(command, state, results)
    commands = [
        Ran(tuple(map(str, each.command.args)), int(each.exitCode), each.stdout, each.stderr)
        for each in results
    ]
    return Finished(int(status), commands, state)
