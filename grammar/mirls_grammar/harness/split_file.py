"""The files that LLVM's `split-file` makes of one test."""

import re
from collections.abc import Iterable

from mirls_grammar.harness.shell import ShellCommand
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

_SEPARATOR = lazy_pattern(r"^(?:.|//)--- (.*)\n?", re.MULTILINE)


class NamedPart(NamedTuple):
    name: str
    span: Span
    """Without its separator line."""


def split_parts(text: str, commands: Iterable[ShellCommand]) -> list[NamedPart]:
    """Empty unless a `RUN:` line calls `split-file`: elsewhere a separator is an ordinary comment."""
    if not any(command.program.text == "split-file" for command in commands):
        return []
    separators = list(_SEPARATOR.finditer(text))
    ends = [*(separator.start() for separator in separators[1:]), len(text)]
    return [
        NamedPart(separator[1].strip(), Span(separator.end(), end))
        for separator, end in zip(separators, ends, strict=False)
    ]
