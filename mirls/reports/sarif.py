"""SARIF 2.1.0, which code scanning services read."""

import json
import os
import re
from contextlib import suppress
from inspect import cleandoc
from pathlib import Path
from textwrap import shorten
from typing import TextIO
from urllib.parse import quote

from mirls import __version__
from mirls.manual import rule_section
from mirls.reports.entries import Entry, Position, Report, fingerprints, full_message, repository_path
from mirls.reports.line_hashes import line_hashes
from mirls.rules import known_rules
from mirls_backend.ide.markdown import plain_text
from mirls_backend.model.rule import Rule

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}
_LONGEST_DESCRIPTION = 1000
"""GitHub takes no more."""


def write(report: Report, stream: TextIO) -> None:
    rules = [_rule(known_rules()[name]) for name in sorted({entry.rule for entry in report.entries})]
    hashes = _line_hashes(report.entries)
    results = [
        _result(entry, fingerprint, hashes[entry.path])
        for entry, fingerprint in zip(report.entries, fingerprints(report.entries), strict=True)
    ]
    notifications = [
        {"level": "error", "message": _message(problem)} for problem in dict.fromkeys(report.problems)
    ]
    run = {
        "tool": {"driver": {"name": "mirls", "version": __version__, "rules": rules}},
        "invocations": [
            {"executionSuccessful": not notifications, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    stream.write(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n")


def _rule(rule: Rule) -> dict[str, object]:
    explanation, section = cleandoc(rule.explanation), rule_section(rule).partition("\n\n")[2]
    description = " ".join(plain_text(f"{rule.summary} {explanation}").split())
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": shorten(description, _LONGEST_DESCRIPTION, placeholder="...")},
        "help": {"text": plain_text(section), "markdown": section},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _line_hashes(entries: list[Entry]) -> dict[str, list[str]]:
    """By path. They are of the file as it stands, which is what GitHub reads; standard input has none."""
    last_lines = dict(sorted((entry.path, entry.place.line) for entry in entries))
    hashes: dict[str, list[str]] = {path: [] for path in last_lines}
    for path in filter(os.path.isfile, last_lines):
        with suppress(OSError):
            hashes[path] = line_hashes(Path(path).read_bytes().decode(errors="replace"), last_lines[path])
    return hashes


def _result(entry: Entry, fingerprint: str, hashes: list[str]) -> dict[str, object]:
    line = entry.place.line
    line_hash = hashes[line - 1] if line <= len(hashes) else f"{fingerprint[:16]}:1"
    return {
        "ruleId": entry.rule,
        "level": _LEVELS[entry.severity],
        "message": _message(full_message(entry)),
        "locations": [_location(entry.path, entry.place)],
        "relatedLocations": [
            {"id": index, **_location(entry.path, place), "message": _message(message)}
            for index, (place, message) in enumerate(entry.related)
        ],
        "partialFingerprints": {"mirls/v1": fingerprint, "primaryLocationLineHash": line_hash},
    }


def _message(text: str) -> dict[str, str]:
    """Even in plain text, SARIF reads `[text](target)` as a link and `{0}` as a placeholder."""
    return {"text": re.sub(r"[][]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}


def _location(path: str, place: Position) -> dict[str, object]:
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
    uri = quote(os.fsencode(repository_path(path)))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
