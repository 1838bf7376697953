import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.engine.fixing import fix_all
from tests.support import SYSTEMZ, analyze, check, llc_complaint, source

X86 = "-mtriple=x86_64 -mattr=+avx512f"
BODY = "\nbody: |\n  bb.0:\n"
TWO_BLOCKS = BODY + "    J %bb.1\n  bb.1:\n    Return\n"
OLD_BODY = """
    bb.0:
      liveins: {0}r2d
      CGHI {0}r2d, 0, implicit-def {0}cc ; %r2d stays in a comment
      BRC {2}8, %bb.1, implicit {0}cc
    bb.1:
      CallBRASL {1}g, {0}noreg, csr_systemz{3}
      Return
"""
PAIR = "%0:gr128bit = IMPLICIT_DEF\n%1:gr32bit = COPY %0.subreg_{}\n"
SECOND = "%2:gr32bit = COPY %0.subreg_{}\n"
RISCV, ZFINX = "-mtriple=riscv64 -mattr=+v", "-mtriple=riscv64 -mattr=+zfinx"
MASKS = "$v0 = PseudoVMANDN_MM_{} undef $v1, undef $v2, 1, 0"
SET_TYPE = (
    "dead $x0 = PseudoVSETVLI{} killed $x0, 208, implicit-def $vl, implicit-def $vtype, implicit undef $vl"
)
STEPS = """%0:_(<4 x s32>) = G_IMPLICIT_DEF
%1:_(<4 x s32>) = G_INTRINSIC intrinsic(@llvm.{}vector.partial.reduce.add), %0, %0"""
COMPARE_DOUBLES = "${} = CMP_EQ_D undef $d12_64, undef $d14_64"
MERGE = """%0:{0} = IMPLICIT_DEF
%1:vrnov0 = PseudoVMERGE_VIM_M1 $noreg, %0, 9, undef $v0, 1, 3
%2:vrnov0 = PseudoVMERGE_VIM_M1 $noreg, %1, 9, undef $v0, 1, 3"""
SCHEDULE = "%0:vr = PseudoVSHA2MS_VV_M1{} $noreg, undef $v1, undef $v2, 4, 6 /* e64 */, 0"
PACKET = "LD_ABS_B {}4, " + "".join(f"implicit-def $r{n}, " for n in range(6)) + "implicit undef $r6"
TAIL_CALL = "TCRETURN{} undef $r10, 0, implicit $rsp, implicit $ssp"
CALLS = "PseudoCALL{0} &g, csr_ilp32d_lp64d, implicit-def $r1\nPseudoTAIL{0} &g, implicit $r3"
SPILL = "STR_ZZXI{} undef $z0_z8, $sp, 0"
HALVES = "$vgpr0 = V_MUL_LO_U16_{}_e64 undef $vgpr1, undef $vgpr2, implicit $exec"
COMPARE_LANES = "%0:vrnov0 = PseudoVMSEQ_VV_M1_MASK $noreg, undef $v8, undef $v9, undef $v0, 1, 3 /* e8 */"
TANGENT = "$vgpr0 = V_TANH_BF16_e64 0, undef $vgpr1{}, implicit $mode, implicit $exec"
SHUFFLED = "".join(
    f"%{n}:_({type}) = G_IMPLICIT_DEF\n" for n, type in enumerate(["s32"] * 2 + ["<2 x s32>"] * 2)
)
WITH_IR = "--- |\n  %s\n  define void @f() {\n    ret void\n  }\n...\n---\nname: f" + BODY + "...\n"
TAKEN = """declare i8 @llvm.{0}arm.mve.vminnm.m.i8(i32)
  define void @g() {{
    call i8 @llvm.{0}arm.mve.vminnm.m.i8(i32 0)
    ret void
  }}"""

