import pytest

import mirls
from mirls.cli import main
from mirls_backend.engine import Engine, Options
from mirls_backend.engine.fixing import fix_all
from tests.backend.following.support import changed_checks, lit_test, passes


def function(*lines, header="", **flags):
    body = "".join(f"    {line}\n" for line in lines)
    return lit_test(f"---\nname: f\n{header}body: |\n  bb.0:\n{body}...\n", **flags)


def fixed(text, llvm=22):
    return fix_all(Engine(Options(llvm)), text)


def test_only_the_line_that_spells_the_fixed_instruction_follows():
    text = function(
        "; CHECK: [[A:%[0-9]+]]:addr64bit = COPY $r2d",
        "; CHECK: [[B:%[0-9]+]]:gr32bit = L [[A]], 8, $noreg",
        "; CHECK: [[C:%[0-9]+]]:gr32bit = L [[A]], 5000, $noreg",
        "%0:addr64bit = COPY $r2d",
        "%1:gr32bit = L %0, 8, $noreg",
        "%2:gr32bit = L %0, 5000, $noreg",
    )
    result = fixed(text)
    assert changed_checks(text, result.text) == ["CHECK: [[C:%[0-9]+]]:gr32bit = LY [[A]], 5000, $noreg"]
    assert passes(text) and passes(result.text) and not result.note


def test_a_fix_before_a_pass_is_a_doubt(tmp_path, capsys):
    text = function("; CHECK: l %r2", "$r2l = L $r2d, 5000, $noreg", flags="-start-after=greedy")
    (path := tmp_path / "a.mir").write_text(text)
    main(["check", "--fix", str(path)])
    said = "the FileCheck lines may need updating: the fix on line 7 may change what llc prints"
    assert capsys.readouterr().err == f"mirls: {path}: {said}; run `mirls update-checks`\n"


@pytest.mark.parametrize(
    "lines",
    [
        ("; CHECK: $r2d = AGR $r2d, $r3d, implicit-def $cc", "$r2d = AGR $r2d, $r3d"),
        ("; CHECK: AGR $r2d, {{.*}}$r3d, implicit-def $cc", "$r2d = AGR $r2d, $r3d"),
        ("; CHECK: $r2d = LGHI 1", "$r2d = lghi 1"),
        ("; CHECK: $r2d = LGHI 1", "$r2d = LGHI 1 # one"),
        ("; CHECK-LABEL: name: f", "$r2l = L $r2d, 5000, $noreg"),
    ],
)
def test_a_fix_that_the_checks_expect_is_quiet(lines):
    text = function(*lines, flags="-run-pass=machine-cp")
    result = fixed(text)
    assert result.edit_count and not result.note and not changed_checks(text, result.text)
    assert passes(result.text)


def test_assembly_keeps_its_own_spelling():
    text = function("; CHECK: lghi %r2, 1", "$r2d = lghi 1", flags="-start-after=greedy")
    assert "LGHI" in fixed(text).text and not changed_checks(text, fixed(text).text)


def upgrades(text, old, new=22):
    result = fixed(text, new)
    assert passes(text, old) and not passes(text, new) and passes(result.text, new), result.text
    assert not result.note
    return changed_checks(text, result.text)


def test_an_opcode_that_only_the_checks_spell_is_upgraded_with_its_variable():
    text = function(
        "; CHECK: [[KMOVWkr:%[0-9]+]]:vk16 = KMOVWkr",
        "; CHECK: [[KANDWrr:%[0-9]+]]:vk16 = KANDWrr [[KMOVWkr]], [[KMOVWkr]]",
        "; CHECK: $k0 = COPY [[KANDWrr]]",
        "Return",
        target="-mtriple=x86_64 -mattr=+avx512f",
    ).replace("Return", "RET 0")
    assert changed_checks(text, fixed(text).text) == [
        "CHECK: [[KANDWkk:%[0-9]+]]:vk16 = KANDWkk [[KMOVWkr]], [[KMOVWkr]]",
        "CHECK: $k0 = COPY [[KANDWkk]]",
    ]
    assert fix_all(Engine(), text).text == text, "the version is not certain"
    assert fixed(text, 19).text == text


