import shutil

import pytest

from mirls.table_builder.llc_options import read_help
from mirls_backend.tables import SHIPPED_VERSIONS, TableSet, shipped_tables


@pytest.mark.parametrize("version", SHIPPED_VERSIONS)
def test_every_version_has_both_managers_and_the_options(version):
    tables = shipped_tables(version)
    llc = tables.llc
    assert llc.target_names == sorted(tables.target_names)
    assert llc.legacy_pass("machine-sink").title == "Machine code sinking"
    assert llc.legacy_pass("systemz-elim-compare").targets == ["SystemZ"]
    assert llc.legacy_pass("machine-sin") is None
    dead = llc.new_pass("dead-mi-elimination", "X86")
    assert (dead.fits_machine, dead.fits_ir, dead.parameters) == (True, False, None)
    assert llc.new_pass("require<live-vars>", "X86").class_name == "LiveVariablesAnalysis"
    assert llc.new_pass("typepromotion", "X86").targets == []  # It is parsed only for some target.
    assert llc.new_pass("default", None).parameters is not None
    assert set(llc.option("filetype").choices) == {"asm", "obj", "null"}
    assert llc.option("mcpu").value and not llc.option("verify-machineinstrs").value


def test_a_new_pass_belongs_to_its_target():
    llc = shipped_tables(22).llc
    assert llc.new_pass("si-fold-operands", "AMDGPU").class_name == "SIFoldOperandsPass"
    assert llc.new_pass("si-fold-operands", "X86") is None
    assert [each.name for each in llc.passes_of_class("SIFoldOperandsPass")] == ["si-fold-operands"]


def test_a_pass_that_only_a_pipeline_registers():
    llc = shipped_tables(22).llc
    assert not llc.legacy_pass("global-merge").is_ready("AArch64")
    assert llc.legacy_pass("si-fold-operands").is_ready("X86")


def test_tables_without_passes_open(tmp_path):
    for name in "common.tables", "BPF.tables":
        shutil.copy(shipped_tables(22).folder / name, tmp_path)
    tables = TableSet(tmp_path)
    assert tables.llc is None and tables.subtarget("bpfel").opcode("RET")


def test_the_passes_of_another_llvm_are_not_used(tmp_path):
    shutil.copy(shipped_tables(22).folder / "common.tables", tmp_path)
    shutil.copy(shipped_tables(21).folder / "llc.tables", tmp_path)
    assert TableSet(tmp_path).llc is None


def test_help_gives_values_and_choices():
    text = (
        "OPTIONS:\n"
        "  --quick         - Be quick\n"
        "  --size=<uint>   - How large - in bytes\n"
        "  --show          - Show it\n"
        "  --show=<value>  - Show it\n"
        "    =<empty>      -   All\n"
        "    =some         -   A part\n"
        "  Choose a level\n"
        "      --low       - Not high\n"
    )
    assert read_help(text) == {
        "quick": ["Be quick", "", []],
        "size": ["How large - in bytes", "uint", []],
        "show": ["Show it", "", [["some", "A part"]]],
        "low": ["Not high", "", []],
    }
