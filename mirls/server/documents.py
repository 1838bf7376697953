"""An open document."""

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from itertools import count

from lsprotocol import types

from mirls.linter import Finding, LaterRuns, findings_of
from mirls.server.interruption import pause
from mirls.server.settings import Choice, Fault
from mirls.server.text import Text
from mirls.settings import Settings
from mirls_backend.engine import CheckedFile, Engine
from mirls_backend.ide.llc_output import Complaint
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span

_LARGE = 300_000
_revisions = count()


class Document:
    is_log = False

    def __init__(self, uri: str, version: int, text: Text) -> None:
        self.uri = uri
        self.version = version
        self.text = text
        self.chosen = Choice()
        """What the user has picked for this document alone."""
        self.settings = Settings()
        self.faults: tuple[Fault, ...] = ()
        """In the settings that hold for it."""
        self.llc_complaints: list[Complaint] = []
        """They last until the next edit."""
        self.test_failures: list[types.Diagnostic] = []
        """Likewise."""
        self.found_in_background: list[types.Diagnostic] = []
        """A log's, which come too slowly to be pulled."""
        self.revision = next(_revisions)
        """Unlike the version, it changes with the settings too, and no other document ever has it."""
        self.given_up = 0
        """How many times in a row its diagnostics have been interrupted."""
        self.sent_tokens: tuple[str, list[list[int]]] = "", []
        """The last semantic tokens, with their id."""
        self.is_cold = True
        """Nothing of it has been checked with these options."""
        self._engine = Engine()
        self.later_runs = LaterRuns(self.settings.options)

    def change(self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]) -> None:
        self.version, self.llc_complaints, self.test_failures = version, [], []
        for change in changes:
            self.text = self.text.changed(change)
        self._forget_results()

    def configure(self, settings: Settings) -> None:
        if settings.options != self.settings.options:
            self._engine, self.is_cold, self.llc_complaints = Engine(settings.options), True, []
            self.later_runs = LaterRuns(settings.options)
        self.settings = settings
        self._forget_results()

    def close(self) -> None:
        """Ends any work on it."""

    def _forget_results(self) -> None:
        self.revision = next(_revisions)
        for name in ("analysis", "findings"):
            self.__dict__.pop(name, None)

    @cached_property
    def analysis(self) -> CheckedFile:
        analysis = self._engine.analyze(self.text.string, pause=pause)
        self.is_cold = False
        return analysis

    @property
    def is_slow(self) -> bool:
        """Whether the next analysis has much to do."""
        return self.is_cold and not self.is_log and len(self.text.string) > _LARGE

    @cached_property
    def findings(self) -> list[Finding]:
        if self.settings.is_excluded:
            return []
        return findings_of(self.analysis, self.settings, self.later_runs.after(self.analysis, pause))

    def spare_engine(self) -> Engine:
        """For trying out other texts, with all that is known of this one and without forgetting it."""
        return copy(self._engine)

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri, self.text.range(span))

    def text_edits(self, edits: Iterable[TextEdit]) -> list[types.TextEdit]:
        in_order = sorted(edits, key=lambda edit: edit.span)
        return [types.TextEdit(self.text.range(span), text) for span, text in in_order]
