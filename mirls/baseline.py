"""Findings that a team has accepted for now. They are known by their text, so they may move."""

import json
import os
from collections import Counter
from collections.abc import Iterable

from mirls.batch.files import read_source, replace_file
from mirls.errors import UserError
from mirls.reports.entries import Entry
from mirls_backend.engine.rules import INTERNAL_ERROR

FORMAT_VERSION = 1
_FIELDS = ("path", "function", "rule", "text")


class Baseline:
    def __init__(self, path: str) -> None:
        self._path = path
        self._counts: Counter[tuple[str, ...]] = Counter()

    def read(self) -> "Baseline":
        try:
            stored = json.loads(read_source(self._path).text)
            if stored["version"] != FORMAT_VERSION:
                versions = f"is of version {stored['version']}, and this mirls reads version {FORMAT_VERSION}"
                raise UserError(f"{self._path}: this baseline {versions}")
            for row in stored["findings"]:
                self._counts[tuple(row[field] for field in _FIELDS)] += row["count"]
        except (ValueError, LookupError, TypeError, RecursionError) as problem:
            place = f":{problem.lineno}" if isinstance(problem, json.JSONDecodeError) else ""
            raise UserError(
                f"{self._path}{place}: not a baseline; make one with `--write-baseline`"
            ) from None
        return self

    def new_among(self, entries: Iterable[Entry]) -> list[Entry]:
        left, new = self._counts.copy(), []
        for entry in entries:
            key = self._key(entry)
            if left[key] > 0:
                left[key] -= 1
            else:
                new.append(entry)
        return new

    def write(self, entries: Iterable[Entry]) -> int:
        """A line for each finding, in a stable order, so that it merges well. Gives their number."""
        counts = Counter(self._key(entry) for entry in entries if entry.rule != INTERNAL_ERROR.name)
        rows = (dict(zip(_FIELDS, key, strict=True), count=count) for key, count in sorted(counts.items()))
        lines = ",".join(f"\n  {json.dumps(row)}" for row in rows)
        replace_file(self._path, f'{{"version": {FORMAT_VERSION}, "findings": [{lines}\n]}}\n')
        return counts.total()

    def _key(self, entry: Entry) -> tuple[str, ...]:
        return _relative(entry.path, self._path), *entry.identity


def _relative(path: str, baseline: str) -> str:
    """From the baseline's folder, so that neither the checkout's place nor the current folder matters."""
    folder = os.path.realpath(os.path.dirname(baseline))
    return os.path.relpath(os.path.realpath(path), folder).replace(os.sep, "/")
