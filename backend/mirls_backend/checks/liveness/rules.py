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
