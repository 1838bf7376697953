"""GitLab's Code Quality report."""

import json
from typing import TextIO

from mirls.reports.entries import Report, fingerprints, repository_path

_SEVERITIES = {"error": "critical", "warning": "major", "hint": "info"}


def write(report: Report, stream: TextIO) -> None:
    issues = [
        {
            "description": entry.message,
            "check_name": entry.rule,
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[entry.severity],
            "location": {
                "path": repository_path(entry.path),
                "lines": {"begin": entry.place.line, "end": entry.place.end_line},
            },
        }
        for entry, fingerprint in zip(report.entries, fingerprints(report.entries), strict=True)
    ]
    stream.write(json.dumps(issues, indent=2) + "\n")
