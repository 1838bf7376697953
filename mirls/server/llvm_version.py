"""The other answer to an error that is only a matter of version: choosing that version for the project."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path

from mirls.errors import UserError
from mirls.linter import Finding
from mirls.server.configuration import reconfigure
from mirls.server.core import Server, command
from mirls.server.diagnostics import converted
from mirls.server.documents import Document
from mirls.server.settings import read_choice
from mirls.settings import FILE_NAME
from mirls.settings.writer import write_llvm_version

_COMMAND = "mirls.setLlvmVersion"


def version_actions(document: Document, findings: Iterable[Finding]) -> Iterator[types.CodeAction]:
    """Offers the version that puts most of the file's errors right, and of those the newest."""
    finding = next((each for each in findings if each.diagnostic.right_in), None)
    if finding and to_fs_path(document.uri) and not document.settings.options.tables_folder:
        version = max(
            finding.diagnostic.right_in,
            key=lambda other: (sum(other in each.diagnostic.right_in for each in document.findings), other),
        )
        title = f"Use LLVM {version}: set `llvm-version` in {FILE_NAME}"
        yield types.CodeAction(
            title,
            "quickfix.llvm-version",
            diagnostics=[converted(document, finding)],
            command=types.Command(title, _COMMAND, arguments=[{"uri": document.uri, "llvmVersion": version}]),
        )


@command(_COMMAND)
def set_llvm_version(server: Server, argument: dict[str, Any]) -> None:
    """It writes the file itself: an edit would wait unsaved in the editor, and have no effect."""
    document, version = server.document(str(argument.get("uri"))), read_choice(argument).llvm_version
    path = to_fs_path(document.uri)
    if not (version and path):
        raise UserError(f"{_COMMAND} needs an `llvmVersion`, and a document that is a file")
    file = _settings_file(Path(path), server.workspace.root_path)
    write_llvm_version(file, version)
    document.chosen = document.chosen._replace(llvm_version=0)
    reconfigure(server, server.documents.values())
    if document.settings.options.llvm_version != version:
        server.tell(f"{file} now has `llvm-version = {version}`, but one of its overrides covers this file")


def _settings_file(path: Path, root: str | None) -> Path:
    """The one in force, or else a new one at the top of the workspace."""
    existing = (folder / FILE_NAME for folder in path.parents if (folder / FILE_NAME).is_file())
    return next(existing, (Path(root) if root and path.is_relative_to(root) else path.parent) / FILE_NAME)
