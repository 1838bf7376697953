"""The llc commands in a test's lit `RUN:` lines."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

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

    def option(self, name: str) -> str | None:
        """The last value of `-name`; the empty string if it stands alone, None if it is absent."""
        return _options(self.arguments).get(name)


_TAKES_VALUE = frozenset((
    "mtriple", "march", "mcpu", "mattr", "target-abi", "o", "x", "run-pass", "passes", "start-before",
    "start-after", "stop-before", "stop-after", "frame-pointer", "relocation-model", "code-model",
    "float-abi",
))  # fmt: skip
_SEPARATORS = frozenset(("|", "||", "|&", "&&", "&", ";"))
_WORD = re.compile(
    r"""\|[|&]?|&&|;|\d?>>?&?|&>?|<|(?>(?:[^\s'"|&;<>\\]++|\\.?|'[^']*+'?|"(?>(?:[^"\\]++|\\.)*)"?)+)"""
)
_LLC = re.compile(r"(?:.*/|%)?llc(?:-\d+|_dwarf|\.exe)?")


def read_run_lines(text: str) -> list[RunLine]:
    run_lines = []
    scripts = list(_directives(text, "RUN:"))
    pending = list(_directives(text, "DEFINE:"))[::-1] if any("%{" in script for _, script in scripts) else []
    definitions: dict[str, str] = {}
    is_split = False
    sed_outputs: set[str] = set()
    for span, script in scripts:
        while pending and pending[-1][0] < span:
            defined, _, value = pending.pop()[1].partition("=")
            definitions[defined.strip()] = value.strip()
        piped: InputKind = "other"
        for words in _commands(_expand(script, definitions)):
            program = _program_index(words)
            name = words[program] if program < len(words) else ""
            if _LLC.fullmatch(name):
                source = _input_kind(words[program + 1 :], piped, sed_outputs, is_split)
                run_lines.append(_run_line(span, words[:program], words[program + 1 :], source))
            is_split = is_split or name == "split-file"
            piped = "file" if name == "cat" and "%s" in words else "other"
            if name == "sed":
                piped = "sed"
                sed_outputs.update(word for word in words if word.startswith("%t"))
    return run_lines


def is_expected_to_fail(text: str) -> bool:
    """Whether lit is told, with `XFAIL:`, that the test fails in some configuration."""
    return any(conditions.strip() for _, conditions in _directives(text, "XFAIL:"))


def _directives(text: str, keyword: str) -> Iterator[tuple[Span, str]]:
    """Joins the lines that end in a backslash."""
    parts: list[str] = []
    start = end = 0
    while (found := text.find(keyword, end)) >= 0:
        end = text.find("\n", found)
        end = len(text) if end < 0 else end
        if not text[text.rfind("\n", 0, found) + 1 : found].lstrip("\ufeff \t").startswith(("#", ";")):
            continue
        if not parts:
            start = found
        line = text[found + len(keyword) : end].rstrip()
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield Span(start, found + len(keyword) + len(line)), " ".join(parts)
            parts = []
    if parts:
        yield Span(start, end), " ".join(parts)


def _expand(script: str, definitions: dict[str, str]) -> str:
    if "%{" not in script:
        return script
    for name, value in reversed(definitions.items()):
        # The bound stops definitions that double each other.
        if name and len(script) + script.count(name) * len(value) < 100_000:
            script = script.replace(name, value)
    # Conditions are taken as true; an `%else` counts only if it is a command of its own.
    script = re.sub(
        r"%else\s*%\{((?>(?:(?!%[{}]).)*))%\}", lambda m: f"; {m[1]}" if "llc" in m[1] else "", script
    )
    return re.sub(r"%if\s[^%]*+%\{|%\}", " ", script)


def _commands(script: str) -> Iterator[list[str]]:
    words: list[str] = []
    for word in _WORD.findall(script):
        if word in _SEPARATORS:
            yield words
            words = []
        elif "'" in word or '"' in word:
            words.append(re.sub(r"""(['"])(.*?)\1""", r"\2", word))
        else:
            words.append(word)
    yield words


def _program_index(words: list[str]) -> int:
    for index, word in enumerate(words):
        if word not in ("not", "--crash", "env", "!") and "=" not in word:
            return index
    return len(words)


def _input_kind(words: list[str], piped: InputKind, sed_outputs: set[str], is_split: bool) -> InputKind:
    if "%s" in words:
        return "file"
    if sed_outputs.intersection(words):
        return "sed"
    if is_split and piped == "other":
        return "split-file"
    return piped


def _run_line(span: Span, wrappers: list[str], words: list[str], source: InputKind) -> RunLine:
    arguments = tuple(_without_redirections(words))
    options = _options(arguments)
    return RunLine(
        span,
        arguments,
        triple=options.get("mtriple", ""),
        march=options.get("march", ""),
        cpu=options.get("mcpu", ""),
        features=options.get("mattr", ""),
        abi=options.get("target-abi", ""),
        expects_failure=(wrappers.count("not") + wrappers.count("!")) % 2 == 1,
        input=source,
    )


def _without_redirections(words: list[str]) -> Iterator[str]:
    remaining = iter(words)
    for word in remaining:
        if word.endswith((">", ">&")):
            next(remaining, None)
        elif word != "<":
            yield word


def _options(arguments: tuple[str, ...]) -> dict[str, str]:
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
