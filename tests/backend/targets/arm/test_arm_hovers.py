from random import Random

import pytest

from mirls_backend.tables import SHIPPED_VERSIONS
from tests.backend.targets.arm_family import choices_as_llc_prints, described, target_of, undescribed
from tests.backend.targets.printing import printed_odd_lines
from tests.backend.targets.support import meaning
from tests.support import check_fix

ARM = "-mtriple=armv8-linux-gnueabihf"
ALWAYS = "14, $noreg"


@pytest.mark.parametrize(
    ("name", "words", "operands"),
    [
        (
            "RSBri",
            "Subtracts `Rn` from the immediate `imm`",
            "result, Rn, imm, condition, predicate, flags set",
        ),
        (
            "BICrsr",
            "shifted by the register `Rs`",
            "result, Rn, Rm, Rs, shift, condition, predicate, flags set",
        ),
        (
            "tSUBi3",
            "Subtracts the immediate `imm` from `Rn`",
            "result, flags set, Rn, imm, condition, predicate",
        ),
        ("QDSUB", "Subtracts twice `Rn` from `Rm`", "result, Rm, Rn, condition, predicate"),
        (
            "t2LDRSH_POST",
            "sign-extends it; post-index",
            "result, updated base, base, displacement, condition, predicate",
        ),
        ("STMDB_UPD", "(decrement before)", "updated base, base, condition, predicate, registers"),
        ("VMLAS", "the product is rounded first", "result, Sda, Sn, Sm, condition, predicate"),
        ("VFMAS", "it is fused", "result, Sda, Sn, Sm, condition, predicate"),
        ("VSHLuv4i32", "shifts the unsigned `Qm` left by `Qn`", "result, Qm, Qn, condition, predicate"),
        ("VMULLsluv4i16", "each of four 32-bit lanes", "result, Dn, Dm, lane, condition, predicate"),
    ],
)
def test_summaries(name, words, operands):
    summary, names = described(name, ARM)
    assert words in summary
    assert names == operands


@pytest.mark.parametrize("llvm", SHIPPED_VERSIONS)
def test_nearly_every_opcode_is_described(llvm):
    target = target_of(ARM, llvm)
    lacking = undescribed(target, target.tables.opcode_names[:: 1 if llvm == 22 else 11])
    assert [name for name in lacking if not name.startswith(("CDE_", "t2BF"))] == []


def test_odd_operands_raise_nothing():
    random = Random(0)

    def names(tables):
        return random.sample(
            [name for name in tables.opcode_names if not tables.opcode(name).is_target_independent], 500
        )

    printed_odd_lines(ARM, 22, random, names)


@pytest.mark.parametrize(
    ("line", "index", "words"),
    [
        (f"$r0 = MOVsi $r1, 3, {ALWAYS}, $noreg", 2, "`lsr #32`: logical shift right by 32"),
        (f"$r0 = LDRH $r1, $r2, 256, {ALWAYS}", 3, "subtract the index"),
        (f"$r0 = LDRrs $r1, $r2, 20482, {ALWAYS}", 3, "`-lsl #2`: subtract the index, with shift left by 2"),
        (f"$q0 = VMOVv4i32 1025, {ALWAYS}", 1, "`#0x10000`: the constant for each 32-bit lane"),
        (f"$q0 = VMOVv4i32 3329, {ALWAYS}", 1, "`#0x1ffff`: the constant for each 32-bit lane"),
        (f"$s0 = VTOSLS $s0, 24, {ALWAYS}", 2, "`#8`: 8 fraction bits"),
        (f"$r0 = SSAT 7, $r1, 0, {ALWAYS}", 1, "a width of 8"),
    ],
)
def test_meanings(line, index, words):
    assert meaning(line, index, ARM) == words


@pytest.mark.parametrize(
    "line",
    [
        f"$r0 = ADDrsi $r1, $r2, {{}}, {ALWAYS}, $noreg",
        f"$r0 = ADDrsr $r1, $r2, $r3, {{}}, {ALWAYS}, $noreg",
        f"$r0 = LDRrs $r1, $r2, {{}}, {ALWAYS}",
        f"$r0 = USAT 7, $r1, {{}}, {ALWAYS}",
        "DMB {}",
    ],
)
def test_choices_are_spelt_as_llc_prints_them(line):
    for label, assembly in choices_as_llc_prints(line, ARM):
        assert label.lstrip("-").replace("lsl #0", "") in assembly
        assert label.startswith("-") == ("-r2" in assembly)


@pytest.mark.parametrize(
    ("line", "plain", "encoded"),
    [
        (f"$r0 = LDRH undef $r1, $noreg, {{}}, {ALWAYS}", -4, 260),
        (f"$d0 = VLDRD undef $r1, {{}}, {ALWAYS}", 800, 200),
        (f"$d0 = VLDRD undef $r1, {{}}, {ALWAYS}", -8, 258),
        (f"$s0 = FCONSTS {{}}, {ALWAYS}", "float 1.0", 112),
    ],
)
def test_a_plain_value_is_encoded(line, plain, encoded):
    check_fix(line.format(plain), line.format(encoded), "respell-immediate", ARM)
