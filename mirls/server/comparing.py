"""The command that compares a document with another version of it."""

from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from mirls.server.core import Server, command
from mirls.server.interruption import pause


@command("mirls.diff")
def diff(server: Server, argument: dict[str, Any]) -> dict[str, Any]:
    from mirls_backend.compare import compare_files, render

    document = server.document(str(argument.get("uri")))
    text, uri, function = (argument.get(key) for key in ("oldText", "oldUri", "function"))
    if isinstance(text, str) == isinstance(uri, str):
        raise JsonRpcInvalidParams("mirls.diff needs either `oldText` or `oldUri`")
    old_text = text.removeprefix("\ufeff") if isinstance(text, str) else server.document(str(uri)).text.string
    changes = compare_files(document.spare_engine().analyze(old_text, pause=pause), document.analysis)
    changes = [change for change in changes if function in (None, change.function)]
    return {
        "version": document.version,
        "changes": [change.as_json() for change in changes],
        "text": render(changes),
    }
