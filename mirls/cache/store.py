"""Bytes on disk by key: private, bounded, and never the cause of a failure.

A value is one file, put in place whole, so runs need no lock. It has a checksum, so damage is a miss.
"""

import os
import sys
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256

SHARD_BYTES = 512 * 1024
"""There are 256 shards, each a folder that is trimmed by itself, so no run has to list the whole cache."""
_BLOCK_BYTES = 4096
_CHECKSUM_BYTES = 16
_LATELY_SECONDS = 600
"""A value's time tells when it was last used, to within this."""


def cache_folder() -> str:
    """Not absolute if the user has no home."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(base):
        if sys.platform == "win32":
            base = os.environ.get("LOCALAPPDATA", "")
        else:
            base = os.path.expanduser("~/Library/Caches" if sys.platform == "darwin" else "~/.cache")
    return os.path.join(base, "mirls", "results")


class Store:
    """A key is a digest in hexadecimal."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def get(self, key: str) -> bytes | None:
        path = self._path(key)
        try:
            with open(path, "rb", buffering=0) as file:
                status = os.fstat(file.fileno())
                stored = file.read(min(status.st_size, SHARD_BYTES))
        except OSError:
            return None
        packed = stored[_CHECKSUM_BYTES:]
        if stored[:_CHECKSUM_BYTES] != _checksum(key, packed):
            return None
        if abs(time.time() - status.st_mtime) > _LATELY_SECONDS:
            with suppress(OSError):
                os.utime(path)
        return zlib.decompress(packed)

    def put(self, values: Mapping[str, bytes]) -> None:
        for key, value in values.items():
            packed = zlib.compress(value, 1)
            if len(packed) + _CHECKSUM_BYTES <= SHARD_BYTES:
                with suppress(OSError):
                    _write(self._path(key), _checksum(key, packed) + packed)
        for shard in {os.path.dirname(self._path(key)) for key in values}:
            with suppress(OSError):
                _trim(shard)

    def _path(self, key: str) -> str:
        return f"{self._folder}{os.sep}{key[:2]}{os.sep}{key[2:]}"


def open_store(folder: str) -> Store | None:
    """None unless the folder is the user's alone: results quote their files, and are believed."""
    if not os.path.isabs(folder):
        return None
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        if sys.platform != "win32":
            status = os.stat(folder)
            if status.st_uid != os.geteuid():
                return None
            if status.st_mode & 0o077:
                os.chmod(folder, status.st_mode & 0o700)
    except OSError:
        return None
    return Store(folder)


def _checksum(key: str, packed: bytes) -> bytes:
    return sha256(key.encode() + packed).digest()[:_CHECKSUM_BYTES]


def _write(path: str, data: bytes) -> None:
    with suppress(FileExistsError):
        os.mkdir(os.path.dirname(path), 0o700)
    draft = f"{path}.{os.urandom(6).hex()}"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
        os.replace(draft, path)
    except OSError:
        os.unlink(draft)
        raise


def _trim(shard: str) -> None:
    """Removes what was used longest ago. A draft that a killed run left goes the same way."""
    files = []
    for name in os.listdir(shard):
        with suppress(OSError):
            status = os.lstat(path := os.path.join(shard, name))
            files.append((status.st_mtime_ns, status.st_size, path))
    room = SHARD_BYTES
    for _, size, path in sorted(files, reverse=True):
        room -= max(size + -size % _BLOCK_BYTES, _BLOCK_BYTES)
        if room < 0:
            with suppress(OSError):
                os.unlink(path)
