"""One array, with an object on a line for each finding. Keys may be added, but never changed."""

import json
from typing import TextIO

from mirls.reports.entries import Entry, Position, Report


def write(report: Report, stream: TextIO) -> None:
    rows = ",\n".join(f"  {json.dumps(_row(entry))}" for entry in report.entries)
    stream.write(f"[\n{rows}\n]\n" if rows else "[]\n")


def _row(entry: Entry) -> dict[str, object]:
    return {
        "path": entry.path,
        **_range(entry.place),
        "severity": entry.severity,
        "rule": entry.rule,
        "message": entry.message,
        "help": entry.help,
        "related": [{**_range(place), "message": message} for place, message in entry.related],
        "fixable": bool(entry.safe_fix),
        "expected": entry.is_expected,
    }


def _range(place: Position) -> dict[str, int]:
    return {
        "line": place.line,
        "column": place.column,
        "end_line": place.end_line,
        "end_column": place.end_column,
    }
