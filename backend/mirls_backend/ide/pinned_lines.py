"""The lines whose spacing a test depends on: it checks the column of an error, or what llc quotes."""

from mirls_backend.following.messages import Messages
from mirls_grammar.harness.reader import Harness


class PinnedLines:
    def __init__(self, text: str) -> None:
        messages = Messages(Harness(text))
        self._index = messages.index
        self._numbers = {each.line for each in messages.positions if each.column is not None}
        self._numbers.update(messages.quotes)

    def holds(self, document_offset: int, place: int) -> bool:
        numbers = self._numbers
        return None in numbers or (
            bool(numbers) and self._index.position(document_offset + place)[0] in numbers
        )
