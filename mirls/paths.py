"""Paths as they are written into reports and baselines."""

import os


def portable_path(path: str, start: str = os.curdir) -> str:
    """From `start`, with forward slashes. It is absolute if there is no way there, as to another drive."""
    try:
        path = os.path.relpath(path, start)
    except ValueError:
        path = os.path.abspath(path)
    return path.replace(os.sep, "/")
