"""A line that does not parse still defines what it was meant to."""

import pytest

from mirls_backend.engine import Engine, Options


@pytest.mark.parametrize(
    "broken", ["%0gr64bit = LGHI 1", "%0:gr64bit LGHI 1", "%0:gr64bit(s64 = LGHI 1", "LGHI #1, def %0"]
)
def test_no_other_line_is_blamed(broken):
    text = (
        "# RUN: llc -mtriple=s390x-linux-gnu -run-pass=none %s\n"
        f"---\nname: f\nbody: |\n  bb.0:\n    {broken}\n    $r2d = COPY %0\n    Return implicit $r2d\n...\n"
    )
    found = Engine(Options(22)).analyze(text).diagnostics
    assert [text.count("\n", 0, each.span.start) for each in found if each.rule.severity == "error"] == [5]
