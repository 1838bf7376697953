from tests.support import check

GPU = "-mtriple=amdgcn -mcpu=gfx900"
PRINTED = "noPhis: true\nisSSA: false\nnoVRegs: false\nhasFakeUses: false\nbody: |\n  bb.0:"


def test_a_lane_that_is_written_only_later():
    check(
        """
        undef %0.sub0:sreg_64 = S_MOV_B32 1
        $sgpr0 = COPY %0.sub1
        ;             ^^^^^^^ unwritten-lane: `%0.sub1` is read
        $sgpr1 = COPY %0.sub1
        %0.sub1 = S_MOV_B32 2
        """,
        GPU,
    )


def test_undef_discards_the_other_lanes():
    check(
        """
        %0:sreg_64 = S_MOV_B64 1
        undef %0.sub0 = S_MOV_B32 1
        $sgpr1 = COPY undef %0.sub1
        $sgpr0 = COPY %0.sub1
        ;             ^^^^^^^ unwritten-lane
        """,
        GPU,
    )


def test_one_path_or_one_lane_of_several_is_enough():
    check(
        """
        bb.0:
          undef %0.sub0:sgpr_128 = S_MOV_B32 1
        bb.1:
          $sgpr0 = COPY %0.sub1
          $sgpr0_sgpr1 = COPY %0.sub0_sub1
          %0.sub1 = S_MOV_B32 2
          S_BRANCH %bb.1
        """,
        GPU,
        hints=True,
    )


def test_a_write_on_another_path_is_not():
    check(
        """
        bb.0:
          undef %0.sub0:sreg_64 = S_MOV_B32 1
          S_CBRANCH_SCC1 %bb.2, implicit undef $scc
        bb.1:
          %0.sub1 = S_MOV_B32 2
          S_ENDPGM 0
        bb.2:
          S_ENDPGM 0, implicit %0.sub1
          ;           ^^^^^^^^^^^^^^^^ unwritten-lane
        """,
        GPU,
    )


def test_it_is_a_hint_in_the_output_for_a_target_that_does_not_follow_lanes():
    check(f"""{PRINTED}
    undef %0.subreg_l32:gr64bit = LHI 1
    $r2h = COPY %0.subreg_h32
    ;           ^^^^^^^^^^^^^ partly-defined-register
    """)
