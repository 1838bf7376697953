"""Git's patterns for paths, as in a `.gitignore`. Like git, they match bytes."""

import os
import re
from collections.abc import Iterable

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

_PIECE = lazy_pattern(
    rb"(?P<folders>(?<![^/])\*{2,}+/)|(?P<rest>(?<![^/])\*{2,}+\Z)|(?P<star>\*++)|(?P<one>\?)"
    rb"|\[(?P<negation>[!^]?+)(?P<set>(?>\]?(?:\[:\w*:\]|\\.|[^]\\])*))\]|(?P<literal>\\.|[^[\\])|.",
    re.DOTALL,
)
_WILDCARDS = {"folders": rb"(?:[^/]++/)*?", "rest": rb".+", "star": rb"[^/]*", "one": rb"[^/]"}
_MEMBER = lazy_pattern(rb"\[:(\w*):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_WITHOUT_TRAILING_SPACES = lazy_pattern(rb"(?:\\.?|[^ \\]| ++(?!\Z))*", re.DOTALL)
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": " \t",
    "cntrl": "\0-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": " \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


class _Pattern(NamedTuple):
    regex: re.Pattern[bytes]
    is_negated: bool
    is_for_folders: bool
    is_for_names: bool
    """It has no slash, and so matches a name at any depth."""


class Patterns:
    """Paths are relative, with forward slashes."""

    def __init__(self, lines: Iterable[str | bytes], *, ignores_case: bool = False) -> None:
        self._last_first: list[_Pattern] = []
        self.malformed: list[str] = []
        """Git passes over these."""
        for line in map(os.fsencode, lines):
            try:
                if line.strip(b" ") and not line.startswith(b"#"):
                    self._last_first.append(_pattern(line, ignores_case))
            except ValueError:
                self.malformed.append(os.fsdecode(line))
        self._last_first.reverse()

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Of the last pattern that matches this very path; None if none does."""
        whole = os.fsencode(path)
        name = whole.rpartition(b"/")[2]
        for regex, is_negated, is_for_folders, is_for_names in self._last_first:
            if (is_folder or not is_for_folders) and regex.fullmatch(name if is_for_names else whole):
                return not is_negated
        return None

    def excludes(self, path: str, is_folder: bool) -> bool:
        """As in git, nothing brings back what is in an excluded folder."""
        return any(self._verdicts_upwards(path, is_folder))

    def selects(self, path: str, is_folder: bool) -> bool:
        """The pattern nearest to the path decides, so `!` can take a part out of a folder."""
        return next((each for each in self._verdicts_upwards(path, is_folder) if each is not None), False)

    def _verdicts_upwards(self, path: str, is_folder: bool) -> Iterable[bool | None]:
        while path and self._last_first:
            yield self.verdict(path, is_folder)
            path, is_folder = path.rpartition("/")[0], True


def _pattern(line: bytes, ignores_case: bool) -> _Pattern:
    trimmed = _WITHOUT_TRAILING_SPACES.match(line)
    if not trimmed or trimmed[0] == b"!":
        raise ValueError("there is nothing to match")
    glob = trimmed[0].removeprefix(b"!").removesuffix(b"/")
    regex = b"".join(map(_translated, _PIECE.finditer(glob.removeprefix(b"/"))))
    flags = re.DOTALL | re.IGNORECASE if ignores_case else re.DOTALL
    return _Pattern(
        re.compile(regex, flags), line.startswith(b"!"), trimmed[0].endswith(b"/"), b"/" not in glob
    )


def _translated(piece: re.Match[bytes]) -> bytes:
    if piece.lastgroup in _WILDCARDS:
        return _WILDCARDS[piece.lastgroup]
    if piece["literal"]:
        return re.escape(piece["literal"][-1:])
    if piece[0] == b"\\":
        raise ValueError("a backslash has nothing after it")
    members = [*map(_member, _MEMBER.finditer(piece["set"] or b""))]
    if not (members and all(members)):
        # A `[` is not closed, or there is no such class.
        return rb"(?!)"
    return b"(?!/)[%s%s]" % (b"^" * len(piece["negation"]), b"".join(members))


def _member(member: re.Match[bytes]) -> bytes:
    name, first, last = member.groups()
    if name is None:
        return b"\\x%02x-\\x%02x" % (first[0], max(first, last or first)[0])
    return _CLASSES.get(name.decode(), "").encode()
