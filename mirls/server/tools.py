"""What the commands that run a test's tools have in common."""

import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.uris import to_fs_path

from mirls.errors import UserError
from mirls.server.commands import Json
from mirls.server.core import Server
from mirls.server.documents import Document
from mirls.server.llc import llc_of

if TYPE_CHECKING:
    from mirls.running.tools import Tools

_SETTINGS = {"`--bin`": "the setting mirls.toolsPath", "`--script`": "the setting mirls.updateScript"}


def is_quiet(argument: Json) -> bool:
    """Whether the client shows the result itself."""
    return argument.get("quiet") is True


@asynccontextmanager
async def working(server: Server, argument: Json, title: str) -> AsyncIterator[None]:
    """Shows progress too."""
    with running_tools(server):
        async with nullcontext() if is_quiet(argument) else server.showing_progress(title):
            yield


@contextmanager
def running_tools(server: Server) -> Iterator[None]:
    """Needs trust, and gives advice in the editor's terms."""
    server.require_trust()
    try:
        yield
    except UserError as problem:
        raise UserError(advised(problem)) from None


def advised(problem: UserError) -> str:
    """Its message, with the editor's settings in place of flags."""
    message = str(problem)
    for flag, setting in _SETTINGS.items():
        message = message.replace(flag, setting)
    return message


async def show_text(server: Server, name: str, text: str) -> None:
    """In a temporary file of that name, if the client can open one."""
    if server.client_has("window.show_document.support"):
        file = Path(_folder().name, name)
        file.write_text(text, encoding="utf-8", errors="replace")
        await server.window_show_document_async(types.ShowDocumentParams(file.as_uri()))


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    """It goes when the server ends."""
    return tempfile.TemporaryDirectory(prefix="mirls-")


def path_of(server: Server, document: Document) -> str:
    """An untitled document is taken to be at the top of the workspace."""
    root = server.workspace.root_path or os.path.expanduser("~")
    return to_fs_path(document.uri) or os.path.join(root, "untitled.mir")


def resolved(server: Server, setting: str, path: str) -> str:
    """A relative path starts at the workspace's folder that holds the test."""
    setting = os.path.expanduser(setting)
    if not setting or os.path.isabs(setting):
        return setting
    roots = (to_fs_path(folder.uri) or "" for folder in server.workspace.folders.values())
    around = [root for root in roots if root and path.startswith(os.path.join(root, ""))]
    root = max(around, key=len, default=server.workspace.root_path)
    if not root:
        raise UserError(f"{setting} is a relative path, and no folder is open")
    return os.path.join(root, setting)


def tools_for(server: Server, document: Document, llvm_version: int = 0) -> "Tools":
    from mirls.running.checkout import build_of, checkout_around
    from mirls.running.tools import find_tools, tools_beside

    path, settings = path_of(server, document), server.settings
    folder = resolved(server, settings.tools_path, path) or document.settings.tools_folder
    if settings.llc_path and not (folder or ((checkout := checkout_around(path)) and build_of(checkout))):
        return tools_beside(llc_of(settings.llc_path))
    return find_tools(path, folder, document.settings.options.llvm_version or llvm_version)
