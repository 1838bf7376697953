"""The server's state, and how handlers are attached to it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import Future
from contextlib import AbstractContextManager, asynccontextmanager, suppress
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from mirls import __version__
from mirls.errors import UserError
from mirls.server.documents import Document
from mirls.server.garbage import Collector
from mirls.server.interruption import Arrivals, pausing_for
from mirls.server.protocol import Protocol
from mirls.server.settings import EditorSettings, Fault
from mirls.server.shells import Shells
from mirls.server.workspace import WorkspaceFiles
from mirls.settings.salvage import ForgivingFinder
from mirls_backend.ide.markdown import plain_text
from mirls_backend.ide.proposal import in_few_edits
from mirls_backend.source.text_edits import TextEdit


class Progress(NamedTuple):
    report: Callable[[str], None]
    cancellation: Future[None]
    """It is cancelled when the user cancels."""


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("mirls", __version__, protocol_cls=Protocol)
        self.documents: dict[str, Document] = {}
        self.unpublished: dict[str, asyncio.Task[None]] = {}
        self.pulls: dict[asyncio.Task[Any], str] = {}
        """The requests for diagnostics that are under way, each with its document."""
        self.has_pushed: set[str] = set()
        """The documents whose last pushed diagnostics were not empty."""
        self.initial_options: dict[str, Any] = {}
        self.settings = EditorSettings()
        self.project_settings = ForgivingFinder()
        self.shown_faults: list[Fault] = []
        self.told: set[str] = set()
        self.files = WorkspaceFiles()
        self.is_shut_down = False
        self.has_exited = False
        self.arrivals = Arrivals()
        self.collector = Collector()
        self.shells = Shells()

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.workspace.position_encoding).value

    @property
    def roots(self) -> list[str]:
        """The paths of the workspace's folders."""
        uris = list(self.workspace.folders) or [self.workspace.root_uri or ""]
        return [path for path in map(to_fs_path, filter(None, uris)) if path]

    def client_has(self, capability: str) -> Any:
        """Takes a path such as `text_document.code_action.disabled_support`."""
        return get_capability(self.client_capabilities, capability)

    def require_trust(self) -> None:
        """It is no setting, since a workspace can write those."""
        if self.initial_options.get("untrusted"):
            raise UserError("mirls runs tools only in a trusted workspace")

    def stop_if_cancelled(self) -> None:
        self.arrivals.stop_if_cancelled(self.protocol.msg_id)

    def stopping_for_edits(self, uri: str) -> AbstractContextManager[None]:
        """And for a cancellation."""
        return pausing_for(self.stop_if_cancelled, partial(self.arrivals.stop_if_edited, uri))

    def document(self, uri: str) -> Document:
        if uri not in self.documents:
            raise JsonRpcInvalidParams(f"{uri} is not open")
        return self.documents[uri]

    def place(self, params: Any) -> tuple[Document, int]:
        """The document and the offset that a request's `textDocument` and `position` name."""
        document = self.document(params.text_document.uri)
        return document, document.text.offset(params.position)

    def workspace_edit(self, document: Document, edits: Iterable[TextEdit]) -> types.WorkspaceEdit:
        converted = document.text_edits(in_few_edits(document.text.string, edits))
        if not self.client_has("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={document.uri: converted})
        identifier = types.OptionalVersionedTextDocumentIdentifier(uri=document.uri, version=document.version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(identifier, converted)])

    def markup(self, markdown: str, formats: str) -> types.MarkupContent:
        """`formats` is the capability that lists what the client can show there."""
        if types.MarkupKind.Markdown in (self.client_has(formats) or ()):
            return types.MarkupContent(types.MarkupKind.Markdown, markdown)
        return types.MarkupContent(types.MarkupKind.PlainText, plain_text(markdown))

    def tell_once(self, error: str) -> None:
        if error not in self.told:
            self.told.add(error)
            self.tell(error, types.MessageType.Error)

    def tell(self, message: str, level: types.MessageType = types.MessageType.Warning) -> None:
        # Some editors turn `[text](target)` in a message into a link that can run a command.
        self.window_show_message(types.ShowMessageParams(level, message.replace("](", "] (")))

    @asynccontextmanager
    async def showing_progress(
        self, title: str, token: types.ProgressToken | None = None, *, is_cancellable: bool = False
    ) -> AsyncIterator[Progress]:
        """Unless the client has sent a `token`, other messages are handled on the way in."""
        bars = self.work_done_progress
        if token is None and self.client_has("window.work_done_progress"):
            with suppress(JsonRpcException):
                await bars.create_async(made := str(uuid4()))
                token = made
        if token is None:
            yield Progress(lambda message: None, Future())
            return
        bars.begin(token, types.WorkDoneProgressBegin(title, cancellable=is_cancellable))
        try:
            yield Progress(
                lambda message: bars.report(token, types.WorkDoneProgressReport(message=message)),
                bars.tokens[token],
            )
        finally:
            bars.end(token, types.WorkDoneProgressEnd())


Run = Callable[[Server, Any], Any]


class Handler(NamedTuple):
    name: str
    run: Run
    options: object = None
    is_command: bool = False
    stops_for_edits: bool = False
    is_for_logs: bool = False


def handles(
    method: str, options: object = None, *, stops_for_edits: bool = False
) -> Callable[[Run], Handler]:
    """Marks a function of the server and the message's parameters, for the factory to find.

    Any request stops if it is cancelled. One whose answer is of no use after an edit also `stops_for_edits`,
    and lets the diagnostics go first.
    """
    return lambda run: Handler(method, run, options, stops_for_edits=stops_for_edits)


def command(name: str) -> Callable[[Run], Handler]:
    """Likewise for a command, which takes one object."""
    return lambda run: Handler(name, run, is_command=True)


def in_logs(name: str) -> Callable[[Run], Handler]:
    """Marks what takes the place of a method's or a command's handler when the document is a pass log."""
    return lambda run: Handler(name, run, is_for_logs=True)
