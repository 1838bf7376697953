"""Digests of the files that decide every result: mirls itself, and imported tables and descriptions."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import file_digest, sha256
from importlib.machinery import PathFinder

import mirls
import mirls_backend
import mirls_grammar
from mirls.cache.store import Store
from mirls_backend.tables.storage import SUFFIX
from mirls_backend.tables.table_set import is_description

SETTLING_NS = 2_000_000_000
"""A file system's clock may tick this slowly, so a younger file can change again and keep its times."""

_File = tuple[str, str]
"""A name that is the same wherever the file is installed, and its path."""
_Stamp = tuple[str, str, int, int, int, int]


class Sources:
    """The digest is of the contents, so it outlives a reinstall. They are read only when a status changes."""

    def __init__(self, files: Callable[[], Iterator[_File]], store: Store, started_ns: int) -> None:
        """Raises `OSError`."""
        self._files = files
        self._stamps = self._stamps_now()
        newest = max((max(stamp[-2:]) for stamp in self._stamps), default=0)
        self._is_settled = newest < started_ns - SETTLING_NS
        key = sha256(ascii(self._stamps).encode()).hexdigest()
        known = store.get(key)
        self.digest = known or self._digest_of_contents()
        if not known and self.are_steady():
            store.put({key: self.digest})

    def are_steady(self) -> bool:
        """Whether all that this run has loaded of them, early or late, is what the digest is of."""
        with suppress(OSError):
            return self._is_settled and self._stamps_now() == self._stamps
        return False

    def _stamps_now(self) -> list[_Stamp]:
        statuses = ((name, path, os.stat(path)) for name, path in sorted(self._files()))
        return [
            (name, path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            for name, path, status in statuses
        ]

    def _digest_of_contents(self) -> bytes:
        digest = sha256()
        for name, path, *_ in self._stamps:
            with open(path, "rb") as file:
                digest.update(ascii(name).encode() + file_digest(file, sha256).digest())
        return digest.digest()


def program_files() -> Iterator[_File]:
    for package in (mirls, mirls_backend, mirls_grammar):
        yield from _files_under(package.__name__, package.__path__[0])
    # It chooses the names that messages suggest, and this file of it holds its version.
    if (library := PathFinder.find_spec("rapidfuzz")) and library.origin:
        yield library.name, library.origin


def table_files(folder: str) -> Iterator[_File]:
    for name in os.listdir(folder):
        if name.endswith(SUFFIX) or is_description(name):
            yield name, os.path.join(folder, name)


def _files_under(name: str, folder: str) -> Iterator[_File]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name == "__pycache__" or entry.name.startswith("."):
                continue
            if entry.is_dir():
                yield from _files_under(f"{name}/{entry.name}", entry.path)
            else:
                yield f"{name}/{entry.name}", entry.path
