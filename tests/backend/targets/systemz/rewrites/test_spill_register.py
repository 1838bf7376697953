import pytest

from tests.backend.targets.systemz.rewrites.support import check_refusal, check_rewrite

SLOT = "{ id: 0, type: spill-slot, size: 8, alignment: 8 }"
BODY = """
  body: |
    bb.0:
>     $r0d = LGHI 1
+     STG $r0d, SPILL(0)
+     $r0d = LG RELOAD(0)
      $r1d = LGR $r0d
      $r0d = LGHI 2
      Return implicit $r0d
"""


@pytest.mark.parametrize(
    "header",
    [
        f"+ stack:\n+   - {SLOT}",
        f"~ stack:           []\n+ stack:\n+   - {SLOT}",
        f"  stack:\n+   - {SLOT}",
    ],
)
def test_adds_the_first_slot(header):
    check_rewrite("spill-register", header + BODY)


@pytest.mark.parametrize(
    "header",
    [
        f"~ stack: [{{ id: 4, size: 1 }}]\n+ stack: [{{ id: 4, size: 1 }}, {SLOT}]",
        f"  stack:\n    - {{ id: 4,\n        size: 1 }} # mine\n+   - {SLOT}",
        f"  stack:\n  - id: 4\n    size: 1\n+ - {SLOT}",
    ],
)
def test_adds_a_slot_in_the_style_of_the_list(header):
    body = BODY.replace("SPILL(0)", "%stack.5, 0, $noreg :: (store (s64) into %stack.5)")
    body = body.replace("RELOAD(0)", "%stack.5, 0, $noreg :: (load (s64) from %stack.5)")
    check_rewrite("spill-register", header.replace("id: 0", "id: 5") + body)


def test_reloads_for_phis_and_terminators_at_the_end_of_a_block():
    check_rewrite(
        "spill-register",
        f"""
          registers:
            - {{ id: 0, class: gr64bit }}
        +   - {{ id: 3, class: gr64bit }}
        +   - {{ id: 4, class: gr64bit }}
        + stack:
        +   - {SLOT}
          body: |
            bb.0:
        >     %0 = LGHI 1
        +     STG %0, SPILL(0)
        +     %3:gr64bit = LG RELOAD(0)
            bb.1:
        ~     %1:gr64bit = PHI %0, %bb.0, %1, %bb.1
        +     %1:gr64bit = PHI %3, %bb.0, %1, %bb.1
        +     %4:gr64bit = LG RELOAD(0)
              CGIJ %1, 0, 8, %bb.1, DEAD_CC
        ~     %2:gr64bit = BRCTG %0, %bb.1, DEAD_CC
        +     %2:gr64bit = BRCTG %4, %bb.1, DEAD_CC
            bb.2:
              Return
        """,
    )


def test_an_update_outside_ssa_form_is_reloaded_and_stored_again():
    check_rewrite(
        "spill-register",
        f"""
        + stack:
        +   - {SLOT}
          body: |
            bb.0:
        >     %0:gr64bit = LGHI 1
        +     STG %0, SPILL(0)
        +     %1:gr64bit = LG RELOAD(0)
        ~     %0.subreg_l32:gr64bit = LHI 2
        +     %1.subreg_l32:gr64bit = LHI 2
        +     STG %1, SPILL(0)
              Return
        """,
    )


def test_a_dead_definition_is_stored_only_if_it_may_be_read():
    check_rewrite(
        "spill-register",
        f"""
        + stack:
        +   - {SLOT}
          body: |
            bb.0:
        >     %0:gr64bit = LGHI 0
        +     STG %0, SPILL(0)
            bb.1:
        ~     dead %0:gr64bit = LGHI 1
        +     dead %1:gr64bit = LGHI 1
        ~     dead %0:gr64bit = LGHI 2
        +     %2:gr64bit = LGHI 2
        +     STG %2, SPILL(0)
        +     %3:gr64bit = LG RELOAD(0)
        ~     $r2d = COPY %0
        +     $r2d = COPY %3
              Return
        """,
    )


@pytest.mark.parametrize(
    ("drawing", "reason"),
    [
        ("> $a3 = CPYA $a0", "no single instruction"),
        ("> %0:_(s32) = G_CONSTANT i32 1", "no class"),
        ("> %0:gr64bit = LGHI 1", "nothing reads"),
        ("> $r0d = LG $r15d, 160, $noreg", "laid out"),
        ("> $f1s = LZER implicit-def $f1d", "defines more"),
        ("> $r2d = BRCTG $r2d, %bb.1, DEAD_CC\n  bb.1:", "terminator"),
        ("> $r0d = LGHI 1\n  CGIBReturn $r0d, 0, 8\n  Return", "epilogue"),
        ("  frame-setup STMG $r4d, $r5d, $r15d, 32\n> $r0d = LGHI 1", "laid out"),
    ],
)
def test_refuses(drawing, reason):
    check_refusal("spill-register", reason, drawing)


def test_refuses_a_reserved_register():
    check_refusal(
        "spill-register", "reserved", "> $r15d = LGR $r2d", "stack: [{ id: 0, type: variable-sized }]\n"
    )