def test_a_new_tied_input():
    text = function(
        "; CHECK: [[COPY:%[0-9]+]]:gr32 = COPY $edi",
        "; CHECK: [[BSF:%[0-9]+]]:gr32 = BSF32rr [[COPY]], implicit-def $eflags",
        "%0:gr32 = COPY $edi",
        "%1:gr32 = BSF32rr %0, implicit-def $eflags",
        target="-mtriple=x86_64",
    )
    assert upgrades(text, 19) == [
        "CHECK: [[BSF:%[0-9]+]]:gr32 = BSF32rr undef [[BSF]], [[COPY]], implicit-def $eflags"
    ]


def test_a_new_implicit_operand():
    add = "$s0 = VADDS $s0, $s1, 14 /* CC::al */, $noreg"
    text = function(f"; CHECK: {add}{{{{$}}}}", add, target="-mtriple=armv7 -mattr=+vfp2")
    assert upgrades(text, 19) == [f"CHECK: {add}, implicit $fpscr_rm{{{{$}}}}"]


def test_what_the_selector_now_says_of_floating_point():
    text = function(
        "; CHECK: [[FSQRT_S:%[0-9]+]]:fgr32 = FSQRT_S [[COPY:%[0-9]+]]",
        "%0:fprb(s32) = COPY $f12",
        "%1:fprb(s32) = G_FSQRT %0",
        "$f0 = COPY %1",
        header="legalized: true\nregBankSelected: true\n",
        flags="-run-pass=instruction-select",
        target="-mtriple=mipsel-linux-gnu",
    )
    assert upgrades(text, 19) == [
        "CHECK: [[FSQRT_S:%[0-9]+]]:fgr32 = nofpexcept FSQRT_S [[COPY:%[0-9]+]], implicit $fcr31"
    ]


def test_keys():
    checks = "# CHECK: hasEHCatchret: false\n# CHECK: savePoint: '%bb.0'\n# CHECK-NEXT: restorePoint: ''\n"
    checks += "# CHECK-NEXT: fixedStack:\n"
    text = function("Return", header=f"{checks}frameInfo:\n  savePoint: '%bb.0'\n")
    assert upgrades(text, 19) == [
        "CHECK: hasEHContTarget: false",
        "CHECK: savePoint:",
        "CHECK-NEXT:   - point: '%bb.0'",
        "CHECK-NEXT:     registers: []",
    ]


def test_an_operand_that_is_gone():
    text = function(
        "; CHECK: [[A:%[0-9]+]]:gpr64all = SUBREG_TO_REG 0, [[B]], %subreg.sub_32",
        "RET_ReallyLR",
        target="-mtriple=aarch64",
    )
    assert changed_checks(text, fixed(text, 23).text) == [
        "CHECK: [[A:%[0-9]+]]:gpr64all = SUBREG_TO_REG [[B]], %subreg.sub_32"
    ]


def test_a_name_with_no_successor_is_said():
    text = function("; CHECK: C_SLLI64_HINT $v0", "PseudoRET", target="-mtriple=riscv64")
    text = text.replace("body:", "hasEHCatchret: false\nbody:")
    assert fixed(text).note.endswith("line 7 cannot match, as LLVM 22 has no `C_SLLI64_HINT`")


def test_a_rewrite_leaves_the_checks_and_says_so(tmp_path, capsys):
    text = function("; CHECK: LY", "$r2l = LY $r2d, 8, $noreg")
    with pytest.warns(mirls.StaleChecksWarning, match="the code of `f` has changed"):
        assert not changed_checks(text, mirls.apply_action(text, "short-displacement"))
    (tmp_path / "checked.mir").write_text(text)
    (tmp_path / "unchecked.mir").write_text(text.replace("CHECK: LY", "CHECK-LABEL: name: f"))
    assert main(["rewrite", "short-displacement", str(tmp_path)]) == 0
    [warning] = [line for line in capsys.readouterr().err.splitlines() if "update-checks" in line]
    assert "/checked.mir" in warning
