import pytest

from tests.backend.targets.aarch64.rewrites.support import check_absent, check_refusal, check_rewrite

SLOT = "stack:\n  - {{ id: 0, type: spill-slot, size: 16, alignment: {} }}\n"


@pytest.mark.parametrize(
    "drawing",
    [
        # From both forms and in descending order. The pair stands where the first load did.
        """
        - $x3 = LDRXui $x0, 0 :: LOAD(64)
        + $x4, $x3 = LDPXi $x0, -1 :: LOAD(64), LOAD(64)
          $x5 = ADDXri $x0, 1, 0
        - $x4 = LDURXi killed $x0, -8 :: LOAD(64)
        """,
        # The second result is still needed, so the first load moves down.
        """
        - $x3 = LDRSWui $x0, 1 :: LOAD(32)
          $x5 = ADDXri $x1, 1, 0
        - $x1 = LDRSWui $x0, 2 :: LOAD(32)
        + $x3, $x1 = LDPSWi $x0, 1 :: LOAD(32), LOAD(32)
        """,
        """
        - $w3 = LDRWui $x0, 0, implicit-def $x3 :: LOAD(32)
        - $w0 = LDRWui killed $x0, 1 :: LOAD(32)
        + $w3, $w0 = LDPWi killed $x0, 0, implicit-def $x3 :: LOAD(32), LOAD(32)
        """,
        # A store moves down past a store elsewhere, and keeps its value alive.
        """
        - STRQui $q0, $x0, 62 :: STORE(128)
        ~ STRSui killed $s0, $x0, 0 :: STORE(32)
        + STRSui $s0, $x0, 0 :: STORE(32)
        - STRQui $q1, $x0, 63 :: STORE(128)
        + STPQi $q0, $q1, $x0, 62 :: STORE(128), STORE(128)
        """,
        # The first value is overwritten, so the second store moves up.
        """
        - STRXui $x1, $x0, 0 :: STORE(64)
        + STPXi $x1, $xzr, $x0, 0 :: STORE(64), STORE(64)
          $x1 = MOVi64imm 1
          $xzr = SUBSXri $x1, 0, 0, FLAGS
        - STRXui $xzr, $x0, 1 :: STORE(64)
        """,
        """
          %0:gpr64sp = COPY $x0
        - %1:fpr64 = LDRDui %0, 0 :: LOAD(64)
        - %2:fpr64 = LDRDui %0, 1 :: LOAD(64)
        + %1:fpr64, %2:fpr64 = LDPDi %0, 0 :: LOAD(64), LOAD(64)
        """,
    ],
)
def test_pairs(drawing):
    check_rewrite("pair-accesses", drawing)


def test_a_pair_in_a_slot_needs_its_alignment_and_no_memory_operands():
    drawing = """
    - STRXui $x0, %stack.0, 0 :: (store (s64) into %stack.0)
      STRXui $x0, $x2, 0
    - STRXui $x1, %stack.0, 1
    + STPXi $x0, $x1, %stack.0, 0
    """
    check_rewrite("pair-accesses", drawing, SLOT.format(8))
    check_refusal("pair-accesses", "aligned to 8 bytes", drawing, SLOT.format(4))


@pytest.mark.parametrize(
    ("reason", "first", "between", "second"),
    [
        ("needs `$x0`, which", "$x0 = LDRXui $x0, 0 :: LOAD(64)", "", "$x4 = LDRXui $x0, 1 :: LOAD(64)"),
        ("writes `$x4`, which", "$x4 = LDRXui $x0, 0 :: LOAD(64)", "", "$x4 = LDRXui $x0, 1 :: LOAD(64)"),
        ("to 504 bytes, not 512", "$x3 = LDRXui $x0, 64 :: LOAD(64)", "", "$x4 = LDRXui $x0, 65 :: LOAD(64)"),
        ("multiples of 8", "$x3 = LDURXi $x0, 1 :: LOAD(64)", "", "$x4 = LDURXi $x0, 9 :: LOAD(64)"),
        ("volatile", "$x3 = LDRXui $x0, 0 :: (volatile load (s64))", "", "$x4 = LDRXui $x0, 1 :: LOAD(64)"),
        ("atomic", "STRXui $x1, $x0, 0 :: (store monotonic (s64))", "", "STRXui $x1, $x0, 1 :: STORE(64)"),
        ("no memory operand", "STRXui $x1, $x0, 0", "", "STRXui $x1, $x0, 1 :: STORE(64)"),
        ("only one", "frame-setup STRXui $x1, $x0, 0 :: STORE(64)", "", "STRXui $x1, $x0, 1 :: STORE(64)"),
        *(
            (reason, "$x3 = LDRXui $x0, 0 :: LOAD(64)", between, "$x1 = LDRXui $x0, 1 :: LOAD(64)")
            for reason, between in (
                ("changes `$x0`", "$x0 = ADDXri $x0, 8, 0"),
                ("may overwrite the source", "STRXui $x0, $x2, 0"),
                ("reads `$x1`", "$x5 = ADDXrr $x1, $x3"),
                ("side effects", "DMB 11"),
            )
        ),
        (
            "may read",
            "STRXui $x1, $x0, 0 :: STORE(64)",
            "$x3 = LDRXui $x2, 0",
            "STRXui $x1, $x0, 1 :: STORE(64)",
        ),
    ],
)
def test_refused_pairs(reason, first, between, second):
    check_refusal("pair-accesses", reason, f"> {first}\n  {between}\n> {second}")


