"""The last lines of a report for people."""

from collections import Counter
from typing import TextIO

from mirls.reports.entries import Report
from mirls.settings.model import SEVERITIES
from mirls.terminal import Painter, counted


def write_statistics(report: Report, stream: TextIO) -> None:
    paint = Painter(stream)
    counts = Counter((entry.rule, entry.severity) for entry in report.entries)
    width = len(str(max(counts.values(), default=0)))
    for (rule, severity), count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        print(f"{count:>{width}}  {paint(severity, f'{severity:<7}')}  {rule}", file=stream)


def write_summary(report: Report, stream: TextIO, *, fixed: int, expected: int, in_baseline: int) -> None:
    counts = Counter(entry.severity for entry in report.entries)
    found = ", ".join(counted(counts[severity], severity) for severity in SEVERITIES if counts[severity])
    sentences = [f"Checked {counted(len(report.paths), 'file')}: {found or 'no findings'}."]
    if fixed:
        sentences.append(f"Applied {counted(fixed, 'fix', 'fixes')}.")
    if fixable := sum(bool(entry.safe_fix) for entry in report.entries):
        sentences.append(f"{fixable:,} can be fixed with `--fix`.")
    hidden = {"in tests that are meant to fail": expected, "in the baseline": in_baseline}
    if reasons := [f"{count:,} {reason}" for reason, count in hidden.items() if count]:
        sentences.append(f"Not shown: {' and '.join(reasons)}.")
    print(" ".join(sentences), file=stream)
