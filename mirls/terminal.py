"""Writing for people: colour where it is wanted, and users' text that stays text."""

import os
import re
import sys
from typing import TextIO

_STYLES = {"error": "1;31", "warning": "1;33", "hint": "1;36", "frame": "1;34", "strong": "1"}
_STYLES |= {"heading": "36", "removed": "31", "added": "32", "faint": "2"}
# Control codes but the tab, the separators that some viewers take for line ends, and marks that reorder text.
_UNSAFE = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    """One line that cannot drive a terminal."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: found[0].encode("unicode_escape").decode(), text)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


class Painter:
    def __init__(self, stream: TextIO, *, is_paged: bool = False) -> None:
        is_seen = is_paged or stream.isatty()
        self._has_colour = is_seen and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def __call__(self, style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._has_colour else text


def complain(problem: str) -> None:
    print(f"{Painter(sys.stderr)('error', 'mirls:')} {printable(problem)}", file=sys.stderr)


def write_verbatim(text: str) -> None:
    """A file's text or a diff: byte for byte to a pipe or file, and made safe for a terminal."""
    if sys.stdout.isatty():
        sys.stdout.write("\n".join(printable(line.removesuffix("\r")) for line in text.split("\n")))
    elif text:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="surrogateescape"))