def test_only_neighbours_of_one_kind_pair():
    check_absent("pair-accesses", "> $x3 = LDRXui $x0, 0\n> $x4 = LDRXui $x0, 2\n> $d3 = LDRDui $x0, 1")
    check_absent("pair-accesses", "> $w3 = LDRHHui $x0, 0\n> $w4 = LDRHHui $x0, 1")


@pytest.mark.parametrize(
    "drawing",
    [
        # The base is loaded last. Two memory operands may stand in either order.
        """
        - $x0, $x1 = LDPXi killed $x0, -1 :: (load (s64) from stack + 8), (load (s64) from stack)
        + $x1 = LDRXui $x0, 0 :: (load (s64) from stack + 8)
        + $x0 = LDURXi killed $x0, -8 :: (load (s64) from stack)
        """,
        """
        - STPQi killed $q0, $q0, $x0, 2 :: (store (s256) into stack, align 8)
        + STRQui $q0, $x0, 2 :: (store (s128) into stack, align 8)
        + STRQui $q0, $x0, 3 :: (store (s128) into stack + 16, align 8)
        """,
        # Nothing tells which is which.
        """
        - $w3, $w4 = LDPWi $x0, 0, implicit-def $x4 :: (load (s32) from got), (load (s32) from stack, align 2)
        + $w3 = LDRWui $x0, 0 :: (load (s32), align 2)
        + $w4 = LDRWui $x0, 1, implicit-def $x4 :: (load (s32), align 2)
        """,
    ],
)
def test_splits(drawing):
    check_rewrite("split-pair", drawing)


@pytest.mark.parametrize(
    ("reason", "pair"),
    [
        ("atomic", "$x3, $x4 = LDPXi $x0, 0 :: (load monotonic (s128))"),
        ("may be volatile", "$x3, $x4 = LDPXi $x0, 0"),
        ("from -256 to 255 bytes, not -512", "$x3, $x4 = LDPXi $x0, -64 :: LOAD(128)"),
        ("updates its base", "early-clobber $x0 = STPXpre $x1, $x2, $x0, 2 :: STORE(128)"),
        ("neither half", "$q2, $q3 = LDPQi $x0, 0, implicit-def $q2_q3 :: LOAD(256)"),
    ],
)
def test_refused_splits(reason, pair):
    check_refusal("split-pair", reason, f"> {pair}")


def test_a_windows_prologue_keeps_its_length():
    pair = "> frame-setup STPXi $x0, $x1, $sp, 0 :: STORE(128)"
    check_refusal("split-pair", "unwind code", pair, flags="-mtriple=aarch64-windows")


@pytest.mark.parametrize(
    ("scaled", "unscaled"),
    [
        ("$x3 = LDRSHXui $x0, 127", "$x3 = LDURSHXi $x0, 254"),
        ("STRBBui $w1, $x0, 3 :: (volatile store (s8))", "STURBBi $w1, $x0, 3 :: (volatile store (s8))"),
        ("PRFMui 0, $x0, 2", "PRFUMi 0, $x0, 16"),
    ],
)
def test_offsets_change_their_unit(scaled, unscaled):
    check_rewrite("unscale-offset", f"- {scaled}\n+ {unscaled}")
    check_rewrite("scale-offset", f"- {unscaled}\n+ {scaled}")


def test_offsets_that_the_other_form_cannot_hold():
    check_refusal("unscale-offset", "to 255 bytes, not 256", "> $q2 = LDRQui $x0, 16")
    check_refusal("scale-offset", "multiples of 4 bytes, not 6", "> $w3 = LDURWi $x0, 6")
    check_refusal("scale-offset", "from 0 to 16380 bytes, not -4", "> $w3 = LDURWi $x0, -4")
    check_absent("unscale-offset", "> $x3 = LDRXui $x0, target-flags(aarch64-pageoff, aarch64-nc) &g")
