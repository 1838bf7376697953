import os
import shutil
from pathlib import Path

import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.ide.hover import hover
from mirls_backend.tables import TableSet, shipped_tables
from tests.mirls.cli.command import found, mirls, rows, write
from tests.tablegen import EXAMPLE, PICO, import_text, line_of, tblgen

SKETCH = """
include "llvm/Target/Target.td"
def A : Register<"a">;
def B : Register<"b">;
def All : RegisterClass<"Tiny", [i16], 16, (add A, B)>;
def LOAD : Instruction {
  let OutOperandList = (outs All:$to);
  let InOperandList = (ins All:$from);
  let Pattern = [(set All:$to, (load All:$from))];
}
def RET : Instruction {
  let OutOperandList = (outs);
  let InOperandList = (ins);
  let isReturn = true;
  let isTerminator = true;
  let isBarrier = true;
}
def Tiny : Target;
"""
MODES = """
def FeatureWide : SubtargetFeature<"wide", "IsWide", "true", "">;
def IsWide : Predicate<"Subtarget->isWide()">;
def Wide : HwMode<[IsWide]>;
def Word : RegClassByHwMode<[DefaultMode, Wide], [GPR, Pair]>;
def Sized : RegisterClass<"Pico", [i32], 32, (add R6)> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, Wide], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
}
def CLR : PicoInstruction<(outs Word:$result), (ins), "clr $result">;
def Integers : RegisterBank<"Integers", [GPR]>;
def int_pico_wait : Intrinsic<[], [], []>;
"""


def function(body, triple="pico"):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    run = f"# RUN: llc -mtriple={triple} -run-pass=none %s\n"
    return f"{run}---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n{lines}"


def rules(body, triple="pico"):
    return [rule for _, rule in found(function(body, triple), "--tables", "tables")]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("version", [21, 22])
def test_a_target_that_exists_only_as_tablegen(version, monkeypatch):
    monkeypatch.setenv("CXX", "/nonexistent")
    assert import_text(PICO, version=version).status == 0
    assert TableSet("tables").llvm_version == version
    assert rows(EXAMPLE / "sum.mir", "--tables", "tables") == []
    findings = rows(EXAMPLE / "mistakes.mir", "--tables", "tables")
    assert {row["severity"] for row in findings} == {"error"}
    assert {row["line"]: row["rule"] for row in findings} == {
        9: "undefined-register",
        11: "operand-tie",
        13: "missing-implicit-operand",
        16: "register-class",
    }
    pico = TableSet("tables").subtarget(None, "pico")
    assert pico.opcode("LDR").may_load
    assert not pico.opcode("LI").has_side_effects
    assert pico.register("d1").subregisters["hi"].name == "r3"
    assert "pair_with_hi_in_low" in pico.register_class_names
    assert pico.named_operands(pico.opcode("ST")) == {"value": 0, "place.base": 1, "place.offset": 2}
    assert pico.assembly_syntax(pico.opcode("ADDri")) == "add {0}, #{2}"
    assert pico.missing_features(pico.opcode("MUL")) == ("mul",)
    assert pico.pointer_bits() == 32


def test_modes_banks_intrinsics_names_and_what_only_cxx_knows():
    assert import_text(PICO + MODES).status == 0
    narrow, wide = (TableSet("tables").subtarget("pico", features=each) for each in ("", "+wide"))
    assert [each.opcode("CLR").operands[0].register_class.name for each in (narrow, wide)] == ["gpr", "pair"]
    assert [each.register_class("sized").size_bits for each in (narrow, wide)] == [32, 64]
    assert narrow.register_bank("integers").covers(narrow.register_class("low"))
    assert narrow.intrinsic("llvm.pico.wait").accesses_memory
    assert rules("$r0 = LI target-flags(pico-low) &name\nST $r0, $sp, 0\nRET") == []
    assert found(function("RET").replace("=none", "=pico-own"), "--tables", "tables") == []
    text = function("$r0 = LI 1\nST $r0, $sp, 0\nRET")
    shown = str(hover(Engine(Options().with_llvm(None, "tables")).analyze(text), text.index("ST")))
    assert "place.offset" in shown
    assert "st {value}, {place}" in shown


