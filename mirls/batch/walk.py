"""The `.mir` files in a folder, less those that Git ignores."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from mirls.batch.files import describe

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class _IgnoreFile(NamedTuple):
    folder: str
    """Absolute, with a separator at its end."""
    patterns: "GitIgnoreSpec"

    def verdict(self, path: str) -> bool | None:
        return self.patterns.check_file(path.removeprefix(self.folder)).include


def mir_files(root: str, is_excluded: Callable[[str], bool], problems: list[str]) -> Iterator[str]:
    """Links to folders are not followed, so they cannot loop. `is_excluded` is asked of folders."""
    pending = [(root, _ignore_files_above(os.path.abspath(root)))]
    while pending:
        folder, ignore_files = pending.pop()
        absolute = os.path.abspath(folder)
        ignore_files = [*_ignore_file_in(absolute), *ignore_files]
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError as problem:
            problems.append(describe(folder, problem))
            continue
        for entry in entries:
            path, full = entry.name if folder == "." else entry.path, os.path.join(absolute, entry.name)
            if entry.is_dir(follow_symlinks=False):
                if not (entry.name == ".git" or _is_ignored(f"{full}/", ignore_files) or is_excluded(path)):
                    pending.append((path, ignore_files))
            elif (
                entry.name.endswith(".mir")
                and _is_worth_opening(entry)
                and not _is_ignored(full, ignore_files)
            ):
                yield path


def _is_worth_opening(entry: os.DirEntry[str]) -> bool:
    """A pipe would block, and a dangling `.#name` is Emacs's lock; any other broken link is reported."""
    return os.path.isfile(entry) or not (os.path.exists(entry) or entry.name.startswith(".#"))


def _is_ignored(path: str, nearest_first: list[_IgnoreFile]) -> bool:
    verdicts = (ignore_file.verdict(path) for ignore_file in nearest_first)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _ignore_files_above(root: str) -> list[_IgnoreFile]:
    """Up to the top of the repository. They do not count for a folder that they ignore and the user names."""
    found: list[_IgnoreFile] = []
    folder = root
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return []
        found += _ignore_file_in(folder)
    return [] if _is_ignored(f"{root}/", found) else found


def _ignore_file_in(folder: str) -> list[_IgnoreFile]:
    path = os.path.join(folder, ".gitignore")
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return []
    from pathspec import GitIgnoreSpec

    patterns = GitIgnoreSpec.from_lines([], backend="simple")
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        for line in file.read().splitlines():
            # Git passes over a malformed pattern too.
            with suppress(ValueError, re.error):
                patterns += GitIgnoreSpec.from_lines([line], backend="simple")
    return [_IgnoreFile(os.path.join(folder, ""), patterns)]
