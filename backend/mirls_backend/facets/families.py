"""Summaries that are composed from the parts of an opcode's name."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

_START = re.compile(r"[A-Za-z_]*+(?![?*{])")


class Families:
    """A family is a regular expression for a whole name, with a template.

    `<word>` in the expression stands for one of the spellings in `words["word"]`, and `{word}` in the
    template for what that spelling means. Any other named group stands for its own text.
    """

    def __init__(self, words: Mapping[str, Mapping[str, str]], *templates: Mapping[str, str]) -> None:
        self._words = words
        self._rows = [
            (_start(pattern), pattern, text) for each in templates for pattern, text in each.items()
        ]
        self._compiled = cache(self._compile)

    def matches(self, name: str) -> Iterator[tuple[str, dict[str, str]]]:
        """In order, the template of each family that has the name, and its words."""
        for start, pattern, template in self._rows:
            if name.startswith(start) and (found := self._compiled(pattern).fullmatch(name)):
                spellings = found.groupdict("").items()
                yield template, {word: self._words.get(word, {}).get(text, text) for word, text in spellings}

    def _compile(self, pattern: str) -> re.Pattern[str]:
        def spellings(word: re.Match[str]) -> str:
            return f"(?P<{word[1]}>{'|'.join(self._words[word[1]])})"

        return re.compile(re.sub(r"(?<!\?P)<(\w+)>", spellings, pattern))


def _start(pattern: str) -> str:
    """What every name in the family starts with. It spares compiling most of the patterns."""
    found = None if "|" in pattern else _START.match(pattern)
    return found[0] if found else ""


def sentence(words: str) -> str:
    """Templates may end a clause with a comma wherever it comes."""
    return f"{words[0].upper()}{words[1:]}.".replace(",,", ",").replace(",.", ".").replace(",;", ";")
