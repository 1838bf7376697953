"""What llc's parser refuses in a body."""

import pytest

from tests.support import analyze, check, check_fix, function_of, llc_complaint


def test_every_unknown_name_is_reported_at_once_with_a_suggestion():
    check("""
        %0:gr64bt = LGHI 1
        ;  ^^^^^^ unknown-register-class: did you mean `gr64bit`?
        $r2d = lghi 1
        ;      ^^^^ unknown-opcode: did you mean `LGHI`?
        $r3l = COPY %0.subreg_l23
        ;              ^^^^^^^^^^ unknown-subregister-index: `subreg_l32`
        $r4d = LGR $R2D
        ;          ^^^^ unknown-register: did you mean `$r2d`?
        $r5d = LARL target-flags(systemz-ada-directfuncdes) &g
        ;                        ^^^^^^^^^^^^^^^^^^^^^^^^^ unknown-name: `systemz-ada-directfuncdesc`
        CallBRASL &g, csr_systemz_efl
        ;             ^^^^^^^^^^^^^^^ unknown-register-mask: `csr_systemz_elf`
    """)


def test_undefined_references():
    check("""
        stack:
          - { id: 0, size: 8 }
        body: |
          bb.0:
            $r2d = LA %stack.1, 0, $noreg
            ;         ^^^^^^^^ undefined-slot: did you mean `%stack.0`?
            $r2d = LA %stack.0.x, 0, $noreg
            ;         ^^^^^^^^^^ undefined-slot: is not named `x`
            $r2d = LARL %const.0
            ;           ^^^^^^^^ undefined-slot: under `constants:`
            $r2d = LARL @g
            ;           ^^ undefined-global: the file has no IR
            $r2d = LARL @f, debug-location !3
            ;                              ^^ undefined-ir-name
            J %bb.7
            ; ^^^^^ undefined-block
    """)


def test_names_in_the_ir():
    check("""
        --- |
          @table = global i64 0
          define void @f(ptr %p) {
          entry:
            ret void
          }
        ...
        ---
        name: f
        body: |
          bb.0.entry:
            $r2d = LARL @tabel
            ;           ^^^^^^ undefined-global: did you mean `@table`?
            $r2d = LG $r2d, 0, $noreg :: (load (s64) from %ir.q)
            ;                                             ^^^^^ undefined-ir-name: `%ir.p`
          bb.1.exit:
          ;^^^^^^^^ undefined-ir-name: no block `exit`
    """)


def test_with_no_ir_only_earlier_functions_are_globals():
    check("""
        ---
        name: f
        body: |
          bb.0:
            $r2d = LARL @g
            ;           ^^ undefined-global
        ---
        name: g
        body: |
          bb.0:
            $r2d = LARL @f
    """)


def test_a_broken_line_costs_only_that_line():
    check("""
        bb.0:
          successors: %bb.1 %bb.2
          ;                 ^^^^^ syntax: expected `,`
          %0:addr64bit LGHI 1
          ;            ^^^^ syntax: expected `=`
          $r3d = LG %0, 0 $noreg
          ;               ^^^^^^ syntax: expected `,`
          CGHI $r3d, 0, implicit-def $cc
          BRC 14, 8, %bb.2, implicit $cc
        bb.1 (alin 4):
        ;     ^^^^ syntax: a block attribute
          $r2d = LGR %0
        bb.2:
          Return
    """)


def test_block_structure():
    check("""
        bb.0:
          BUNDLE {
          ;      ^ block-structure: no `}`
            $r2d = LGHI 0
        bb.1:
          $r2d = LGHI 0
          liveins: $r3d
          ;^^^^^^^^^^^^ block-structure: before the block's first instruction
        bb.1:
        ;^^^ redefinition: on line 10
    """)


