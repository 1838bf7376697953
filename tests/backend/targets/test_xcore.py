from tests.support import check

FLAGS = "-mtriple=xcore"


def test_immediates_out_of_range():
    check(
        """
        liveins: $r0
        $r1 = SHL_2rus $r0, 24
        $r1 = SHL_2rus $r0, 9
        ;                   ^ immediate-range: from 1 to 8, 16, 24 or 32
        $r1 = LDW_2rus $r0, 12
        ;                   ^^ immediate-range: from 0 to 11
        $r1 = LDC_lru6 -1
        ;              ^^ immediate-range: from 0 to 65535
        """,
        FLAGS,
    )


def test_a_reload_needs_a_spill():
    check(
        """
        stack:
          - { id: 0, type: spill-slot, size: 4, alignment: 4 }
        body: |
          bb.0:
            $r0 = LDWSP_ru6 1, implicit $sp :: (load (s32) from %stack.0)
            ;                                  ^^^^^^^^^^^^^^^^^^^^^^^^^^ unstored-slot: nothing ever stores
        """,
        FLAGS,
    )
