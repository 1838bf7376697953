from random import Random

import pytest

from mirls_backend.facets.descriptions import Descriptions, Usage
from mirls_backend.facets.immediates import Immediates
from mirls_backend.tables import SHIPPED_VERSIONS
from tests.backend.targets.arm_family import choices_as_llc_prints, described, target_of, undescribed
from tests.backend.targets.printing import printed_odd_lines
from tests.backend.targets.support import finding, meaning
from tests.support import check_fix, function_of

A64 = "-mtriple=aarch64 -mattr=+v9.4a,+sve2,+sme2,+mte"
FLAGS = ", implicit $nzcv"


@pytest.mark.parametrize(
    ("name", "words", "operands"),
    [
        (
            "SUBSWrs",
            "Subtracts the register `Rm`, shifted by `shift`, from `Rn`, in 32 bits, and sets",
            "result, Rn, Rm, shift",
        ),
        ("MSUBXrrr", "subtracts the product from `Ra`", "result, Rn, Rm, Ra"),
        ("LDRSBWpost", "sign-extends it to 32 bits; post-index", "updated base, result, base, displacement"),
        ("LDURBi", "vector register of 8 bits", "result, base, displacement"),
        ("LDARB", "a byte from the base, with acquire ordering, and zero-extends it", "result, base"),
        ("STLXPX", "with release ordering", "status, Rt, Rt2, base"),
        ("FNMSUBDrrr", "subtracts `Va` from the product; it is fused", "result, Vn, Vm, Va"),
        ("FCVTSDr", "from double-precision (64-bit) to single", "result, Vn"),
        ("UMLALv8i16_v4i32", "widens the upper half of the 16-bit lanes, unsigned", "result, Vda, Vn, Vm"),
        ("SQSHLv4i32_shift", "left by the immediate `amount`", "result, Vn, amount"),
        ("SQSHLv4i32", "or right if that is negative", "result, Vn, Vm"),
        ("XTNv8i16", "each of four 32-bit lanes, narrows `Vn`", "result, Vd, Vn"),
        ("SDIVR_ZPmZ_S", "divides `Zm` by `Zdn`", "result, Pg, Zdn, Zm"),
        ("NEG_ZPmZ_B_UNDEF", "inactive elements are undefined", "result, passthru, Pg, Zn"),
        (
            "GLD1SH_D_UXTW_SCALED",
            "zero-extended 32-bit offsets, each scaled by 2",
            "result, Pg, base, offsets",
        ),
        ("FMOPA_MPPZZ_S_PSEUDO", "outer product", "tile, Pn, Pm, Zn, Zm"),
        ("G_UZP2", "the odd lanes", "result, Vn, Vm"),
    ],
)
def test_summaries(name, words, operands):
    summary, names = described(name, A64)
    assert words in summary
    assert names == operands


@pytest.mark.parametrize("llvm", SHIPPED_VERSIONS)
def test_nearly_every_opcode_is_described(llvm):
    target = target_of(A64, llvm)
    names = target.tables.opcode_names[:: 1 if llvm == 22 else 11]
    assert len(undescribed(target, names)) < len(names) / 200


@pytest.mark.parametrize("llvm", [19, 23])
def test_odd_operands_raise_nothing(llvm):
    random = Random(llvm)

    def names(tables):
        own = [name for name in tables.opcode_names if not tables.opcode(name).is_pre_isel]
        return random.sample([name for name in own if not tables.opcode(name).is_target_independent], 500)

    printed_odd_lines(A64, llvm, random, names)


