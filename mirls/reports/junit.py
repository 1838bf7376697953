"""JUnit XML: a test case for each file, which fails if the file would fail the run."""

from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mirls.reports.concise import location, words
from mirls.reports.entries import Entry, Report
from mirls.terminal import printable


def write(report: Report, stream: TextIO) -> None:
    by_path: dict[str, list[Entry]] = {path: [] for path in report.paths}
    for entry in report.entries:
        by_path.setdefault(entry.path, []).append(entry)
    root = Element("testsuites", name="mirls")
    suite = SubElement(root, "testsuite", name="mirls")
    for path, entries in by_path.items():
        case = SubElement(suite, "testcase", classname="mirls", name=printable(path))
        listing = "\n".join(f"{location(entry)} {entry.severity}: {words(entry)}" for entry in entries)
        if first := next((entry for entry in entries if entry.severity in report.failing), None):
            SubElement(case, "failure", type=first.rule, message=printable(first.message)).text = listing
        elif path in report.skipped:
            SubElement(case, "skipped", message=printable(report.skipped[path]))
        elif entries:
            SubElement(case, "system-out").text = listing
    for problem in map(printable, report.problems):
        SubElement(SubElement(suite, "testcase", classname="mirls", name=problem), "error", message=problem)
    for element in (root, suite):
        element.set("tests", str(len(suite)))
        element.set("failures", str(len(suite.findall("*/failure"))))
        element.set("errors", str(len(report.problems)))
    indent(root)
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root).decode("ascii")}\n')
