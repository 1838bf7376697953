"""What git ignores in a work tree. It is asked which files it tracks; its patterns are matched here."""

import os
from functools import cached_property

from mirls.patterns import Patterns
from mirls_grammar.named_tuple import NamedTuple

_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class Repository:
    def __init__(self, top: str) -> None:
        self.top = os.path.join(top, "")
        """Absolute, with a separator at its end."""
        self._folder = os.path.join(top, ".git")
        if os.path.isfile(self._folder):
            # That of a submodule or a further work tree is elsewhere.
            self._folder = os.path.join(top, _line_in(self._folder).removeprefix("gitdir: "))
        self.ignores_case = self._git("config", "--type=bool", "core.ignoreCase") == b"true\n"

    def exclude_files(self) -> list[str]:
        """Those that count after every `.gitignore`, the stronger first."""
        common = os.path.join(self._folder, _line_in(os.path.join(self._folder, "commondir")))
        own = os.fsdecode(self._git("config", "--type=path", "core.excludesFile") or b"").removesuffix("\n")
        settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        return [
            os.path.join(common, "info", "exclude"),
            os.path.join(self.top, own) if own else os.path.join(settings, "git", "ignore"),
        ]

    def may_track(self, path: str) -> bool:
        """Whether git tracks that file, or anything in that folder. In doubt, nothing is hidden."""
        relative = path.removeprefix(self.top).replace(os.sep, "/")
        return self._tracked is None or (relative.lower() if self.ignores_case else relative) in self._tracked

    @cached_property
    def _tracked(self) -> set[str] | None:
        listing = self._git("ls-files", "-z")
        if listing is None:
            listing = _names_in_index(_contents(os.path.join(self._folder, "index")))
        if listing is None:
            return None
        tracked: set[str] = set()
        names = os.fsdecode(listing)
        for path in (names.lower() if self.ignores_case else names).split("\0"):
            while path and path not in tracked:
                tracked.add(path)
                path = path.rpartition("/")[0]
        return tracked

    def _git(self, *words: str) -> bytes | None:
        """None if git is missing or refuses, as it does in another user's checkout."""
        import subprocess

        # A hook sets these for its own repository, and a repository's monitor is a program of its choosing.
        environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
        command = ["git", "-C", self.top, "-c", "core.fsmonitor=", *words]
        try:
            done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
        except OSError:
            return None
        return None if done.returncode else done.stdout


class _IgnoreFile(NamedTuple):
    folder: str
    """Absolute, with a separator at its end."""
    patterns: Patterns


class Ignoring(NamedTuple):
    """What holds in one folder. Outside a repository nothing is ignored. Paths are absolute."""

    repository: Repository | None = None
    nearest_first: tuple[_IgnoreFile, ...] = ()
    is_in_ignored_folder: bool = False

    def inside(self, folder: str) -> "Ignoring":
        """For a folder that is directly in this one."""
        outer = self
        if os.path.exists(os.path.join(folder, ".git")):
            repository = Repository(folder)
            files = (_ignore_file(repository, folder, path) for path in repository.exclude_files())
            outer = Ignoring(repository, tuple(filter(None, files)))
        elif self._matches(folder, is_folder=True):
            return self._replace(is_in_ignored_folder=True)
        path = os.path.join(folder, ".gitignore")
        own = outer.repository and not os.path.islink(path) and _ignore_file(outer.repository, folder, path)
        return outer._replace(nearest_first=(own, *outer.nearest_first)) if own else outer

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        return bool(
            self.repository and self._matches(path, is_folder) and not self.repository.may_track(path)
        )

    def _matches(self, path: str, is_folder: bool) -> bool:
        verdicts = (
            patterns.verdict(path.removeprefix(folder).replace(os.sep, "/"), is_folder)
            for folder, patterns in self.nearest_first
        )
        return self.is_in_ignored_folder or next((each for each in verdicts if each is not None), False)


def ignoring_in(root: str) -> Ignoring:
    """For a folder that the user names, and so wants searched even if git ignores it."""
    folders = [root]
    while not os.path.exists(os.path.join(folders[-1], ".git")):
        if os.path.dirname(folders[-1]) == folders[-1]:
            return Ignoring()
        folders.append(os.path.dirname(folders[-1]))
    ignoring = Ignoring()
    for folder in reversed(folders):
        ignoring = ignoring.inside(folder)
    return Ignoring(ignoring.repository).inside(root) if ignoring.is_in_ignored_folder else ignoring


def _ignore_file(repository: Repository, folder: str, path: str) -> _IgnoreFile | None:
    data = _contents(path).removeprefix(b"\xef\xbb\xbf")
    if not data:
        return None
    lines = (line.removesuffix(b"\r") for line in data.split(b"\n"))
    return _IgnoreFile(os.path.join(folder, ""), Patterns(lines, ignores_case=repository.ignores_case))


def _names_in_index(index: bytes) -> bytes | None:
    """As `git ls-files -z` gives them. None unless the index is of the usual form: whole, with SHA-1."""
    if index and not index.startswith((b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")):
        return None
    names, entry = [], 12
    for _ in range(int.from_bytes(index[8:12])):
        flags = int.from_bytes(index[entry + 60 : entry + 62])
        start = entry + (64 if flags & 0x4000 else 62)
        end = index.find(b"\0", start)
        if end <= start or min(end - start, 0xFFF) != flags & 0xFFF:
            return None
        names.append(index[start:end])
        entry += (end - entry + 8) & ~7
    # A split index leaves most names to another file.
    return None if index.startswith(b"link", entry) else b"\0".join(names)


def _contents(path: str) -> bytes:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return b""
    with open(path, "rb") as file:
        return file.read()


def _line_in(path: str) -> str:
    return os.fsdecode(_contents(path)).strip()
