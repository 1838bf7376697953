"""The rules about a frame that has been laid out."""

from mirls_backend.model.rule import Rule

_AARCH64 = "-mtriple=aarch64-linux-gnu"

STACK_NOT_RESTORED = Rule(
    "stack-not-restored",
    "warning",
    "The function returns, or makes a tail call, with another stack pointer than it was given.",
    """
    The caller then looks for its own frame in the wrong place. An epilogue is missing on this path, frees
    another amount than the prologue took, or does not undo a realignment or an `alloca`.
    """,
    """
    $sp = frame-setup SUBXri $sp, 32, 0
    $sp = frame-destroy ADDXri $sp, 16, 0
    RET_ReallyLR
    """,
    _AARCH64,
)
STACK_DIFFERS = Rule(
    "stack-differs-at-join",
    "warning",
    "Paths enter a block with different stack pointers.",
    """
    The block's offsets, and the epilogue after it, can be right for only one of them. A function with a slot
    of variable size is exempt, and so are a loop that probes the stack and a block that never returns.
    """,
    """
    bb.0:
      liveins: $x0
      $sp = frame-setup SUBXri $sp, 32, 0
      CBZX $x0, %bb.2
    bb.1:
      $sp = SUBXri $sp, 16, 0
    bb.2:
      $sp = frame-destroy ADDXri $sp, 32, 0
      RET_ReallyLR
    """,
    _AARCH64,
)
STACK_MISALIGNED = Rule(
    "stack-misaligned",
    "warning",
    "A call is made while the stack pointer is not aligned as the ABI demands.",
    "The callee counts on the alignment for its own slots, and may trap on the first aligned access.",
    """
    $rsp = frame-setup SUB64ri32 $rsp, 16, implicit-def dead $eflags
    CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp, implicit-def $rsp, implicit-def $ssp
    $rsp = frame-destroy ADD64ri32 $rsp, 16, implicit-def dead $eflags
    RET64
    """,
    "-mtriple=x86_64-linux-gnu",
)
NOT_PRESERVED = Rule(
    "register-not-preserved",
    "warning",
    "A callee-saved register, or the return address, does not hold its entry value at a return.",
    """
    The register is overwritten and never saved, is not restored on this path, is restored from another place
    than it was saved in, or has had its saved copy overwritten. A pass that runs after frame layout may use
    only the callee-saved registers that the prologue saves.
    """,
    """
    frameInfo:
      isCalleeSavedInfoValid: true
    body: |
      bb.0:
        $r12d = LGHI 1
        Return
    """,
)
WRONG_SLOT_ADDRESS = Rule(
    "wrong-slot-address",
    "warning",
    "An access is not at the address of the slot that its memory operand names.",
    """
    After frame layout, the instruction has an offset from a pointer, and only its memory operand names the
    slot. If they disagree, the offset is wrong, the pointer is not where the offset assumes, or the slot has
    been moved.
    """,
    """
    stack:
      - { id: 0, type: spill-slot, offset: -8, size: 8, alignment: 8 }
    body: |
      bb.0:
        liveins: $x0
        $sp = frame-setup SUBXri $sp, 16, 0
        STRXui $x0, $sp, 0 :: (store (s64) into %stack.0)
        $sp = frame-destroy ADDXri $sp, 16, 0
        RET_ReallyLR
    """,
    _AARCH64,
)
OVERWRITTEN_SLOT = Rule(
    "overwritten-slot",
    "warning",
    "A value is reloaded from a place that something else may have written since it was stored.",
    """
    That may be a store that is meant for another slot or for a call's arguments, or a call that is made while
    the slot lies below the stack pointer. Outside the ABI's red zone, a signal or an interrupt may overwrite
    whatever is below the stack pointer at any time. In a realigned frame that is too small, the slots may
    overlap the saved registers.
    """,
    """
    liveins: $x8
    $x2 = frame-setup ADDI $x2, -16
    frame-setup SD $x8, $x2, 8
    $x2 = frame-destroy ADDI $x2, 16
    $x8 = frame-destroy LD $x2, -8
    PseudoRET
    """,
    "-mtriple=riscv64",
)
WRONG_CFA = Rule(
    "wrong-cfa",
    "warning",
    "The unwind directives put the canonical frame address (CFA) somewhere other than where it is.",
    """
    The CFA is the caller's stack pointer, from which an unwinder finds the return address and every saved
    register. The code runs as it should until an exception, a debugger or a profiler walks the stack. A
    directive may lag behind the instruction that it describes, but the table must be right at each call, and
    at each return if it describes epilogues.
    """,
    """
    $sp = frame-setup SUBXri $sp, 32, 0
    frame-setup CFI_INSTRUCTION def_cfa_offset 48
    $sp = frame-destroy ADDXri $sp, 32, 0
    RET_ReallyLR
    """,
    _AARCH64,
)
WRONG_UNWIND_PLACE = Rule(
    "wrong-unwind-place",
    "warning",
    "The unwind directives say that a register's entry value is somewhere other than where it is.",
    """
    When an exception passes through the function, the caller gets whatever is in that place. A register with
    no directive is taken to be unchanged, so one that is in use at a call needs one.
    """,
    """
    liveins: $x19
    early-clobber $sp = frame-setup STRXpre $x19, $sp, -16
    frame-setup CFI_INSTRUCTION def_cfa_offset 16
    frame-setup CFI_INSTRUCTION offset $w19, -8
    early-clobber $sp, $x19 = frame-destroy LDRXpost $sp, 16
    RET_ReallyLR
    """,
    _AARCH64,
)
