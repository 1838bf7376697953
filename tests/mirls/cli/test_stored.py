"""What users stored with an earlier release still opens. That release made the files; never make them anew."""

from pathlib import Path

import pytest

from tests.mirls.cli.command import mirls, rows


@pytest.fixture(autouse=True)
def in_the_stored_project(in_own_folder, monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "stored" / "0.1.0")


def test_settings_tables_and_a_description_give_the_same_findings():
    assert [(row["path"], row["line"], row["severity"], row["rule"]) for row in rows("--ignore", "hint")] == [
        ("test/msp430/a.mir", 6, "error", "register-class"),
        ("test/riscv/a.mir", 5, "error", "invalid-immediate"),
        ("test/systemz.mir", 6, "error", "undefined-register"),
        ("test/systemz.mir", 14, "warning", "operand-kind"),
        ("test/toy/a.mir", 6, "warning", "immediate-range"),
    ]
    assert "undeclared-input" not in {row["rule"] for row in rows("test/riscv/a.mir")}


def test_the_baseline_covers_them_all():
    done = mirls("check", "--ignore", "hint", "--baseline", "baseline.json")
    assert done == (0, "Checked 6 files: no findings. Not shown: 5 in the baseline.\n", "")


def test_imported_tables_are_listed():
    listing = mirls("target", "list", "--tables", "imported").out
    assert ("LLVM 22.1.8" in listing, "MSP430" in listing, "SystemZ" in listing) == (True, True, False)


def test_the_selection_data_of_a_description_selects():
    assert "%2:gpr = ADD %0, %1\n    $r0 = COPY %2\n    RET implicit $r0\n" in mirls("select", "add.ll").out