UPGRADES = [
    ("hasEHCatchret: true" + BODY, "hasEHContTarget: true" + BODY, SYSTEMZ),
    ("frameInfo: { savePoint: '' }" + BODY, "frameInfo: { savePoint: [] }" + BODY, SYSTEMZ),
    (
        "frameInfo:\n  savePoint: '%bb.1'" + TWO_BLOCKS,
        "frameInfo:\n  savePoint: [ { point: '%bb.1' } ]" + TWO_BLOCKS,
        SYSTEMZ,
    ),
    (
        "stack:\n  - { id: 0, size: 8, stack-id: 0, callee-saved-register: '%r6d', di-variable: '' }" + BODY,
        "stack:\n  - { id: 0, size: 8, stack-id: default, callee-saved-register: '$r6d', debug-info-variable: '' }"
        + BODY,
        SYSTEMZ,
    ),
    (OLD_BODY.format("%", "$", "", ""), OLD_BODY.format("$", "&", "14, ", "_elf"), SYSTEMZ),
    ("CallBRASL $memcpy, csr_systemz_elf", "CallBRASL &memcpy, csr_systemz_elf", SYSTEMZ),
    (PAIR.format("hl32"), PAIR.format("l32"), SYSTEMZ),
    (
        "%0:gr128bit = REG_SEQUENCE undef $r0l, %subreg.subreg_hl32",
        "%0:gr128bit = REG_SEQUENCE undef $r0l, %subreg.subreg_l32",
        SYSTEMZ,
    ),
    ("$k1 = KANDWrr undef $k2, undef $k3", "$k1 = KANDWkk undef $k2, undef $k3", X86),
    (
        "$zmm0 = VBROADCASTF32X4rm $noreg, 1, $noreg, 0, $noreg",
        "$zmm0 = VBROADCASTF32X4Zrm $noreg, 1, $noreg, 0, $noreg",
        X86,
    ),
    (
        "%0:gr32 = BSF32rr undef $edi, implicit-def $eflags",
        "%0:gr32 = BSF32rr undef %0, undef $edi, implicit-def $eflags",
        X86,
    ),
    ("%0:fgrcc = IMPLICIT_DEF", "%0:fgr32cc = IMPLICIT_DEF", "-mtriple=mips -mcpu=mips32r6"),
    ("BL &g, csr_aapcs_splitpush", "BL &g, csr_aapcs_splitpush_r7", "-mtriple=armv7"),
    (
        "$s0 = VADDS undef $s0, undef $s1, 14, $noreg",
        "$s0 = VADDS undef $s0, undef $s1, 14, $noreg, implicit $fpscr_rm",
        "-mtriple=armv7",
    ),
    (
        "$s0 = VADDS undef $s0, undef $s1, 14, $noreg, implicit-def $d0",
        "$s0 = VADDS undef $s0, undef $s1, 14, $noreg, implicit-def $d0, implicit $fpscr_rm",
        "-mtriple=armv7",
    ),
    (PAIR.format("hl32") + SECOND.format("l32"), PAIR.format("l32") + SECOND.format("ll32"), SYSTEMZ),
    # Names.
    (MASKS.format("M1"), MASKS.format("B8"), RISCV),
    ("$v8 = PseudoRVVInitUndefM1", "$v8 = INIT_UNDEF", RISCV),
    (SET_TYPE.format("X0"), SET_TYPE.format("X0X0"), RISCV),
    (
        "%0:b32 = LoadParamMemI32 4",
        "%0:b32 = LD_i32 0, 0, 101, 3, 32, -1, &retval0, 4",
        "-mtriple=nvptx64",
    ),
    (STEPS.format("experimental."), STEPS.format(""), "-mtriple=aarch64"),
    ("$q0 = LUT2v16f8 undef $q1, undef $q2, 0", "$q0 = LUT2_B undef $q1, undef $q2, 0", "-mtriple=aarch64"),
    (SCHEDULE.format(""), SCHEDULE.format("_E64"), RISCV),
    ("%0:vm = IMPLICIT_DEF", "%0:vr = IMPLICIT_DEF", RISCV),
    (TAIL_CALL.format("ri64"), TAIL_CALL.format("_WIN64ri"), "-mtriple=x86_64-windows"),
    (CALLS.format(""), CALLS.format("_SMALL"), "-mtriple=loongarch64"),
    (SPILL.format(""), SPILL.format("_STRIDED_CONTIGUOUS"), "-mtriple=aarch64 -mattr=+sme2"),
    # Classes.
    ("$x10 = FSGNJ_S_INX undef $x11, undef $x12", "$x10_w = FSGNJ_S_INX undef $x11_w, undef $x12_w", ZFINX),
    (COMPARE_DOUBLES.format("f0"), COMPARE_DOUBLES.format("d0_64"), "-mtriple=mips -mcpu=mips32r6"),
    (MERGE.format("vr"), MERGE.format("vrnov0"), RISCV),
    (
        "%0:gpr = IMPLICIT_DEF\n%1:gpr = FSGNJ_S_INX %0, %0",
        "%0:gpr = IMPLICIT_DEF\n%low_1:gprf32 = FSGNJ_S_INX %0.sub_32, %0.sub_32\n"
        "%1:gpr = REG_SEQUENCE %low_1, %subreg.sub_32",
        ZFINX,
    ),
    (
        "%0:gpr = IMPLICIT_DEF\n%0 = FSGNJ_S_INX %0, %0",
        "%0:gpr = IMPLICIT_DEF\nundef %0.sub_32 = FSGNJ_S_INX %0.sub_32, %0.sub_32",
        ZFINX,
    ),
    (HALVES.format("t16"), HALVES.format("fake16"), "-mtriple=amdgcn -mcpu=gfx1100"),
    # Operands.
    ("MRET $x0, $x0", "MRET", RISCV),
    (PACKET.format("undef $r6, "), PACKET.format(""), "-mtriple=bpf"),
    (COMPARE_LANES, COMPARE_LANES + ", 1", RISCV),
    (
        "%0:b32 = LD_i32 0, 0, 4, 2, 32, &p, 0",
        "%0:b32 = LD_i32 0, 0, 4, 2, 32, -1, &p, 0",
        "-mtriple=nvptx64",
    ),
    (TANGENT.format(", 0, 0"), TANGENT.format(""), "-mtriple=amdgcn -mcpu=gfx1250"),
    (
        "%0:gpr = PseudoVCPOP_M_B64 undef $v8, 42, 0",
        "%1:gprnox0 = ADDI $x0, 42\n%0:gpr = PseudoVCPOP_M_B64 undef $v8, %1, 0",
        RISCV,
    ),
    *(
        (SHUFFLED + old, SHUFFLED + new, "-mtriple=aarch64")
        for result, inputs, lanes, replacement in [
            ("<2 x s32>", "%0, %1", "1, 0", "G_BUILD_VECTOR %1, %0"),
            ("s32", "%0, %1", "1", "COPY %1"),
            ("s32", "%2, %3", "3", "G_EXTRACT %3, 32"),
        ]
        for old, new in [
            (
                f"%4:_({result}) = G_SHUFFLE_VECTOR {inputs}, shufflemask({lanes})",
                f"%4:_({result}) = {replacement}",
            )
        ]
    ),
    # The IR.
    *(
        (WITH_IR % old, WITH_IR % new, X86)
        for old, new in [
            ("declare x86_mmx @g(x86_mmx) ; x86_mmx", "declare <1 x i64> @g(<1 x i64>) ; x86_mmx"),
            ("@g = global i8 mul (i8 100, i8 2)", "@g = global i8 -56"),
            (
                'declare void @g() "target-features"=",+avx,,-fma,"',
                'declare void @g() "target-features"="+avx,-fma"',
            ),
        ]
    ),
    (WITH_IR % TAKEN.format(""), WITH_IR % TAKEN.format("unknown."), "-mtriple=thumbv8.1m.main"),
]


