"""Checks only the files whose results are not stored."""

import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import Any

from mirls.batch.checking import Outcome, check_file, failed
from mirls.batch.run import run_tasks
from mirls.batch.tasks import Task
from mirls.cache.sources import Sources, program_files, table_files
from mirls.cache.store import Store, cache_folder, open_store
from mirls.errors import UserError
from mirls.reports.entries import Entry, Position
from mirls.settings import Settings


def check_with_cache(
    tasks: Sequence[Task], jobs: int | None, *, all_runs: bool, started_ns: int
) -> list[Outcome] | None:
    """None if there can be no cache. `started_ns` is from before any tables were opened."""
    store = open_store(cache_folder())
    if store is None:
        return None
    try:
        cache = _Cache(store, tasks, all_runs, started_ns)
    except OSError:
        return None
    known = [cache.recall(task) for task in tasks]
    missed = [task for task, outcome in zip(tasks, known, strict=True) if outcome is None]
    checked = run_tasks(partial(_check, all_runs=all_runs), missed, jobs, _lost)
    cache.keep(missed, checked)
    fresh = (outcome for outcome, _ in checked)
    return [outcome or next(fresh) for outcome in known]


_Checked = tuple[Outcome, bytes]
"""With the digest of the very text that was checked: the file may have been saved since it was looked up."""


def _check(task: Task, all_runs: bool) -> _Checked:
    try:
        source = task.read()
    except UserError as problem:
        # A log may be too large to be read whole, or hold other output that is not text.
        if task.path.endswith(".mir") or not _can_be_read_twice(task.path):
            return Outcome([], str(problem)), b""
        return check_file(task, all_runs=all_runs, fix=False, as_diff=False), b""
    outcome = check_file(task._replace(piped=source), all_runs=all_runs, fix=False, as_diff=False)
    return outcome, _digest(source.text)


def _lost(task: Task, cause: str) -> _Checked:
    return failed(task, cause), b""


def _digest(text: str) -> bytes:
    return sha256(text.encode()).digest()


class _Cache:
    def __init__(self, store: Store, tasks: Sequence[Task], all_runs: bool, started_ns: int) -> None:
        self._store = store
        self._program = Sources(program_files, store, started_ns)
        folders = {folder for task in tasks for folder in _table_folders(task.settings)}
        self._tables = {each: Sources(partial(table_files, each), store, started_ns) for each in folders}
        python = sys.version, sys.flags.optimize, sys.get_int_max_str_digits()
        self._of_run = self._program.digest + ascii((python, all_runs)).encode()
        self._settings: Settings | None = None
        """Those of the last file, which most often are those of the next."""
        self._of_settings = b""

    def recall(self, task: Task) -> Outcome | None:
        with suppress(UserError):
            if task.piped or _can_be_read_twice(task.path):
                stored = self._store.get(self._key(task, _digest(task.read().text)))
                if stored is not None:
                    return Outcome([_entry(task.path, *row) for row in json.loads(stored)])
        return None

    def keep(self, tasks: Sequence[Task], checked: Sequence[_Checked]) -> None:
        values = {
            self._key(task, digest): json.dumps([entry[1:] for entry in outcome.entries]).encode()
            for task, (outcome, digest) in zip(tasks, checked, strict=True)
            if digest and not outcome.problem and not any(entry.is_bug for entry in outcome.entries)
        }
        if values and all(sources.are_steady() for sources in (self._program, *self._tables.values())):
            self._store.put(values)

    def _key(self, task: Task, text_digest: bytes) -> str:
        """The path reaches a result only through the settings, and by saying that the file is no log."""
        settings = task.settings
        text_digest += bytes([task.path.endswith(".mir")])
        if settings != self._settings:
            self._settings, self._of_settings = settings, self._spelt(settings)
        return sha256(text_digest + self._of_run + self._of_settings).hexdigest()

    def _spelt(self, settings: Settings) -> bytes:
        options = settings.options
        tables = b"".join(self._tables[folder].digest for folder in _table_folders(settings))
        # The digest says more than the stamp, and a set's order differs from run to run.
        origin = options.upgrades_from and options.upgrades_from._replace(tables_stamp=())
        fields = settings._replace(options=options._replace(tables_stamp=(), upgrades_from=origin))
        spelt = ascii([sorted(field) if isinstance(field, frozenset) else field for field in fields])
        return tables + spelt.encode()


def _table_folders(settings: Settings) -> list[str]:
    origin = settings.options.upgrades_from
    return [each for each in (settings.options.tables_folder, origin and origin.tables_folder) if each]


def _can_be_read_twice(path: str) -> bool:
    # On macOS, these share their position with the descriptor that they name.
    return os.path.isfile(path) and not path.startswith(("/dev/stdin", "/dev/fd/"))


def _entry(path: str, place: list[Any], *fields: Any) -> Entry:
    entry = Entry(path, Position(*place), *fields)
    return entry._replace(related=tuple((Position(*other), label) for other, label in entry.related))
