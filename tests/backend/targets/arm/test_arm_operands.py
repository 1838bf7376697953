import pytest

from tests.backend.targets.support import access, finding, meaning
from tests.support import check_fix

ARM, THUMB, OLD = "-mtriple=armv7 -mattr=+neon", "-mtriple=thumbv8.1m.main -mattr=+mve", "-mtriple=thumbv5"
ALWAYS = "14, $noreg"


@pytest.mark.parametrize(
    ("flags", "line", "rule", "words"),
    [
        (ARM, f"$r0 = ADDSri $r0, 1, {ALWAYS}, implicit-def $cpsr", "arm-selection-pseudo", "`ADDSri`"),
        (OLD, f"$r0 = tMOVr $r1, {ALWAYS}", "arm-thumb-register", "before ARMv6"),
        (THUMB, f"tPOP {ALWAYS}, def $lr, implicit-def $sp, implicit $sp", "arm-thumb-register", "not `$lr`"),
        (THUMB, f"$q0 = MVE_VMOV_q_rr $q0, $r0, $r1, 2, 1, {ALWAYS}", "invalid-immediate", "`2, 0`"),
        (THUMB, f"$r0 = t2LDRi8 $r1, 4, {ALWAYS}", "invalid-immediate", "from -255 to -1"),
        (THUMB, f"$r0 = t2LDRi12 %stack.0, -4, {ALWAYS}", "invalid-immediate", "from 0 to 4095"),
        (THUMB, f"$r0, $r1 = t2LDRDi8 $r2, 6, {ALWAYS}", "invalid-immediate", "a multiple of 4"),
        (THUMB, f"$r0 = t2LDRi8 $r1, $r2, {ALWAYS}", "operand-kind", "must be an immediate"),
        (THUMB, f"$r0 = t2LDRi12 $r1, 4294967296, {ALWAYS}", "immediate-range", "from 0 to 4095"),
        (THUMB, f"$r0 = t2ADDri $r1, 257, {ALWAYS}, $noreg", "immediate-range", "shifted left or repeated"),
        (THUMB, f"$r0 = tLDRi $r1, 32, {ALWAYS}", "immediate-range", "from 0 to 31"),
        (ARM, f"$r0 = ADDri $r1, 510, {ALWAYS}, $noreg", "immediate-range", "an even distance"),
        (ARM, f"$r0 = MOVsi $r1, 258, {ALWAYS}, $noreg", "immediate-range", "(shift)"),
        (ARM, f"$r0 = LDRH $r1, $noreg, 512, {ALWAYS}", "immediate-range", "plus 256 to subtract"),
        (ARM, f"$r0 = UBFX $r1, 28, 4, {ALWAYS}", "immediate-range", "from 0 to 3"),
        (ARM, f"$r0 = BFC $r0, 5, {ALWAYS}", "immediate-range", "one run of zeros"),
        (ARM, f"$d0 = VSHRsv8i8 $d0, 9, {ALWAYS}", "immediate-range", "from 1 to 8"),
        (ARM, "$r0 = MOVr $r1, 15, $noreg, $noreg", "immediate-range", "(condition)"),
        (ARM, f"$r0 = SDIV $r0, $r1, {ALWAYS}", "missing-feature", "`hwdiv-arm`"),
        (ARM, f"VSTRD $d0, %stack.0, 1, {ALWAYS}", "frame-bounds", "bytes 4 to 11"),
    ],
)
def test_mistakes(flags, line, rule, words):
    found, message = finding(line, flags)
    assert found == rule
    assert words in message


@pytest.mark.parametrize(
    ("flags", "line"),
    [
        (ARM, f"$r0 = MOVi -268435441, {ALWAYS}, $noreg"),
        (ARM, f"$r0 = ADDri %stack.0, 257, {ALWAYS}, $noreg"),
        (ARM, f"$r0 = LDRrs $r1, $r2, 16386, {ALWAYS}"),
        (THUMB, f"$r0 = t2ADDri $r1, 510, {ALWAYS}, $noreg"),
        (THUMB, f"$r0 = tMOVr $r1, {ALWAYS}"),
        (OLD, f"$r0 = tMOVr $r8, {ALWAYS}"),
        (THUMB, f"tPUSH {ALWAYS}, $r7, $lr, implicit-def $sp, implicit $sp"),
    ],
)
def test_right_lines(flags, line):
    assert finding(line, flags) is None


def test_a_missing_optional_definition_is_added():
    line = f"$r0 = MOVi 1, {ALWAYS}"
    check_fix(line, line + ", $noreg", "add-noreg", ARM)


@pytest.mark.parametrize(
    ("flags", "line", "index", "words"),
    [
        (ARM, "$r0 = MOVr $r1, 8, $cpsr, $noreg", 2, "`hi`: unsigned higher"),
        (ARM, f"$r0 = MOVi 1020, {ALWAYS}, $noreg", 1, "the byte `0xff` rotated right by 30"),
        (ARM, f"$r0 = MOVsi $r1, 27, {ALWAYS}, $noreg", 2, "`lsr #3`: logical shift right by 3"),
        (ARM, f"$d0 = VLDRD $r0, 258, {ALWAYS}", 2, "an offset of -8 bytes"),
        (ARM, f"$r0 = BFC $r0, -241, {ALWAYS}", 2, "bits 4 to 7"),
        (THUMB, f"$r0 = t2MOVi 16711935, {ALWAYS}, $noreg", 1, "`0xff` in bytes 0 and 2"),
        (THUMB, "t2IT 0, 6, implicit-def $itstate", 1, "`itte`: then, then, else"),
    ],
)
def test_meanings(flags, line, index, words):
    assert meaning(line, index, flags) == words


def test_spills_and_reloads():
    assert access(f"tSTRspi $r0, %stack.0, 1, {ALWAYS}", THUMB) == "4-byte spill to `%stack.0` at offset 4"
    assert access(f"$d0 = VLDRD %stack.0, 0, {ALWAYS}", ARM) == "8-byte reload of `%stack.0`"
