from pathlib import Path

import pytest

from mirls.errors import UserError
from mirls.settings.writer import write_llvm_version
from mirls_backend.engine import Engine, Options
from mirls_backend.ide.hover import hover
from tests.forks import fork
from tests.mirls.cli.command import CLEAN, found, mirls, rows, write
from tests.support import source

BODY = "\nbody: |\n  bb.0:\n"


def test_a_target_with_no_folder_is_checked_from_its_tables_alone():
    folder = fork(Path("tables").absolute(), "SystemZ", called="Toy")
    text = source(
        """
        machineFunctionInfo: { anything: [1, 2] }
        body: |
          bb.0:
            $r2d = LGHI 1
            $r3d = LGHI $r2d
            $r2d = AGR $r2d, $r2d
            $r4l = LGR $r2d
            $r4d = NONESUCH
        """
    )
    findings = rows("-", "--tables", "tables", stdin=text)
    assert [row["rule"] for row in findings] == [
        *("operand-kind", "missing-implicit-operand", "register-class", "unknown-opcode")
    ]
    assert "Toy has no opcode" in findings[-1]["message"]
    assert "mirls target import" in findings[-1]["help"]
    analysis = Engine(Options().with_llvm(None, str(folder))).analyze(text)
    assert "gr64bit" in str(hover(analysis, text.index("AGR")))


def test_a_fork_keeps_the_rules_of_its_target():
    fork(Path("tables"), "SystemZ", opcodes=lambda name: {"LY": "LFORK", "MVC": "MVCFORK"}.get(name, name))
    assert found(source("$r2l = LFORK $noreg, 0, $noreg\nTrap"), "--tables", "tables") == []
    assert found(source("$r2l = L $noreg, 4096, $noreg"), "--tables", "tables") == [(7, "immediate-range")]


@pytest.mark.parametrize(("version", "rule"), [(23, "unknown-key"), (24, "newer-key")])
def test_an_unknown_key_is_a_hint_only_in_a_newer_llvm(version, rule):
    fork(Path("tables"), "SystemZ", version=version)
    text = source("frameInfo: { isNew: true }" + BODY + "    $r2d = LGHI $r3d")
    assert [name for _, name in found(text, "--tables", "tables")] == [rule, "operand-kind"]


def test_settings_name_tables_from_their_own_folder():
    write("project/test/a.mir", source("hasEHCatchret: true" + BODY))
    write("project/mirls.toml", 'tables = "llvm"')
    fork(Path("project/llvm"), "SystemZ", version=20)
    assert rows("project/test") == []
    assert [row["rule"] for row in rows("project/test", "--llvm-version", "22")] == ["unknown-key"]


def test_the_list_tells_where_tables_come_from():
    assert "shipped with mirls" in mirls("target", "list").out
    fork(Path("tables"), "SystemZ", called="Toy", version=23)
    write("mirls.toml", 'tables = "tables"')
    lines = mirls("target", "list").out.splitlines()
    assert lines[0] == f"LLVM 23.0.0git, imported into {Path('tables').absolute()}"
    assert (lines[4].split()[0], lines[4].split()[3:]) == ("Toy", ["tables"])


@pytest.mark.parametrize("name", ["common.tables", "SystemZ.tables"])
def test_damaged_tables_are_named(name):
    write(fork(Path("tables"), "SystemZ") / name, "oops")
    done = mirls("check", "-", "--tables", "tables", stdin=CLEAN)
    assert (done.status, f"{name} are damaged" in done.err) == (2, True)


def test_a_failed_import_is_named():
    done = mirls("target", "import", "--llvm-config", "./nonesuch", "--output", "tables")
    assert (done.status, "cannot run ./nonesuch" in done.err) == (2, True)


@pytest.mark.parametrize(("settings", "is_upgraded"), [("", False), ("llvm-version = 22", True)])
def test_fixing_upgrades_only_when_the_version_is_chosen(settings, is_upgraded):
    write("mirls.toml", settings)
    path = write("a.mir", source("hasEHCatchret: true" + BODY))
    mirls("check", "--fix")
    assert ("hasEHContTarget" in path.read_text()) == is_upgraded


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[rules]\r\n", "llvm-version = 19\r\n[rules]\r\n"),
        ("\ufeffllvm-version=22 # ours\n", "\ufeffllvm-version=19 # ours\n"),
        ("[[overrides]]\nllvm-version = 21", "llvm-version = 19\n[[overrides]]\nllvm-version = 21"),
        ("", "llvm-version = 19\n"),
        ("\ufeff# Ours\n[rules]\n", "\ufeffllvm-version = 19\n# Ours\n[rules]\n"),
        *(
            (layout.replace("NN", "21"), layout.replace("NN", "19"))
            for layout in [
                "# Ours\r\n  'llvm-version'  =  NN\r\n\r\n[[overrides]]\r\n[rules]\r\n[[overrides]]\r\n",
                "exclude = ['''\n[a]\nllvm-version = 20''']\nllvm-version = NN",
                "target.cpu = 'z15'\nllvm-version = NN\ntarget.triple = 's390x'\n",
            ]
        ),
    ],
)
def test_writing_the_version_keeps_the_rest(before, after):
    path = write("mirls.toml", before)
    write_llvm_version(path, 19)
    assert path.read_bytes().decode() == after


@pytest.mark.parametrize("text", ["[", 'tables = "x"', "[llvm-version]"])
def test_settings_that_cannot_take_a_version_are_left(text):
    path = write("mirls.toml", text)
    with pytest.raises(UserError):
        write_llvm_version(path, 19)
    assert path.read_text() == text
