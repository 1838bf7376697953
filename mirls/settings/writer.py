"""Changes a `mirls.toml`, leaving its comments and layout alone."""

import re
from pathlib import Path

from mirls.errors import UserError
from mirls.writing import Change, contents_of, write_all
from mirls_backend.toml.file import values_in

_KEY = "llvm-version"
_BYTE_ORDER_MARK = "\ufeff"
_POSSIBLE_HEADING = re.compile(r"^[ \t]*\[", re.MULTILINE)


def write_llvm_version(path: Path, version: int) -> None:
    """Sets the top-level key, and makes the file if there is none."""
    old = contents_of(str(path))
    try:
        whole = (old or b"").decode()
    except UnicodeError:
        raise UserError(f"cannot change {path}: it is not UTF-8 text") from None
    text = whole.removeprefix(_BYTE_ORDER_MARK)
    before = values_in(text)
    if before is None:
        raise UserError(f"cannot change {path}: it is not valid TOML")
    changed = _with_version(text, version)
    if "tables" in before or values_in(changed) != before | {_KEY: version}:
        raise UserError(f"cannot set `{_KEY}` in {path}; change it by hand")
    write_all([Change(str(path), old, (whole.removesuffix(text) + changed).encode())])


def _with_version(text: str, version: int) -> str:
    import tomlkit

    # tomlkit would gather `[[overrides]]` that other tables stand between, so it is given no tables.
    end = _start_of_tables(text)
    top = tomlkit.parse(text[:end])
    if _KEY in top:
        top[_KEY] = version
        return tomlkit.dumps(top) + text[end:]
    # At the end of the keys, it would part the first table from the comment above it.
    return tomlkit.dumps({_KEY: version}).replace("\n", "\r\n" if "\r\n" in text else "\n") + text


def _start_of_tables(text: str) -> int:
    """A line inside an array or a string may start with a bracket too."""
    starts = (found.start() for found in _POSSIBLE_HEADING.finditer(text))
    return next((start for start in starts if values_in(text[:start]) is not None), len(text))
