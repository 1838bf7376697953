"""The lines whose spacing a test depends on: it checks the column of an error, or what llc quotes."""

import re

from mirls_grammar.text import LineIndex

_CHECK = re.compile(r"[;#][ \t]*(?!RUN:|NOTE:|COM:)[A-Za-z][\w-]*:(.*)")
_POSITION = re.compile(
    r"""
    (?: \[\[\#?\ *@LINE\ *(?P<distance>[-+]\ *\d{1,9})?\ *\]\] | (?P<line>\b\d{1,9}) | (?P<any>\}\}|\]\]) )
    : (?: [1-9]\d* | \[\[\#?\d+\]\] ) :
    """,
    re.VERBOSE,
)
_ERROR_MESSAGES = re.compile(r"RUN:.*(?:2>&1|\|&|2>)")


class PinnedLines:
    def __init__(self, text: str) -> None:
        self._index = LineIndex(text)
        self._numbers: set[int] = set()
        self._is_any_line = False
        if _ERROR_MESSAGES.search(text):
            self._read(text.split("\n"))

    def holds(self, document_offset: int, place: int) -> bool:
        offset = document_offset + place
        return self._is_any_line or (bool(self._numbers) and self._index.position(offset)[0] in self._numbers)

    def _read(self, lines: list[str]) -> None:
        checks = {number: found[1] for number, line in enumerate(lines) if (found := _CHECK.search(line))}
        for number, pattern in checks.items():
            for position in _POSITION.finditer(pattern):
                if position["any"]:
                    self._is_any_line = True
                elif position["line"]:
                    self._numbers.add(int(position["line"]) - 1)
                else:
                    self._numbers.add(number + int((position["distance"] or "0").replace(" ", "")))
        # Under its message, llc repeats the faulty line, and then marks the column with a caret.
        patterns = [" ".join(pattern.split()) for pattern in checks.values()]
        if any("error" in pattern or "@LINE" in pattern for pattern in patterns):
            quoted = set(patterns) - {""}
            self._numbers.update(n for n, line in enumerate(lines) if " ".join(line.split()) in quoted)
