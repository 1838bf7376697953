"""The stack pointer at returns, joins and calls, once the frame is laid out."""

import pytest

from tests.support import check

AARCH64, X86, I386 = "-mtriple=aarch64-linux-gnu", "-mtriple=x86_64-linux-gnu", "-mtriple=i686-linux-gnu"
THUMB, RISCV, POWERPC = (
    "-mtriple=thumbv7-none-eabi",
    "-mtriple=riscv64 -mattr=+v",
    "-mtriple=powerpc64le-linux-gnu",
)
SYSTEMZ = "-mtriple=s390x-linux-gnu"
LAID_OUT = "tracksRegLiveness: false\nframeInfo:\n  isCalleeSavedInfoValid: true\n"


def function(lines, header=""):
    body = "".join(f"    {line.strip()}\n" for line in lines.strip().split("\n"))
    return f"{LAID_OUT}{header}body: |\n  bb.0:\n{body}"


def warned(lines, rule, words):
    """With the finding drawn under the opcode of the last line."""
    last = lines.strip().split("\n")[-1].strip()
    return function(lines) + f"   ;{'^' * len(last.split()[0])} {rule}: {words}\n"


# Each takes a frame, and gives back `{}` bytes or units of it.
FRAMES = {
    "large on AArch64": (
        AARCH64,
        "$sp = SUBXri $sp, 17, 12\n$sp = SUBXri $sp, 32, 0\n$sp = ADDXri $sp, 17, 12\n$sp = ADDXri $sp, {}, 0\nRET_ReallyLR",
        (32, 16, "16 bytes below"),
    ),
    "scalable on AArch64": (
        f"{AARCH64} -mattr=+sve",
        "$sp = ADDVL_XXI $sp, -3, implicit $vg\n$sp = ADDVL_XXI $sp, {}, implicit $vg\nRET_ReallyLR",
        (3, 2, "`16 * vscale` bytes below"),
    ),
    "probed on Windows": (
        "-mtriple=x86_64-windows-msvc",
        """$rax = frame-setup MOV32ri64 8200
        frame-setup CALL64pcrel32 &__chkstk, implicit $rsp, implicit $ssp, implicit $rax, implicit-def $rax, implicit-def $rsp
        $rsp = frame-setup SUB64rr $rsp, $rax, implicit-def $eflags
        $rsp = frame-destroy ADD64ri32 $rsp, {}, implicit-def $eflags
        RET64""",
        (8200, 8208, "8 bytes above"),
    ),
    "allocated by Windows's helper": (
        "-mtriple=i686-windows-msvc",
        """$eax = frame-setup MOV32ri 8192
        frame-setup CALLpcrel32 &_chkstk, implicit $esp, implicit $ssp, implicit $eax, implicit-def $eax, implicit-def $esp
        $esp = frame-destroy ADD32ri $esp, {}, implicit-def $eflags
        RET32""",
        (8192, 4096, "4096 bytes below"),
    ),
    "in words on Thumb": (
        THUMB,
        "$sp = tSUBspi $sp, 6, 14, $noreg\n$sp = tADDspi $sp, {}, 14, $noreg\ntBX_RET 14, $noreg",
        (6, 8, "8 bytes above"),
    ),
    "through a register on RISC-V": (
        RISCV,
        "$x5 = LUI 2\n$x2 = SUB $x2, $x5\n$x5 = LUI 2\n$x5 = ADDI $x5, {}\n$x2 = ADD $x2, $x5\nPseudoRET",
        (0, -16, "16 bytes below"),
    ),
    "scalable on RISC-V": (
        RISCV,
        "$x5 = PseudoReadVLENB\n$x6 = SLLI $x5, 2\n$x2 = SUB $x2, $x6\n$x6 = SLLI $x5, {}\n$x2 = ADD $x2, $x6\nPseudoRET",
        (2, 1, "`16 * vscale` bytes below"),
    ),
    "with an update on PowerPC": (
        POWERPC,
        "$x1 = STDU $x1, -48, $x1\n$x1 = ADDI8 $x1, {}\nBLR8 implicit $lr8, implicit $rm",
        (48, 64, "16 bytes above"),
    ),
    "on SystemZ": (
        SYSTEMZ,
        "$r15d = AGHI $r15d, -168, implicit-def $cc\n$r15d = LA $r15d, {}, $noreg\nReturn",
        (168, 160, "8 bytes below"),
    ),
}


