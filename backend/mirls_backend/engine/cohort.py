"""Takes several small documents through each stage of their check together.

The code of a whole check is larger than a CPU's cache, and that of one stage is not.
"""

from collections.abc import Iterator

from mirls_backend.engine.documents import CheckedDocument, Context, check_in_stages
from mirls_grammar.documents import Document

_MOST_CHARACTERS = 30_000
"""Beyond this the functions themselves would fill the cache."""


class Cohort:
    def __init__(self, *, keeps_functions: bool) -> None:
        self._keeps_functions = keeps_functions
        self._members: list[tuple[CheckedDocument, Iterator[None]]] = []
        self._size = 0

    def start(self, document: Document, context: Context) -> CheckedDocument:
        """The result has its name at once, and the rest after `finish`."""
        if self._size + len(document.text) > _MOST_CHARACTERS:
            self.finish()
        checked = CheckedDocument(document.text)
        stages = check_in_stages(document, context, checked)
        if _advance(stages):
            self._members.append((checked, stages))
            self._size += len(document.text)
        return checked

    def finish(self) -> None:
        unfinished = [stages for _, stages in self._members]
        while unfinished:
            unfinished = [*filter(_advance, unfinished)]
        for checked, _ in self._members:
            if checked.function and not self._keeps_functions:
                checked.function.discard()
                checked.function = None
        self._members, self._size = [], 0


def _advance(stages: Iterator[None]) -> bool:
    """Runs one stage, and tells whether there is another."""
    return next(stages, False) is None
