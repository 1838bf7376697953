"""The llc commands in a test's lit `RUN:` lines."""

from collections.abc import Iterable
from typing import Literal

from mirls_grammar.harness.shell import THIS_FILE, Flag, ShellCommand
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

InputKind = Literal["file", "sed", "split-file", "other"]


class RunLine(NamedTuple):
    """One llc command. A flag that it does not give is the empty string.

    `span` covers the whole `RUN:` line and its continuations. `input` says what llc reads: this file, the
    output of `sed`, a part made by `split-file`, or something else, such as another llc's output.
    """

    span: Span
    arguments: tuple[str, ...]
    triple: str
    march: str
    cpu: str
    features: str
    abi: str
    expects_failure: bool
    input: InputKind
    tool: str = "llc"
    """As it is written, such as `%llc_dwarf`."""

    def options(self) -> dict[str, str]:
        """Each flag's last value, by its name without dashes."""
        return read_options(self.arguments)

    def option(self, name: str) -> str | None:
        """The last value of `-name`; the empty string if it stands alone, None if it is absent."""
        return read_options(self.arguments).get(name)


_TAKES_VALUE = frozenset((
    "mtriple", "march", "mcpu", "mattr", "target-abi", "o", "x", "run-pass", "passes", "start-before",
    "start-after", "stop-before", "stop-after", "frame-pointer", "relocation-model", "code-model",
    "float-abi", "p", "filetype", "debug-only", "exception-model", "aarch64-streaming-hazard-size",
))  # fmt: skip
_LLC = lazy_pattern(r"(?:.*/|%(?:\w+_)?)?llc(?:-\d+|_\w+|\.exe)?")


def run_lines_in(commands: Iterable[ShellCommand]) -> dict[ShellCommand, RunLine]:
    """For each of the commands that runs llc."""
    run_lines = {}
    is_split = False
    copies: dict[str, InputKind] = dict.fromkeys(THIS_FILE, "file")
    piped: InputKind = "other"
    for command in commands:
        name = command.program.text
        inputs = (copies[word] for word in command.inputs() if word in copies)
        source = next(inputs, piped if command.piped_from else "other")
        if _LLC.fullmatch(name):
            run_lines[command] = _run_line(
                command, "split-file" if is_split and source == "other" else source
            )
        is_split = is_split or name == "split-file"
        piped = source if name in ("cat", "cp", "tee") else "other"
        if name == "sed" and source != "other":
            piped = "sed"
        copies.update(dict.fromkeys(command.outputs(), piped))
    return run_lines


def _run_line(command: ShellCommand, source: InputKind) -> RunLine:
    given = (target for operator, target in command.redirections if operator.text == "<")
    arguments = tuple(word.text for word in (*command.arguments, *given))
    options = read_options(arguments)
    return RunLine(
        command.script.span,
        arguments,
        triple=options.get("mtriple", ""),
        march=options.get("march", ""),
        cpu=options.get("mcpu", ""),
        features=options.get("mattr", ""),
        abi=options.get("target-abi", ""),
        expects_failure=command.expects_failure,
        input=source,
        tool=command.program.text,
    )


def llc_flags(command: ShellCommand) -> list[Flag]:
    return [flag for flag in command.flags(_TAKES_VALUE) if flag.name]


def read_options(arguments: tuple[str, ...]) -> dict[str, str]:
    options: dict[str, str] = {}
    remaining = iter(arguments)
    for argument in remaining:
        if not argument.startswith("-"):
            continue
        name, equals, value = argument.lstrip("-").partition("=")
        if not equals and name in _TAKES_VALUE:
            value = next(remaining, "")
        if name == "mattr" and options.get(name):
            value = f"{options[name]},{value}"
        options[name] = value
    return options