@pytest.mark.parametrize("name", FRAMES)
def test_an_epilogue_frees_what_the_prologue_took(name):
    flags, lines, (right, wrong, words) = FRAMES[name]
    check(function(lines.format(right)), flags)
    check(warned(lines.format(wrong), "stack-not-restored", f"is {words} its entry value"), flags)


def test_the_finding_shows_the_path_and_the_moves_on_it():
    analysis = check(
        """
        bb.0:
          liveins: $x0
          $sp = frame-setup SUBXri $sp, 32, 0
          CBZX $x0, %bb.2
        bb.1:
          $sp = frame-destroy ADDXri $sp, 32, 0
          RET_ReallyLR
        bb.2:
          TCRETURNdi &g, 0, csr_aarch64_aapcs, implicit $sp
         ;^^^^^^^^^^ stack-not-restored: at this tail call, `$sp` is 32 bytes below its entry value, on the path `%bb.0` → `%bb.2`
        """,
        AARCH64,
    )
    assert [each.message for each in analysis.diagnostics[0].related] == [
        "the stack pointer moves down by 32 bytes"
    ]


def test_a_realigned_stack_pointer_must_come_back_from_the_frame_pointer():
    lines = """frame-setup PUSH64r $rbp, implicit-def $rsp, implicit $rsp
        $rbp = frame-setup MOV64rr $rsp
        $rsp = frame-setup AND64ri32 $rsp, -64, implicit-def $eflags
        {}$rbp = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        RET64"""
    aligned = "  maxAlignment: 64\n"
    check(function(lines.format("$rsp = frame-destroy MOV64rr $rbp\n"), aligned), X86)
    check(
        function(lines.format(""), aligned) + "   ;^^^^^ stack-not-restored: as it was realigned on line", X86
    )


def test_a_wrong_epilogue_is_one_finding_though_every_pop_is_wrong_too():
    lines = """frame-setup PUSH64r $rbx, implicit-def $rsp, implicit $rsp
        $rsp = frame-setup SUB64ri32 $rsp, 16, implicit-def $eflags
        frame-setup CFI_INSTRUCTION def_cfa_offset 32
        $rsp = frame-destroy ADD64ri32 $rsp, 8, implicit-def $eflags
        frame-destroy CFI_INSTRUCTION def_cfa_offset 16
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        RET64"""
    check(warned(lines, "stack-not-restored", "8 bytes below"), X86)


JOIN = """
    {}body: |
      bb.0:
        liveins: $x0
        $sp = frame-setup SUBXri $sp, 32, 0
        CBZX $x0, %bb.2
      bb.1:
        $sp = SUBXri $sp, 16, 0
      bb.2:
    {}
"""


def test_paths_must_agree_where_they_join():
    drawn = "  ;^^^ stack-differs-at-join: entered with `$sp` 16 bytes"
    check(JOIN.format("", f"{drawn}\n        $sp = ADDXri $sp, 32, 0\n        RET_ReallyLR"), AARCH64)


def test_they_may_differ_after_an_alloca_and_where_nothing_returns():
    dynamic = "stack:\n      - { id: 0, type: variable-sized, alignment: 1 }\n    "
    check(JOIN.format(dynamic, "    $sp = ADDXri $sp, 32, 0\n        RET_ReallyLR"), AARCH64)
    check(JOIN.format("", "    BRK 1"), AARCH64)


