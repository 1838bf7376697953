import pytest

from tests.support import analyze, check, check_fix

LIVE = "liveins: $r2d, $r3d, $f0d, $f2d, $v24\n"


def findings(lines, flags="-mtriple=s390x -mcpu=z15", llvm=22):
    return [
        (d.rule.name, d.message)
        for d in analyze(f"{LIVE}{lines}\nReturn implicit $r2d", flags, llvm).diagnostics
    ]


def test_parts_of_an_address():
    check("""
        liveins: $r2d, $r3d
        $r4d = LG 8, $r2d, $noreg
        ;         ^ systemz-address: the base comes before the displacement
        $r4d = LG $r2d, 8, 0
        ;                  ^ systemz-address: operand 3 (index) of `LG` must be a register or `$noreg`
        MVC $r2d, 0, $r3d, $r3d, 0
        ;            ^^^^ systemz-address: operand 2 (length) of `MVC` must be a number
        $r4d = LG $r2d, &g, $noreg
        ;               ^^ systemz-address: (displacement)
    """)


@pytest.mark.parametrize(
    ("line", "least", "most"),
    [
        ("$r4l = L $r2d, {}, $noreg", 0, 4095),
        ("$r4l = LMux $r2d, {}, $noreg", -524288, 524287),
        ("$r4q = L128 $r2d, {}, $noreg", -524288, 524279),
        ("$f4d = VL64 $r2d, {}, $noreg", 0, 4095),
        ("MVC $r2d, 0, 8, $r3d, {}", 0, 4095),
        ("MVC $r2d, 0, {}, $r3d, 0", 1, 256),
        ("$r4l = LHIMux {}", -32768, 32767),
        ("$r4l = IIFMux {}", 0, 4294967295),
        ("$r2d = NILL64 $r2d, {}, implicit-def dead $cc", 0, 65535),
        ("$r4l = AHIMuxK $r2l, {}, implicit-def dead $cc", -32768, 32767),
        ("$r2l = RISBMux $r2l, $r3l, 0, {}, 0", 0, 255),
        ("CLIBReturn $r2l, {}, 8", 0, 255),
        ("CIBReturn $r2l, 0, {}", 0, 15),
        ("$v25 = VREPF $v24, {}", 0, 3),
        ("$r4d = VLGVH $v24, $noreg, {}", 0, 7),
        ("$r4d = VLGVH $v24, $r2l, {}", 0, 4095),
        ("$r4d = SLLG $r2d, $noreg, {}", 0, 63),
        ("$v25 = VFAEZBS $v24, $v24, {}, implicit-def dead $cc", 0, 15),
    ],
)
def test_both_ends_of_a_range(line, least, most):
    for value in least, most:
        assert findings(line.format(value)) == []
    for value in least - 1, most + 1:
        [(rule, message)] = findings(line.format(value))
        assert rule == "immediate-range"
        assert f"from {least} to {most}, but is {value}" in message


@pytest.mark.parametrize(
    ("line", "effect"),
    [
        ("$r2l = AHI $r2l, 40000, implicit-def dead $cc", "encoded as -25536"),
        ("MVC $r2d, 0, 0, $r3d, 0", "encoded as 256"),
        ("ST $r3l, $r2d, -4, $noreg", "encoded as 4092"),
        ("MVI $r2d, 0, -1", "assembly that does not assemble"),
        ("CLGFI $r2d, -1, implicit-def dead $cc", "encoded as 4294967295"),
    ],
)
def test_the_message_says_what_llc_would_do(line, effect):
    assert findings(line)[0][1].endswith(effect)


@pytest.mark.parametrize(
    ("before", "after", "name"),
    [
        ("ST $r3l, $r2d, -4, $noreg", "STY $r3l, $r2d, -4, $noreg", "long-displacement"),
        ("MVI $r2d, 4096, 1", "MVIY $r2d, 4096, 1", "long-displacement"),
        ("$f4d = VL64 $r2d, 5000, $noreg", "$f4d = LDY $r2d, 5000, $noreg", "long-displacement"),
        ("$r4d = LLIHL 12884901888", "$r4d = LLIHL 3", "respell-immediate"),
        ("$r4l = IIFMux -2", "$r4l = IIFMux 4294967294", "respell-immediate"),
        ("$r4d = LG 8, $r2d, $noreg", "$r4d = LG $r2d, 8, $noreg", "swap-operands"),
        ("$r4d = LG $r2d, 8, 0", "$r4d = LG $r2d, 8, $noreg", "respell-address"),
    ],
)
def test_fixes(before, after, name):
    check_fix(LIVE + before, LIVE + after, name)


