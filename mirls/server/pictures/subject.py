"""The function that a picture is of, in a MIR file or in a dump of a log."""

from collections.abc import Callable
from typing import NamedTuple

from mirls.server.commands import Json, place_in
from mirls.server.core import Server
from mirls.server.documents import Document
from mirls.terminal import printable
from mirls_backend.engine.checked_file import PlacedFunction
from mirls_grammar.text import Span


class Subject(NamedTuple):
    document: Document
    placed: PlacedFunction
    offset: int
    """Of the cursor, in the text that was analysed."""
    own: Callable[[Span], Span] = lambda span: span
    """Takes a span from that text to the document's."""
    stage: str | None = None
    """In a log, the pass."""

    @property
    def title(self) -> str:
        return " ".join(filter(None, (self.placed.function.name, self.stage)))

    @property
    def heading(self) -> Json:
        """What every answer starts with."""
        known = {"function": self.placed.function.name, "version": self.document.version}
        return known | ({"pass": self.stage} if self.stage else {})

    def line_at(self, offset: int) -> Span:
        """From an offset in the function to the rest of its line in the document."""
        return self.own(self.placed.source.line_span(offset).shifted(self.placed.offset))

    def position(self, offset: int) -> Json:
        return self.document.text.plain_position(self.line_at(offset).start)

    def text_at(self, offset: int) -> str:
        return self.line_at(offset).of(self.document.text.string)

    def text_line(self, text: str, offset: int | None = None) -> Json:
        """Of a picture as text, with the offset in the function that it stands for."""
        return {"text": printable(text)} | ({} if offset is None else {"position": self.position(offset)})


def subject_in_file(server: Server, argument: Json) -> Subject | None:
    document, offset = place_in(server, argument)
    placed = document.analysis.function_at(offset)
    return placed and Subject(document, placed, offset)
