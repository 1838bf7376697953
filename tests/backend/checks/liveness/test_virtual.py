from tests.support import analyze, check, check_fix

DIAMOND = """
bb.0:
  liveins: $r2l
  %0:gr32bit = COPY $r2l
  CIJ %0, 0, 8, %bb.2, implicit-def dead $cc
bb.1:
  %1:gr32bit = LHI 1
bb.2:
"""


def test_no_definition():
    check("""
        $r2d = COPY %0:gr64bit
        ;           ^^^^^^^^^^ undefined-register: no instruction defines it
        $r3d = COPY %0
        $r4d = COPY undef %1:gr64bit
    """)


def test_read_after_kill():
    check("""
        %0:gr64bit = LGHI 1
        $r2d = COPY killed %0
        $r3d = COPY %0
        ;           ^^ use-after-kill: `%0` was killed on line 8
        $r4d = COPY %0
        %0 = LGHI 2
        $r4d = COPY %0
    """)


def test_killed_but_needed_by_a_later_block():
    check("""
        bb.0:
          %0:gr64bit = LGHI 1
          $r2d = COPY killed %0
          ;           ^^^^^^^^^ use-after-kill: line 11 reads it
        bb.1:
          $r3d = COPY %0
    """)


def test_killed_in_a_loop():
    loop = "bb.0:\n  %%0:gr64bit = LGHI 1\nbb.1:\n  $r2d = COPY %s%%0\n  J %%bb.1"
    check_fix(loop % "killed ", loop % "", "remove-killed")


def test_a_dead_definition_is_blamed_rather_than_the_kill_after_it():
    blocks = "bb.0:\nbb.1:\n  %s%%0:gr64bit = LGHI 1\n  $r2d = COPY killed %%0\n  J %%bb.1"
    check_fix(blocks % "dead ", blocks % "", "remove-dead")


def test_a_definition_that_a_path_bypasses():
    check(DIAMOND + "  $r2l = COPY %1\n  ;           ^^ undefined-register: without passing the definition")


def test_phi_inputs():
    check(DIAMOND + "  %2:gr32bit = PHI %0, %bb.0, %1, %bb.1")
    check(DIAMOND + "  %2:gr32bit = PHI undef %1, %bb.0, %0, %bb.1")
    check(DIAMOND + "  %2:gr32bit = PHI %1, %bb.0, %0, %bb.1\n  ;                ^^ undefined-register")
    check(
        DIAMOND + "  %2:gr32bit = PHI $noreg, %bb.0, %0, %bb.1\n  ;                ^^^^^^ undefined-register"
    )


def test_a_phi_needs_liveness():
    body = "body: |\n  bb.0:\n    %0:gr64bit = LGHI 0\n  bb.1:\n    %1:gr64bit = PHI %0, %bb.0\n"
    tracked = f"name: f\ntracksRegLiveness: true\n{body}"
    check_fix(f"name: f\n{body}", tracked, "track-liveness")
    check_fix(f"name: f\ntracksRegLiveness: false\n{body}", tracked, "track-liveness")


def test_writing_a_part_reads_the_rest():
    check("""
        bb.0:
        bb.1:
          undef %0.subreg_l64:gr128bit = LGHI 1
          %0.subreg_h64 = LGHI 1
          %1.subreg_l64:gr128bit = LGHI 1
          ;^^^^^^^^^^^^^^^^^^^^^ undefined-register: writing part of `%1`
    """)


def test_llc_misses_an_early_read_in_the_entry_block():
    check("""
        $r2d = COPY %0
        ;           ^^ undefined-value: before its definition on line 9
        %0:gr64bit = LGHI 1
    """)


def test_with_a_broken_header_a_register_without_any_definition_is_no_early_read():
    check("""
        tracksRegLiveness: false
        registers:
          - { id: 0, class: gr64bit }
        legalised: true
        #^^^^^^^^ unknown-key
        body: |
          bb.0:
            $r2d = COPY %0
    """)


def test_without_tracking_a_bypassed_definition_is_a_warning():
    body = DIAMOND + "  $r2l = COPY %1\n  ;           ^^ undefined-value"
    check("tracksRegLiveness: false\nbody: |" + body.replace("\n", "\n  "))


def test_a_part_that_is_never_written():
    check("""
        undef %0.subreg_l64:gr128bit = LGHI 1
        $r2d = COPY %0.subreg_h64
        ;           ^^^^^^^^^^^^^ unwritten-lane
    """)


def test_a_broken_definition_is_the_only_error():
    check("""
        bb.0:
          %0:gr64bit = LGHJ 1
          ;            ^^^^ unknown-opcode
        bb.1:
          $r2d = COPY %0
    """)


def test_a_long_chain_of_blocks():
    chain = "".join(f"bb.{number}:\n" for number in range(1, 3000))
    check(f"bb.0:\n  %0:gr64bit = LGHI 1\n{chain}  $r2d = COPY %0")


def test_a_result_with_the_wrong_number_is_the_only_error():
    analysis = analyze("%0:gr64bit = LGHI 1\n%0:gr32bit = LHI 1\n$r2l = COPY %1:gr32bit")
    assert [diagnostic.rule.name for diagnostic in analysis.diagnostics] == ["conflicting-register-class"]
