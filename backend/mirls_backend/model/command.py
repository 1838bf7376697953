"""What a test's `RUN:` line does with the function."""

from mirls_grammar.harness.run_lines import RunLine
from mirls_grammar.named_tuple import NamedTuple

_START_FLAGS = ("start-before", "start-after", "run-pass", "passes", "p")


class Command(NamedTuple):
    start_flag: str
    """Such as `start-before` or `run-pass`; empty if the whole pipeline runs."""
    passes: str
    """That flag's value."""
    processor: tuple[str, str, str]
    """The architecture, and the values of `-mcpu` and `-mattr`."""


def commands_of(run_lines: list[RunLine]) -> tuple[Command, ...]:
    """Without repeats, and without those that read another command's output."""
    commands = []
    for run in [run for run in run_lines if run.input != "other"] or run_lines[:1]:
        options = run.options()
        flag = next((flag for flag in _START_FLAGS if flag in options), "")
        architecture = run.march or run.triple.partition("-")[0]
        commands.append(Command(flag, options.get(flag, ""), (architecture, run.cpu, run.features)))
    return tuple(dict.fromkeys(commands))
