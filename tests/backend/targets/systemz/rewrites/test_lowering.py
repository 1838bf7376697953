import pytest

from tests.backend.targets.systemz.rewrites.support import SLOTS, Z10, check_refusal, check_rewrite


def drawn(before, after):
    return f"- {before}" + "".join(f"\n+ {line}" for line in after.split("; "))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$r4q = L128 $r2d, 0, killed $r4d", "$r5d = LG $r2d, 8, $r4d; $r4d = LG $r2d, 0, killed $r4d"),
        ("STX killed $f0q, $r2d, 4092, $noreg", "STD $f0d, $r2d, 4092, $noreg, implicit $f0q; STDY killed $f2d, $r2d, 4100, $noreg, implicit killed $f0q"),
        ("$r0l = LMux $r2d, -4, $noreg", "$r0l = LY $r2d, -4, $noreg"),
        ("$r0h = LHIMux -2", "$r0h = IIHF 4294967294"),
        ("$r2h = NILMux $r2h, 7, DEAD_CC", "$r2h = NIHL $r2h, 7, DEAD_CC"),
        ("$r0l = LLHRMux $r2h", "$r0l = RISBLH undef $r0l, $r2h, 16, 159, 32"),
        ("$r2h = RISBMux $r2h, $r3l, 4, 9, 33", "$r2h = RISBHL $r2h, $r3l, 4, 9, 1"),
        ("$r0h = AHIMuxK $r2h, 3, CC", "$r0h = RISBHH undef $r0h, $r2h, 0, 159, 0; $r0h = AIH $r0h, 3, CC"),
        ("$r0h = SELRMux $r2h, $r3h, 14, 8, implicit undef $cc", "$r0h = SELFHR $r2h, $r3h, 14, 8, implicit undef $cc"),
        ("$r2d = AG_MemFoldPseudo $r2d, %stack.0, 0, $noreg, CC", "$r2d = AG $r2d, %stack.0, 0, $noreg, CC"),
        ("$r0d = ADJDYNALLOC $r15d, 4000, $noreg", "$r0d = LAY $r15d, 4160, $noreg"),
        ("$r1d = LOAD_STACK_GUARD", "$r1l = EAR $a0, implicit-def $r1d; $r1d = SLLG $r1d, $noreg, 32; $r1l = EAR $a1; $r1d = LG $r1d, 40, $noreg"),
    ],
)  # fmt: skip
def test_expands(before, after):
    check_rewrite("expand-pseudo", drawn(before, after))


@pytest.mark.parametrize(
    ("drawing", "reason"),
    [
        ("> $r2q = L128 $r2d, 0, $r3d", "both halves"),
        ("> ST128 $r2q, $r4d, 524287, $noreg", "cannot hold the displacement 524295"),
        ("> %0:grx32bit = LHIMux 1", "depends on the register"),
        ("> $r2l = LOCRMux $r2l, $r3h, 14, 8, implicit undef $cc", "takes a branch"),
        ("> $r0q = L128 $r2d, 0, $noreg, debug-instr-number 1", "would be lost"),
        ("  ADJCALLSTACKDOWN 8, 0\n> $r0d = ADJDYNALLOC $r15d, 0, $noreg", "maxCallFrameSize"),
    ],
)
def test_refuses_to_expand(drawing, reason):
    check_refusal("expand-pseudo", reason, drawing)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$r0l = COPY killed $r2l, implicit-def $r0d", "$r0l = LR killed $r2l, implicit-def $r0d"),
        ("$r0l = COPY $r2h", "$r0l = RISBLH undef $r0l, $r2h, 0, 159, 32"),
        (
            "$f1q = COPY killed $r2q",
            "$f1d = LDGR $r2d, implicit $r2q; $f3d = LDGR $r3d, implicit killed $r2q",
        ),
        ("$v5 = COPY $r2q", "$v5 = VLVGP $r2d, $r3d, implicit $r2q"),
        ("$r0q = COPY killed $v0", "$r0d = VLGVG $v0, $noreg, 0; $r1d = VLGVG killed $v0, $noreg, 1"),
        ("$f0q = COPY killed $v0", "$v2 = VREPG $v0, 1"),
        ("$f0q = COPY killed $v2", "$v0 = VLR $v2; $v2 = VREPG killed $v2, 1"),
        ("$v20 = COPY $f0q", "$v20 = VMRHG $v0, $v2, implicit $f0q"),
        ("$cc = COPY $r2h", "TMHH $r2h, 12288, CC"),
        ("$r0d = COPY undef $r1d", "$r0d = KILL undef $r1d"),
    ],
)
def test_lowers_a_copy(before, after):
    check_rewrite("lower-copy", drawn(before, after))


