"""Where MIR says little, a rewrite assumes the worst."""

import pytest

from tests.backend.targets.systemz.rewrites.support import SLOTS, check_refusal, check_rewrite

LAID_OUT = """\
frameInfo: { stackSize: 176 }
stack:
  - { id: 0, type: spill-slot, offset: -176, size: 8, alignment: 8 }
  - { id: 1, offset: -172, size: 4, alignment: 4 }
"""
RELOAD = "$r0d = LG $r15d, 160, $noreg :: (load (s64) from %stack.0)"


@pytest.mark.parametrize(
    ("escape", "store"),
    [
        ("$r1d = LA $r15d, 160, $noreg", "STG $r4d, $r1d, 0, $noreg"),
        ("$r1d = LGR $r15d", "STG $r4d, $r1d, 160, $noreg :: (store (s64))"),
        ("STG $r15d, $r3d, 0, $noreg", "STG $r4d, $r5d, 0, $noreg :: (store (s64) into unknown-address)"),
        ("$r1d = LGHI 160", "STG $r4d, $r1d, 0, $r15d :: (store (s64))"),
        ("$r1d = LGR $r15d", "ST $r4l, $r1d, 164, $noreg :: (store (s32) into %stack.1)"),
    ],
)
def test_a_pointer_may_reach_a_slot_that_is_laid_out(escape, store):
    drawing = f"  {escape}\n> {RELOAD}\n  {store}\n> $r2d = AGR $r2d, $r0d, DEAD_CC"
    check_refusal("fold-reload", "may overwrite", drawing, LAID_OUT)


def test_an_access_that_names_another_place_does_not_reach_the_slot():
    check_rewrite(
        "fold-reload",
        f"""
          $r1d = LGR $r15d
        - {RELOAD}
          STG $r4d, $r3d, 0, $noreg :: (store (s64) into got)
        - $r2d = AGR $r2d, $r0d, DEAD_CC
        + $r2d = AG $r2d, $r15d, 160, $noreg, DEAD_CC :: (load (s64) from %stack.0)
        """,
        LAID_OUT,
    )


def test_a_pointer_may_reach_a_fixed_slot():
    header = (
        "fixedStack: [{ id: 0, type: spill-slot, offset: -144, size: 8 }, { id: 1, offset: -160, size: 1 }]\n"
    )
    drawing = """
          $r1d = LA %fixed-stack.1, 0, $noreg
        > $r0d = LG %fixed-stack.0, 0, $noreg
          STG $r4d, $r1d, 16, $noreg
        > $r2d = AGR $r2d, $r0d, DEAD_CC
    """
    check_refusal("fold-reload", "may overwrite", drawing, header)


@pytest.mark.parametrize(
    ("drawing", "reason"),
    [
        ("> $r3d = LGHI 1\n> STG $r3d, SPILL(0)\n  STMG $r2d, $r4d, $r5d, 0", "still be needed"),
        ("> $r0d = LGHI 1\n> STG $r0d, SPILL(0)\n  STMG $r15d, $r2d, $r5d, 0", "still be needed"),
        ("> $r3l = LHI 1\n  STM $r2l, $r4l, $r5d, 0\n> ST $r3l, SPILL(1)", "reads `$r3l` too"),
        ("> $r3d = LGHI 1\n  $r2d, $r4d = LMG $r5d, 0\n> STG $r3d, SPILL(0)", "changes `$r3d`"),
        ("> $f1d = LDGR $r2d\n> STD $f1d, SPILL(0)\n  VSTM $v0, $v2, $r5d, 0", "still be needed"),
        ("> $f1d = LDGR $r2d\n> STD $f1d, SPILL(0)\n  $f1s = LZER\n  $f3d = LDR $f1d", "still be needed"),
        ("> $r6d = LGHI 1\n  CallBRASL &g\n> STG $r6d, SPILL(0)\n  $r6d = LGHI 2", "changes `$r6d`"),
    ],
)
def test_a_register_may_be_used_without_being_named(drawing, reason):
    check_refusal("fold-spill", reason, drawing)


def test_a_register_is_not_spilled_across_a_range_that_changes_it():
    drawing = """
        > $r3d = LGHI 1
          $r1d = LGR $r3d
          $r2d, $r4d = LMG $r5d, 0
          $r2d = LGR $r3d
    """
    check_refusal("spill-register", "hidden-definition", drawing)


def test_a_spilled_value_ends_at_a_range_that_overwrites_it():
    check_rewrite(
        "spill-register",
        """
        + stack:
        +   - { id: 0, type: spill-slot, size: 8, alignment: 8 }
          body: |
            bb.0:
              liveins: $r5d
        >     $r3d = LGHI 1
        +     STG $r3d, SPILL(0)
        +     $r3d = LG RELOAD(0)
              $r1d = LGR $r3d
              $r2d, $r4d = LMG $r5d, 0, implicit-def $r3d
              Return implicit $r3d
        """,
    )


@pytest.mark.parametrize(
    "reader", ["CallBRASL &g, csr_systemz_elf", "SVC 1, implicit-def $cc\n  $r2d = LGHI 0"]
)
def test_a_call_need_not_name_its_arguments_unless_liveness_is_tracked(reader):
    drawing = f"> $r2d = LGHI 1\n> STG $r2d, SPILL(0)\n  {reader}"
    check_refusal("fold-spill", "still be needed", drawing, f"tracksRegLiveness: false\n{SLOTS}")


def test_a_selection_is_not_turned_round_if_any_path_sets_a_value_outside_its_valid_mask():
    drawing = """
          CGHI $r4d, 0, CC
          BRC 14, 8, %bb.2, implicit $cc
          bb.1:
          $r1d = AGHI undef $r1d, 1, CC
          bb.2:
          liveins: $r2d, $cc
        > $r0d = LG RELOAD(0)
        > $r2d = SELGR $r0d, $r2d, 14, 8, implicit $cc
    """
    check_refusal("fold-reload", "CC 3 may arrive", drawing)


@pytest.mark.parametrize(
    ("name", "drawing"),
    [
        ("expand-pseudo", "> $r2l = AHIMux $r2l, 70000, CC"),
        ("short-displacement", "> $r2l = LY $r9d, 8, $noreg"),
        ("load-immediate", "> $r2l = LGHI 70000"),
        ("spill-register", "> $r1d = LGHI 1\n  $r1d = AGHI $r1d, 70000, CC"),
        ("fold-reload", "> $r0d = LG RELOAD(0)\n  ST $r3l, $r3d, 5000, $noreg\n> $r2d = AGR $r2d, $r0d, CC"),
    ],
)
def test_a_finding_is_mended_before_anything_else(name, drawing):
    check_refusal(name, "must be mended first", drawing)


def test_an_access_to_a_variable_with_no_memory_operand_may_be_volatile():
    check_refusal("fold-reload", "may be volatile", "> $r0d = LG %stack.3, 0, $noreg\n> $r2d = LGFR $r0l")


@pytest.mark.parametrize(
    ("listed", "branch"), [("successors: %bb.1", "CGIJ $r2d, 0, 8, %bb.2, DEAD_CC"), ("; none", "BR $r2d")]
)
def test_a_value_may_be_needed_along_an_edge_that_is_not_listed(listed, branch):
    drawing = f"""
          {listed}
        > $r0d = LGHI 1
        > STG $r0d, SPILL(0)
          {branch}
          bb.1:
          Return
          bb.2:
          liveins: $r0d
          Return implicit $r0d
    """
    check_refusal("fold-spill", "still be needed", drawing)
