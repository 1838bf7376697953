"""The lines whose spacing a test depends on: it checks an error's column, or llc or `sed` quotes them."""

import re

from mirls_backend.following.commands import scripts_of
from mirls_backend.following.messages import Messages
from mirls_grammar.harness.reader import Harness
from mirls_grammar.text import LineIndex

_ACROSS_A_GAP = re.compile(r"(?<![\w%$:,=])[\w%$:,=]++ ++[\w%$:,=]++")


class PinnedLines:
    def __init__(self, text: str) -> None:
        harness = Harness(text)
        messages = Messages(harness)
        self._numbers = {each.line for each in messages.positions if each.column is not None}
        self._numbers.update(messages.quotes)
        if sought := {
            part for script in scripts_of(harness, "sed") for part in _ACROSS_A_GAP.findall(script)
        }:
            lines = enumerate(text.split("\n"))
            self._numbers.update(number for number, line in lines if any(part in line for part in sought))
        self._index = LineIndex(text if self._numbers else "")

    def holds(self, document_offset: int, place: int) -> bool:
        return None in self._numbers or self._index.position(document_offset + place)[0] in self._numbers
