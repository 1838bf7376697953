from tests.support import check, check_fix


def test_count_names_the_operand_that_is_missing_or_extra():
    check("""
        liveins: $r2d, $r3d
        $r4l = L $r2d, 0
        ;              ^ operand-count: operand 3 (index) of `L` is missing
        $r4l = L $r2d, $r3d
        ;        ^^^^ operand-count: operand 2 (displacement) of `L` is missing
        $r4d = LGHI 1, 2
        ;              ^ operand-count: takes 2 operands, but has 3
        $r4d = STG $r2d, $r3d, 0, $noreg
        ;^^^ operand-count: `STG` has no result
        LGHI 1
        ;^^^ operand-count: operand 0 (result)
    """)


def test_kind_and_direction():
    check("""
        liveins: $r2d
        $r4d = LGHI $r2d
        ;           ^^^^ operand-kind: must be an immediate
        $r4d = LGR 1
        ;          ^ operand-kind: a register of class `gr64bit`
        LGHI $r4d, 1
        ;    ^^^^ operand-direction: goes before `=`
        $r4d = LGR def $r2d
        ;          ^^^^^^^^ operand-direction: is an input
    """)


def test_what_llc_lets_pass():
    check("""
        liveins: $r2d
        $r4d = LGHI implicit $r2d, 1
        def $r4d = LGHI 1
        ;^^ invalid-operand
        LGHI def $r4d, 1, csr_systemz_elf
        $r4d = LGR $noreg
    """)


def test_physical_classes_and_ties():
    check("""
        liveins: $r2d, $r3d
        $r4l = LGHI 1
        ;^^^ register-class: must be in class `gr64bit`
        $r2d = AGHI $r3d, 1, implicit-def $cc
        ;           ^^^^ operand-tie: must be `$r2d` too
        $r2d = LGR $r2d(tied-def 0)
        ;          ^^^^^^^^^^^^^^^^ operand-tie: is not tied
    """)


def test_a_wrong_class_is_one_mistake_however_often_it_is_used():
    check("""
        liveins: $r2d
        %0:gr32bit = COPY $r2l
        ;^^^^^^^^^ register-class: `%0` is `gr32bit`, but on line 10
        $r3d = LGR %0
        $r4d = LGR %0
        %1:gr32bit = COPY $r2l
        $r5d = LGR %1
        ;          ^^ register-class: `%1` is defined as `gr32bit` on line 12
    """)


def test_subregisters():
    check("""
        %0:gr64bit = LGHI 1
        $r2l = LR %0.subreg_l32
        $r2l = LR %0.subreg_h32
        ;         ^^^^^^^^^^^^^ register-class: needs `gr32bit` from `.subreg_h32`
        $r2d = LGR %0.subreg_h64
        ;          ^^^^^^^^^^^^^ subregister-index: none of that class's registers
        undef %1:gr64bit = LGHI 1
        ;^^^^^^^^^^^^^^^ invalid-operand: needs a subregister index
    """)


def test_memory_direction():
    check("""
        liveins: $r2d
        STG $r2d, $r2d, 0, $noreg :: (load (s64))
        ;                            ^^^^^^^^^^^^ memory-direction: `STG` only stores
        INLINEASM &"", 8 :: (load (s64))
        INLINEASM &"", 0 :: (load (s64))
        ;                   ^^^^^^^^^^^^ memory-direction
    """)


def test_add_noreg():
    check_fix("$r2l = L $r15d, 0 :: (load (s32))", "$r2l = L $r15d, 0, $noreg :: (load (s32))", "add-noreg")


def test_narrowing_changes_every_mention_of_the_class():
    snippet = """
        registers:
          - { id: 0, class: CLASS }
        body: |
          bb.0:
            %0:CLASS = LGHI 0
            $r2d = LG %0:CLASS, 0, $noreg
    """
    check_fix(snippet.replace("CLASS", "gr64bit"), snippet.replace("CLASS", "addr64bit"), "narrow-class")


def test_a_function_that_failed_selection_is_not_verified():
    check("""
        failedISel: true
        body: |
          bb.0:
            $r2d = LGHI
    """)
