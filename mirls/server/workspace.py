"""The files in the editor's folders. Walking a whole LLVM tree is slow, so it is done in a thread."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types

from mirls.batch.files import read_source
from mirls.errors import UserError
from mirls.server.text import Text
from mirls_backend.ide.outline import function_names

_FRESH_SECONDS = 30


class WorkspaceFiles:
    def __init__(self) -> None:
        self._roots: list[str] = []
        self._paths: list[Path] = []
        self._expiry = 0.0
        self._functions: dict[Path, tuple[int, list[tuple[str, types.Range]]]] = {}

    def is_listed(self, roots: list[str]) -> bool:
        return roots == self._roots and time.monotonic() < self._expiry

    def paths(self, roots: list[str], suffix: str) -> list[Path]:
        if not self.is_listed(roots):
            self._paths = sorted({path for root in roots for path in _walk(root)})
            self._roots, self._expiry = roots, time.monotonic() + _FRESH_SECONDS
        return [path for path in self._paths if path.suffix == suffix]

    def functions(self, roots: list[str], encoding: str) -> list[tuple[Path, str, types.Range]]:
        """A file is read again only when it has changed."""
        known = {}
        for path in self.paths(roots, ".mir"):
            try:
                stamp = path.stat().st_mtime_ns
            except OSError:
                continue
            earlier = self._functions.get(path)
            known[path] = (
                earlier if earlier and earlier[0] == stamp else (stamp, _functions_in(path, encoding))
            )
        self._functions = known
        return [(path, name, place) for path, (_, functions) in known.items() for name, place in functions]


def read(path: Path) -> str:
    """Empty for a file that cannot be read."""
    try:
        return read_source(str(path)).text
    except UserError:
        return ""


def _functions_in(path: Path, encoding: str) -> list[tuple[str, types.Range]]:
    text, found = read(path), []
    line = done = 0
    for name, span in function_names(text):
        line, done = line + text.count("\n", done, span.start), span.start
        start = text.rfind("\n", 0, span.start) + 1
        within = Text.of(text[start : span.end], encoding).range(span.shifted(-start))
        within.start.line = within.end.line = line
        found.append((name, within))
    return found


def _walk(root: str) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        paths = (Path(folder, name) for name in names if name.endswith((".mir", ".td")))
        yield from filter(os.path.isfile, paths)
