"""What LLVM 23 changed in single targets. No llc of it is packaged, so the verdicts of its library are recorded here."""

import pytest

from mirls_backend.facets.immediates import Immediates
from mirls_backend.tables import shipped_tables
from tests.backend.targets.support import finding
from tests.support import check, function_of

MODE = "implicit $mode, implicit $exec"
WIDE = 0x4014000000000001
QUAD = "$vgpr0_vgpr1_vgpr2_vgpr3"
DPP = "15, 15, 0, implicit $exec"


def gpu(name):
    return f"-mtriple=amdgcn -mcpu={name}"


@pytest.mark.parametrize(
    ("line", "flags", "rule"),
    [
        ("$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr1, implicit $exec", gpu("gfx1310"), None),
        ("$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr1, implicit $exec", "-mtriple=amdgpu10.30-amd-amdhsa", None),
        ("$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr1, implicit $exec", "-mtriple=amdgpu9.00-amd-amdhsa", "amdgpu-constant-bus"),
        ("$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 8388607, 32, implicit $exec", gpu("gfx1310"), None),
        (f"$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 323, {DPP}", gpu("gfx900"), None),
        (f"$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 323, {DPP}", "-mtriple=amdgcn", "invalid-immediate"),
        (f"$vgpr0 = V_ADD3_U32_e64_dpp $vgpr0, $vgpr1, $sgpr0, $vgpr2, 1, {DPP}", gpu("gfx1150"), None),
        (f"$vgpr0 = V_ADD3_U32_e64_dpp $vgpr0, $vgpr1, $sgpr0, $vgpr2, 1, {DPP}", gpu("gfx1100"), "amdgpu-register-file"),
        (f"$vgpr0 = V_ADD3_U32_e64_dpp $vgpr0, $vgpr1, 2, $vgpr2, 1, {DPP}", gpu("gfx1100"), "amdgpu-register-file"),
        (f"$sgpr0_sgpr1 = S_MOV_B64 {WIDE}", gpu("gfx1250"), None),
        (f"$vgpr0_vgpr1 = V_LSHLREV_B64_e64 1, {WIDE}, implicit $exec", gpu("gfx1250"), "invalid-immediate"),
        (f"$vcc_lo = V_CMP_EQ_F64_e64 0, {WIDE - 1}, 0, 0, 0, {MODE}", gpu("gfx1250"), None),
        (f"$vcc_lo = V_CMP_EQ_F64_e64 0, 100, 0, 0, 0, {MODE}", gpu("gfx1250"), "invalid-immediate"),
        (f"{QUAD} = V_PK_ADD_F64 8, {WIDE}, 8, {QUAD}, 0, 0, 0, {MODE}", gpu("gfx1251"), None),
        (f"{QUAD} = V_PK_ADD_F64 8, 100, 8, 200, 0, 0, 0, {MODE}", gpu("gfx1251"), "amdgpu-literal"),
        (f"{QUAD} = V_PK_ADD_F64 8, $sgpr0_sgpr1_sgpr2_sgpr3, 8, 0, 0, 0, 0, {MODE}", gpu("gfx1251"), "amdgpu-operand-mismatch"),
        ("$eax = MOV32rm $r16, 1, $noreg, 0, $noreg", "-mtriple=x86_64 -mattr=+egpr", None),
        ("$ymm0 = VMOVAPSYrm $r16, 1, $noreg, 0, $noreg", "-mtriple=x86_64 -mattr=+egpr,+avx", "register-class"),
        ("$x0 = CNTB_XPiI 32, 1, implicit $vg", "-mtriple=aarch64 -mattr=+sve", "invalid-immediate"),
        ("$v8 = PseudoVABDU_VV_M1 $v8, $v9, $v10, 1, 3, 4", "-mtriple=riscv64 -mattr=+v", "invalid-immediate"),
        ("$x10 = ZEXT_H_RV64 $x10", "-mtriple=riscv64 -mattr=+zbkb", None),
        ("$x10 = ANDN $x10, $x11", "-mtriple=riscv64", "missing-feature"),
        ("$r0 = tLDRspi $sp, 1, 14, $noreg :: (load (s8))", "-mtriple=thumbv6m", None),
    ],
)  # fmt: skip
def test_a_verdict(line, flags, rule):
    found = finding(line, flags, 23)
    assert (found and found[0]) == rule


def test_an_nvptx_branch_ends_in_a_flag():
    body = "bb.0:\n  %0:b1 = IMPLICIT_DEF\n  CBranch %0, %bb.1, 1\nbb.1:\n  Return"
    check(body, "-mtriple=nvptx64", 23)


def test_a_predicated_pseudo_names_its_branch():
    number = shipped_tables(23).subtarget("riscv64").opcode("BLTU").number
    function = function_of(f"$x5 = PseudoCCMOVGPR undef $x5, $x0, {number}, $x0, $x0", "-mtriple=riscv64", 23)
    assert "`BLTU`" in Immediates.of(function.target).meaning(function, function.blocks[0].instructions[0], 3)
