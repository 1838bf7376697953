"""The llc commands in a test's lit `RUN:` lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from mirls_grammar.harness.lit import Script, read_scripts
from mirls_grammar.lazy_pattern import lazy_pattern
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
_SEPARATORS = frozenset(("||", "&&", "&", ";"))
_WORD = lazy_pattern(
    r"""\|[|&]?|&&|;|\d?>>?&?|&>?|<|(?>(?:[^\s'"|&;<>\\]++|\\.?|'[^']*+'?|"(?>(?:[^"\\]++|\\.)*)"?)+)"""
)
_LLC = lazy_pattern(r"(?:.*/|%(?:\w+_)?)?llc(?:-\d+|_\w+|\.exe)?")
_THIS_FILE = frozenset(("%s", "%/s", "%{s:real}", "%{/s:real}"))
_TO_FILE = frozenset(
    f"{stream}{arrow}" for stream in ("", "&", *"0123456789") for arrow in (">", ">>", ">&", ">>&")
)
_WRAPPERS = frozenset(("not", "--crash", "env", "!"))


class _Command(NamedTuple):
    words: list[str]
    is_piped_to: bool
    may_fail: bool
    """Its pipeline is followed by `||`."""


def read_run_lines(text: str) -> list[RunLine]:
    return run_lines_in(read_scripts(text))


def run_lines_in(scripts: Iterable[Script]) -> list[RunLine]:
    run_lines = []
    is_split = False
    copies: dict[str, InputKind] = dict.fromkeys(_THIS_FILE, "file")
    for span, script in scripts:
        piped: InputKind = "other"
        for command in _commands(script):
            words = command.words
            program = next((i for i, word in enumerate(words) if not _is_wrapper(word)), len(words))
            name, given = "".join(words[program : program + 1]), words[program + 1 :]
            source = _input_kind(given, piped if command.is_piped_to else "other", copies)
            if _LLC.fullmatch(name):
                source = "split-file" if is_split and source == "other" else source
                is_negated = (words[:program].count("not") + words[:program].count("!")) % 2 == 1
                run_lines.append(_run_line(span, name, given, is_negated or command.may_fail, source))
            is_split = is_split or name == "split-file"
            piped = source if name in ("cat", "cp", "tee") else "other"
            if name == "sed" and source != "other":
                piped = "sed"
            copies.update(dict.fromkeys(_outputs(name, given), piped))
    return list(dict.fromkeys(run_lines))


def _commands(script: str) -> Iterator[_Command]:
    pipeline: list[list[str]] = [[]]
    for word in (*_WORD.findall(script), ";"):
        if word in ("|", "|&"):
            pipeline.append([])
        elif word in _SEPARATORS:
            yield from (_Command(words, index > 0, word == "||") for index, words in enumerate(pipeline))
            pipeline = [[]]
        elif "'" in word or '"' in word:
            pipeline[-1].append(re.sub(r"""(['"])(.*?)\1""", r"\2", word))
        elif pipeline[-1] or (word := word.lstrip("({")):
            pipeline[-1].append(word)


def _is_wrapper(word: str) -> bool:
    return word in _WRAPPERS or "=" in word


def _outputs(name: str, words: list[str]) -> Iterator[str]:
    """The temporary files that a command writes."""
    for before, word in pairwise(["", *words]):
        is_written = before in (">", "1>", "-o") or name == "tee" or (name == "cp" and word is words[-1])
        if word.startswith("%t") and (is_written or (name == "sed" and "-i" in words)):
            yield word


def _input_kind(words: list[str], piped: InputKind, copies: dict[str, InputKind]) -> InputKind:
    inputs = (word for before, word in pairwise(["", *words]) if before != "-o" and before not in _TO_FILE)
    return next((copies[word] for word in inputs if word in copies), piped)


def _run_line(span: Span, tool: str, words: list[str], expects_failure: bool, source: InputKind) -> RunLine:
    arguments = tuple(_without_redirections(words))
    options = read_options(arguments)
    return RunLine(
        span,
        arguments,
        triple=options.get("mtriple", ""),
        march=options.get("march", ""),
        cpu=options.get("mcpu", ""),
        features=options.get("mattr", ""),
        abi=options.get("target-abi", ""),
        expects_failure=expects_failure,
        input=source,
        tool=tool,
    )


def _without_redirections(words: list[str]) -> Iterator[str]:
    remaining = iter(words)
    for word in remaining:
        if word in _TO_FILE:
            next(remaining, None)
        elif word != "<":
            yield word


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
