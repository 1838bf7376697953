"""A failure is one finding, at the place that `‸` marks."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from mirls.reports import FORMATS
from tests.mirls.cli.command import mirls, write
from tests.mirls.running.support import BODY, CHECKED, LLC, failures, program, real_tools

TYPO = BODY.replace("LGHI", "‸LGHX")
SPLIT = (
    "# RUN: split-file %s %t\n# RUN: llc -mtriple=s390x -run-pass=none -o - %t/a.mir | FileCheck %t/a.mir\n"
)
CHECK, INPUT, COMMAND = "test-check-failed", "test-input-refused", "test-command-failed"
CASES = {
    "next": (CHECKED + "# CHECK: LGR\n#   CHECK-NEXT:\t ‸LGHI 2\n" + BODY, CHECK, "`$r4d = LGHI 1`"),
    "late": (CHECKED + "# CHECK: LGR\n# CHECK-NEXT: ‸Return\n" + BODY, CHECK, "too late"),
    "not": (CHECKED + "# é CHECK-NOT: ‸LGHI\n" + BODY, CHECK, "forbids"),
    "dag": (CHECKED + "# CHECK-DAG: LGHI\n# CHECK-DAG: ‸$r3d = LGR $r5d\n" + BODY, CHECK, "`$r3d = LGR $r2d`"),
    "nothing": (CHECKED + "# CHECK: Return\n# CHECK: ‸" + "z" * 60 + "\n" + BODY, CHECK, "after the match"),
    "count": (CHECKED + "# CHECK-COUNT-3: ‸LG\n" + BODY, CHECK, "2 of 3"),
    "variable": (CHECKED + "# CHECK: LGR [[‸X]]\n" + BODY, CHECK, "undefined variable"),
    "implicit": (f"# ‸RUN: {LLC} | \\\n# RUN: FileCheck %s --implicit-check-not=LGHI\n# CHECK: LGR\n" + BODY, CHECK, "LGHI 1"),
    "part": (SPLIT + "#--- b.mir\n# CHECK: LGHI 2\n#--- a.mir\n# CHECK: ‸LGHI 2\n" + BODY, CHECK, "LGHI 1"),
    "bash": (f"# RUN: for i in 1 2; do {LLC} | FileCheck %s; done\n# CHECK: ‸LGHI 2\n" + BODY, CHECK, "LGHI 1"),
    "parser": (CHECKED + TYPO, INPUT, "unknown machine instruction"),
    "merged": (f"# RUN: {LLC} 2>&1 | FileCheck %s\n# CHECK: LGR\n" + TYPO, INPUT, "unknown machine"),
    "sed": ("# RUN: sed s/LGHI/LGHX/ %s | llc -x mir -mtriple=s390x | FileCheck %s\n# CHECK: f\n" + BODY.replace("LGHI", "‸LGHI"), INPUT, "'LGHX'"),
    "key": (CHECKED + BODY.replace("tracksRegL", "‸tracksL"), INPUT, "unknown key"),
    "no IR": (CHECKED + "--- |\n  @g = global i8 0\n...\n" + BODY.replace(": f", ": ‸f"), INPUT, "isn't defined"),
    "verifier": (CHECKED + BODY.replace("LGR $r2d", "LGR killed $r2d\n    $r3d = LGR ‸killed $r2d"), INPUT, "undefined physical"),
    "verifier in part": (SPLIT + f"#--- b.mir\n{BODY}#--- a.mir\n" + BODY.replace("LGR $r2d", "LGR ‸$r9d"), INPUT, "undefined physical"),
    "succeeds": (f"# ‸RUN: not {LLC} 2>&1 | FileCheck %s\n# CHECK: error\n" + BODY, COMMAND, "succeeds"),
    "no crash": (f"# ‸RUN: not --crash {LLC}\n" + BODY, COMMAND, "does not crash"),
    "flag": (f"# RUN: true\n# ‸RUN: {LLC} -nonesuch | FileCheck %s\n" + BODY, COMMAND, "'-nonesuch'"),
    "no command": ("# ‸RUN: lcc %s\n", COMMAND, "not found"),
    "xpass": ("# RUN: true\n# ‸XFAIL: *\n", "test-unexpected-pass", "expected to fail"),
    "unfinished": ("#\n# ‸RUN: true \\\n", "test-unresolved", "unterminated"),
    "condition": ("# RUN: true\n# ‸REQUIRES: a &&\n", "test-unresolved", "malformed"),
}  # fmt: skip


def assert_found(rows, marked, rule, words):
    before = marked.partition("‸")[0]
    place = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    assert [(row["line"], row["column"], row["rule"]) for row in rows] == [(*place, rule)]
    assert words in rows[0]["message"]


def test_each_failure_has_its_place_and_its_cause():
    for name, (marked, *_) in CASES.items():
        write(f"{name}.mir", marked.replace("‸", ""))
    done = mirls("test", "--format", "json", "--bin", real_tools(), "-j2", ".")
    assert (done.status, done.err) == (1, "")
    for name, case in CASES.items():
        assert_found([row for row in json.loads(done.out) if row["path"] == f"{name}.mir"], *case)
    assert len(list(Path().iterdir())) == len(CASES)


@pytest.mark.parametrize("case", ["next", "parser"])
def test_a_file_as_people_save_it_fails_at_the_same_place(case):
    text = CASES[case][0].replace("‸", "").replace("\n", "\r\n").removesuffix("\r\n...\r\n")
    assert_found(failures(text, name="my tests/it's; $(a) *.mir"), *CASES[case])
    assert_found(failures("\ufeff" + text), *CASES[case])


@pytest.mark.parametrize(
    ("errors", "message"),
    [
        (
            "llc: A.cpp:1: Assertion failed.\\nStack dump:\\n2.\\tRunning pass 'Greedy' on function '@f'",
            "`llc` crashed (Aborted) in the pass `Greedy` on `f`: A.cpp:1: Assertion failed.",
        ),
        (
            "# After Greedy\\n*** Bad machine code: Too few operands ***\\n- function:    f",
            "llc's verifier refuses `f` after Greedy: Too few operands",
        ),
    ],
)
def test_the_fault_of_a_pass_is_on_the_run_line(errors, message):
    program("bin/llc", f'printf "{errors}\\n" >&2; kill -ABRT $$')
    assert_found(failures("#\n# RUN: llc %s | cat\n", "--bin", "bin"), "#\n# ‸", COMMAND, message)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_has_the_failure(format):
    write("a.mir", "# RUN: false\n")
    write("b.mir", "# RUN: false\n# REQUIRES: nonesuch\n")
    program("bin/llc", "")
    done = mirls("test", "--format", format, "--bin", "bin", ".")
    assert done.status == 1 and "`false` failed with status 1" in done.out
    if format == "junit":
        assert [case[0].tag for case in ElementTree.fromstring(done.out.encode())[0]] == [
            "failure",
            "skipped",
        ]
    if format == "text":
        assert done.out.endswith("llc: 1 unsupported, 1 failed.\n")
