"""GitHub Actions' workflow commands, which become annotations on a pull request."""

from typing import TextIO

from mirls.reports.entries import Report, full_message, repository_path
from mirls.terminal import printable

_COMMANDS = {"error": "error", "warning": "warning", "hint": "notice"}


def write(report: Report, stream: TextIO) -> None:
    for entry in report.entries:
        place, path = entry.place, printable(repository_path(entry.path))
        properties = {
            "title": f"mirls ({entry.rule})",
            "file": path,
            "line": place.line,
            "endLine": place.end_line,
        }
        # GitHub takes columns only within one line.
        if place.line == place.end_line:
            properties |= {"col": place.column, "endColumn": place.end_column}
        written = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
        # The log shows only the message, so that repeats the place.
        message = f"{path}:{place.line}:{place.column}: {full_message(entry)}"
        stream.write(f"::{_COMMANDS[entry.severity]} {written}::{_data(message)}\n")


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
