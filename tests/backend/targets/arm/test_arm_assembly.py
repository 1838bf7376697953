"""The assembly in ARM's hovers is llc's."""

from random import Random

import pytest

from mirls_backend.tables import SHIPPED_VERSIONS
from tests.backend.targets.printing import assembly, printed_odd_lines

ARM, THUMB = "-mtriple=armv7-linux-gnueabihf", "-mtriple=thumbv8.1m.main -mattr=+mve"
ALWAYS = "14, $noreg"


@pytest.mark.parametrize(
    ("flags", "line", "text"),
    [
        (ARM, "$r0 = ADDri $r1, 4278190080, 0, $cpsr, def $cpsr", "addseq r0, r1, #-16777216"),
        (ARM, f"$r0 = ADDrsi $r1, $r2, 18, {ALWAYS}, $noreg", "add r0, r1, r2, lsl #2"),
        (ARM, f"$r0 = MOVsi $r1, 107, {ALWAYS}, $noreg", "lsr r0, r1, #13"),
        (ARM, f"$r0 = LDRi12 $r1, 0, {ALWAYS}", "ldr r0, [r1]"),
        (ARM, f"$r0 = LDRrs $r1, $r2, 20482, {ALWAYS}", "ldr r0, [r1, -r2, lsl #2]"),
        (ARM, f"$r0 = LDRH $r1, $noreg, 258, {ALWAYS}", "ldrh r0, [r1, #-2]"),
        (ARM, f"$d0 = VLDRD $sp, 2, {ALWAYS}", "vldr d0, [sp, #8]"),
        (ARM, f"$sp = STMDB_UPD $sp, {ALWAYS}, $r11, $lr", "push {r11, lr}"),
        (ARM, f"$r0 = MOVi16 target-flags(arm-lo16) &g, {ALWAYS}", "movw r0, :lower16:g"),
        (ARM, f"$r0 = ADDri $r1, 257, {ALWAYS}, $noreg", ""),
        (THUMB, f"$r0, $cpsr = tADDi8 $r0, 1, {ALWAYS}", "adds r0, #1"),
        (THUMB, f"$r0 = tLDRi $r1, 3, {ALWAYS}", "ldr r0, [r1, #12]"),
        (THUMB, f"$r0 = t2BFI $r0, $r1, -241, {ALWAYS}", "bfi r0, r1, #4, #4"),
        (THUMB, "t2IT 11, 12, implicit-def $itstate", "ite lt"),
        (THUMB, f"tBX_RET {ALWAYS}", "bx lr"),
        (THUMB, f"$r0 = t2LDRpci 0, {ALWAYS}", ""),
    ],
)
def test_a_line(flags, line, text):
    assert assembly(line, flags) == text


@pytest.mark.parametrize("llvm", SHIPPED_VERSIONS)
def test_odd_operands_raise_nothing(llvm):
    def names(tables):
        return [name for name in tables.opcode_names[llvm % 5 :: 30] if not name.startswith("G_")]

    assert printed_odd_lines(THUMB, llvm, Random(llvm), names) > 0
