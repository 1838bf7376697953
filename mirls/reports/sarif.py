"""SARIF 2.1.0, which code scanning services read."""

import json
import os
import re
from typing import TextIO
from urllib.parse import quote

from mirls import __version__
from mirls.reports.entries import Entry, Place, Report, fingerprints, full_message, repository_path

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}


def write(report: Report, stream: TextIO) -> None:
    summaries = sorted({entry.rule: entry.summary for entry in report.entries}.items())
    rules = [{"id": rule, "shortDescription": {"text": summary}} for rule, summary in summaries]
    notifications = [
        {"level": "error", "message": _message(problem)} for problem in dict.fromkeys(report.problems)
    ]
    run = {
        "tool": {"driver": {"name": "mirls", "version": __version__, "rules": rules}},
        "invocations": [
            {"executionSuccessful": not notifications, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, report.entries, fingerprints(report.entries))),
    }
    stream.write(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n")


def _result(entry: Entry, fingerprint: str) -> dict[str, object]:
    return {
        "ruleId": entry.rule,
        "level": _LEVELS[entry.severity],
        "message": _message(full_message(entry)),
        "locations": [_location(entry.path, entry.place)],
        "relatedLocations": [
            {"id": index, **_location(entry.path, place), "message": _message(message)}
            for index, (place, message) in enumerate(entry.related)
        ],
        "partialFingerprints": {"mirls/v1": fingerprint},
    }


def _message(text: str) -> dict[str, str]:
    """Even in plain text, SARIF reads `[text](target)` as a link and `{0}` as a placeholder."""
    return {"text": re.sub(r"[][]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}


def _location(path: str, place: Place) -> dict[str, object]:
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
    uri = quote(os.fsencode(repository_path(path)))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
