"""Changes a `mirls.toml`, leaving its comments and layout alone."""

import re
import tomllib
from pathlib import Path

from mirls.errors import UserError
from mirls.writing import Change, contents_of, write_all

_VERSION = re.compile(r"^(\ufeff?[ \t]*['\"]?llvm-version['\"]?[ \t]*=[ \t]*)\w+", re.MULTILINE)


def write_llvm_version(path: Path, version: int) -> None:
    """Sets the top-level key, and makes the file if there is none."""
    old = contents_of(str(path))
    try:
        text = (old or b"").decode()
        before = _values(text)
        if "llvm-version" in before:
            text = _VERSION.sub(rf"\g<1>{version}", text, count=1)
        else:
            start = int(text.startswith("\ufeff"))
            line = f"llvm-version = {version}" + ("\r\n" if "\r\n" in text else "\n")
            text = text[:start] + line + text[start:]
        if "tables" in before or _values(text) != before | {"llvm-version": version}:
            raise UserError(f"cannot set `llvm-version` in {path}; change it by hand")
    except ValueError:
        raise UserError(f"cannot change {path}: it is not valid TOML") from None
    write_all([Change(str(path), old, text.encode())])


def _values(text: str) -> dict[str, object]:
    return tomllib.loads(text.removeprefix("\ufeff"))
