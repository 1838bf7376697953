import pytest

from tests.backend.checks.harness.support import FUNCTION, LLC, assert_fixed, diagnostics, found, whole


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("CHECK-NXT:", "CHECK-NEXT:"),
        ("CHECK-LABLE:", "CHECK-LABEL:"),
        ("CHECK-next:", "CHECK-NEXT:"),
        ("CHECK-NO:", "CHECK-NOT:"),
        ("CHECKNEXT:", "CHECK-NEXT:"),
        ("CHECK--NEXT:", "CHECK-NEXT:"),
        ("CHECK NEXT:", "CHECK-NEXT:"),
        ("CHECK -NEXT:", "CHECK-NEXT:"),
        ("CHECK- NEXT:", "CHECK-NEXT:"),
        ("CHECK-NEXT-NEXT:", "CHECK-NEXT:"),
        ("CHECK-COUNT3:", "CHECK-COUNT-3:"),
        ("CHECK-CONT-3:", "CHECK-COUNT-3:"),
        ("CHECK-NEXT", "CHECK-NEXT:"),
        ("CHECK", "CHECK:"),
        ("CHECK;", "CHECK:"),
        ("CHECK :", "CHECK:"),
        ("CHECK-DAG  :", "CHECK-DAG:"),
        ("CHECK{LITERL}:", "CHECK{LITERAL}:"),
        ("CHECK{LITERAL}", "CHECK{LITERAL}:"),
        ("CHEKC:", "CHECK:"),
        ("CHCK-NEXT:", "CHECK-NEXT:"),
        ("check:", "CHECK:"),
        ("Check-NEXT:", "CHECK-NEXT:"),
    ],
)
def test_a_slip_in_a_directive(written, meant):
    before, after = (f"CHECK: bb.0\n{head} %0:gr64bit = COPY" for head in (written, meant))
    assert found(before) == [("dead-directive", written)]
    assert_fixed(before, after)


@pytest.mark.parametrize(
    "line",
    [
        "CHECK that the copy stays.",
        "CHECK-NOT lines are below.",
        "Check: the copy stays",
        "The CHECK lines were written by hand.",
        "Z15 does not need it",
        "Z15",
        "Z14: the copy is not needed",
        "NOTE: %0 = COPY $r3d",
        "BEFORE: %0 = COPY $r3d",
        "PR40061: %t2 = COPY %t1",
        "COM: OLD-NEXT: Return",
        "COM: CHECK-NXT: Return",
        "XCHECK: Return implicit %0",
        "CHECK-FIXME: Return implicit %0",
        "TODO-NEXT: Return implicit %0",
        "FIXME: CHECK: Return",
        "XUN: llc %s | FileCheck %s -check-prefix=OLD\nOLD-LABEL: name: copy_and_add",
        "RUN: llvm-reduce --test FileCheck --test-arg --check-prefix=KEPT --test-arg %s %s\nKEPT-DAG: COPY",
    ],
)
def test_prose_and_what_is_switched_off_on_purpose(line):
    assert found(f"CHECK: bb.0\nZ15: COPY\n{line}", "--check-prefixes=CHECK,Z15") == []


@pytest.mark.parametrize("head", ["CHECK", "CHEKC:", "CHECK-NEXT"])
def test_a_directive_for_a_message_is_no_prose(head):
    assert found(f"CHECK: error\n{head} Destination type must be a vector") == [("dead-directive", head)]


def test_a_prefix_that_nothing_enables_is_reported_once():
    head = "CHECK: bb.0\nZ15-LABEL: name: copy_and_add\nZ15: the end\nVECTOR: $v0 = VL %0"
    assert found(head) == [("dead-directive", "Z15-LABEL:"), ("dead-directive", "VECTOR:")]
    assert "these 2 lines" in diagnostics(whole(head))[0].message


def test_the_default_prefix_is_dead_once_another_is_named():
    assert found("A: bb.0\nCHECK: Return", "-check-prefix A") == [("dead-directive", "CHECK:")]


def test_no_command_runs_file_check():
    assert found("RUN: LLC\nCHECK: bb.0\nA-NEXT: Return") == [("dead-directive", "CHECK:")]
    assert [each.rule.name for each in diagnostics("# CHECK: bb.0\n" + FUNCTION)] == ["dead-directive"]


@pytest.mark.parametrize(
    "command",
    [
        "LLC > %t\nRUN: FileCheck %s < %t",
        "LLC | %FileCheck %s",
        "LLC | %check_it %s",
        "LLC | FileCheck-22 %s",
    ],
)
def test_other_ways_to_run_file_check(command):
    assert found(f"RUN: {command}\nCHECK: bb.0") == []


def test_directives_of_a_part():
    head = f"# RUN: split-file %s %t\n# RUN: {LLC[:-2]} %t/a.mir | FileCheck %t/a.mir\n"
    text = f"{head}#--- a.mir\n# CHECK: bb.0\n{FUNCTION}#--- b.txt\n# CHECK-NEXT: [[A]]\n"
    assert diagnostics(text) == []


@pytest.mark.parametrize("written", ["RUN", "RUN :", "RUN;", "RNU:", "RUNN:", "Run:"])
def test_a_slip_in_a_command(written):
    before, after = (f"RUN: LLC\n{head} LLC -O0" for head in (written, "RUN:"))
    assert found(before) == [("dead-command", written)]
    assert_fixed(before, after)


def test_a_dead_command_is_the_only_finding_about_its_directives():
    assert found("RUN LLC | FileCheck %s\nCHECK: bb.0") == [("dead-command", "RUN")]
    assert found("RUN: LLC\nRUN LLC | FileCheck %s\nCHECK: bb.0") == [("dead-command", "RUN")]


@pytest.mark.parametrize("line", ["REQUIRE: asserts", "REQUIRES asserts", "Requires: asserts", "XFAIL *"])
def test_a_slip_in_a_condition(line):
    assert found(f"RUN: LLC\n{line}") == [("dead-command", line.split()[0])]


@pytest.mark.parametrize(
    "line",
    [
        "XUN: LLC",
        "RUNX: LLC",
        "UN: LLC",
        "Run llc on it",
        "RUN lines follow",
        "FIXME: broken\nrun: LLC",
        "Requires: care",
    ],
)
def test_comments_that_lit_is_meant_to_skip(line):
    assert found(f"RUN: LLC\n{line}") == []