def test_a_copy_to_itself_is_deleted():
    check_rewrite("lower-copy", "- $r2d = COPY $r2d\n  Return")


def test_a_copy_is_lowered_for_the_cpu():
    check_rewrite("lower-copy", drawn("$f1s = COPY $f0s", "$f1s = LER $f0s"), SLOTS, Z10)
    check_refusal("lower-copy", "`vector`", "> $v1 = COPY $v0", SLOTS, Z10)


def test_refuses_to_lower():
    check_refusal("lower-copy", "no instruction is known to move", "> $r0l = COPY $a2")
    check_refusal("lower-copy", "virtual", "> %0:gr64bit = COPY $r2d")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$r0d = LLILF 65535", "$r0d = LLILL 65535"),
        ("$r0d = LLIHF 65536", "$r0d = LLIHH 1"),
        ("$r0l = IILF 4294967295", "$r0l = LHI -1"),
        ("$r0h = LHIMux -40000", "$r0h = IIFMux 4294927296"),
        ("$r0d = LGFI 2147483649", "$r0d = LLILF 2147483649"),
        ("dead $r0d = LGHI -4294967297", "$r0d = LLIHF 4294967294; dead $r0d = IILF64 $r0d, 4294967295"),
        ("%4:gr64bit = LGHI 4294967297", "%5:gr64bit = IMPLICIT_DEF; %6:gr64bit = IIHF64 %5, 1; %4:gr64bit = IILF64 %6, 1"),
    ],
)  # fmt: skip
def test_loads_a_constant(before, after):
    check_rewrite("load-immediate", drawn(before, after))


@pytest.mark.parametrize(
    ("load", "reason"),
    [("$r0d = LGFI 70001", "nothing shorter"), ("$r0l = LHI 4294967296", "32 bits"), ("$r0d = LLILH 65536", "not clear")],
)  # fmt: skip
def test_refuses_to_load_a_constant(load, reason):
    check_refusal("load-immediate", reason, f"> {load}")


def test_short_displacement():
    check_rewrite("short-displacement", drawn("MVIY  $r2d, 4095,   1", "MVI  $r2d, 4095,   1"))
    check_refusal("short-displacement", "0 to 4095", "> STY $r2l, $r3d, 4096, $noreg")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$v1 = VL $r2d, 4100, $noreg", "$r1d = LGHI 4096; $v1 = VL $r2d, 4, killed $r1d"),
        ("$r0l = L $r2d, 600000, $noreg", "$r1d = LLILH 9; $r0l = LY $r2d, 10176, killed $r1d"),
        ("MVC killed $r2d, 0, 8, killed $r2d, -8", "$r1d = LAY $r2d, -4096, $noreg; MVC killed $r2d, 0, 8, killed $r1d, 4088"),
        ("$r0d = LG killed $r2d, 1048576, $r3d", "$r1d = LLILH 16; $r1d = LA killed $r2d, 0, killed $r1d; $r0d = LG killed $r1d, 0, $r3d"),
        ("%0:gr64bit = LG $r2d, 1048576, $r3d", "%2:addr64bit = LLILH 16; %1:addr64bit = LA $r2d, 0, killed %2; %0:gr64bit = LG killed %1, 0, $r3d"),
    ],
)  # fmt: skip
def test_moves_a_displacement_into_a_register(before, after):
    check_rewrite("address-register", drawn(before, after))


def test_refuses_an_address_register_when_none_is_free():
    drawing = "  $r1d = LGHI 0\n> MVHI $r1d, 4096, 0\n  Return implicit $r2q, implicit $r4q"
    check_refusal("address-register", "free", drawing)


def test_the_dynamic_area_on_zos_is_known_once_the_frame_is_laid_out():
    flags, pseudo = "-mtriple=s390x-ibm-zos -mcpu=z15", "$r1d = ADJDYNALLOC $r4d, 8, $noreg"
    check_refusal("expand-pseudo", "laid out", f"> {pseudo}", "frameInfo: { maxCallFrameSize: 0 }\n", flags)
    header = "frameInfo: { maxCallFrameSize: 64, isCalleeSavedInfoValid: true }\n"
    check_rewrite("expand-pseudo", drawn(pseudo, "$r1d = LA $r4d, 2248, $noreg"), header, flags)