def test_register_classes_must_agree():
    check("""
        %0:gr64bit = LGHI 1
        $r2d = COPY %0:addr64bit
        ;           ^^^^^^^^^^^^ conflicting-register-class: `gr64bit` on line 7
        $r3d = COPY %0:addr64bit
        %1 = LGHI 1
        ;^ missing-register-class
        $r4d = LGR %1
        %sum:gr64bit = LGHI 1
        $r5d = LGR %sun
        ;          ^^^^ missing-register-class: did you mean `%sum`?
    """)


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("$x0 = MOVi64imm 18446744073709551616", "invalid-literal"),
        ("$x0 = MOVi64imm 18446744073709551615", None),
        ("%0:_(s32) = G_FCONSTANT float 0.1", "invalid-literal"),
        ("%0:_(s32) = G_FCONSTANT float 0x3FB99999A0000000", None),
        ("%0:_(s16) = G_FCONSTANT half 65520.0", "invalid-literal"),
        ("%0:_(s128) = G_FCONSTANT fp128 1.0", "invalid-literal"),
        ("%0:_(s32) = G_CONSTANT i32 true", "invalid-literal"),
        ("%0:_(<0 x s32>) = G_IMPLICIT_DEF", "invalid-literal"),
        ("%0:_(s65536) = G_IMPLICIT_DEF", "invalid-literal"),
        ("%0:_ = G_IMPLICIT_DEF", "missing-register-class"),
        ("%0:ccr = IMPLICIT_DEF", "missing-register-class"),
        ("$x0(s64) = IMPLICIT_DEF", "invalid-operand"),
        ("$x0.sub_32 = IMPLICIT_DEF", "invalid-operand"),
        ("dead dead $x0 = IMPLICIT_DEF", "invalid-operand"),
        ("KILL dead $xzr", "invalid-operand"),
        ("KILL $xzr(tied-def 3)", "operand-tie"),
        ("KILL .mnemonic, 1", "invalid-operand"),
        ("KILL intpred(oeq)", "unknown-name"),
        ("KILL intrinsic(@llvm.trapp)", "unknown-name"),
        ("KILL cfi-type 0, 1, 2", "syntax"),
        ("CFI_INSTRUCTION offset $nzcv, 0", "invalid-operand"),
        ("CFI_INSTRUCTION def_cfa_offset 4294967296", "invalid-literal"),
        ("$x0 = LDRXui $sp, 0 :: (load (s64) into got)", "invalid-operand"),
        ("$x0 = LDRXui $sp, 0 :: (load (s64), align 3)", "invalid-literal"),
        ("$x0 = LDRXui $sp, 0 :: (load (s64) from got + 4, align 8)", "invalid-literal"),
        ("$x0 = LDRXui $sp, 0 :: (load (s64) from got + 4, basealign 8)", None),
        ('$x0 = LDRXui $sp, 0 :: ("odd" load (s64))', "unknown-name"),
        ("$x0 = LDRXui $sp, 0,", None),
    ],
)
def test_one_line_gets_the_verdict_of_llc(line, rule):
    analysis = analyze(line, "-mtriple=aarch64")
    assert [d.rule.name for d in analysis.diagnostics if d.rule.severity == "error"] == (
        [rule] if rule else []
    )
    assert (llc_complaint(analysis.text, "-mtriple=aarch64") is None) == (rule is None)


def test_syntax_follows_the_llvm_version():
    line = "%0:_(p0) = inbounds G_IMPLICIT_DEF"
    check(line, "-mtriple=aarch64", llvm=22)
    check(line + "\n;          ^^^^^^^^ newer-syntax: came with LLVM 22", "-mtriple=aarch64", llvm=21)


def test_successors_are_inferred_as_llc_infers_them():
    function = function_of("""
        bb.0:
          BRC 14, 8, %bb.2, implicit undef $cc
        bb.1:
          J %bb.0
        bb.2:
          Return
    """)
    assert [[s.number for s in function.successors[block]] for block in function.blocks] == [[2, 1], [0], []]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("spelling", "$r2d = lghi 1 ; keep", "$r2d = LGHI 1 ; keep"),
        ("hash-comment", "$r2d = LGHI 1 # one", "$r2d = LGHI 1 ; one"),
        ("hash-comment", "Return\n# done", "Return\n; done"),
        ("missing-comma", "$r2d = LG $r15d 0, $noreg", "$r2d = LG $r15d, 0, $noreg"),
        ("missing-equals", "$r2d LGHI 1", "$r2d = LGHI 1"),
        ("hexadecimal", "$r2d = LGHI 0x10", "$r2d = LGHI 16"),
        ("remove-flag", "killed $r2d = LGHI 1", "$r2d = LGHI 1"),
        ("add-implicit-operands", "CG $r15d, $r15d, 0, $noreg :: (load 8)", "CG $r15d, $r15d, 0, $noreg, implicit-def $cc :: (load 8)"),
        ("add-implicit-operands", "CGHI $r15d, 0, debug-instr-number 1", "CGHI $r15d, 0, implicit-def $cc, debug-instr-number 1"),
    ],
)  # fmt: skip
def test_quick_fix(name, before, after):
    check_fix(before, after, name)


def test_noreg_cannot_be_live_in():
    check("""
        liveins: $r2d, $noreg
        ;              ^^^^^^ invalid-operand
    """)


def test_a_memory_operand_names_a_pointer():
    check("""
        --- |
          define void @f(ptr %0) {
            %2 = load i64, ptr %0
            %3 = load ptr, ptr %0
            %sum = add i64 %2, 1
            ret void
          }
        ...
        ---
        name: f
        body: |
          bb.0:
            $r2d = LG $r2d, 0, $noreg :: (load (s64) from %ir.3)
            $r2d = LG $r2d, 0, $noreg :: (load (s64) from %ir.2)
            ;                                             ^^^^^ undefined-ir-name: not a pointer
            $r2d = LG $r2d, 0, $noreg :: (load (s64) from %ir.sum)
            ;                                             ^^^^^^^ undefined-ir-name: not a pointer
    """)
