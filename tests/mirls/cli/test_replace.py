from tests.mirls.cli.command import mirls, write
from tests.support import source

ADDING = source("liveins: $w1\n$w0 = ADDWrr $w1, $w1 ; twice", "-mtriple=aarch64")
IN_IR = "; RUN: llc -stop-after=finalize-isel < %s | FileCheck %s\r\n; CHECK: $w0 = ADDWrr $w1, $w2\r\n"
PATTERN, TEMPLATE = "{d} = ADDWrr {a}, {b}", "{d} = ADDWrs {a}, {b}, 0"


def test_a_folder_there_and_back():
    files = write("test/a.mir", ADDING), write("test/b.ll", "\ufeff" + IN_IR), write("test/c.ll", b"\xff")
    before = [each.read_bytes() for each in files]
    done = mirls("replace", PATTERN, TEMPLATE, "test")
    assert done == (0, "", "Changed 1 instruction and 1 FileCheck line in 2 files.\n")
    assert "ADDWrs $w1, $w1, 0 ; twice" in files[0].read_text() and "$w2, 0" in files[1].read_text()
    assert mirls("replace", TEMPLATE, PATTERN, "test").status == 0
    assert [each.read_bytes() for each in files] == before


def test_a_diff_changes_nothing():
    path = write("a.mir", ADDING)
    done = mirls("replace", PATTERN, TEMPLATE, "--diff", path)
    assert done.status == 0 and "+    $w0 = ADDWrs $w1, $w1, 0 ; twice" in done.out
    assert path.read_text() == ADDING


def test_only_a_new_error_is_reported():
    path = write("a.mir", ADDING.replace("; twice", "\n    NO_SUCH"))
    done = mirls("replace", PATTERN, "{d} = ADDWrs {a}, {b}", path)
    assert done.status == 1 and "error[operand-count]" in done.out and "NO_SUCH" not in done.out
    assert "1 new error" in done.err and "ADDWrs" in path.read_text()
    assert mirls("replace", "{d} = ADDWrs {a}, {b}", TEMPLATE, path).status == 0


def test_standard_input():
    assert mirls("replace", PATTERN, TEMPLATE, "-", stdin=ADDING).out == ADDING.replace(
        "ADDWrr $w1, $w1", "ADDWrs $w1, $w1, 0"
    )


def test_a_mistake_in_the_template_changes_nothing():
    path = write("a.mir", ADDING)
    done = mirls("replace", PATTERN, "{d} = ADDWrs {c}", path)
    assert done.status == 2 and "`{c}`" in done.err and path.read_text() == ADDING


def test_find():
    write("a.mir", ADDING), write("b.ll", IN_IR)
    assert mirls("find", "ADD* {a}, {a}", ".") == (0, "a.mir:8:5: $w0 = ADDWrr $w1, $w1 ; twice\n", "")
    assert mirls("find", PATTERN, "b.ll").out == "b.ll:2:10: ; CHECK: $w0 = ADDWrr $w1, $w2\n"
    assert mirls("find", "SUB* {...}", ".") == (1, "", "")


def test_a_file_with_no_line_feeds_is_refused():
    done = mirls("replace", PATTERN, TEMPLATE, write("a.mir", ADDING.replace("\n", "\r")))
    assert done.status == 2 and "carriage return" in done.err
