import pytest

from mirls_grammar.run_lines import is_expected_to_fail, read_run_lines


def test_target_flags_in_every_spelling():
    text = "# RUN: llc --mtriple s390x -march=systemz \\\r\n# RUN: -mcpu='z15' -mattr=+a -mattr \"-b\" -target-abi x %s\r\n"
    (run,) = read_run_lines(text)
    assert (run.triple, run.march, run.cpu, run.features, run.abi) == (
        "s390x",
        "systemz",
        "z15",
        "+a,-b",
        "x",
    )
    assert run.span.of(text) == text[2:-2]


def test_arguments_stop_at_the_pipe_and_leave_out_redirections():
    (run,) = read_run_lines("  ; RUN: llc -O0 -o - < %s 2>&1 >/dev/null|FileCheck -mcpu=no %s")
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
        (["opt %s | FileCheck llc"], []),
    ],
)  # fmt: skip
def test_failure_and_input(lines, expected):
    runs = read_run_lines("".join(f"# RUN: {line}\n" for line in lines))
    assert [(run.expects_failure, run.input) for run in runs] == expected


def test_definitions_apply_from_their_line_on():
    text = "# DEFINE: %{p} = a\n# DEFINE: %{c} = llc -mcpu=%{p}\n# RUN: %{c}\n# REDEFINE: %{p} = b\n# RUN: %{c}\n"
    assert [run.cpu for run in read_run_lines(text)] == ["a", "b"]


def test_expected_failure():
    assert is_expected_to_fail("# XFAIL: *\n")
    assert not is_expected_to_fail("name: 'XFAIL: x'\n")
