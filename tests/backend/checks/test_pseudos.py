from tests.support import check


def test_register_parts():
    check("""
        %0:gr64bit = LGHI 0
        %1:gr128bit = REG_SEQUENCE %0, %subreg.subreg_h64, %0, %subreg.subreg_l64
        %2:gr128bit = REG_SEQUENCE %0, %subreg.subreg_h64, %0, 0
        ;                                                      ^ subregister-part
        %3:gr64bit = INSERT_SUBREG %0, %0.subreg_l32, %subreg.subreg_l32
        %4:gr64bit = INSERT_SUBREG %0, %0, %subreg.subreg_l32
        ;                              ^^ subregister-part: has 64 bits
    """)


def test_lane_copies():
    snippet = "liveins: $r2q\n$r4q = COPY_LANEMASK $r2q, lanemask(0x{:X})"
    check(snippet.format(0) + "\n;                          ^^^^^^^^^^^^^ subregister-part")
    check(snippet.format(2))


def test_copying_a_constant_is_wrong_though_llc_loads_it():
    check("""
        $r2d = COPY 1
        ;           ^ non-register-input
    """)


def test_inline_asm_groups():
    check("""
        INLINEASM &"", 1, 10, def $r2d, 13, 5, implicit-def $cc
        INLINEASM &"", 128
        ;              ^^^ inline-asm: from 0 to 127
        INLINEASM &"", 1, 21, 5
        ;                 ^^ inline-asm: counts 2 operands, but 1 follow
        INLINEASM &"", 1, $r15d
        ;                 ^^^^^ inline-asm: must be an implicit register
    """)


def test_statepoints():
    check(
        """
        %0:gr64 = IMPLICIT_DEF
        %1:gr64 = STATEPOINT 0, 0, 0, &g, 2, 0, 2, 0, 2, 0, 2, 1, %0(tied-def 0), 2, 0, 2, 1, 0, 0
        %2:gr64 = STATEPOINT 0, 0, 0, &g, 2, 0, 2, 0, 2, 1, %0(tied-def 0), 2, 1, %0, 2, 0, 2, 1, 0, 0
        ;^^^^^^ statepoint: must be tied to one of the GC pointers
        STATEPOINT 0, 0, 0, &g, 2, 0, 1, 0, 2, 0, 2, 0, 2, 0, 2, 0
        ;                             ^ statepoint: for the flags
        """,
        "-mtriple=x86_64",
    )


def test_debug_information():
    check("""
        --- |
          define void @f() !dbg !2 { ret void }
          !llvm.dbg.cu = !{!0}
          !llvm.module.flags = !{!3}
          !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
          !1 = !DIFile(filename: "f.c", directory: "")
          !2 = distinct !DISubprogram(name: "f", unit: !0)
          !3 = !{i32 2, !"Debug Info Version", i32 3}
        ...
        ---
        name: f
        body: |
          bb.0:
            DBG_VALUE $r2d, $noreg
            DBG_VALUE $r2d, $noreg, 0, 0
            ;^^^^^^^^ debug-info: needs a `debug-location`
            $r2d = LGHI 0, debug-instr-number 1
            $r3d = LGHI 0, debug-instr-number 1
            ;              ^^^^^^^^^^^^^^^^^^ debug-info: on line 18
    """)
