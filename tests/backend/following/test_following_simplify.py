import pytest

import mirls
from mirls.cli import main
from tests.backend.following.support import changed_checks, lit_test, passes
from tests.backend.test_simplify import DUMP
from tests.support import SYSTEMZ


def dump(*checks, **flags):
    return lit_test("".join(f"# {check}\n" for check in checks) + DUMP, **flags)


@pytest.mark.parametrize(
    ("check", "kept", "gone"),
    [
        ("%0:addr64bit = COPY $r2d", "COPY", ["DBG_VALUE", "done:", "gr32bit"]),
        ("bb.0.entry:", "entry:", ["DBG_VALUE", "gr32bit"]),
        ("bb.1.{{[a-z]+}}:", "done:", ["DBG_VALUE"]),
        ("%2:gr64bit = LG", "id: 1, class: gr32bit", ["DBG_VALUE"]),
        ("DBG_VALUE %0, $noreg", "DBG_VALUE", ["legalized"]),
        ("ret i64 0", "ret i64 0", ["legalized"]),
    ],
)
def test_what_the_checks_look_at_stays(check, kept, gone):
    text = dump(*["CHECK-LABEL: name: f"] * ("ret" not in check), f"CHECK: {check}")
    result = mirls.simplify(text)
    code = result.text.partition("--- |")[2]
    assert kept in code and not any(each in code for each in gone)
    assert passes(text) and passes(result.text) and not result.stale_lines


def test_every_command_keeps_its_target():
    ir = '--- |\n  target triple = "s390x-linux-gnu"\n  define void @f() { ret void }\n...\n'
    text = lit_test("", target="") + lit_test(
        f"{ir}---\nname: f\nbody: |\n  bb.0:\n    Return\n...\n", target=""
    )
    text += "# CHECK: Return\n"
    assert passes(text) and passes(mirls.simplify(text).text)


def test_the_checks_of_other_functions_go_with_them():
    text = dump("CHECK-LABEL: name: f", "CHECK: STG", "CHECK-LABEL: name: g", "CHECK: LARL @table")
    result = mirls.simplify(text, function="g").text
    assert "STG" not in result and "# CHECK: LARL" in result and passes(result)


def test_a_prefix_may_be_left_unused():
    text = dump("F-LABEL: name: f", "G-LABEL: name: g", check_flags="--check-prefixes=F,G")
    assert passes(text) and passes(mirls.simplify(text, function="g").text)


def test_a_prefix_that_is_left_with_no_line_is_said():
    with pytest.warns(mirls.StaleChecksWarning, match="no line has the prefix `CHECK`"):
        mirls.simplify(dump("CHECK-LABEL: name: f", "CHECK: STG"), function="g")


def test_without_the_ir_its_names_leave_the_checks(tmp_path, capsys):
    text = dump("CHECK-LABEL: name: f", "CHECK: bb.0.entry:", "CHECK: STG {{.*}}, %stack.0.tmp, 0")
    (path := tmp_path / "dump.mir").write_text(text)
    assert main(["simplify", "--drop-ir", str(path)]) == 0
    result, said = capsys.readouterr()
    assert changed_checks(text, result)[-2:] == ["CHECK: bb.0:", "CHECK: STG {{.*}}, %stack.0, 0"]
    assert passes(result) and "llc may make other code; run `mirls update-checks`" in said
    with pytest.warns(mirls.StaleChecksWarning, match="line 2 of the result spells what is gone"):
        assert mirls.simplify(dump("CHECK: DBG_VALUE"), drop_ir=True).stale_lines == (2,)


def test_a_test_of_an_errors_place_is_refused():
    text = f"# RUN: not llc {SYSTEMZ} %s 2>&1 | FileCheck %s\n# CHECK: [[@LINE+9]]:3: error\n{DUMP}"
    with pytest.raises(mirls.ActionError, match="line and column"):
        mirls.simplify(text)
