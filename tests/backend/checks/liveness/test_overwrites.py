from mirls_backend.tables import shipped_tables
from tests.support import check

RISCV, X86, A64 = "-mtriple=riscv64", "-mtriple=x86_64", "-mtriple=aarch64"
TAIL = "PseudoTAIL target-flags(riscv-call) &next"
PUSH = "frame-setup PUSH64r $rbx, implicit-def $rsp, implicit $rsp"
POP = "$rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp"


def executing(name):
    number = shipped_tables(22).subtarget("s390x-linux-gnu", None).opcode(name).number
    return f"EXRL_Pseudo {number}, undef $r3d, undef $r2d, 0, undef $r2d, 0"


def test_exrl_sets_cc_if_what_it_runs_does():
    check(f"""
        bb.0:
          CGHI undef $r4d, 1, implicit-def $cc
          {executing("MVC")}
          {executing("XC")}
          ;^^^^^^^^^^ hidden-definition: runs `XC`, which sets it
        bb.1:
          liveins: $cc
          $r2l = IPM implicit $cc
          {executing("XC")}
          CGHI undef $r4d, 1, implicit-def $cc
          {executing("CLC")}, implicit-def $cc
          $r2l = IPM implicit $cc
        """)


def test_a_load_of_a_range_writes_its_middle():
    check("""
        $r3d = LGHI 1
        $r2d, $r4d = LMG undef $r1d, 0
        ;            ^^^ hidden-definition: `$r3d` is overwritten before line
        $r2d = LGR $r3d
        $r2d, $r4d = LMG undef $r1d, 0, implicit-def $r3d
        Return implicit $r3d
        """)


def test_lmw_writes_up_to_the_last_register():
    check(
        """
        $r30 = LI 1
        $r29 = LMW 0, undef $r3
        ;      ^^^ hidden-definition: `$r30`
        $r3 = OR $r30, $r30
        """,
        "-mtriple=powerpc",
    )


def test_a_tail_call_goes_through_a_register_that_depends_on_the_features():
    body = f"liveins: $x6, $x7\n{TAIL}, implicit $x6, implicit $x7\n;{' ' * 42}"
    check(body + "^^^^^^^^^^^^ hidden-definition: `$x6` is overwritten before the callee", RISCV)
    check(body + " " * 14 + "^^^^^^^^^^^^ hidden-definition: `$x7`", f"{RISCV} -mattr=+experimental-zicfilp")


def test_a_pop_overwrites_the_target_of_a_jump():
    check(
        f"""
        liveins: $rdi, $rbx
        {PUSH}
        $rbx = MOV64rr $rdi
        $rax = MOV64rr $rbx
        {POP}
        JMP64r $rbx
        ;      ^^^^ early-restore: `$rbx` is restored on line
        """,
        X86,
    )


def test_a_return_may_list_a_restored_register_unless_that_loses_a_value():
    start = f"liveins: $rdi, $rbx\n{PUSH}\n$rbx = MOV64rr $rdi\n"
    check(f"{start}$rax = MOV64rr $rbx\n{POP}\nRET64 implicit $rbx", X86)
    check(f"{start}{POP}\nRET64 implicit $rbx\n;     ^^^^^^^^^^^^^ early-restore", X86)


def test_a_restore_that_is_known_by_its_slot_comes_before_a_use_in_another_block():
    check(
        """
        stack:
          - { id: 0, type: spill-slot, size: 8, alignment: 8, callee-saved-register: '$x19' }
        body: |
          bb.0:
            liveins: $x0, $x19
            STRXui $x19, %stack.0, 0
            $x19 = ADDXri $x0, 1, 0
            $x19 = LDRXui %stack.0, 0
          bb.1:
            liveins: $x19
            $x0 = ADDXri $x19, 1, 0
            ;            ^^^^ early-restore: on the path `%bb.0` → `%bb.1`
            RET_ReallyLR implicit $x0
        """,
        A64,
    )


def test_a_borrowed_register_is_given_back_too_soon():
    start = """
        stack:
          - { id: 0, type: spill-slot, size: 8, alignment: 8 }
        body: |
          bb.0:
            liveins: $x5, $x10
            SD $x5, %stack.0, 0
            $x5 = LUI 16"""
    use, reload = "$x10 = ADD $x10, $x5", "$x5 = LD %stack.0, 0"
    indent = "\n            "
    check(indent.join([start, use, reload, "PseudoRET implicit $x5"]), RISCV)
    check(indent.join([start, reload, use, ";                ^^^ early-restore"]), RISCV)
