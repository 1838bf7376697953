"""After a rewrite a pass may make anything of the function, so its checks are left for an update script."""

from collections.abc import Iterable

from mirls_backend.source.file_check import Check, TestedFile, checks_about
from mirls_backend.source.text_edits import TextEdit


def doubts_about(file: TestedFile, edits: Iterable[TextEdit]) -> list[str]:
    """One for each function that they change, if its code is checked."""
    placed = (file.function_at(edit.span.start) for edit in edits) if file.harness.file_checks else ()
    return [
        f"the code of `{source.function.name}` has changed"
        for base, source in dict.fromkeys(filter(None, placed))
        if checks_of_code(file, base)
    ]


def checks_of_code(file: TestedFile, base: int) -> list[Check]:
    """Those that may be about the function at `base`, and do more than find it."""
    return [check for check in checks_about(file, base) if not check.heading]
