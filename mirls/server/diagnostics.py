"""Diagnostics, pushed and pulled."""

import asyncio
import logging
from collections.abc import Iterable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext, suppress
from contextvars import Context

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mirls.linter import Finding
from mirls.server.core import Server, handles
from mirls.server.documents import Document
from mirls.server.interruption import Outdated, pause, pausing_for
from mirls_backend.engine.documents import Interrupted
from mirls_backend.ide.faded import faded
from mirls_backend.tables import TablesError

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Hint,
}
_PATIENCE = 2
_OPTIONS = types.DiagnosticOptions(
    inter_file_dependencies=False, workspace_diagnostics=False, identifier="mirls"
)


@handles(types.TEXT_DOCUMENT_DIAGNOSTIC, _OPTIONS)
async def pull(server: Server, params: types.DocumentDiagnosticParams) -> types.DocumentDiagnosticReport:
    document = server.document(params.text_document.uri)
    if task := asyncio.current_task():
        server.pulls[task] = document.uri
        task.add_done_callback(server.pulls.pop)
    try:
        async with _progress(server, document):
            # Of the pulls that have queued up, only the last is worth starting, however overdue they are.
            with server.stopping_for_edits(document.uri), _counting_interruption(document):
                pause()
            return types.RelatedFullDocumentDiagnosticReport(_own(server, document))
    except Outdated as reason:
        again = types.DiagnosticServerCancellationData(retrigger_request=True)
        raise JsonRpcException(str(reason), types.LSPErrorCodes.ServerCancelled.value, again) from None


async def after_diagnostics(server: Server, uri: str) -> None:
    """Waits for those that are due, even if they were asked for just after the running request."""
    await asyncio.sleep(0)
    due = [task for task, pulled in server.pulls.items() if pulled == uri]
    if due := due + ([server.unpublished[uri]] if uri in server.unpublished else []):
        await asyncio.wait(due)


def publish_soon(server: Server, uri: str) -> None:
    """Publishes once the messages that have already arrived are handled, so that edits merge."""
    # The task has a context of its own: cancelling the request that led to it must not stop it.
    if uri not in server.unpublished:
        server.unpublished[uri] = asyncio.create_task(_publish(server, uri), context=Context())


def refresh(server: Server, documents: Iterable[Document]) -> None:
    """For a change that the editor knows nothing of."""
    for document in documents:
        publish_soon(server, document.uri)
    if server.protocol.client_pulls():
        server.workspace_diagnostic_refresh(None)


async def _publish(server: Server, uri: str) -> None:
    """A client that pulls is pushed only what tools have said, which it would not know to ask for."""
    pulls = server.protocol.client_pulls()
    try:
        async with _progress(server, None if pulls else server.documents.get(uri)):
            found = await _newest(server, uri, has_own=not pulls)
            if found or not pulls or uri in server.has_pushed:
                version = server.documents[uri].version if uri in server.documents else None
                server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))
            (server.has_pushed.add if found else server.has_pushed.discard)(uri)
    except TablesError as problem:
        server.tell_once(str(problem))
    except Exception:
        logging.exception("mirls could not check %s", uri)
    finally:
        del server.unpublished[uri]


async def _newest(server: Server, uri: str, *, has_own: bool) -> list[types.Diagnostic]:
    while True:
        await server.arrivals.catch_up()
        document = server.documents.get(uri)
        if document is None:
            return []
        with suppress(Outdated):
            pushed = _of_llc(document) + document.test_failures + document.found_in_background
            return pushed + (_own(server, document) if has_own else [])


def _progress(server: Server, document: Document | None) -> AbstractAsyncContextManager[object]:
    return server.showing_progress("Checking") if document and document.is_slow else nullcontext()


def _own(server: Server, document: Document) -> list[types.Diagnostic]:
    """One who types faster than the checks run must still see findings, so not every run can be stopped."""
    if document.is_log:
        return []
    stopping = server.stopping_for_edits(document.uri) if document.given_up < _PATIENCE else pausing_for()
    with stopping, _counting_interruption(document):
        found = _findings_and_faded(server, document)
    document.given_up = 0
    return found


@contextmanager
def _counting_interruption(document: Document) -> Iterator[None]:
    try:
        yield
    except Interrupted:
        document.given_up += 1
        raise


def _findings_and_faded(server: Server, document: Document) -> list[types.Diagnostic]:
    found = [converted(document, finding) for finding in document.findings]
    tags = server.client_has("text_document.publish_diagnostics.tag_support.value_set") or ()
    if types.DiagnosticTag.Unnecessary in tags and not document.settings.is_excluded:
        found += (
            types.Diagnostic(
                document.text.range(span),
                message,
                types.DiagnosticSeverity.Hint,
                source="mirls",
                tags=[types.DiagnosticTag.Unnecessary],
            )
            for span, message in faded(document.analysis)
        )
    return found


def _of_llc(document: Document) -> list[types.Diagnostic]:
    return [
        types.Diagnostic(document.text.range(span), message, types.DiagnosticSeverity.Error, source="llc")
        for span, message in document.llc_complaints
    ]


def converted(document: Document, finding: Finding) -> types.Diagnostic:
    diagnostic, severity, is_expected = finding
    is_excused = is_expected and severity != "hint"
    message = diagnostic.message + (" (expected: this test is meant to fail)" if is_excused else "")
    related = [
        types.DiagnosticRelatedInformation(document.location(span), words)
        for span, words in diagnostic.related
    ]
    return types.Diagnostic(
        range=document.text.range(diagnostic.span),
        message=message + (f"\nhelp: {diagnostic.help}" if diagnostic.help else ""),
        severity=types.DiagnosticSeverity.Information if is_excused else _SEVERITIES[severity],
        code=diagnostic.rule.name,
        source="mirls",
        related_information=related or None,
    )
