"""What a test gives to llc: the whole file or its `split-file` parts, each under one or more commands."""

from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.run_lines import RunLine
from mirls_grammar.harness.split_file import NamedPart
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

# These choose what llc does with a file that it has loaded, and it verifies whatever it loads.
# Any other flag may change its verdict.
_AFTER_LOADING = frozenset((
    "", "o", "x", "run-pass", "passes", "p", "start-before", "start-after", "stop-before", "stop-after",
    "enable-new-pm", "verify-machineinstrs", "verify-each", "verify-coalescing", "verify-regalloc",
    "verify-misched", "simplify-mir", "filetype", "asm-verbose", "show-mc-encoding", "debug", "debug-only",
    "stats", "pass-remarks", "pass-remarks-missed", "pass-remarks-analysis", "global-isel-abort",
    "regbankselect-fast", "regbankselect-greedy",
))  # fmt: skip


class Input(NamedTuple):
    span: Span
    runs: list[RunLine]
    """A command for each way of loading it. That expects failure only if all commands like it do."""


def inputs_of(harness: Harness) -> list[Input]:
    run_lines = harness.run_lines
    parts = _mir_parts(harness.parts, run_lines)
    if parts is None or (not parts and any(run.input == "file" for run in run_lines)):
        return [Input(Span(0, len(harness.text)), _distinct(_reading_the_file(run_lines)))]
    return parts


def _mir_parts(parts: list[NamedPart], run_lines: list[RunLine]) -> list[Input] | None:
    """None if the file is not split."""
    if not parts:
        return None
    readers: dict[str, list[RunLine]] = {name: [] for name, _ in parts}
    general: list[RunLine] = []
    for run in run_lines:
        names = (name for word in run.arguments for name in _path_endings(word))
        readers.get(next((name for name in names if name in readers), ""), general).append(run)
    # A part that no command names borrows its target, but nobody has said that it fails.
    borrowed = [run._replace(expects_failure=False) for run in general or run_lines[:1]]
    return [
        Input(span, _distinct(readers[name] or borrowed))
        for name, span in parts
        if name.endswith(".mir") or any(run.option("x") == "mir" for run in readers[name])
    ]


def _path_endings(word: str) -> list[str]:
    """The longest first."""
    steps = word.split("/")
    return ["/".join(steps[index:]) for index in range(len(steps))]


def _reading_the_file(run_lines: list[RunLine]) -> list[RunLine]:
    if direct := [run for run in run_lines if run.input == "file"]:
        return direct
    for run in run_lines:
        if not any(word.startswith(("%S/", "%p/")) for word in run.arguments):
            return [run]
    # A command for another of the suite's files still tells the target.
    return [run._replace(expects_failure=False) for run in run_lines[:1]]


def _distinct(run_lines: list[RunLine]) -> list[RunLine]:
    chosen: dict[tuple[str, frozenset[tuple[str, str]]], RunLine] = {}
    for run in run_lines:
        flags = frozenset(flag for flag in run.options().items() if flag[0] not in _AFTER_LOADING)
        if chosen.setdefault((run.tool, flags), run).expects_failure and not run.expects_failure:
            chosen[run.tool, flags] = run
    return list(chosen.values())
