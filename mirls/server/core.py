"""The server's state, and how handlers are attached to it."""

import threading
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from mirls.server.documents import Document
from mirls_backend.diagnostics import TextEdit


class _Protocol(LanguageServerProtocol):
    # pygls's own copy of each document is too slow for large files, and splits lines at form feeds.
    lsp_text_document__did_open = None  # type: ignore[assignment]
    lsp_text_document__did_change = None  # type: ignore[assignment]
    lsp_text_document__did_close = None  # type: ignore[assignment]
    lsp_exit = None  # type: ignore[assignment]


class Server(LanguageServer):
    def __init__(self, version: str) -> None:
        super().__init__("mirls", version, protocol_cls=_Protocol)
        self.documents: dict[str, Document] = {}
        self.unpublished: set[str] = set()
        self.is_shut_down = False
        self.stop = threading.Event()

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.workspace.position_encoding).value

    def client_has(self, capability: str) -> Any:
        """Takes a path such as `text_document.code_action.disabled_support`."""
        return get_capability(self.client_capabilities, capability)  # type: ignore[call-overload]

    def document(self, uri: str) -> Document:
        if uri not in self.documents:
            raise JsonRpcInvalidParams(f"{uri} is not open")
        return self.documents[uri]

    def workspace_edit(self, document: Document, edits: Iterable[TextEdit]) -> types.WorkspaceEdit:
        converted = document.text_edits(edits)
        if not self.client_has("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={document.uri: converted})
        identifier = types.OptionalVersionedTextDocumentIdentifier(uri=document.uri, version=document.version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(identifier, converted)])


class Handler(NamedTuple):
    method: str
    options: object
    run: Callable[[Server, Any], Any]


def handles(method: str, options: object = None) -> Callable[[Callable[[Server, Any], Any]], Handler]:
    """Marks a function of the server and the message's parameters, for the factory to find."""
    return lambda run: Handler(method, options, run)
