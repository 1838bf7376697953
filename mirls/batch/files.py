"""Reads a user's file as text."""

import codecs
import os
import sys
from io import BufferedReader

from mirls.errors import UserError, describe
from mirls_backend.options.limits import MAX_FILE_SIZE, TOO_LARGE
from mirls_grammar.named_tuple import NamedTuple


class Source(NamedTuple):
    text: str
    """With the file's own line ends."""
    mark: str
    """The byte-order mark before the text, if there is one."""


def read_source(path: str) -> Source:
    try:
        with open(path, "rb", buffering=0) as file:
            # A bounded read reserves its whole bound, so it is kept for pipes and what is too large.
            is_small = 0 < os.fstat(file.fileno()).st_size <= MAX_FILE_SIZE
            return _decode(file.readall() if is_small else BufferedReader(file).read(MAX_FILE_SIZE + 1), path)
    except OSError as problem:
        raise UserError(describe(path, problem)) from None


def read_standard_input(name: str) -> Source:
    return _decode(sys.stdin.buffer.read(MAX_FILE_SIZE + 1), name)


def _decode(data: bytes, name: str) -> Source:
    if len(data) > MAX_FILE_SIZE:
        raise UserError(f"{name}: {TOO_LARGE}")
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
