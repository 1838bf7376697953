"""For people: each finding with its line, and carets under the place."""

from collections.abc import Iterator
from typing import TextIO
from unicodedata import category, east_asian_width

from mirls.reports.entries import Entry, Position, Report
from mirls.terminal import Painter, printable

_TAB = "    "


def write(report: Report, stream: TextIO) -> None:
    paint = Painter(stream)
    for entry in report.entries:
        stream.write("\n".join(_lines(entry, paint)) + "\n\n")


def _lines(entry: Entry, paint: Painter) -> Iterator[str]:
    marks = sorted([(entry.place, None), *entry.related], key=lambda mark: mark[0].line)
    margin = " " * len(str(marks[-1][0].line))
    bar = paint("frame", f"{margin} |")
    yield paint(entry.severity, f"{entry.severity}[{entry.rule}]") + paint(
        "strong", f": {printable(entry.message)}"
    )
    yield f"{margin}{paint('frame', '-->')} {printable(entry.path)}:{entry.place.line}:{entry.place.column}"
    yield bar
    previous: Position | None = None
    for place, label in marks:
        before, marked, after = _pieces(place)
        if previous and place.line > previous.line + 1:
            yield paint("frame", "...")
        if not previous or (previous.line, previous.excerpt_column) != (place.line, place.excerpt_column):
            yield f"{paint('frame', f'{place.line:>{len(margin)}} |')} {before}{marked}{after}".rstrip()
        length = max(_width(marked), 1)
        if label is None:
            yield f"{bar} {' ' * _width(before)}{paint(entry.severity, '^' * length)}"
        else:
            yield f"{bar} {' ' * _width(before)}{paint('frame', '-' * length + ' ' + printable(label))}"
        previous = place
    for title, words in (("help", entry.help), ("fix", entry.safe_fix)):
        if words:
            yield f"{margin} {paint('frame', '=')} {paint('strong', title)}: {printable(words)}"


def _pieces(place: Position) -> tuple[str, ...]:
    """The excerpt as it is shown: before the place, in it, and after it."""
    text, start = place.excerpt, place.column - place.excerpt_column
    end = place.end_column - place.excerpt_column if place.end_line == place.line else len(text)
    lead = "..." if place.excerpt_column > 1 else ""
    return tuple(
        printable(piece).replace("\t", _TAB) for piece in (lead + text[:start], text[start:end], text[end:])
    )


def _width(text: str) -> int:
    """In a terminal's cells."""
    if text.isascii():
        return len(text)
    visible = (letter for letter in text if category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if east_asian_width(letter) in ("W", "F") else 1 for letter in visible)
