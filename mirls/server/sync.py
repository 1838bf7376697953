"""Keeps up with the editor's text."""

from lsprotocol import types

from mirls.server.configuration import configure, reconfigure, show_faults
from mirls.server.core import Server, handles
from mirls.server.diagnostics import publish_soon
from mirls.server.documents import Document
from mirls.server.text import Text


@handles(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    document = Document(item.uri, item.version, Text.of(item.text, server.encoding))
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
    server.documents.pop(params.text_document.uri, None)
    server.collector.note_closed_document()
    show_faults(server)
    publish_soon(server, params.text_document.uri)
