from pathlib import Path

from mirls import check, check_file
from tests.mirls.cli.command import mirls, rows, write
from tests.support import source

OLD_KEY = source("hasEHCatchret: false\nbody: |\n  bb.0:")


def checkout(folder, major, minor=1):
    guarded = "if(NOT DEFINED LLVM_VERSION_{0})\r\n  set(LLVM_VERSION_{0} {1})\r\nendif()\r\n"
    text = "# set(LLVM_VERSION_MAJOR 3)\r\n" + guarded.format("MAJOR", major) + guarded.format("MINOR", minor)
    return write(f"{folder}/cmake/Modules/LLVMVersion.cmake", text)


def rules(*arguments):
    return {Path(row["path"]).parts[0]: row["rule"] for row in rows(*arguments)}


def test_one_run_meets_several_versions():
    for folder, major in ("old", 19), ("new", 22), ("main", 24):
        checkout(folder, major)
        write(f"{folder}/llvm/test/a.mir", OLD_KEY)
    assert rules(".") == {"new": "unknown-key", "main": "newer-key"}


def test_a_flag_wins_over_settings_and_they_over_the_checkout():
    checkout("tree", 22)
    write("tree/a.mir", OLD_KEY)
    write("mirls.toml", "llvm-version = 20")
    assert rules("tree") == {}
    assert rules("tree", "--llvm-version", "21") == {"tree": "unknown-key"}
    assert rules("tree", "--llvm-version", "25") == {"tree": "newer-key"}


def test_only_a_release_upgrades_its_tests():
    for folder, minor in ("release", 1), ("snapshot", 0):
        checkout(folder, 21, minor)
        write(f"{folder}/a.mir", OLD_KEY)
    mirls("check", "--fix")
    assert "hasEHContTarget" in Path("release/a.mir").read_text()
    assert Path("snapshot/a.mir").read_text() == OLD_KEY


def test_the_list_says_which_version_holds_and_why():
    def why(*arguments):
        return mirls("target", "list", *arguments).out.splitlines()[1]

    file = checkout("tree", 24).absolute()
    write("typed.mir", source("%0:_(i32) = G_IMPLICIT_DEF"))
    assert why().endswith("that is the default.")
    assert why("tree").startswith(f"The version is 24, because {file} says so. Unknown names are hints")
    assert why("typed.mir").startswith("The version is 23, because the file has `i32`.")
    assert why("tree", "--llvm-version", "19") == "The version is 19, because a flag names it."


def test_a_version_file_without_a_version_is_named():
    write("tree/cmake/Modules/LLVMVersion.cmake", "set(LLVM_VERSION_MAJOR ${OURS})")
    write("tree/a.mir", OLD_KEY)
    status, _, complaint = mirls("check", "tree")
    assert status == 2
    assert "LLVMVersion.cmake: `LLVM_VERSION_MAJOR` is not set to a number" in complaint


def test_a_file_with_no_known_target_has_a_graph():
    write("a.mir", source("bb.0:\n  HOP %bb.1\nbb.1:\n  STOP\nbb.2:", "-mtriple=widget"))
    edges = [line.strip() for line in mirls("cfg", "a.mir").out.splitlines() if "->" in line]
    assert edges == ["f0b0 -> f0b1;", 'f0b1 -> f0b2 [label="if it falls through"];']


def test_the_api_finds_the_version_too():
    checkout("tree", 19)
    assert check_file(write("tree/a.mir", OLD_KEY)) == []
    assert [found.rule for found in check(OLD_KEY)] == ["unknown-key"]
    assert check(source("%0:_(i32) = G_IMPLICIT_DEF")) == []


def test_what_the_tables_cannot_read_is_not_simplified():
    write("fork.mir", source("LATER", "-mtriple=s390x -mcpu=widget"))
    write("unknown.mir", source("LATER", "-mtriple=widget"))
    assert "beyond the tables at hand: line 7" in mirls("simplify", "fork.mir").err
    assert "the target is not known" in mirls("simplify", "unknown.mir").err
