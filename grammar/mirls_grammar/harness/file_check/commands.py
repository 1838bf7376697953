"""A command that runs FileCheck, and what its flags ask for."""

from collections.abc import Sequence

from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.harness.shell import Flag, ShellCommand
from mirls_grammar.lazy_pattern import lazy_pattern

VALUE_FLAGS = frozenset((
    "check-prefix", "check-prefixes", "comment-prefixes", "D", "dump-input", "dump-input-context",
    "dump-input-filter", "implicit-check-not", "input-file",
))  # fmt: skip
SWITCHES = frozenset((
    "allow-deprecated-dag-overlap", "allow-empty", "allow-unused-prefixes", "color", "enable-var-scope",
    "ignore-case", "match-full-lines", "strict-whitespace", "v", "vv", "help", "version",
))  # fmt: skip
_FILE_CHECK = lazy_pattern(r"(?:.*/|%)?FileCheck(?:-\d+|\.exe)?")


def is_file_check(command: ShellCommand) -> bool:
    return "FileCheck" in command.program.text and bool(_FILE_CHECK.fullmatch(command.program.text))


class FileCheckCommand:
    def __init__(self, command: ShellCommand, earlier: Sequence[ShellCommand]) -> None:
        self.command = command
        self.flags = [_with_definition(flag) for flag in command.flags(VALUE_FLAGS)]
        self.given_prefixes = [
            prefix
            for name, _, value in self.flags
            if value and name in ("check-prefix", "check-prefixes")
            for prefix in (value.split(",") if name == "check-prefixes" else [value])
        ]
        self.given_comment_prefixes = [
            prefix for value in self.values("comment-prefixes") for prefix in value.split(",")
        ]
        self.prefixes = tuple(prefix.text for prefix in self.given_prefixes) or ("CHECK",)
        self.comment_prefixes = tuple(prefix.text for prefix in self.given_comment_prefixes) or ("COM", "RUN")
        self.check_file = next(iter(self.values("")), None)
        self.source = command.piped_from or self._writer_of_input(earlier)
        """The command whose output it reads."""

    def values(self, name: str) -> list[Excerpt]:
        """Of every flag of that name. For `D` they are such as `NAME=text` and `#N=1`."""
        return [flag.value for flag in self.flags if flag.name == name and flag.value]

    def has(self, switch: str) -> bool:
        last = next((flag for flag in reversed(self.flags) if flag.name == switch), None)
        return last is not None and not (last.value and last.value.text.lower() in ("false", "0"))

    def _writer_of_input(self, earlier: Sequence[ShellCommand]) -> ShellCommand | None:
        piped = [target for operator, target in self.command.redirections if operator.text == "<"]
        for path in (*self.values("input-file"), *piped):
            for command in reversed(earlier):
                targets = (target.text for operator, target in command.redirections if ">" in operator.text)
                if path.text in (*command.outputs(), *targets):
                    return command
        return None


def _with_definition(flag: Flag) -> Flag:
    """Nothing stands between `-D` and its value."""
    if not flag.name.startswith("D") or (flag.name == "D" and "=" not in flag.word.text):
        return flag
    return Flag("D", flag.word, flag.word.cut(flag.word.text.index("D") + 1))
