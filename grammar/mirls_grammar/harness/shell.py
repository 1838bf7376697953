"""The commands of a script, as lit's shell reads them."""

from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.harness.lit import Script
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

THIS_FILE = frozenset(("%s", "%/s", "%{s:real}", "%{/s:real}"))
JOINTS = frozenset(("|", "|&", "||", "&&", "&", ";"))
_TOKEN = lazy_pattern(
    r"""(\|[|&]?|&&|;|\d?>>?&?|&>?|\d?<&?)|(?>(?:[^\s'"|&;<>\\]++|\\.?|'[^']*+'?|"(?>(?:[^"\\]++|\\.)*)"?)+)"""
)
_UNQUOTED = lazy_pattern(r"""\\(.)|'([^']*+)'?|"((?>(?:[^"\\]++|\\.)*))"?|([^'"\\]++)""")
_IN_DOUBLE_QUOTES = lazy_pattern(r"""\\(["\\])|(\\?[^\\]*+)""")
_WRAPPERS = frozenset(("not", "--crash", "env", "!"))


class Token(NamedTuple):
    source: Excerpt
    """With its quotes."""
    is_operator: bool


class Flag(NamedTuple):
    """Such as `-o -` or `--check-prefix=A`. An argument that is no flag has just a value."""

    name: str
    """Without its dashes."""
    word: Excerpt
    value: Excerpt | None


class ShellCommand:
    """One command of a pipeline. Its words are without their quotes."""

    __slots__ = (
        "arguments",
        "joint",
        "may_fail",
        "piped_from",
        "program",
        "redirections",
        "script",
        "wrappers",
    )

    def __init__(
        self,
        script: Script,
        tokens: list[Token],
        piped_from: "ShellCommand | None",
        joint: str,
        may_fail: bool,
    ) -> None:
        self.script = script
        self.piped_from = piped_from
        self.joint = joint
        """The operator after it."""
        self.may_fail = may_fail
        """Its pipeline is followed by `||`."""
        self.redirections: list[tuple[Excerpt, Excerpt]] = []
        """Each operator and its file."""
        words = []
        operator = None
        for source, is_operator in tokens:
            if operator and not is_operator:
                self.redirections.append((operator, _unquoted(source)))
            elif not is_operator:
                words.append(_unquoted(source))
            operator = source if is_operator else None
        start = next((i for i, word in enumerate(words) if not _is_wrapper(word.text)), len(words))
        self.wrappers = words[:start]
        """Such as `not`, `--crash` and `env A=1`."""
        self.program = words[start] if start < len(words) else Excerpt.at(script.span.end, "")
        self.arguments = words[start + 1 :]

    @property
    def expects_failure(self) -> bool:
        return self.may_fail or sum(word.text in ("not", "!") for word in self.wrappers) % 2 == 1

    @property
    def pipes_errors(self) -> bool:
        """Whether its standard error goes where its output does."""
        return self.joint == "|&" or any(
            operator.text == "2>&" or target.text == "/dev/stdout" for operator, target in self.redirections
        )

    def flags(self, taking_values: Container[str]) -> Iterator[Flag]:
        """As LLVM's tools read them: a flag that needs a value and has no `=` takes the next word."""
        remaining = iter(self.arguments)
        for word in remaining:
            head, equals, _ = word.text.partition("=")
            if not head.startswith("-") or not (name := head.lstrip("-")):
                yield Flag("", word, word)
            elif equals:
                yield Flag(name, word, word.cut(len(head) + 1))
            else:
                yield Flag(name, word, next(remaining, None) if name in taking_values else None)

    def inputs(self) -> Iterator[str]:
        """The words that may name a file that it reads."""
        words = ["", *(word.text for word in self.arguments)]
        yield from (word for before, word in pairwise(words) if before != "-o")
        yield from (target.text for operator, target in self.redirections if operator.text == "<")

    def outputs(self) -> Iterator[str]:
        """The temporary files that it writes its result to."""
        name, words = self.program.text, [word.text for word in self.arguments]
        written = [word for before, word in pairwise(words) if before == "-o"]
        written += (target.text for operator, target in self.redirections if operator.text in (">", "1>"))
        if name == "tee" or (name == "sed" and "-i" in words):
            written += words
        elif name == "cp":
            written += words[-1:]
        return (word for word in written if word.startswith("%t"))


@lru_cache(64)
def tokens_of(script: Script) -> Sequence[Token]:
    source = script.source
    return [Token(source.cut(*each.span()), bool(each[1])) for each in _TOKEN.finditer(source.text)]


def commands_of(script: Script) -> Iterator[ShellCommand]:
    pipeline: list[list[Token]] = [[]]
    joints: list[str] = []
    for token in (*tokens_of(script), Token(Excerpt.at(0, ";"), True)):
        text = token.source.text
        if text in ("|", "|&"):
            pipeline.append([])
            joints.append(text)
        elif text in JOINTS:
            command = None
            for tokens, joint in zip(pipeline, [*joints, text], strict=True):
                if tokens:
                    yield (command := ShellCommand(script, tokens, command, joint, text == "||"))
            pipeline, joints = [[]], []
        elif pipeline[-1] or not text.startswith(("(", "{")):
            pipeline[-1].append(token)
        elif grouped := text.lstrip("({"):
            pipeline[-1].append(Token(token.source.cut(len(text) - len(grouped)), False))


def has_open_quote(word: str) -> bool:
    return ("'" in word or '"' in word) and any(
        part[0][0] in "'\"" and part.end() == part.end(part.lastindex or 0)
        for part in _UNQUOTED.finditer(word)
    )


def _is_wrapper(word: str) -> bool:
    return word in _WRAPPERS or ("=" in word and not word.startswith("-"))


def _unquoted(word: Excerpt) -> Excerpt:
    if "'" not in word.text and '"' not in word.text and "\\" not in word.text:
        return word
    parts = [word.cut(0, 0)]
    for match in _UNQUOTED.finditer(word.text):
        part = word.cut(*match.span(match.lastindex or 0))
        inner = _IN_DOUBLE_QUOTES.finditer(part.text) if match[3] else ()
        parts += [part.cut(*each.span(each.lastindex or 0)) for each in inner] or [part]
    return Excerpt.joined(parts)
