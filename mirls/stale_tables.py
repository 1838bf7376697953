"""Tells when imported tables no longer match the `.td` files that they were made from."""

import os
import zlib
from collections.abc import Iterable
from functools import cache

from mirls_backend.options import Options

_MOST_NAMED = 3


def digest_of(path: str) -> str:
    """Empty if the file cannot be read. Git changes times, and may change line ends; neither counts."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            data = file.read().replace(b"\r\n", b"\n")
    except OSError:
        return ""
    return f"{len(data)}:{zlib.crc32(data):08x}"


def changed_sources(options: Options) -> dict[str, list[str]]:
    """By target. Tables that are used away from their sources have none."""
    home, digest = os.path.realpath(options.tables_folder), cache(digest_of)
    changed = {}
    for target, stored in options.tables().sources.items():
        if os.path.isfile(os.path.join(home, stored["file"])):
            paths = ((os.path.normpath(os.path.join(home, name)), old) for name, old in stored["files"])
            changed[target] = [path for path, old in paths if digest(path) != old]
    return {target: paths for target, paths in changed.items() if paths}


def staleness_of(options: Options) -> str:
    """A sentence for the user, or nothing if the tables are up to date."""
    changed = changed_sources(options)
    if not changed:
        return ""
    names = _some(os.path.basename(path) for paths in changed.values() for path in paths)
    return (
        f"the tables of {_some(changed)} in {options.tables_folder} are out of date: they are older than "
        f"{names}; run `mirls target import --output {options.tables_folder}`"
    )


def _some(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:_MOST_NAMED]) + " and others" * (len(distinct) > _MOST_NAMED)