@pytest.mark.parametrize(
    "line",
    [
        "MVHI $r2d, 4096, 1",
        "$r4l = L $r2d, 524288, $noreg",
        "$f20d = VL64 $r2d, 5000, $noreg",
        "$r4d = LGHI 65535",
    ],
)
def test_no_fix_where_none_keeps_the_meaning(line):
    [diagnostic] = analyze(LIVE + line).diagnostics
    assert not diagnostic.fixes


@pytest.mark.parametrize(
    ("line", "feature"),
    [
        ("$f4d = VL64 $r2d, 0, $noreg", "vector"),
        ("$r4l = AHIMuxK $r2l, 1, implicit-def dead $cc", "distinct-ops"),
        ("$f4d = FIDBRA 5, $f0d, 4, implicit $fpc", "fp-extension"),
    ],
)
def test_features_of_pseudos_and_later_forms(line, feature):
    [(rule, message)] = findings(line, "-mtriple=s390x -mcpu=z10")
    assert (rule, f"`{feature}`" in message) == ("missing-feature", True)


def test_masks_against_each_other_and_the_producer():
    check("""
        liveins: $r2d, $f0d
        CHI $r2l, 0, implicit-def $cc
        CondTrap 14, 8, implicit $cc
        CondTrap 8, 14, implicit $cc
        ;           ^^ systemz-cc-mask: the mask 14 tests CC 1 or 2, which the valid mask 8 rules out
        CondTrap 12, 8, implicit $cc
        ;        ^^ systemz-cc-mask: can set CC 2 (greater)
        CDBR $f0d, $f0d, implicit-def $cc, implicit $fpc
        $r2d = LOCGHI $r2d, 1, 14, 8, implicit $cc
        ;                      ^^ systemz-cc-mask: can set CC 3 (unordered)
    """)


def test_the_producer_is_found_in_a_sole_predecessor():
    check("""
        bb.0:
          liveins: $f0d
          CDBR $f0d, $f0d, implicit-def $cc, implicit $fpc
        bb.1:
          liveins: $cc
          CondTrap 14, 8, implicit $cc
          ;        ^^ systemz-cc-mask
    """)


def test_valid_masks_that_llvm_narrows():
    check("""
        bb.0:
          liveins: $r2l
          TMLH $r2l, 12288, implicit-def $cc
          CondTrap 14, 8, implicit $cc
          $r2l = nsw AHI $r2l, 5, implicit-def $cc
          CondTrap 14, 8, implicit $cc
          $r2l = AHI $r2l, -1, implicit-def $cc
          BRCL 14, 6, %bb.1, implicit $cc
        bb.1:
          Return
    """)


def test_a_compare_that_is_overwritten():
    check("""
        liveins: $r2l, $r3l
        CHI $r3l, 0, implicit-def $cc
        $r2l = AHI $r2l, 1, implicit-def $cc
        ;      ^^^ systemz-cc-overwritten
        CondTrap 14, 8, implicit $cc
    """)


def test_copies():
    check("""
        liveins: $r2d, $f0d
        $f2d = COPY $r2d
        $r3h = COPY $r2l
        $r4l = COPY $f0s
        ;           ^^^^ systemz-impossible-copy: no instruction copies `$f0s` to `$r4l`
        $r4l = COPY undef $f0s
        %0:gr64bit = COPY $r2d
        %1:gr32bit = COPY %0.subreg_l32
        %2:gr32bit = COPY %0
        ;                 ^^ systemz-impossible-copy: `%0` (`gr64bit`)
        %3:gr32bit = COPY $a0
    """)


def test_only_llvm_22_copies_half_floats_in_high_vector_registers():
    assert findings("$f20h = COPY $f0h") == []
    assert findings("$f20h = COPY $f0h", llvm=21)[0][0] == "systemz-impossible-copy"


def test_pair_loads():
    check("""
        liveins: $r2d, $r3d, $r4d, $r5d
        $r4q = L128 $r4d, 0, $r2d
        $r4q = L128 $r5d, 0, $r5d
        $r2q = L128 $r3d, 0, $r2d
        ;^^^ systemz-pair-overwrites-address
    """)


def test_overlapping_moves():
    check("""
        liveins: $r2d, $r3d
        MVC $r2d, 0, 8, $r2d, 1
        MVC $r2d, 8, 8, $r2d, 0
        MVC $r2d, 1, 8, $r3d, 0
        MVC $r2d, 7, 8, $r2d, 0
        ;         ^ systemz-overlapping-move: repeats the first 7 bytes
    """)


def test_a_narrow_reload_of_the_high_part():
    check("""
        stack:
          - { id: 0, type: spill-slot, size: 8, alignment: 8 }
        body: |
          bb.0:
            liveins: $r2d
            STG $r2d, %stack.0, 0, $noreg
            $r3l = L %stack.0, 4, $noreg
            $r3h = LFH %stack.0, 0, $noreg
            $r3d = LGH %stack.0, 0, $noreg
            ;                    ^ systemz-high-part-reload: the high 16 bits of the 64
    """)
