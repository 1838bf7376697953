"""The files of some kinds in a folder, less those that git ignores."""

import os
from collections.abc import Callable, Iterator

from mirls.batch.git import ignoring_in
from mirls.errors import describe


def files_in(
    root: str, suffixes: tuple[str, ...], is_excluded: Callable[[str], bool], problems: list[str]
) -> Iterator[str]:
    """Links to folders are not followed, so they cannot loop. `is_excluded` is asked of folders."""
    real_root = os.path.realpath(root)
    pending = [(root, real_root, ignoring_in(real_root))]
    while pending:
        folder, real_folder, ignoring = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError as problem:
            problems.append(describe(folder, problem))
            continue
        for entry in entries:
            path, real = entry.name if folder == "." else entry.path, os.path.join(real_folder, entry.name)
            if entry.is_dir(follow_symlinks=False):
                if not (entry.name == ".git" or is_excluded(path) or ignoring.ignores(real, is_folder=True)):
                    pending.append((path, real, ignoring.inside(real)))
            elif (
                entry.name.endswith(suffixes)
                and _is_worth_opening(entry)
                and not ignoring.ignores(real, is_folder=False)
            ):
                yield path


def _is_worth_opening(entry: os.DirEntry[str]) -> bool:
    """A pipe would block, and a dangling `.#name` is Emacs's lock; any other broken link is reported."""
    is_file = entry.is_file(follow_symlinks=False) or os.path.isfile(entry)
    return is_file or not (os.path.exists(entry) or entry.name.startswith(".#"))
