"""`mirls check`."""

import argparse
import json
import sys
from pathlib import Path

from mirls_backend.engine import Engine, Options
from mirls_backend.tables import DEFAULT_VERSION, SHIPPED_VERSIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", type=Path)
    parser.add_argument("--format", choices=["json"], default="json")
    parser.add_argument("--llvm-version", type=int, choices=SHIPPED_VERSIONS, default=DEFAULT_VERSION)
    parser.add_argument("--jobs", type=int, default=1)


def run(arguments: argparse.Namespace) -> int:
    rows, status = [], 0
    for given in arguments.paths:
        for path in sorted(given.rglob("*.mir")) if given.is_dir() else [given]:
            try:
                text = path.read_bytes().decode("utf-8-sig")
            except (OSError, UnicodeError) as problem:
                print(f"mirls: {path}: {problem}", file=sys.stderr)
                status = 2
                continue
            analysis = Engine(Options(arguments.llvm_version), keeps_functions=False).analyze(text)
            for found in analysis.diagnostics:
                (line, column), (end_line, end_column) = map(analysis.position, found.span)
                rows.append(
                    {
                        "path": str(path),
                        "line": line + 1,
                        "column": column + 1,
                        "end_line": end_line + 1,
                        "end_column": end_column + 1,
                        "severity": found.rule.severity,
                        "rule": found.rule.name,
                        "message": found.message,
                    }
                )
                status = max(status, int(found.rule.severity != "hint"))
    print(json.dumps(rows, indent=1))
    return status
