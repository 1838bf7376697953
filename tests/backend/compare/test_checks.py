"""RUN and FileCheck lines."""

import pytest

from tests.backend.compare.support import changes, edited, just_the_line, shown

TEST = """\
# RUN: llc -mtriple=s390x -run-pass=none -o - %s | FileCheck %s -DSIZE=8 --check-prefixes=CHECK,OLD
# RUN: llc -mtriple=s390x -run-pass=none -o - %s | FileCheck %s --check-prefix=NEW
# REQUIRES: asserts
---
name: f
stack: [{id: 0, size: 8}]
body: |
  bb.0:
    ; CHECK-LABEL: name: f
    ; CHECK: bb.0:
    ; CHECK-NEXT: successors: %bb.1(0x80000000)
    ; CHECK-NEXT: [[COPY:%[0-9]+]]:gr64bit = COPY $r2d
    ; OLD-NEXT: [[COPY1:%[0-9]+]]:gr64bit = COPY $r3d
    ; CHECK-NEXT: STG [[COPY]], %stack.0, [[SIZE]]
    ; CHECK: bb.1:
    ; CHECK-NEXT: LGHI [[#N:]]
    ; CHECK-NEXT: Return implicit [[COPY1]], [[#N+1]]
    ; NEW-LABEL: name: f
    ; NEW: [[COPY:%[0-9]+]]:gr64bit = COPY $r4d
    STG $r2d, %stack.0, 0, $noreg
...
---
name: g
body: |
  bb.0:
    ; CHECK-LABEL: name: g
    ; CHECK: [[COPY:%[0-9]+]]:gr64bit = COPY $r5d
    ; CHECK-NEXT: Return implicit [[COPY]]{{$}}
    Return
...
"""


@pytest.mark.parametrize(
    "replacements",
    [
        [("COPY1", "SECOND"), ("[[COPY", "[[COPY1"), ("#N", "#M")],
        [("bb.1", "bb.5")],
        [("CHECK-NEXT: ", "CHECK-NEXT:    "), (" = COPY", "  =\tCOPY"), ("    ; ", "    ;; ")],
        [("-o - %s | ", "-o - %s \\\n# RUN:   | ")],
        [("id: 0", "id: 3"), ("%stack.0", "%stack.3")],
        [("id: 0", "id: 3"), ("$r2d, %stack.0", "$r2d, %stack.3")],
        [("    Return\n", "    ; COM: CHECK: nothing\n    Return\n")],
    ],
)
def test_what_does_not_count(replacements):
    other = TEST
    for old, new in replacements:
        assert old in other
        other = other.replace(old, new)
    assert shown(TEST, other) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("STG [[COPY]]", "STG [[COPY1]]"),
        ("%stack.0, [[", "%stack.1, [["),
        ("[[SIZE]]", "[[WIDTH]]"),
        ("%bb.1(", "%bb.0("),
        ("#N+1", "#N+2"),
        ("CHECK-NEXT: STG", "CHECK: STG"),
        ("]+]]:gr64bit = COPY $r4d", "]*]]:gr64bit = COPY $r4d"),
        ("{{$}}", ""),
        ("-DSIZE=8", "-DSIZE=4"),
        ("# REQUIRES: asserts", ""),
    ],
)
def test_what_counts(old, new):
    assert shown(TEST, edited(TEST, old, new)) == just_the_line(TEST, old, new)


def test_an_insertion_that_renames_later_variables():
    new = (
        TEST.replace("COPY1", "COPY2").replace("[[COPY:", "[[COPY1:", 1).replace("G [[COPY]]", "G [[COPY1]]")
    )
    line = "    ; CHECK-NEXT: [[COPY:%[0-9]+]]:gr64bit = COPY $r6d"
    [change] = changes(TEST, edited(new, "(0x80000000)\n", f"(0x80000000)\n{line}\n"))
    assert (change.heading, change.removed, [each.text for each in change.added]) == ("f, CHECK", (), [line])


def test_order_counts_only_among_prefixes_that_are_read_together():
    lines = TEST.split("\n")
    assert shown(TEST, "\n".join([*lines[:8], *lines[17:19], *lines[8:17], *lines[19:]])) == []
    assert shown(TEST, "\n".join([*lines[:11], lines[12], lines[11], *lines[13:]]))


def test_spaces_count_where_filecheck_is_strict():
    strict = TEST.replace("FileCheck %s", "FileCheck --strict-whitespace %s")
    assert len(shown(strict, edited(strict, "COPY $r5d", "COPY  $r5d"))) == 2


def test_a_misspelt_directive_is_gone():
    assert shown(TEST, edited(TEST, "NEW: [[", "NEWW: [[")) == [
        "-; NEW: [[COPY:%[0-9]+]]:gr64bit = COPY $r4d"
    ]