def fixed(snippet, flags, options):
    return fix_all(Engine(options), source(snippet, flags)).text


@pytest.mark.parametrize(("old", "new", "flags"), UPGRADES)
def test_an_old_form_is_upgraded_only_for_a_chosen_version(old, new, flags):
    assert fixed(old, flags, Options()) == source(old, flags)
    assert fixed(old, flags, Options().with_llvm(22)) == source(new, flags)
    assert fixed(new, flags, Options().with_llvm(22)) == source(new, flags)
    assert llc_complaint(source(old, flags), flags)
    assert llc_complaint(source(new, flags), flags) is None


@pytest.mark.parametrize(
    ("snippet", "flags"),
    [
        ("$tmm4_tmm5 = IMPLICIT_DEF", X86),
        ("$f0 = FSGNJ_S_INX undef $x11_w, undef $x12_w", ZFINX),
        (TANGENT.format(", 1, 0"), "-mtriple=amdgcn -mcpu=gfx1250"),
        (WITH_IR % 'declare void @g() "target-features"="avx"', X86),
        (WITH_IR % "@g = global i64 mul (i64 ptrtoint (ptr @f to i64), i64 2)", X86),
        ("bb.0:\n  BRC 8, %bb.1, implicit undef $cc\nbb.1:\n  Return", SYSTEMZ),
        ("%r2d = LGHI 1\n$r3d = LGHI 2", SYSTEMZ),
        ("$r2d = LGR $total", SYSTEMZ),
        ("hasEHCatchret: true\nhasEHContTarget: false" + BODY, SYSTEMZ),
        ("stack:\n  - { id: 0, size: 8, stack-id: 1 }" + BODY, SYSTEMZ),
    ],
)
def test_what_is_not_certain_is_reported_and_left(snippet, flags):
    assert any(d.rule.severity == "error" for d in analyze(snippet, flags).diagnostics)
    assert fixed(snippet, flags, Options().with_llvm(22)) == source(snippet, flags)


