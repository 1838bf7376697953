"""What a test gives to llc: the whole file or its `split-file` parts, each under one or more commands."""

from typing import NamedTuple

from mirls_grammar.run_lines import RunLine
from mirls_grammar.split_file import split_parts
from mirls_grammar.text import Span


class Input(NamedTuple):
    span: Span
    runs: list[RunLine]
    """The first command for each target. It expects failure if any command for that target does."""


def inputs_of(text: str, run_lines: list[RunLine]) -> list[Input]:
    parts = split_parts(text)
    if not parts:
        return [Input(Span(0, len(text)), _one_for_each_target(_reading_the_file(run_lines)))]
    readers: dict[str, list[RunLine]] = {name: [] for name, _ in parts}
    general: list[RunLine] = []
    for run in run_lines:
        names = (word.partition("/")[2] if word.startswith("%") else word for word in run.arguments)
        readers.get(next((name for name in names if name in readers), ""), general).append(run)
    # A part that no command names borrows its target, but nobody has said that it fails.
    borrowed = [run._replace(expects_failure=False) for run in general or run_lines[:1]]
    return [
        Input(span, _one_for_each_target(readers[name] or borrowed))
        for name, span in parts
        if name.endswith(".mir") or any(run.option("x") == "mir" for run in readers[name])
    ]


def _reading_the_file(run_lines: list[RunLine]) -> list[RunLine]:
    direct = [run for run in run_lines if run.input == "file"]
    if run_lines and (not direct or run_lines[0].input == "other"):
        return [run_lines[0], *direct]
    return direct


def _one_for_each_target(run_lines: list[RunLine]) -> list[RunLine]:
    firsts: dict[tuple[str, ...], RunLine] = {}
    for run in run_lines:
        target = run.triple, run.march, run.cpu, run.features, run.abi
        first = firsts.setdefault(target, run)
        if run.expects_failure:
            firsts[target] = first._replace(expects_failure=True)
    return list(firsts.values())
