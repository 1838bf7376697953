import pytest

from mirls.table_builder import build_tables
from mirls.table_builder.decisions import Learner
from mirls.table_builder.syntax import Syntax
from mirls_backend.options.table_folders import open_tables
from mirls_backend.tables import TablesError, shipped_tables
from mirls_backend.tables.target import decide
from tests.support import require


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def llvm_config(folder, version):
    return script(folder / "llvm-config", f'[ "$1" = --version ] && echo {version} || echo {folder}')


@pytest.fixture
def output(tmp_path):
    folder = tmp_path / "tables" / "fork"
    folder.mkdir(parents=True)
    (folder / "old.tables").write_text("old")
    return folder


def assert_refused(config, output, message):
    before = sorted(output.parent.rglob("*"))
    with pytest.raises(TablesError, match=message):
        build_tables(config, output)
    assert sorted(output.parent.rglob("*")) == before


def test_missing_llvm_config(tmp_path, output):
    assert_refused(tmp_path / "nonesuch", output, "cannot run .*nonesuch")


@pytest.mark.parametrize(("version", "message"), [("14.0.6", "too old"), ("hello", "not an llvm-config")])
def test_unusable_llvm(tmp_path, output, version, message):
    assert_refused(llvm_config(tmp_path, version), output, message)


def test_missing_compiler(tmp_path, output, monkeypatch):
    monkeypatch.setenv("CXX", str(tmp_path / "nonesuch"))
    assert_refused(llvm_config(tmp_path, "22.1.0"), output, "install one or set CXX")


def test_a_failed_compilation_shows_why(tmp_path, output, monkeypatch):
    monkeypatch.setenv("CXX", str(script(tmp_path / "compiler", "echo no such header >&2; exit 1")))
    assert_refused(llvm_config(tmp_path, "22.1.0"), output, "cannot compile .*\n  no such header")


def test_a_folder_of_other_files_is_not_replaced(tmp_path, output):
    (output / "notes.txt").write_text("mine")
    assert_refused(llvm_config(tmp_path, "22.1.0"), output, "other than target tables")


def test_an_installed_llvm_gives_the_shipped_tables(output):
    steps = []
    (output / "own.target.toml").write_text('format = 1\nextends = "SystemZ"\n')
    build_tables(require("llvm-config-22"), output, steps.append, targets=["SystemZ"])
    built, shipped = open_tables(output), shipped_tables(22)
    assert steps[1:] == ["Reading SystemZ", "Reading the passes"]
    assert sorted(file.name for file in output.iterdir()) == [
        "SystemZ.tables",
        "common.tables",
        "llc.tables",
        "own.target.toml",
    ]
    assert built.subtarget("x86_64") is None
    systemz = built.subtarget("s390x-linux-gnu")
    assert systemz.related(systemz.opcode("L"), "long-displacement").name == "LY"
    if built.llvm_release == shipped.llvm_release:
        for name in "SystemZ.tables", "llc.tables":
            assert (output / name).read_bytes() == (shipped.folder / name).read_bytes()


def test_a_decision_rests_on_the_cause_not_on_its_companions():
    samples = [{"cpu=a"}, {"cpu=b", "wide", "fast"}, {"cpu=a", "wide"}, {"cpu=a", "fast"}]
    tree = Learner(samples).learn([32, 64, 64, 32])
    assert tree == ["wide", 64, 32]
    assert decide(tree, {"cpu=b", "fast"}) == 32


def template(sample, other, *operands, mnemonic, tied_to=()):
    """An operand is the texts for its other values; a tuple is a register, with no register last."""
    printed = [[isinstance(texts, tuple), list(texts)] for texts in operands]
    return Syntax([sample, other, printed], mnemonic, tied_to).template()


def test_a_template_marks_what_each_operand_changes():
    operands = ["\tbne\tr1, -2"], ("\tbeq\tr10, -2", ""), ["\tbeq\tr1, 4"]
    assert template("\tbeq\tr1, -2", "bne r10, 4", *operands, mnemonic="b") == "b{0} {1}, {2}"


def test_a_template_keeps_what_one_value_omits_and_ignores_an_alias():
    offsets = ["ld [r1, #1]", "ld [r1]", "pop r1"]
    assert (
        template("ld [r1, #2]", "ld [r2, #1]", ("ld [r2, #2]", ""), offsets, mnemonic="ld")
        == "ld [{0}, #{1}]"
    )


def test_a_tied_register_that_is_printed_twice_is_the_definition_and_then_the_use():
    operands = ("neg r2, r2", ""), ("neg r1, r1", "")
    assert (
        template("neg r1, r1", "neg r2, r2", *operands, mnemonic="neg", tied_to=[None, 0]) == "neg {0}, {1}"
    )


def test_a_template_that_another_sample_contradicts_is_dropped():
    operands = ["op 1, low, 2"], ["op 2, low, 1"]
    assert template("op 2, low, 2", "op 1, low, 1", *operands, mnemonic="op") == "op {0}, low, {1}"
    assert template("op 2, low, 2", "op 1, high, 1", *operands, mnemonic="op") is None
