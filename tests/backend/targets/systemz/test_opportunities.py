from tests.support import check


def test_each_safe_fold_and_fusion_has_a_hint():
    check(
        """
        stack:
          - { id: 0, type: spill-slot, size: 8 }
          - { id: 1, type: spill-slot, size: 8 }
        body: |
          bb.0:
            liveins: $r2d, $r3d
            $r0d = LGHI 1
            STG $r0d, %stack.0, 0, $noreg
            ;^^^^^^^^^^^^^^^^^^^^^^^^^^^^ systemz-foldable: this spill and the `LGHI` on line 11
            $r0d = LG %stack.0, 0, $noreg
            ;^^^^^^^^^^^^^^^^^^^^^^^^^^^^ systemz-foldable: can be one `MVC`
            STG $r0d, %stack.1, 0, $noreg
            $r0d = LG %stack.1, 0, $noreg
            ;^^^^^^^^^^^^^^^^^^^^^^^^^^^^ systemz-foldable: this reload and the `AGR`
            $r2d = AGR $r2d, $r0d, implicit-def dead $cc
            CGR $r2d, $r3d, implicit-def $cc
            ;^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ systemz-fusable-compare: `CondTrap`
            CondTrap 14, 8, implicit $cc
            Return implicit $r2d
        """,
        hints=True,
    )


def test_there_is_no_hint_where_the_action_is_refused():
    check(
        """
        stack:
          - { id: 0, type: spill-slot, size: 8 }
        body: |
          bb.0:
            liveins: $r2d
            $r2d = LG $r2d, 0, $noreg :: (load (s64))
            STG $r2d, %stack.0, 0, $noreg
            CGHI $r2d, 1000, implicit-def $cc
            CondTrap 14, 8, implicit $cc
            Return implicit $r2d
        """,
        hints=True,
    )


def test_there_is_no_hint_on_an_instruction_that_has_a_finding():
    check(
        """
        CGHI undef $r2d, 1, implicit-def $cc
        CondTrap 12, 8, implicit $cc
        ;        ^^ systemz-cc-mask
        """,
        hints=True,
    )
