import pytest

from mirls_grammar.harness.reader import Harness


def test_target_flags_in_every_spelling():
    text = "# RUN: llc --mtriple s390x -march=systemz \\\r\n# RUN: -mcpu='z15' -mattr=+a -mattr \"-b\" -target-abi x %s\r\n"
    (run,) = Harness(text).run_lines
    assert (run.triple, run.march, run.cpu, run.features, run.abi) == (
        "s390x",
        "systemz",
        "z15",
        "+a,-b",
        "x",
    )
    assert run.span.of(text) == text[2:-2]


def test_arguments_stop_at_the_pipe_and_leave_out_redirections():
    (run,) = Harness("  ; RUN: llc -O0 -o - < %s 2>&1 >/dev/null|FileCheck -mcpu=no %s").run_lines
    assert run.arguments == ("-O0", "-o", "-", "%s")
    assert (run.option("O0"), run.option("o"), run.option("mcpu")) == ("", "-", None)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["not llc %s", "not --crash llc %s", "llc %s | not grep x"], [(True, "file"), (True, "file"), (False, "file")]),
        (["sed 's/a|b/c/' %s | llc -x mir"], [(False, "sed")]),
        (["sed s/a/b/ %s > %t.mir", "llc %t.mir"], [(False, "sed")]),
        (["split-file %s %t", "not llc %t/a.mir"], [(True, "split-file")]),
        (["cat %s | llc -x mir | llc -x mir"], [(False, "file"), (False, "other")]),
        (["%if asserts %{ not llc %s %} %else %{ llc %s %}"], [(True, "file"), (False, "file")]),
        (["%if a %{ not %} llc %s"], [(True, "file"), (False, "file")]),
        (["%if a %{ %if b %{ not %} llc %s %} %else %{ true %}"], [(True, "file"), (False, "file")]),
        (["%if a %{ not %} %if a %{ llc %s %}"], [(True, "file")]),
        (["%if true %{ llc %s %} %else %{ not llc %s %}"], [(False, "file")]),
        (["llc %s | FileCheck %s || true", "true || llc %s"], [(True, "file"), (False, "file")]),
        (["cp %s %t.mir", "llc %t.mir -o %t.2.mir", "llc %t.2.mir"], [(False, "file"), (False, "other")]),
        (["cat %s; llc -x mir", "llc %/s"], [(False, "other"), (False, "file")]),
        (["%riscv64_cheri_purecap_llc %s"], [(False, "file")]),
        (["llc -passes='print<a>' %s"], [(False, "file")]),
        (["opt %s | FileCheck llc"], []),
    ],
)  # fmt: skip
def test_failure_and_input(lines, expected):
    runs = Harness("".join(f"# RUN: {line}\n" for line in lines)).run_lines
    assert [(run.expects_failure, run.input) for run in runs] == expected


def test_definitions_apply_from_their_line_on():
    text = "# DEFINE: %{p} = a\n# DEFINE: %{c} = llc -mcpu=%{p}\n# RUN: %{c}\n# REDEFINE: %{p} = b\n# RUN: %{c}\n"
    assert [run.cpu for run in Harness(text).run_lines] == ["a", "b"]


def test_a_continuation_adds_no_space_and_passes_over_other_lines():
    (run,) = Harness("# RUN: llc -mtriple=s3\\ \n# a remark\n# REQUIRES: a\n# RUN:90x %s").run_lines
    assert run.triple == "s390x"


@pytest.mark.parametrize(
    ("text", "cpus"),
    [
        ("# RUN: llc -mcpu=a\n# END.\n# RUN: llc -mcpu=b", ["a"]),
        ("# END. Not yet\n# RUN: llc -mcpu=b", ["b"]),
        ("# RUN: llc -mcpu=a END.\n# RUN: llc -mcpu=b", ["a", "b"]),
        ("  Return ; RUN: llc -mcpu=a", ["a"]),
        ("# REQUIRES: x\n# RUN: llc -mcpu=%if x %{a%} %else %{b%}", ["a"]),
        ("# UNSUPPORTED: x\n# RUN: llc -mcpu=%if x %{a%} %else %{b%}", ["b"]),
        ("# DEFINE: %{c} = llc \\\n# DEFINE: -mcpu=a\n# RUN: %{c}", ["a"]),
    ],
)
def test_which_commands_lit_runs(text, cpus):
    assert [run.cpu for run in Harness(text).run_lines] == cpus


@pytest.mark.parametrize(
    ("text", "is_expected"),
    [
        ("XFAIL: *", True),
        ("XFAIL: a, \\\nXFAIL: *", True),
        ("XFAIL: !(false && a)", True),
        ("XFAIL: asserts\nREQUIRES: x, asserts && y", True),
        ("XFAIL: !a || b\nUNSUPPORTED: a", True),
        ("XFAIL: asserts\nREQUIRES: asserts || y", False),
        ("XFAIL: a && b\nREQUIRES: a", False),
        ("XFAIL: !asserts", False),
        ("XFAIL: target={{.*}}-aix{{.*}}", False),
        ("XFAIL:", False),
        ("END.\nXFAIL: *", False),
    ],
)
def test_a_test_is_expected_to_fail_only_if_it_does_wherever_it_runs(text, is_expected):
    assert Harness(text).is_expected_to_fail == is_expected