@pytest.mark.parametrize(
    ("line", "index", "words"),
    [
        ("$w0 = UBFMWri $w1, 28, 27", 2, "`lsl #4`: shifts left by 4"),
        ("$x0 = SBFMXri $x1, 0, 31", 3, "`sxtw`: sign-extends the low word"),
        (
            "$w0 = BFMWri $w0, $w1, 24, 3",
            4,
            "`bfi #8, #4`: moves bits 0 to 3 to bit 8, and keeps the other bits",
        ),
        ("$w0 = MOVNWi 1, 16", 1, "`#-65537`: the register becomes `0xfffeffff`"),
        ("$x0 = ADDXri $x1, 3, 12", 2, "`#12288`: 3 shifted left by 12"),
        ("$q0 = MVNIv4s_msl 1, 264", 1, "each lane becomes `0xfffffe00`"),
        ("$z0 = DUP_ZI_H 255, 8", 1, "`#-256`: the value of each element"),
        ("$x0 = MRS 56962, implicit-def $nzcv", 1, "`TPIDR_EL0`: the thread pointer"),
        ("MSR 65535, $x0", 0, "`S3_7_C15_C15_7`: a system register by its encoding"),
        ("$z0 = LD1B_S_IMM $p0, $x0, 3", 3, "`#3, mul vl`: 12 * vscale bytes"),
        ("$z0_z1 = LD2D_IMM $p0, $x0, -2", 3, "`#-4, mul vl`: -64 * vscale bytes"),
        ("$z0 = GLD1D_IMM $p0, $z1, 3", 3, "24 bytes, in units of 8"),
        ("STGi $x0, $x1, 2", 2, "32 bytes, in units of 16"),
        ("SYSxt 3, 7, 4, 1, $x0", 1, "`dc zva`: zero a block of memory"),
        ("MSRpstateImm4 30, 3, implicit-def $nzcv", 1, "masks IRQ, FIQ"),
    ],
)
def test_meanings(line, index, words):
    assert meaning(line, index, A64) == words


@pytest.mark.parametrize(
    ("setter", "words"),
    [
        ("FCMPDrr $d0, $d1, implicit-def $nzcv, implicit $fpcr", "`mi`: less, after `FCMPDrr`"),
        ("PTEST_PP $p0, $p1, implicit-def $nzcv", "`mi`: the first active element is true, after `PTEST_PP`"),
        ("$wzr = SUBSWri $w0, 1, 0, implicit-def $nzcv", "`mi`: negative"),
    ],
)
def test_a_condition_is_read_by_what_set_the_flags(setter, words):
    function = function_of(f"{setter}\n$w0 = CSELWr $w1, $w2, 4{FLAGS}", A64)
    assert Immediates.of(function.target).meaning(function, function.blocks[0].instructions[1], 3) == words


