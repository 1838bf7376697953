from tests.support import analyze, check, check_fix

CALL = "CallBRASL &g, csr_systemz_elf, implicit-def dead $r14d, implicit-def dead $cc, implicit $fpc"


def test_a_missing_live_in_is_reported_once():
    (diagnostic,) = check("""
        bb.0:
          liveins: $r2d
          $r2d = AGR $r2d, $r3d, implicit-def dead $cc
          ;                ^^^^ undefined-register: `$r3d` is not in this block's `liveins:`
          $r2l = LR $r3l
          Return implicit $r2d
    """).diagnostics
    assert [related.message for related in diagnostic.related][1:] == ["`$r3l` is read here too"]


def test_a_missing_list_is_one_mistake():
    check("""
        $r1d = LGR $r3d
        ;          ^^^^ undefined-register: the same goes for `$r4d`
        $r2d = LGR $r4d
    """)


def test_a_call_clobbers_what_its_mask_does_not_preserve():
    check(f"""
        bb.0:
          liveins: $r3l, $r13d, $v8
          {CALL}
          $r2l = LR $r3l
          ;         ^^^^ undefined-register: `$r3l` is clobbered by the call on line 8
          Return implicit $r13d, implicit $v8
    """)


def test_flags_end_a_value():
    check("""
        bb.0:
          liveins: $r3d
          dead $r1d = LGR killed $r3d
          $r2l = LR $r3l
          ;         ^^^^ use-after-kill: `$r3l` was killed on line 8, as `$r3d`
          $r2d = LGR $r1d
          ;          ^^^^ use-after-kill: marked `dead`
    """)


def test_what_counts_as_having_a_value():
    check("""
        bb.0:
          liveins: $r3l
          $r1d = LGR $r15d
          $r1d = LGR undef $r4d
          $r1l = COPY $r3h, implicit $r3d
          $r1l = LR $r4l, implicit-def $r4d
          DBG_PHI $r5d, 1
    """)


def test_callee_saved_registers_keep_their_value_unless_the_prologue_saves_them():
    check("""
        fixedStack:
          - { id: 0, type: spill-slot, offset: -56, size: 8, callee-saved-register: '$r13d' }
        body: |
          bb.0:
            $r2d = LGR $r12d
            $r2d = LGR $r13d
            ;          ^^^^^ undefined-register
    """)


def test_a_bundle_reads_before_it_writes():
    bundle = """
        BUNDLE implicit-def $r1d, implicit-def $r2d {
          $r1d = LGHI 1
          $r2d = LGR %s$r1d
        }
        Return implicit $r2d
    """
    check_fix(bundle % "", bundle % "internal ", "add-internal")


def test_nothing_is_blamed_on_the_lines_after_a_broken_one():
    check("""
        $r2d = LGHJ 1
        ;      ^^^^ unknown-opcode
        Return implicit $r2d, implicit $cc
    """)


def test_live_ins_are_added_to_the_list_or_start_one():
    body = "  $r2d = LGR $r3d\n"
    check_fix(
        f"bb.0:\n  liveins: $r2d ; in\n{body}", f"bb.0:\n  liveins: $r2d, $r3d ; in\n{body}", "add-live-in"
    )
    check_fix(f"bb.0:\n  liveins:\n{body}", f"bb.0:\n  liveins: $r3d\n{body}", "add-live-in")
    check_fix(f"bb.0:\n{body}", f"bb.0:\n  liveins: $r3d\n{body}", "add-live-in")


def test_no_live_in_is_offered_that_a_predecessor_lacks():
    (diagnostic,) = check("""
        bb.0:
        bb.1:
          $r2l = IPM implicit $cc
          ;          ^^^^^^^^^^^^ undefined-register
          Return implicit $r2l
    """).diagnostics
    assert not diagnostic.fixes
    assert "`%bb.0`" in diagnostic.help


def test_wrong_flags_are_removed():
    snippet = "%s$r1d = LGHI 1\n$r2d = LGR %s$r1d\n$r3d = LGR $r1d"
    check_fix(snippet % ("dead ", ""), snippet % ("", ""), "remove-dead")
    check_fix(snippet % ("", "killed "), snippet % ("", ""), "remove-killed")


def test_the_condition_code_must_leave_each_predecessor():
    check("""
        bb.0:
          liveins: $r2l
          CHI $r2l, 1, implicit-def dead $cc
        bb.1:
          liveins: $cc
          ;        ^^^ invalid-live-in: it is marked `dead` on line 8
          $r2l = IPM implicit $cc
    """)


