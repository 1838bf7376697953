"""What is the user's to put right, and so gets one line and no traceback."""

from collections.abc import Iterable

from mirls_backend.model.spelling import one_of, similar_names


class UserError(Exception):
    """The message is whole: it names the file, and the line if there is one."""


def suggestion(written: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name; empty if nothing is like it."""
    names = similar_names(written, known)
    return f"; did you mean {one_of(names)}?" if names else ""


def describe(path: str, problem: OSError) -> str:
    return f"{path}: {(problem.strerror or str(problem)).lower()}"
