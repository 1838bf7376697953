import pytest

from tests.support import analyze, check

A64, ARM = "-mtriple=aarch64 -mattr=+mops,+mte,+rcpc3", "-mtriple=armv7"
THUMB = "-mtriple=thumbv8.1m.main -mattr=+mve"
RISCV, PPC = "-mtriple=riscv64 -mattr=+v,+zcmp", "-mtriple=powerpc64le -mcpu=pwr10"
X86, GPU = "-mtriple=x86_64 -mattr=+avx2,+amx-int8", "-mtriple=amdgcn -mcpu=gfx90a"
ALWAYS = "14, $noreg"


def rules(line, flags, llvm=22):
    snippet = f"tracksRegLiveness: false\nbody: |\n  bb.0:\n    {line}"
    return [d.rule.name for d in analyze(snippet, flags, llvm).diagnostics if d.rule.severity != "hint"]


@pytest.mark.parametrize(
    ("flags", "line", "wrong", "right"),
    [
        (A64, "$w1 = STXRX $x2, {}", "$x1", "$x0"),
        (A64, "$w1 = STXRX {}, $x0", "undef $x1", "undef $x2"),
        (A64, "$x1, {} = LDPXi $x1, 0", "$x1", "$x2"),
        (A64, "$x0, {} = LDRWpost $x0, 4", "$w0", "$w1"),
        (A64, "$x0 = STLRXpre {}, $x0", "$x0", "$xzr"),
        (A64, "$x0, $x1 = SETP $x0, $x1, {}, implicit-def $nzcv", "$x1", "$xzr"),
        (A64, "early-clobber $x0 = ADDXri {}, 1, 0", "$x0", "$x1"),
        (A64, 'INLINEASM &"", 0, 11, def early-clobber $x0, 9, {}', "$w0", "$w1"),
        (ARM, f"$r0, {{}} = UMULL $r0, $r1, {ALWAYS}, $noreg", "$r0", "$r1"),
        (ARM, f"{{}}, $r1 = LDR_PRE_IMM $r1, 4, {ALWAYS}", "$r1", "$r0"),
        (ARM, f"$r0, $r1 = LDRD $r0, {{}}, 0, {ALWAYS}", "$r1", "$r2"),
        (ARM, f"$r1 = LDMIA_UPD $r1, {ALWAYS}, def $r0, def {{}}", "$r1", "$r2"),
        (THUMB, f"$r0, $r1 = MVE_LSLLr $r0, $r1, {{}}, {ALWAYS}", "$r1", "$r2"),
        (THUMB, f"$r2 = t2STRD_POST $r0, {{}}, $r2, 8, {ALWAYS}", "$r2", "$r0"),
        (RISCV, "$v8m2 = PseudoVWADD_VV_M1 $v8m2, $v10, {}, 4, 4, 0", "undef $v9", "$v10"),
        (RISCV, "{} = VADD_VV $v8, $v9, $v0, implicit $vl, implicit $vtype", "$v0", "$v8"),
        (RISCV, "$x8, {} = CM_MVSA01 implicit $x10, implicit $x11", "$x8", "$x9"),
        (PPC, "{}, $x3 = LWZU 4, $x3", "$r3", "$r4"),
        (PPC, "$acc0 = XVF32GERPP $acc0, $v2, {}", "$vsl1", "$vsl4"),
        (X86, "$xmm0, $xmm1 = VPGATHERDDrm $xmm0, $rdi, 4, {}, 0, $noreg, $xmm1", "$xmm1", "$xmm2"),
        (X86, "$tmm0 = TDPBSSD $tmm0, $tmm1, {}", "$tmm1", "$tmm2"),
        ("-mtriple=mips -mcpu=mips32r2", "$ra = JALR {}, implicit-def $ra", "$ra", "$t9"),
        ("-mtriple=loongarch64", "{} = AMSWAP_W $r4, $r5", "$r5", "$r0"),
        (GPU, "early-clobber $sgpr0_sgpr1 = S_LOAD_DWORDX2_IMM_ec {}, 0, 0", "$sgpr0_sgpr1", "$sgpr2_sgpr3"),
        (GPU, "early-clobber %0.sub0:vreg_64 = V_MOV_B32_e32 {}, implicit $exec", "%0.sub0", "%0.sub1"),
    ],
)
def test_operands_that_must_differ(flags, line, wrong, right):
    assert rules(line.format(wrong), flags) == ["operand-overlap"]
    assert rules(line.format(right), flags) == []


@pytest.mark.parametrize(
    ("flags", "line"),
    [
        (A64, "early-clobber $x0 = STGPpost $x0, $x0, $x0, 2"),
        (A64, "early-clobber $w1 = STXRX $x2, $x0, implicit $x1"),
        (A64, 'INLINEASM &"", 0, 9, $x0, 12, implicit-def early-clobber $x0'),
        (GPU, "early-clobber $vgpr1_vgpr2 = V_LSHLREV_B64_e64 1, $vgpr0_vgpr1, implicit $exec"),
        (GPU, "early-clobber $vgpr0 = V_MOV_B32_e32 undef $vgpr0, implicit $exec"),
    ],
)
def test_overlaps_that_compilers_make(flags, line):
    assert "operand-overlap" not in rules(line, flags)


def test_a_pair_that_older_tables_do_not_mark():
    assert rules(f"$r0 = MVE_UQRSHL $r0, $r0, {ALWAYS}", THUMB, llvm=19) == ["operand-overlap"]


def test_llc_accepts_it():
    check(
        """
        $x1, $x1 = LDPXi undef $x0, 0
        ;    ^^^ operand-overlap: `$x1` overlaps `$x1`, which the architecture does not allow
        """,
        A64,
    )
