"""Gives each document the settings that hold for it, and shows what is wrong with them."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from mirls.errors import UserError
from mirls.server.core import Server
from mirls.server.diagnostics import refresh
from mirls.server.documents import Document
from mirls.server.settings import Fault, combined
from mirls.settings import Settings, SettingsError
from mirls.stale_tables import staleness_of
from mirls_backend.tables import TablesError


def configure(server: Server, document: Document) -> bool:
    """Reads `mirls.toml` anew, and tells whether anything changed. An untitled document uses the root's."""
    path = to_fs_path(document.uri) or (
        server.workspace.root_path and f"{server.workspace.root_path}/untitled.mir"
    )
    project, problem = server.project_settings.settings_for(path) if path else (Settings(), None)
    settings = project._replace(options=combined(project.options, server.settings.defaults, document.chosen))
    faults = (*([_fault(problem)] if problem else ()), *server.settings.faults)
    if (settings, faults) == (document.settings, document.faults):
        return False
    document.configure(settings)
    document.faults = faults
    return True


def _fault(problem: UserError) -> Fault:
    if isinstance(problem, SettingsError):
        return Fault(str(problem), Path(problem.path).as_uri(), problem.line - 1, problem.problem)
    return Fault(str(problem))


def show_faults(server: Server) -> None:
    """Each is told once, and stays on its line for as long as it bears on an open document."""
    of_documents = (fault for document in server.documents.values() for fault in document.faults)
    faults, shown = dict.fromkeys((*server.settings.faults, *of_documents)), server.shown_faults
    server.shown_faults = list(faults)
    for fault in faults:
        if fault not in shown:
            server.tell(fault.message, types.MessageType.Error)
    for uri in {fault.uri for fault in faults.keys() ^ shown if fault.uri}:
        marks = [_mark(fault) for fault in faults if fault.uri == uri]
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, marks))
    _mention_stale_tables(server)


def _mention_stale_tables(server: Server) -> None:
    """Once for each import."""
    used = (document.settings.options for document in server.documents.values())
    for options in {each.tables_folder: each for each in used}.values():
        key = f"{options.tables_folder} {options.tables_stamp}"
        if options.tables_folder and key not in server.told:
            with suppress(TablesError):
                if staleness := staleness_of(options):
                    server.told.add(key)
                    server.tell(f"mirls: {staleness}")


def _mark(fault: Fault) -> types.Diagnostic:
    # A column past the end of a line means its end.
    line = types.Range(types.Position(fault.line, 0), types.Position(fault.line, 10_000))
    return types.Diagnostic(line, fault.problem, types.DiagnosticSeverity.Error, source="mirls")


def reconfigure(server: Server, documents: Iterable[Document]) -> None:
    changed = [document for document in documents if configure(server, document)]
    show_faults(server)
    if changed:
        refresh(server, changed)
        if server.client_has("workspace.semantic_tokens.refresh_support"):
            server.workspace_semantic_tokens_refresh(None)
        if server.client_has("workspace.inlay_hint.refresh_support"):
            server.workspace_inlay_hint_refresh(None)