@pytest.mark.parametrize(
    "line",
    [
        "$x0 = CSELXr $x1, $x2, {}" + FLAGS,
        "$w0 = EORWrs $w1, $w2, {}",
        "$x0 = ADDXrx $x1, $w2, {}",
        "$x0 = ANDXri $x1, {}",
        "$w0 = EORWri $w1, {}",
        "$w0 = UBFMWri $w1, 0, {}",
        "$x0 = SBFMXri $x1, 20, {}",
        "$x0 = BFMXri $x0, $x1, 9, {}",
        "$x0 = MRS {}, implicit-def $nzcv",
        "MSRpstateImm4 {}, 1, implicit-def $nzcv",
        "DSB {}",
        "DSBnXS {}",
        "PRFB_PRI {}, $p0, $x0, 0",
        "RPRFM {}, $x0, $x1",
        "$p0 = PTRUE_S {}, implicit $vg",
        "$q0 = FCADDv4f32 $q1, $q2, {}, implicit $fpcr",
        "$z0 = FMUL_ZPmI_S $p0, $z0, {}",
        "$q0 = MOVIv4s_msl 1, {}",
    ],
)
def test_choices_are_spelt_as_llc_prints_them(line):
    for label, assembly in choices_as_llc_prints(line, A64.replace("+mte", "+all")):
        # What goes without saying is not printed.
        parts = [] if label in ("lsl #0", "all") else label.removesuffix(" #0").split(" ", 1)
        assert all(part in assembly for part in parts), (label, assembly)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$x0 = ADDXri undef $x1, 8192, 0", "$x0 = ADDXri undef $x1, 2, 12"),
        ("$x0 = ADDXri undef $x1, -16, 0", "$x0 = SUBXri undef $x1, 16, 0"),
        ("$x0 = MOVZXi 4294967296, 0", "$x0 = MOVZXi 1, 32"),
        ("$w0 = MOVZWi -2, 0", "$w0 = MOVNWi 1, 0"),
        ("$x0 = LDRXui undef $x1, -8", "$x0 = LDURXi undef $x1, -8"),
        ("$z0 = LD1RD_IMM undef $p0, undef $x0, 64", "$z0 = LD1RD_IMM undef $p0, undef $x0, 8"),
        ("$d0 = FMOVDi double 2.5", "$d0 = FMOVDi 4"),
        ("$s0 = FMOVSi 1065353216", "$s0 = FMOVSi 112"),
        ("$d0 = FMOVDi -1", "$d0 = FMOVDi 240"),
        ("$q0 = MOVIv2d_ns 65535", "$q0 = MOVIv2d_ns 3"),
        ("$q0 = MOVIv4s_msl 1, 8", "$q0 = MOVIv4s_msl 1, 264"),
        ("$z0 = CADD_ZZI_S undef $z0, undef $z1, 270", "$z0 = CADD_ZZI_S undef $z0, undef $z1, 1"),
    ],
)
def test_a_plain_value_is_encoded(before, after):
    check_fix(before, after, "respell-immediate", A64)


@pytest.mark.parametrize(
    ("line", "fits", "too_much"),
    [
        ("$z0 = ASR_ZPZI_H_UNDEF $p0, $z1, {}", 16, 17),
        ("$z0 = LSL_ZPZI_H_ZERO $p0, $z1, {}", 15, 16),
        ("$z0 = FADD_ZPZI_S_UNDEF $p0, $z1, {}", 1, 2),
        ("$z0 = CPY_ZPzI_B $p0, {}, 0", -1, 256),
        ("$z0 = DUP_ZI_B 1, {}, implicit $vg", 0, 8),
        ("FMOPA_MPPZZ_S_PSEUDO {}, $p0, $p1, $z0, $z1", 3, 4),
        ("$z0_z1 = LD1B_2Z_IMM_PSEUDO $pn8, $x0, {}", 7, 8),
    ],
)
def test_ranges_of_vector_immediates(line, fits, too_much):
    assert finding(line.format(fits), A64) is None
    assert finding(line.format(too_much), A64)[0] == "immediate-range"


@pytest.mark.parametrize("line", ["$w0 = UMOVvi32_idx0 $q0, 1", "$q0 = MOVIv4s_msl 1, 8"])
def test_ranges_that_llvm_22_verifies(line):
    assert [finding(line, A64, llvm)[0] for llvm in (21, 22)] == ["immediate-range", "invalid-immediate"]


def test_opcodes_are_found_ranked_and_labelled():
    descriptions = Descriptions.of(target_of(A64))
    opcode = descriptions.tables.opcode
    for name, alias in (
        ("SUBSXri", "cmp"),
        ("UBFMWri", "lsl"),
        ("CSINCWr", "cset"),
        ("Bcc", "b.eq"),
        ("ADDWrr", "add"),
    ):
        assert alias in descriptions.mnemonics(opcode(name))
    assert [descriptions.usage(opcode(name)) for name in ("ADDXri", "ADDv4i32", "CPYFPRN")] == [*Usage]
    assert descriptions.form(opcode("ADDWrs")) == "32-bit, shifted register"
    assert descriptions.form(opcode("FMLAv4i32_indexed")) == "4 x 32-bit, by element"
    assert descriptions.expansion(opcode("ASR_ZPZI_B_ZERO")).startswith("`ASR_ZPmI_B`, after a `MOVPRFX`")
