"""Diagnostics, pushed and pulled."""

import asyncio

from lsprotocol import types

from mirls.server.core import Server
from mirls.server.documents import Document
from mirls_backend.diagnostics import Diagnostic

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Hint,
}


def publish_soon(server: Server, uri: str) -> None:
    """Publishes once the messages that have already arrived are handled, so that edits merge."""
    if uri not in server.unpublished:
        server.unpublished.add(uri)
        asyncio.get_running_loop().call_soon(_publish, server, uri)


def _publish(server: Server, uri: str) -> None:
    server.unpublished.discard(uri)
    document = server.documents.get(uri)
    found = [converted(document, each) for each in document.analysis.diagnostics] if document else []
    version = document.version if document else None
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))


def converted(document: Document, diagnostic: Diagnostic) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(document.location(span), message)
        for span, message in diagnostic.related
    ]
    return types.Diagnostic(
        range=document.text.range(diagnostic.span),
        message=diagnostic.message + (f"\nhelp: {diagnostic.help}" if diagnostic.help else ""),
        severity=_SEVERITIES[diagnostic.rule.severity],
        code=diagnostic.rule.name,
        source="mirls",
        related_information=related or None,
    )
