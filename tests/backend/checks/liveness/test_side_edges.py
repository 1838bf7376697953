from tests.support import check

X86 = "-mtriple=x86_64-linux-gnu"
CALL = "CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp, implicit-def $rsp"
SLOT = "stack:\n  - { id: 0, type: spill-slot, size: 4, alignment: 4 }\n"
ADDRESS = "%stack.0, 1, $noreg, 0, $noreg"


def invoking(before="", after="", pad="", pad_start="", keys=""):
    """A call that unwinds, with lines around it, and around the label of its landing pad."""
    blocks = {
        "bb.0:": ["successors: %bb.1, %bb.2", before, label(0), CALL, label(1), after, "JMP_1 %bb.1"],
        "bb.1:": ["RET64"],
        "bb.2 (landing-pad):": [pad_start, label(2), pad, "RET64"],
    }
    lines = [
        line
        for name, own in blocks.items()
        for line in (f"  {name}", *(f"    {each}" for text in own for each in text.splitlines()))
    ]
    return check(f"{keys}body: |\n" + "\n".join(lines), X86)


def label(number):
    return f"EH_LABEL <mcsymbol .Ltmp{number}>"


def test_a_virtual_register_that_is_defined_after_the_call():
    invoking(before="%0:gr32 = MOV32ri 1", after="%1:gr32 = MOV32ri 2", pad="$eax = COPY %0")
    marker = ";           ^^ skipped-definition: after the call that unwinds on line 9 has left the block"
    invoking(after="%0:gr32 = MOV32ri 1", pad=f"$eax = COPY %0\n{marker}")


def test_an_input_of_a_phi():
    invoking(
        after="%0:gr32 = MOV32ri 1", pad_start="%1:gr32 = PHI %0, %bb.0\n;             ^^ skipped-definition"
    )


def test_a_physical_register_whose_older_value_arrives():
    first, second, read = "$ebx = MOV32ri 1", "$ebx = MOV32ri 2", "$eax = MOV32rr $ebx"
    invoking(first, "$ebp = MOV32ri 2", read, "liveins: $ebx")
    invoking(first, second, f"{second}\n{read}", "liveins: $ebx")
    invoking(first, second, f"{read}\n;              ^^^^ skipped-definition", "liveins: $ebx")


def test_the_unwinder_gives_its_own_registers_and_no_other_that_the_call_clobbers():
    invoking(after="$rax = MOV64ri 1", pad="$rdi = MOV64rr $rax", pad_start="liveins: $rax, $rdx")
    marker = ";        ^^^^ undefined-value: `$rsi` is clobbered by the unwinding call"
    invoking("$rsi = MOV64ri 1", pad="$rdi = MOV64rr $rsi", pad_start=f"liveins: $rsi\n{marker}")


def test_a_spill_after_the_call():
    spill, reload = f"MOV32mi {ADDRESS}, 1", f"$eax = MOV32rm {ADDRESS}"
    invoking(before=spill, after=spill, pad=reload, keys=SLOT)
    invoking(
        after=spill, pad=f"{reload}\n;              ^^^^^^^^ unstored-slot: can leave on line", keys=SLOT
    )


def test_what_stands_before_the_label_never_runs():
    invoking(pad_start="NOOP\n$ebx = IMPLICIT_DEF", pad="$eax = MOV32rr $ebx")
    marker = ";      ^^^^^^^ skipped-definition: this never runs"
    invoking(pad_start=f"$ebx = MOV32ri 1\n{marker}", pad="$eax = MOV32rr $ebx")


def test_a_pad_with_no_label_of_its_own_may_have_those_of_a_call():
    invoking(pad_start="$ebx = MOV32ri 1", pad=f"{CALL}\n{label(3)}\n$eax = MOV32rr $ebx")


ASM_GOTO = """body: |
  bb.0:
    successors: {successors}
    INLINEASM_BR &"", 1, 10, implicit-def $eax, 13, %bb.2
    %0:gr32 = COPY $eax
    JMP_1 {next}
  bb.1:
    RET64
  bb.2 (inlineasm-br-indirect-target):
    $eax = COPY %0
"""


def test_an_output_of_asm_goto_that_is_copied_too_late():
    text = ASM_GOTO.format(successors="%bb.1, %bb.2", next="%bb.1")
    check(text + "    ;           ^^ skipped-definition: after the `asm goto`", X86)
    check("noPhis: true\nisSSA: true\nnoVRegs: false\nhasFakeUses: false\n" + text, X86)


def test_a_target_that_the_end_of_the_block_leads_to_as_well():
    check(ASM_GOTO.format(successors="%bb.2", next="%bb.2"), X86)


def test_a_frame_that_is_laid_out_is_followed_from_the_jump():
    check(
        """
        frameInfo:
          isCalleeSavedInfoValid: true
          maxCallFrameSize: 0
          stackSize: 8
        body: |
          bb.0:
            successors: %bb.1, %bb.2
            $rsp = frame-setup SUB64ri32 $rsp, 8, implicit-def dead $eflags
            INLINEASM_BR &"", 1, 13, %bb.2
            $rsp = frame-destroy ADD64ri32 $rsp, 8, implicit-def dead $eflags
          bb.1:
            RET64
          bb.2 (inlineasm-br-indirect-target):
            RET64
            ;^^^^ stack-not-restored
        """,
        X86,
    )


def test_a_spill_after_the_jump_in_a_frame_that_is_laid_out():
    check(
        """
        frameInfo:
          isCalleeSavedInfoValid: true
          maxCallFrameSize: 0
        stack:
          - { id: 0, type: spill-slot, offset: -12, size: 4, alignment: 4 }
        body: |
          bb.0:
            successors: %bb.1, %bb.2
            INLINEASM_BR &"", 1, 10, def $eax, 13, %bb.2
            MOV32mr $rsp, 1, $noreg, -4, $noreg, $eax :: (store (s32) into %stack.0)
          bb.1:
            RET64
          bb.2 (inlineasm-br-indirect-target):
            $eax = MOV32rm $rsp, 1, $noreg, -4, $noreg :: (load (s32) from %stack.0)
            ;                                             ^^^^^^^^^^^^^^^^^^^^^^^^^^ unstored-slot
            RET64 implicit $eax
        """,
        X86,
    )
