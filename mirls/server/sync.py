"""Keeps up with the editor's text."""

from lsprotocol import types

from mirls.server.configuration import configure, reconfigure, show_faults
from mirls.server.core import Server, handles
from mirls.server.diagnostics import publish_soon
from mirls.server.documents import Document
from mirls.server.logs.document import LANGUAGES, LogDocument
from mirls.server.text import Text


@handles(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    opened = item.uri, item.version, Text.of(item.text, server.encoding)
    document = LogDocument(server, *opened) if item.language_id in LANGUAGES else Document(*opened)
    _close(server, item.uri)
    server.documents[item.uri] = document
    configure(server, document)
    show_faults(server)
    publish_soon(server, item.uri)


@handles(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    document = server.document(params.text_document.uri)
    document.change(params.text_document.version, params.content_changes)
    publish_soon(server, document.uri)


@handles(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(server: Server, _: types.DidSaveTextDocumentParams) -> None:
    """For editors that do not watch `mirls.toml` and target descriptions."""
    reconfigure(server, server.documents.values())


@handles(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    _close(server, params.text_document.uri)
    server.collector.note_closed_document()
    show_faults(server)
    publish_soon(server, params.text_document.uri)


def _close(server: Server, uri: str) -> None:
    if document := server.documents.pop(uri, None):
        document.close()
