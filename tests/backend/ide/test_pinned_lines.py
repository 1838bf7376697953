import pytest

from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.source.text_edits import apply_edits

TEST = """\
# RUN: not llc -mtriple=s390x-linux-gnu -run-pass=none %s 2>&1 | FileCheck %s
---
name: f
registers:
  # CHECK: {}
  - {{id: 0, class: gr3200}}
body: |
   bb.0:
     $r2d = LGHI   1
...
"""
NAME, REGISTER, LABEL, LOAD = 2, 5, 7, 8


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("check", "kept"),
    [
        ("[[@LINE+1]]:20: use of undefined register class", {REGISTER}),
        (":[[#@LINE + 1]]:[[#20]]: use of", {REGISTER}),
        ("[[@LINE-2]]:7: ", {NAME}),
        ("YAML:6:20: error", {REGISTER}),
        ("{{.*}}:20: use of", {NAME, REGISTER, LABEL, LOAD}),
        ("error: bad\n  # CHECK-NEXT: - {id: 0,  class: gr3200}", {REGISTER}),
        ("[[@LINE+4]]:20: the margin stays with this line", {LABEL, LOAD}),
        ("[[@LINE+1]]:{{[0-9]+}}: any column", set()),
        ("error: <unknown>:0:0: nowhere", set()),
    ],
)
def test_a_line_whose_column_is_checked_keeps_its_spacing(check, kept, line_end):
    text = TEST.format(check).replace("\n", line_end)
    result = apply_edits(text, formatting_edits(text)).splitlines()
    lines = TEST.format("").splitlines()
    assert {number for number in (NAME, REGISTER, LABEL, LOAD) if lines[number] in result} == kept
