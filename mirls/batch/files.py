"""Reads a user's file, and replaces it so that nothing but its text changes."""

import codecs
import os
import sys
from typing import NamedTuple

from mirls.errors import UserError
from mirls_backend.engine.screening import MAX_FILE_SIZE, too_large_message


class Source(NamedTuple):
    text: str
    """With the file's own line ends."""
    mark: str
    """The byte-order mark before the text, if there is one."""


def read_source(path: str) -> Source:
    try:
        with open(path, "rb") as file:
            # A bounded read reserves its whole bound, so it is kept for pipes and what is too large.
            is_small = 0 < os.fstat(file.fileno()).st_size <= MAX_FILE_SIZE
            return _decode(file.read(-1 if is_small else MAX_FILE_SIZE + 1), path)
    except OSError as problem:
        raise UserError(describe(path, problem)) from None


def read_standard_input(name: str) -> Source:
    return _decode(sys.stdin.buffer.read(MAX_FILE_SIZE + 1), name)


def describe(path: str, problem: OSError) -> str:
    return f"{path}: {(problem.strerror or str(problem)).lower()}"


def _decode(data: bytes, name: str) -> Source:
    if len(data) > MAX_FILE_SIZE:
        raise UserError(f"{name}: {too_large_message()}")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        raise UserError(f"{name}: this is UTF-16 or UTF-32 text, which llc cannot read; save it as UTF-8")
    if b"\0" in data:
        raise UserError(f"{name}: this is not text, or is UTF-16: it has zero bytes; MIR is UTF-8 text")
    try:
        text = data.decode()
    except UnicodeDecodeError as problem:
        line, byte = data.count(b"\n", 0, problem.start) + 1, data[problem.start]
        raise UserError(f"{name}:{line}: byte {byte:#x} is not UTF-8; save the file as UTF-8") from None
    return Source(text[1:], text[0]) if text.startswith("\ufeff") else Source(text, "")


def replace_file(path: str, text: str) -> None:
    """All or nothing, with the same mode. Through a symbolic link it replaces the file that is linked to."""
    import shutil
    import tempfile

    real = os.path.realpath(path)
    try:
        if os.path.exists(real) and not (os.path.isfile(real) and os.access(real, os.W_OK)):
            raise UserError(f"{path}: not a writable file, so it is left as it is")
        with tempfile.TemporaryDirectory(prefix=".mirls-", dir=os.path.dirname(real)) as folder:
            draft = os.path.join(folder, "draft")
            with open(draft, "wb") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
            if os.path.exists(real):
                shutil.copymode(real, draft)
            os.replace(draft, real)
    except OSError as problem:
        raise UserError(f"{describe(path, problem)}, so it is not written") from None
