"""Findings that a team has accepted for now. They are known by their text, so they may move."""

import json
import os
from collections import Counter
from collections.abc import Iterable

from mirls.batch.files import read_source
from mirls.errors import UserError
from mirls.paths import portable_path
from mirls.reports.entries import Entry
from mirls.writing import Kind
from mirls_grammar.lazy_pattern import lazy_pattern

FORMAT_VERSION = 1
_FIELDS = ("path", "function", "rule", "text")
# Writing it anew is how a baseline with merge conflicts is mended.
_START = lazy_pattern(rb'(?:<{7}.*\n)?\{"version": 1, "findings": \[')


def _is_baseline(path: str, data: bytes) -> bool:
    if path.endswith(".mir"):
        return False
    if not data.strip() or _START.match(data):
        return True
    try:
        stored = json.loads(data)
        return bool(stored.keys() == {"version", "findings"} and stored["version"] == FORMAT_VERSION)
    except (ValueError, AttributeError, RecursionError):
        return False


BASELINE = Kind(f"a baseline of version {FORMAT_VERSION}", _is_baseline)


class Baseline:
    def __init__(self, path: str, entries: Iterable[Entry] = ()) -> None:
        # Paths start here, so that neither the checkout's place nor the current folder matters.
        self._folder = os.path.realpath(os.path.dirname(path))
        self._path = path
        self._counts: Counter[tuple[str, ...]] = Counter(map(self._key, entries))

    def count(self) -> int:
        return self._counts.total()

    def read(self) -> "Baseline":
        try:
            stored = json.loads(read_source(self._path).text)
            if stored["version"] != FORMAT_VERSION:
                version = json.dumps(stored["version"])
                versions = f"is of version {version}, and this mirls reads version {FORMAT_VERSION}"
                raise UserError(f"{self._path}: this baseline {versions}")
            for row in stored["findings"]:
                self._counts[tuple(row[field] for field in _FIELDS)] += row["count"]
        except json.JSONDecodeError as problem:
            raise _refusal(f"{self._path}:{problem.lineno}", "it is not valid JSON") from None
        except KeyError as key:
            raise _refusal(self._path, f"the key {key} is missing") from None
        except (ValueError, TypeError, RecursionError):
            raise _refusal(self._path, "a value is of the wrong kind") from None
        return self

    def new_among(self, entries: Iterable[Entry]) -> list[Entry]:
        left, new = self._counts.copy(), []
        for entry in entries:
            key = self._key(entry)
            if left[key] <= 0:
                # mirls 0.1.0 cut a line at its first `;`, even in a string, and its baselines still hold.
                key = *key[:-1], " ".join(entry.place.excerpt.partition(";")[0].split())
            if left[key] > 0:
                left[key] -= 1
            else:
                new.append(entry)
        return new

    def stored(self) -> bytes:
        """A line for each finding, in a stable order, so that it merges well."""
        rows = (dict(zip(_FIELDS, key, strict=True), count=n) for key, n in sorted(self._counts.items()))
        lines = ",".join(f"\n  {json.dumps(row)}" for row in rows)
        return f'{{"version": {FORMAT_VERSION}, "findings": [{lines}\n]}}\n'.encode()

    def _key(self, entry: Entry) -> tuple[str, ...]:
        return portable_path(os.path.realpath(entry.path), self._folder), *entry.identity


def _refusal(place: str, cause: str) -> UserError:
    return UserError(f"{place}: not a baseline, since {cause}; make one with `--write-baseline`")
