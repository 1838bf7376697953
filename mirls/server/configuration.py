"""Gives each document the settings that hold for it."""

from collections.abc import Iterable

from pygls.uris import to_fs_path

from mirls.errors import UserError
from mirls.server.core import Server
from mirls.server.diagnostics import refresh
from mirls.server.documents import Document
from mirls.server.settings import combined
from mirls.settings import Settings, SettingsFinder


def configure(server: Server, document: Document) -> bool:
    """Reads `mirls.toml` anew, and tells whether anything changed. An untitled document uses the root's."""
    path = to_fs_path(document.uri) or (
        server.workspace.root_path and f"{server.workspace.root_path}/untitled.mir"
    )
    # Without its own tables a document would be taken for another target, so the last good ones stay.
    project = document.settings if document.settings.options.tables_folder else Settings()
    try:
        project = SettingsFinder().settings_for(path) if path else Settings()
    except UserError as problem:
        server.tell_once(str(problem))
    settings = project._replace(options=combined(project.options, server.settings.defaults, document.chosen))
    if settings == document.settings:
        return False
    document.configure(settings)
    return True


def reconfigure(server: Server, documents: Iterable[Document]) -> None:
    changed = [document for document in documents if configure(server, document)]
    if changed:
        refresh(server, changed)
        if server.client_has("workspace.semantic_tokens.refresh_support"):
            server.workspace_semantic_tokens_refresh(None)
        if server.client_has("workspace.inlay_hint.refresh_support"):
            server.workspace_inlay_hint_refresh(None)