@pytest.mark.parametrize(
    ("size", "drawn"), [(16384, ""), (12288, ";^^^^^ stack-not-restored: 4096 bytes below")]
)
def test_a_probing_loop_ends_at_its_bound(size, drawn):
    check(
        f"""
        bb.0:
          $r11 = frame-setup MOV64rr $rsp
          $r11 = frame-setup SUB64ri32 $r11, 16384, implicit-def dead $eflags
        bb.1:
          liveins: $r11
          $rsp = frame-setup SUB64ri32 $rsp, 4096, implicit-def dead $eflags
          frame-setup MOV64mi32 $rsp, 1, $noreg, 0, $noreg, 0
          frame-setup CMP64rr $rsp, $r11, implicit-def $eflags
          frame-setup JCC_1 %bb.1, 5, implicit $eflags
        bb.2:
          $rsp = frame-destroy ADD64ri32 $rsp, {size}, implicit-def dead $eflags
          RET64
         {drawn}
        """,
        X86,
    )


def test_a_predicated_epilogue_leaves_the_other_path_alone():
    lines = """frame-setup tPUSH 14, $noreg, $r4, $lr, implicit-def $sp, implicit $sp
        $sp = frame-setup tSUBspi $sp, 2, 14, $noreg
        $sp = frame-destroy tADDspi $sp, {}, 0, $cpsr
        tPOP_RET 0, $cpsr, def $r4, def $pc"""
    rest = "    $sp = tADDspi $sp, 2, 14, $noreg\n    tPOP_RET 14, $noreg, def $r4, def $pc\n".replace(
        "    $sp", "  bb.1:\n    $sp"
    )
    check(function(lines.format(2)) + rest, THUMB)
    check(warned(lines.format(1), "stack-not-restored", "4 bytes below") + rest, THUMB)


def test_a_call_needs_an_aligned_stack():
    lines = """$rsp = frame-setup SUB64ri32 $rsp, {0}, implicit-def $eflags
        CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp"""
    check(function(lines.format(24)), X86)
    check(warned(lines.format(16), "stack-misaligned", "8 bytes above a multiple of 16"), X86)


@pytest.mark.parametrize("after", ["$esp = SUB32ri $esp, 4, implicit-def $eflags\n", ""])
def test_a_callee_may_remove_its_arguments(after):
    """Without the `sub`, it may have been merged into the epilogue."""
    lines = f"""$esp = frame-setup SUB32ri $esp, 12, implicit-def $eflags
        CALLpcrel32 &g, csr_32, implicit $esp, implicit $ssp, implicit-def $esp
        {after}$esp = frame-destroy ADD32ri $esp, {12 if after else 8}, implicit-def $eflags
        RET32"""
    check(function(lines), I386)


def test_a_landing_pad_does_without_the_arguments_of_its_call():
    check(
        """
        bb.0:
          successors: %bb.1, %bb.2
          frame-setup PUSH64r undef $rax, implicit-def $rsp, implicit $rsp
          CFI_INSTRUCTION escape 0x2e, 0x10
          PUSH64i32 1, implicit-def $rsp, implicit $rsp
          PUSH64i32 2, implicit-def $rsp, implicit $rsp
          CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp
          $rsp = ADD64ri32 $rsp, 16, implicit-def dead $eflags
        bb.1:
          $rcx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
          RET64
        bb.2 (landing-pad):
          JMP_1 %bb.1
        """,
        X86,
    )


def test_the_first_turn_of_a_probing_loop_may_be_peeled_off():
    check(
        """
        bb.0:
          $x9 = frame-setup SUBXri $sp, 9, 12
          $sp = frame-setup SUBXri $sp, 1, 12
          $xzr = frame-setup SUBSXrx64 $sp, $x9, 24, implicit-def $nzcv
          Bcc 13, %bb.2, implicit $nzcv
        bb.1:
          liveins: $x9
          $sp = frame-setup SUBXri $sp, 1, 12
          $xzr = frame-setup SUBSXrx64 $sp, $x9, 24, implicit-def $nzcv
          Bcc 12, %bb.1, implicit $nzcv
        bb.2:
          liveins: $x9
          $sp = frame-setup ADDXri $x9, 0, 0
          $sp = frame-destroy ADDXri $sp, 9, 12
          RET_ReallyLR
        """,
        AARCH64,
    )
