"""An open document."""

from collections.abc import Iterable

from lsprotocol import types

from mirls.server.text import Text
from mirls_backend.diagnostics import TextEdit
from mirls_backend.engine import Analysis, Engine
from mirls_grammar.text import Span


class Document:
    def __init__(self, uri: str, version: int, text: Text) -> None:
        self.uri = uri
        self.version = version
        self.text = text
        self._engine = Engine()
        self._analysis: Analysis | None = None

    def change(self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]) -> None:
        self.version, self._analysis = version, None
        for change in changes:
            self.text = self.text.changed(change)

    @property
    def analysis(self) -> Analysis:
        if self._analysis is None:
            self._analysis = self._engine.analyze(self.text.string)
        return self._analysis

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri, self.text.range(span))

    def text_edits(self, edits: Iterable[TextEdit]) -> list[types.TextEdit]:
        in_order = sorted(edits, key=lambda edit: edit.span)
        return [types.TextEdit(self.text.range(span), text) for span, text in in_order]
