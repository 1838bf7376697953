"""Files as lit runs them."""

from pathlib import Path

import pytest

import mirls as api
from tests.mirls.cli.command import CLEAN, TYPO, found, mirls, rows, write

BODY = TYPO.partition("\n")[2]
GOOD_BODY = CLEAN.partition("\n")[2]
LLC = "llc -mtriple=s390x -run-pass=none"


@pytest.mark.parametrize(
    ("header", "is_expected"),
    [
        (f"# RUN: not {LLC} %s 2>&1 | FileCheck %s\n# CHECK: error", True),
        (f"# RUN: not --crash {LLC} %s", True),
        (f"# RUN: {LLC} %s\n# XFAIL: *", True),
        (f"# RUN: {LLC} %s\n# RUN: not --crash {LLC} -verify-machineinstrs %s", False),
        (f"# RUN: not {LLC} -run-pass=nosuch %s\n# RUN: {LLC} %s", False),
        (f"# RUN: not {LLC} %s\n# RUN: {LLC} -mcpu=z15 %s", False),
        (f"# RUN: {LLC} -mcpu=z15 %S/Inputs/a.ll\n# RUN: not {LLC} %s", True),
        (f"# RUN: not {LLC} %S/Inputs/a.ll", False),
        (f"# RUN: {LLC} %s || true", True),
        (f"# RUN: %if expensive_checks %{{ not --crash %}} {LLC} %s", False),
        (f"# RUN: %if asserts %{{ not {LLC} %s %}}", True),
        (f"# RUN: {LLC} %s\n# XFAIL: target={{{{.*}}}}-aix", False),
        (f"# RUN: {LLC} %s\n# END.\n# XFAIL: *", False),
        (f"# RUN: {LLC} %s | not grep x", False),
        (f"# RUN: {LLC} %s -o - | not {LLC} -x mir", False),
    ],
)
def test_tests_that_are_meant_to_fail(header, is_expected):
    text = f"{header}\n{BODY}"
    assert [row["expected"] for row in rows("-", stdin=text)] == [is_expected]
    for name in ("text", "github", "json"):
        done = mirls("check", "--format", name, "-", stdin=text)
        assert done.status == (not is_expected)
        assert ("lghi" in done.out) == (name == "json" or not is_expected)
    assert mirls("check", "--report-expected", "-", stdin=text).status == 1


SPLIT = f"""\
# RUN: split-file %s %t
# RUN: not {LLC} %t/bad.mir
# RUN: llc -mtriple=x86_64 -run-pass=none < %t/x86.mir
# RUN: {LLC} %t/good.mir
#--- bad.mir
{BODY}#--- notes.txt
not: [ yaml
//--- x86.mir
--- |
  define void @f() {{ ret void }}
...
{GOOD_BODY.replace("$r2d = LGHI", "$eax = MOV32r")};--- good.mir
{GOOD_BODY}"""


def test_each_split_file_part_has_its_own_target_names_and_expectation():
    assert [
        (row["line"], row["message"].partition(";")[0], row["expected"]) for row in rows("-", stdin=SPLIT)
    ] == [
        (11, "SystemZ has no opcode `lghi`", True),
        (24, "X86 has no opcode `MOV32r`", False),
    ]


def test_a_separator_is_a_comment_without_split_file():
    assert found(f"{CLEAN}#--- b.mir\n{GOOD_BODY}") == [(11, "redefinition")]


def test_a_file_for_sed_gets_one_hint_if_it_has_errors():
    header = f"# RUN: sed s/lghi/LGHI/ %s | {LLC} -x mir\n"
    assert found(header + BODY) == [(1, "template")]
    assert found(header + GOOD_BODY) == []
    assert found(f"{header}# RUN: {LLC} %s\n{BODY}") == [(8, "unknown-opcode")]


def test_a_triple_that_lit_fills_in():
    text = f"# RUN: llc -mtriple=%triple %s\n{BODY}"
    assert found(text) == [(1, "template")]
    assert found(text, "--triple", "s390x") == [(7, "unknown-opcode")]


def test_all_runs_reports_each_finding_once_and_names_the_other_command():
    body = BODY.replace("$r2d = lghi 1", "$r2d = LGHI 1\n    IMPLICIT_DEFF")
    text = f"# RUN: {LLC} %s\n# RUN: {LLC} -mcpu=z15 %s\n# RUN: not llc -mtriple=x86_64 %s\n{body}"
    assert found(text, "--no-all-runs") == [(10, "unknown-opcode")]
    everything = rows("-", stdin=text)
    assert [row["line"] for row in everything if not row["expected"]] == [10]
    assert {row["message"].rpartition(" (")[2] for row in everything if row["expected"]} == {
        "for the `RUN:` on line 3)"
    }
    assert [(each.line, each.expected) for each in api.check(text)] == [(10, False)]


def test_a_finding_that_two_targets_word_differently_is_shown_once():
    text = "# RUN: llc -mtriple=s390x %s\n# RUN: llc -mtriple=x86_64 %s\n---\nname: f\nbody: |\n  bb.0:\n    NOSUCH\n"
    assert found(text) == [(7, "unknown-opcode")]


def test_a_later_line_that_differs_only_in_a_flag_is_checked():
    sites = "callSites:\n  - { bb: 0, offset: 0 }\n"
    body = f"---\nname: f\n{sites}body: |\n  bb.0:\n    CallBRASL &g\n    Return\n"
    text = f"# RUN: {LLC} -emit-call-site-info %s\n# RUN: {LLC} %s\n{body}"
    (row,) = (row for row in rows("-", stdin=text) if "call-site" in row["message"] + row["help"])
    assert row["message"].endswith("(for the `RUN:` on line 2)")
    assert row["message"] in [each.message for each in api.check(text)]
    assert (row["line"], row["rule"]) not in found(text, "--no-all-runs")


def test_a_fix_is_applied_only_if_every_command_that_must_pass_wants_it():
    body = "---\nname: f\nbody: |\n  bb.0:\n    ret\n"
    write("b.mir", f"# RUN: llc -mtriple=msp430 %s\n# RUN: {LLC} %s\n{body}")
    write("c.mir", f"# RUN: {LLC} %s\n# RUN: {LLC} -mcpu=z15 %s\n{BODY}")
    assert not any(row["fixable"] for row in rows("b.mir"))
    mirls("check", "--fix", "b.mir", "c.mir")
    assert "    ret\n" in Path("b.mir").read_text()
    assert Path("c.mir").read_text().endswith(GOOD_BODY)
    mirls("check", "--fix", "--no-all-runs", "b.mir")
    assert "    RET\n" in Path("b.mir").read_text()


def test_a_suppression_for_a_later_line_is_not_unused():
    body = "---\nname: f\nbody: |\n  bb.0:\n    Return ; mirls: ignore[unknown-opcode]\n"
    text = f"# RUN: {LLC} %s\n# RUN: llc -mtriple=x86_64 %s\n{body}"
    assert found(text) == found(text, "--no-all-runs") == []


def test_a_split_file_with_no_mir_part_is_checked_if_llc_reads_it_whole():
    assert found(f"# RUN: split-file %s %t\n# RUN: {LLC} %s\n{BODY}#--- profile\n") == [(8, "unknown-opcode")]
