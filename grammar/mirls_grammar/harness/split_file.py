"""The files that LLVM's `split-file` makes of one test."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mirls_grammar.harness.lit import Script
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_COMMAND = lazy_pattern(r"(?:^|&&|;)\s*+split-file\b")
_SEPARATOR = lazy_pattern(r"^(?:.|//)--- (.*)\n?", re.MULTILINE)


class NamedPart(NamedTuple):
    name: str
    span: Span
    """Without its separator line."""


def split_parts(text: str, scripts: Iterable[Script]) -> list[NamedPart]:
    """Empty unless a `RUN:` line calls `split-file`: elsewhere a separator is an ordinary comment."""
    if not any("split-file" in each.text and _COMMAND.search(each.text) for each in scripts):
        return []
    separators = list(_SEPARATOR.finditer(text))
    ends = [*(separator.start() for separator in separators[1:]), len(text)]
    return [
        NamedPart(separator[1].strip(), Span(separator.end(), end))
        for separator, end in zip(separators, ends, strict=False)
    ]