@pytest.mark.parametrize(
    ("snippet", "flags", "llvm", "right_in"),
    [
        ("hasEHCatchret: true" + BODY, SYSTEMZ, 22, (19, 20)),
        ("isSSA: true" + BODY, SYSTEMZ, 19, (20, 21, 22, 23)),
        ("frameInfo: { savePoint: [] }" + BODY, SYSTEMZ, 21, (22, 23)),
        ("$k1 = KANDWkk undef $k2, undef $k3", X86, 19, (20, 21, 22, 23)),
        ("$eax = BSF32rr undef $edi, implicit-def $eflags", X86, 22, (19,)),
        ("%0:_(s8) = G_IMPLICIT_DEF\n%1:_(s8) = nusw G_ADD %0, %0", X86, 20, (21, 22, 23)),
        ("$eax = BSF32rr implicit-def $eflags", X86, 22, ()),
        ("$r2d = AGR undef $r2d, undef $r3d", SYSTEMZ, 22, ()),
    ],
)
def test_an_error_names_the_versions_that_accept_it(snippet, flags, llvm, right_in):
    (error,) = analyze(snippet, flags, llvm).diagnostics
    assert error.right_in == right_in
    assert ("--llvm-version" in error.help) == bool(right_in)
    for version in right_in:
        check(snippet, flags, version)


@pytest.mark.parametrize(
    "ir",
    [
        'attributes #0 = { "target-features"="+avx," }',
        'declare void @g() "target-features"="" ; "target-features"=","',
        '@x86_mmx = global [7 x i8] c"x86_mmx"',
        "declare void @llvm.lifetime.start.p0(i64, ptr)",
    ],
)
def test_ir_that_llc_still_takes_is_left(ir):
    check(WITH_IR % ir, X86, hints=True)


def test_a_register_that_no_class_suits_is_copied():
    compare = (
        "early-clobber {} = PseudoVMSEQ_VV_M2_MASK {}, undef $v8m2, undef $v10m2, %0, 1, 3, 1 /* ta, mu */\n"
    )
    start = "%0:vmv0 = IMPLICIT_DEF\n"
    end = "%2:gpr = PseudoVCPOP_M_B4_MASK undef $v8, %1, 1, 0"
    old = start + compare.format("%1:vmv0", "%0") + end
    new = start + "%copy0_0:vrnov0 = COPY %0\n" + compare.format("%copy0_1:vrnov0", "%copy0_0")
    new += "%1:vmv0 = COPY %copy0_1\n" + end
    assert fixed(old, RISCV, Options().with_llvm(23)) == source(new, RISCV)
    assert llc_complaint(source(new, RISCV), RISCV) is None


def test_checks_change_only_where_the_class_does():
    def text(narrow, part):
        lines = [
            f"%0:{narrow} = IMPLICIT_DEF",
            "%1:vrnov0 = PseudoVMERGE_VIM_M1 $noreg, %0, 9, undef $v0, 1, 3",
        ]
        lines += [
            "%2:vr = COPY %1",
            f"$x10{part} = FSGNJ_S_INX undef $x11{part}, undef $x11{part}",
            "$x12 = COPY $x10",
        ]
        checked = source("".join(f"; CHECK: {line}\n{line}\n" for line in lines), RISCV)
        return checked.replace("%s", "%s | FileCheck %s", 1)

    assert fix_all(Engine(Options(22)), text("vr", "")).text == text("vrnov0", "_w")


def test_true_halves_stay_true():
    old = "$vgpr0_lo16 = V_COS_BF16_t16_e64 0, undef $vgpr1_lo16, 0, implicit $mode, implicit $exec"
    flags = "-mtriple=amdgcn -mcpu=gfx1250"
    assert fixed(old, flags, Options().with_llvm(23)) == source(old.replace(", 0,", ", 0, 0, 0,"), flags)


def test_a_conditional_move_gets_its_comparison_last():
    old = "$x10 = PseudoCCADD undef $x11, undef $x12, 2, undef $x10, undef $x13, undef $x14"
    skip = analyze("", RISCV, 23).choice.subtarget.opcode("BGE").number
    new = f"$x10 = PseudoCCADD undef $x10, undef $x13, undef $x14, {skip}, undef $x11, undef $x12"
    assert fixed(old, RISCV, Options().with_llvm(23)) == source(new, RISCV)
