"""Starting, settings, and stopping."""

from contextlib import suppress
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mirls.server.configuration import reconfigure
from mirls.server.core import Server, handles
from mirls.server.settings import SECTION, read_editor_settings
from mirls.settings import FILE_NAME
from mirls_backend.tables.table_set import DESCRIPTION_SUFFIX


@handles(types.INITIALIZE)
def initialize(server: Server, params: types.InitializeParams) -> None:
    server.initial_options = _section(params.initialization_options)
    _take_settings(server, None)


@handles(types.INITIALIZED)
async def initialized(server: Server, _: types.InitializedParams) -> None:
    await _ask_for_settings(server, None)
    registrations = []
    if server.client_has("workspace.did_change_watched_files.dynamic_registration"):
        watchers = types.DidChangeWatchedFilesRegistrationOptions(
            [types.FileSystemWatcher(f"**/{name}") for name in (FILE_NAME, f"*{DESCRIPTION_SUFFIX}")]
        )
        registrations.append(types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watchers))
    if server.client_has("workspace.did_change_configuration.dynamic_registration"):
        section = {"section": SECTION}
        registrations.append(
            types.Registration("settings", types.WORKSPACE_DID_CHANGE_CONFIGURATION, section)
        )
    if registrations:
        with suppress(JsonRpcException):
            await server.client_register_capability_async(types.RegistrationParams(registrations))


@handles(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
async def settings_changed(server: Server, params: types.DidChangeConfigurationParams) -> None:
    await _ask_for_settings(server, params.settings)


@handles(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def files_changed(server: Server, _: types.DidChangeWatchedFilesParams) -> None:
    reconfigure(server, server.documents.values())


@handles(types.SHUTDOWN)
def shut_down(server: Server, _: None) -> None:
    server.is_shut_down = True


@handles(types.EXIT)
def leave(server: Server, _: None) -> None:
    server.has_exited = True


async def _ask_for_settings(server: Server, pushed: object) -> None:
    asked = None
    if server.client_has("workspace.configuration"):
        with suppress(JsonRpcException):
            request = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
            asked = next(iter(await server.workspace_configuration_async(request) or ()), None)
    _take_settings(server, asked or pushed)
    reconfigure(server, server.documents.values())


def _take_settings(server: Server, given: object) -> None:
    server.settings = read_editor_settings(server.initial_options | _section(given), server.settings)


def _section(given: object) -> dict[str, Any]:
    """Editors send the section, or an object that holds it."""
    section = given.get(SECTION, given) if isinstance(given, dict) else None
    return section if isinstance(section, dict) else {}