def test_a_function_with_phis_has_no_allocatable_live_ins():
    check("""
        bb.0:
          liveins: $r2d
          %0:gr64bit = COPY $r2d
        bb.1:
          liveins: $r15d, $r2d
          ;               ^^^^ invalid-live-in: has a PHI
          %1:gr64bit = PHI %0, %bb.0
    """)


def test_renamable():
    check_fix("$r2d = LGR renamable $r15d", "$r2d = LGR $r15d", "remove-renamable")
    check("renamable $r11d = LGHI 0")
    check("""
        stack: [ { id: 0, type: variable-sized, alignment: 1 } ]
        body: |
          bb.0:
            $r2d = LGR renamable $r11d
            ;          ^^^^^^^^^^^^^^^ renamable-reserved-register: frame pointer
    """)
    check("$r4 = COPY renamable $sp", flags="-mtriple=msp430")


def test_a_live_in_that_one_path_clobbers():
    check(f"""
        bb.0:
          liveins: $r2l, $r3l
          CIJ $r2l, 0, 8, %bb.2, implicit-def dead $cc
        bb.1:
          {CALL}
        bb.2:
          liveins: $r3l
          ;        ^^^^ undefined-value: on a path to this block, `$r3l` is clobbered by the call on line 10
          $r2l = LR $r3l
    """)


def test_a_live_in_that_one_path_never_writes():
    check("""
        bb.0:
          liveins: $r2l
          CIJ $r2l, 0, 8, %bb.2, implicit-def dead $cc
        bb.1:
          $r3l = LHI 1
        bb.2:
          liveins: $r4l, $r3l
          ;              ^^^^ undefined-value: without writing `$r3l`
          $r2l = LR $r3l
    """)


def test_without_tracking_an_input_is_a_hint_and_a_clobber_is_a_warning():
    check(f"""
        tracksRegLiveness: false
        body: |
          bb.0:
            %0:gr64bit = COPY $r2d
            $r3d = LGR $r4d
            ;          ^^^^ undeclared-input
            $r1d = LGR $r5d
            {CALL}
            $r2d = LGR $r3d
            ;          ^^^^ undefined-value: clobbered by the call
    """)


def test_half_of_a_register():
    check("""
        $r3l = LHI 1
        $r2d = LGR $r3d
        ;          ^^^^ partly-defined-register: `$r3h` has no value
        $r4l = LHI 1
        $r4h = IIHF 1
        $r2d = LGR $r4d
    """)
    check("$w1 = MOVZWi 1, 0\n$x0 = ADDXri $x1, 1, 0\nBR $x0", flags="-mtriple=aarch64", hints=True)


def test_an_overwritten_comparison():
    check("""
        bb.0:
          liveins: $r2l, $r3l
          CHI $r3l, 1, implicit-def $cc
          $r2l = AHI $r2l, 1, implicit-def $cc
          ;                   ^^^^^^^^^^^^^^^^ overwritten-comparison: comparison on line 8
          $r1l = IPM implicit $cc
          CHI $r3l, 2, implicit-def $cc
          $r1l = IPM implicit $cc
          $r2l = AHI $r2l, 1, implicit-def $cc
          $r1l = IPM implicit $cc
    """)


def test_a_forgotten_implicit_definition_is_the_only_error():
    analysis = analyze("bb.0:\n  liveins: $r2l\n  CHI $r2l, 1\n  $r2l = IPM implicit $cc")
    assert [diagnostic.rule.name for diagnostic in analysis.diagnostics] == ["missing-implicit-operand"]


def test_a_conditional_tail_call_clobbers_nothing_where_control_goes_on():
    check("""
        bb.0:
          liveins: $r1d, $r2d, $cc
          CallBCR 14, 8, $r1d, csr_systemz_elf, implicit $cc, implicit $r2d
        bb.1:
          liveins: $r2d
          Return implicit $r2d
    """)


def test_arms_own_calling_conventions_leave_no_doubt_about_what_is_saved():
    check(
        """
        --- |
          define arm_aapcs_vfpcc void @f() { ret void }
        ...
        ---
        name: f
        tracksRegLiveness: true
        frameInfo: { isCalleeSavedInfoValid: true }
        body: |
          bb.0:
            $r0 = COPY $r4
            $r0 = COPY $r2
            ;          ^^^ undefined-register
        """,
        "-mtriple=thumbv7m-none-eabi",
    )


def test_the_end_of_a_program_returns_nothing():
    body = """
        tracksRegLiveness: false
        body: |
          bb.0:
            $sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, 0, csr_amdgpu
            S_ENDPGM 0, implicit $vgpr0
    """
    check(body, "-mtriple=amdgcn -mcpu=gfx900")