def test_a_sketch_imports_beside_another_target_and_takes_what_the_user_says():
    write("tables/notes.txt", "mine")
    import_text(PICO)
    flags = "--architecture", "wee", "--reserved", "b", "--data-layout", "E-p:16:16"
    assert import_text(SKETCH, *flags, file="Tiny.td").status == 0
    assert TableSet("tables").target_names == ("Pico", "Tiny")
    assert Path("tables/notes.txt").read_text() == "mine"
    assert TableSet("tables").subtarget("wee").data_layout == "E-p:16:16"
    assert rules("$a = LOAD $b :: (load (s16))\nRET", "wee") == []
    assert rules("$b = LOAD $a :: (load (s16))\nRET", "wee") == ["undefined-register"]

    before = contents("tables")
    for text, flags, problem in [
        (PICO + "def X : Nonesuch;", (), f"Pico.td:{PICO.count(chr(10)) + 1}:9: error: Couldn't find class"),
        (SKETCH.replace("(ins All:$from)", "(ins A:$from)"), (), "`A` is not a kind of operand"),
        ("def Nothing;", (), "no record of the class `Target`"),
        (SKETCH, ("--architecture", "pico"), "`pico` already means Pico"),
        (SKETCH.replace("def Tiny", "def X86"), (), "lacks most registers of LLVM's X86"),
        (SKETCH, ("--include", "nowhere"), "nowhere is not a folder"),
        (SKETCH, ("--tblgen", "/nonexistent"), "cannot run /nonexistent"),
    ]:
        done = import_text(text, *flags)
        assert (done.status, contents("tables")) == (2, before)
        assert problem in done.err
        assert "\\n" not in done.err


def test_a_pattern_that_has_not_followed_its_opcode_is_shown_and_passed_over():
    unfinished = """
        def LDB : PicoInstruction<(outs GPR:$result), (ins GPR:$base), "">;
        def : Pat<(i32 (zextloadi8 GPR:$base)), (LDB $base)>;
        def : Pat<(sub GPR:$a, GPR:$b), (ADDrr $a)>;
    """
    done = import_text(PICO + unfinished)
    assert done.status == 0
    assert "'ADDrr' expects more" in done.err
    pico = TableSet("tables").subtarget("pico")
    assert [pico.opcode(name).may_load for name in ("LDR", "LDB", "ADDrr")] == [True, True, False]


def test_a_known_target_keeps_what_its_cxx_says():
    lanai = shipped_tables(22).default_subtarget("Lanai")
    names = [name.upper() for name in lanai.register_names]
    text = f"""
        include "llvm/Target/Target.td"
        let Namespace = "Lanai" in {{
          {"".join(f'def {name} : Register<"{name}">;' for name in ["A0", *names])}
          def GPR : RegisterClass<"Lanai", [i32], 32, (add A0, {", ".join(names)})>;
          def NEW : Instruction {{ let OutOperandList = (outs GPR:$to); let InOperandList = (ins GPR:$from); }}
        }}
        def Info : InstrInfo;
        def Lanai : Target {{ let InstructionSet = Info; }}
    """
    assert import_text(text, file="Lanai.td").status == 0
    fork = TableSet("tables").subtarget("lanai")
    assert (fork.data_layout, fork.stack_pointer.name) == (lanai.data_layout, lanai.stack_pointer.name)
    assert fork.direct_target_flags == lanai.direct_target_flags != {}
    assert rules("$r3 = NEW $r0", "lanai") == []
    assert rules("$r3 = NEW $r9", "lanai") == ["undefined-register"]
    assert rules("$r3 = ADD_R $r0, $r0, 0", "lanai") == ["unknown-opcode"]
    own_pass = function("", "lanai").replace("=none", "=lanai-own")
    assert found(own_pass, "--tables", "tables") == [(1, "newer-pass")]


def test_a_checkout_needs_no_flags_and_says_when_its_tables_are_old(monkeypatch):
    write("old/cmake/Modules/LLVMVersion.cmake", "set(LLVM_VERSION_MAJOR 22)\nset(LLVM_VERSION_MINOR 1)")
    write("old/llvm/lib/Target/Pico/Pico.td", PICO + 'include "More.td"\n')
    write("old/llvm/lib/Target/Pico/More.td", "")
    write("old/llvm/test/a.mir", function("NOP\nRET"))
    write(
        "old/build/bin/llvm-tblgen", f'#!/bin/sh\nexec {tblgen()} -I {tblgen().parents[1]}/include "$@"'
    ).chmod(0o755)
    monkeypatch.chdir("old/llvm/test")
    done = mirls("target", "import")
    assert "build/bin/llvm-tblgen" in done.err
    assert "mirls uses them" in done.out

    monkeypatch.chdir("../../..")
    shutil.move("old", "new")
    monkeypatch.chdir("new")
    more = Path("llvm/lib/Target/Pico/More.td")
    write("llvm/lib/Target/Pico/Pico.td", PICO.replace("\n", "\r\n") + 'include "More.td"\n')
    assert [row["rule"] for row in rows("llvm/test")] == ["unknown-opcode"]
    write("llvm/other.mir", function("$r2d = LGHI $r3d\nReturn", "s390x"))
    assert [row["rule"] for row in rows("llvm/other.mir")] == ["operand-kind"]
    assert "up to date" in mirls("target", "import").out

    more.write_text('def NOP : PicoInstruction<(outs), (ins), "nop">;')
    os.utime(more, (0, 0))
    assert "older than More.td" in mirls("check", "llvm/test").err
    assert mirls("target", "import").status == 0
    assert rows("llvm/test") == []
    assert TableSet("mirls-tables").default_subtarget("Pico").place_of("register", 1)[1] == line_of(
        PICO, "def FLAGS"
    )
