"""The one place that writes users' files. It loses nothing that it has not read, and writes all or none."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from mirls.errors import UserError, describe
from mirls_grammar.named_tuple import NamedTuple


class Change(NamedTuple):
    path: str
    old: bytes | None
    """What the file held when it was read; None if there was no file."""
    new: bytes


class Kind(NamedTuple):
    name: str
    """As in "this is not ..."."""
    includes: Callable[[str, bytes], bool]
    """Given a file's path and its contents, which are empty for a new one."""


class Output:
    """A file that a command is to make or replace. Make this before the work, which it may spare."""

    def __init__(self, path: str, kind: Kind) -> None:
        self.path = path
        self._is_stream = _descriptor(path) is not None or _is_device(path)
        self._old = None if self._is_stream else contents_of(path)
        if not (self._is_stream or kind.includes(path, self._old or b"")):
            raise UserError(f"{path}: this is not {kind.name}, so it is not overwritten")

    def try_out(self) -> None:
        """Raises now what `write` would raise after long work. It changes nothing."""
        if not self._is_stream:
            with _draft(Change(self.path, self._old, b"")):
                pass

    def write(self, data: bytes, along_with: Sequence[Change] = ()) -> None:
        if not self._is_stream:
            write_all([*along_with, Change(self.path, self._old, data)])
            return
        write_all(along_with)
        descriptor = _descriptor(self.path)
        with _naming(self.path), open(self.path if descriptor is None else os.dup(descriptor), "wb") as file:
            file.write(data)


def contents_of(path: str) -> bytes | None:
    """None if there is no such file."""
    if not os.path.exists(path):
        return None
    if not os.path.isfile(path):
        raise UserError(f"{path}: not a writable file, so it is left as it is")
    with _naming(path), open(path, "rb") as file:
        return file.read()


def write_all(changes: Sequence[Change]) -> None:
    """A file keeps its mode, its owner and every link to it."""
    with ExitStack() as drafts:
        prepared = [drafts.enter_context(_draft(change)) for change in changes]
        for change in changes:
            _refuse_if_changed(change)
        with ExitStack() as undoing:
            for change, draft in zip(changes, prepared, strict=True):
                # Going through many files takes long enough for someone to save one.
                _refuse_if_changed(change)
                _put_in_place(change, draft)
                undoing.callback(_undo, change)
            undoing.pop_all()


class _Draft(NamedTuple):
    path: str
    can_stand_in: bool
    """Whether renaming it over the file changes only the contents."""


@contextmanager
def _draft(change: Change) -> Iterator[_Draft]:
    real = os.path.realpath(change.path)
    if os.path.exists(real) and not (os.path.isfile(real) and os.access(real, os.W_OK)):
        raise UserError(f"{change.path}: not a writable file, so it is left as it is")
    path = os.path.join(os.path.dirname(real), f".mirls-{os.urandom(8).hex()}")
    try:
        with _naming(change.path), open(path, "xb") as file:
            can_stand_in = not os.path.exists(real) or _make_alike(path, real)
            file.write(change.new)
            file.flush()
            os.fsync(file.fileno())
        yield _Draft(path, can_stand_in)
    finally:
        with suppress(OSError):
            os.remove(path)


def _make_alike(draft: str, original: str) -> bool:
    import shutil

    own, wanted = os.stat(draft), os.stat(original)
    is_alike = wanted.st_nlink == 1
    if (own.st_uid, own.st_gid) != (wanted.st_uid, wanted.st_gid):
        try:
            os.chown(draft, wanted.st_uid, wanted.st_gid)
        except OSError:
            is_alike = False
    shutil.copystat(original, draft)
    os.utime(draft)
    return is_alike


def _refuse_if_changed(change: Change) -> None:
    if contents_of(change.path) != change.old:
        raise UserError(f"{change.path}: it has changed since it was read, so it is left as it is")


def _put_in_place(change: Change, draft: _Draft) -> None:
    with _naming(change.path):
        if draft.can_stand_in:
            os.replace(draft.path, os.path.realpath(change.path))
            return
        # The draft stays until this is done, in case the machine stops halfway.
        try:
            _overwrite(change.path, change.new)
        except BaseException:
            _overwrite(change.path, change.old or b"")
            raise


def _overwrite(path: str, data: bytes) -> None:
    with open(path, "r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _undo(change: Change) -> None:
    with suppress(UserError, OSError):
        if change.old is None:
            os.remove(os.path.realpath(change.path))
        else:
            write_all([Change(change.path, change.new, change.old)])


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as problem:
        raise UserError(f"{describe(path, problem)}, so it is not written") from None


def _descriptor(path: str) -> int | None:
    """Of a stream that the shell has opened, such as `/dev/stdout`. Behind it may be a log to add to."""
    folder, name = os.path.split(os.path.abspath(path))
    if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
        return int(name)
    for descriptor in 1, 2:
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


def _is_device(path: str) -> bool:
    mode = os.stat(path).st_mode if os.path.exists(path) else 0
    return stat.S_ISCHR(mode) or stat.S_ISFIFO(mode)
