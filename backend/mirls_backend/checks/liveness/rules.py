"""The liveness rules. Most apply to physical and virtual registers alike."""

from mirls_backend.model.rule import Rule

UNDEFINED_REGISTER = Rule(
    "undefined-register",
    "error",
    "A register is read where it has no value.",
    """
    With `tracksRegLiveness: true`, a physical register must be in its block's `liveins:` or be written
    earlier in that block, with no call in between that clobbers it. A virtual register must be defined on
    every path to the read. Reserved registers always have a value.

    Define the register, list it as a live-in, or mark the operand `undef` if its value does not matter.
    """,
    """
    bb.0:
      liveins: $r2d
      $r2d = AGR $r2d, $r3d, implicit-def dead $cc
      Return implicit $r2d
    """,
)

USE_AFTER_KILL = Rule(
    "use-after-kill",
    "error",
    "A register is read after a `killed` or `dead` flag has ended its value.",
    """
    `killed` says that a read is the last one, and `dead` that a result is never read. Later passes rely on
    both to reuse the register. Leaving either flag out is always correct.

    Before you remove `dead`, check that this is the value that the reader wants: an instruction that sets the
    condition code in passing may have come between a comparison and its branch.
    """,
    """
    bb.0:
      liveins: $r3d
      $r1d = LGR killed $r3d
      $r2d = LGR $r3d
      Return implicit $r2d
    """,
)

INVALID_LIVE_IN = Rule(
    "invalid-live-in",
    "error",
    "A block lists a live-in that it cannot receive.",
    """
    A status register such as the condition code must be live at the end of every predecessor.

    While a function has PHIs, values go from block to block in virtual registers. Only the entry block,
    landing pads and the indirect targets of `INLINEASM_BR` may then list a register that can be allocated.
    """,
    """
    bb.0:
      $r2d = LGHI 0
    bb.1:
      liveins: $cc
      $r2l = IPM implicit $cc
      Return implicit $r2l
    """,
)

PHI_WITHOUT_LIVENESS = Rule(
    "phi-without-liveness",
    "error",
    "A function has a PHI but does not track liveness.",
    """
    llc checks that each input of a PHI is live at the end of its block, and without `tracksRegLiveness: true`
    it takes nothing to be live.
    """,
    """
    tracksRegLiveness: false
    body: |
      bb.0:
        %0:gr64bit = LGHI 0
      bb.1:
        %1:gr64bit = PHI %0, %bb.0
        Return
    """,
)

RENAMABLE_RESERVED_REGISTER = Rule(
    "renamable-reserved-register",
    "error",
    "A reserved register is marked `renamable`.",
    """
    `renamable` lets a pass put another register in the operand's place, which is never so for the stack
    pointer and the other reserved registers. The frame pointer is reserved in a function that keeps one.
    """,
    """
    $r2d = LGR renamable $r15d
    Return implicit $r2d
    """,
)

UNDEFINED_VALUE = Rule(
    "undefined-value",
    "warning",
    "A register is read where some path has left no value in it, and llc does not notice.",
    """
    llc believes a block's `liveins:`, does not look for reads that come before their definition in the entry
    block, and checks nothing without `tracksRegLiveness: true`. The code then computes with whatever the
    register happens to hold, or crashes a later pass.

    Give the register a value on every path, keep it in a register that calls preserve, or mark the operand
    `undef` if its value does not matter.
    """,
    """
    bb.0:
      $r2d = LGHI 0
    bb.1:
      liveins: $r4d
      $r2d = LGR $r4d
      Return implicit $r2d
    """,
)

UNDECLARED_INPUT = Rule(
    "undeclared-input",
    "hint",
    "A function that does not track liveness reads a register that nothing defines.",
    """
    Tests often leave their inputs undeclared, and that is harmless until a pass asks what is live. List the
    arguments under `liveins:` and set `tracksRegLiveness: true` to have every read checked. A function gets
    this hint once.
    """,
    """
    tracksRegLiveness: false
    body: |
      bb.0:
        $r2d = LGR $r4d
        Return implicit $r2d
    """,
)

PARTLY_DEFINED_REGISTER = Rule(
    "partly-defined-register",
    "hint",
    "An instruction reads a part of a register that has not been written.",
    """
    llc is content if any part of a register has a value. That is right when the other bits do not matter.
    Otherwise, extend the value or read the smaller register.
    """,
    """
    $r3l = LHI 1
    $r2d = LGR $r3d
    Return implicit $r2d
    """,
)

UNWRITTEN_LANE = Rule(
    "unwritten-lane",
    "warning",
    "A part of a virtual register is read, and no path to the read has written it.",
    """
    llc is content if any part of the register has a value, until a pass computes live intervals. The wrong
    subregister is named, a definition is missing, or an `undef` on a later one has discarded this part.
    """,
    """
    undef %0.subreg_l32:gr64bit = LHI 1
    $r2h = COPY %0.subreg_h32
    """,
)

OVERWRITTEN_COMPARISON = Rule(
    "overwritten-comparison",
    "hint",
    "The result of a comparison is overwritten before anything reads it.",
    """
    Arithmetic often sets the condition code as well. Between a comparison and its branch, it makes the branch
    test the wrong thing. Move it above the comparison, or use a form that leaves the condition code alone.
    """,
    """
    bb.0:
      liveins: $r2l, $r3l
      CHI $r3l, 1000, implicit-def $cc
      $r2l = AHI $r2l, 1, implicit-def $cc
      $r2l = LOCR $r2l, $r3l, 14, 8, implicit $cc
      Return implicit $r2l
    """,
)

SKIPPED_DEFINITION = Rule(
    "skipped-definition",
    "warning",
    "A value is made where an `asm goto` or an exception passes it by, and is then used.",
    """
    llc takes every edge to go from the end of one block to the start of another. But an `asm goto` leaves
    from its `INLINEASM_BR`, and an exception leaves from its call and enters the landing pad at the
    `EH_LABEL`. Move the instruction above the place that control leaves from, or below the label.
    """,
    """
    bb.0:
      successors: %bb.1, %bb.2
      INLINEASM_BR &"j $0", 1, 13, %bb.2
      $r2d = LGHI 1
    bb.1:
      Return
    bb.2 (inlineasm-br-indirect-target):
      liveins: $r2d
      Return implicit $r2d
    """,
)

HIDDEN_DEFINITION = Rule(
    "hidden-definition",
    "warning",
    "An instruction overwrites a register that it does not list, and the old value is still needed.",
    """
    What some instructions write follows from an operand, or from the code that they become: `EXRL` of an `XC`
    sets CC, a load of a range of registers names only its ends, and RISC-V's `PseudoTAIL` jumps through `t1`.
    List the register as an `implicit-def`, so that passes keep clear of it, and hold the value elsewhere.
    """,
    """
    $x6 = ADDI $x0, 1
    PseudoTAIL target-flags(riscv-call) &next, implicit $x6
    """,
    flags="-mtriple=riscv64",
)
EARLY_RESTORE = Rule(
    "early-restore",
    "warning",
    "A register is restored while the function still needs the value that it had put there.",
    """
    The instruction that reads it gets the old value back. Typically the target or an argument of a tail call,
    or the result, is in a register that the epilogue pops. Use another register, or restore this one later.
    """,
    """
    liveins: $rdi, $rbx
    frame-setup PUSH64r $rbx, implicit-def $rsp, implicit $rsp
    $rbx = MOV64rm $rdi, 1, $noreg, 0, $noreg
    $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
    $rax = MOV64rr $rbx
    RET64 implicit $rax
    """,
    flags="-mtriple=x86_64",
)
