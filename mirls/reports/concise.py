"""A line for each finding, in the form that compilers use and editors jump to."""

from typing import TextIO

from mirls.reports.entries import Entry, Report
from mirls.terminal import Painter, printable


def write(report: Report, stream: TextIO) -> None:
    paint = Painter(stream)
    for entry in report.entries:
        print(
            paint("strong", location(entry)),
            paint(entry.severity, f"{entry.severity}:"),
            words(entry),
            file=stream,
        )


def location(entry: Entry) -> str:
    return f"{printable(entry.path)}:{entry.place.line}:{entry.place.column}:"


def words(entry: Entry) -> str:
    return f"{printable(entry.message)} [{entry.rule}]"
