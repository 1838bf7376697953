"""What llc refuses in a function's keys."""

from mirls_backend.model.rule import Rule

UNKNOWN_KEY = Rule(
    "unknown-key",
    "error",
    "The header has a key that llc does not read in this place.",
    """
    Keys are case-sensitive, and some differ between LLVM versions. Those under `machineFunctionInfo`
    belong to the target. A variable-sized stack object has no `size`, and a fixed spill slot has neither
    `isImmutable` nor `isAliased`.
    """,
    """
    frameInfo:
      hasCall: true
    body: |
      bb.0:
    """,
)
NEWER_KEY = Rule(
    "newer-key",
    "hint",
    "The header has a key that mirls does not know, in a fork or an LLVM that is newer than mirls.",
    """
    No tables list the keys, not even imported ones. This one may be new, or misspelt, and is reported once
    in a file. Its value is not checked.
    """,
)

DUPLICATE_KEY = Rule(
    "duplicate-key",
    "error",
    "A key is given twice.",
    "Keep one of the two. If the second starts another function, a `---` line is missing before it.",
    """
    alignment: 2
    alignment: 16
    body: |
      bb.0:
    """,
)
MISSING_KEY = Rule(
    "missing-key",
    "error",
    "A key that has no default is left out.",
    """
    A function needs its `name`, a virtual register its `id` and `class`, and a stack object its `id` and
    `size`. The three `debug-info-` keys of a variable go together: llc crashes when it has only some.
    """,
    """
    stack:
      - { id: 0, alignment: 8 }
    body: |
      bb.0:
    """,
)
INVALID_VALUE = Rule(
    "invalid-value",
    "error",
    "A key's value is not of the kind that the key takes.",
    """
    Each key takes one kind of value: a number in a range, `true` or `false`, one of a few words, a list,
    or a piece of MIR such as a register or a block. MIR that starts with `%` or `!` must be in quotes.
    """,
    """
    stack:
      - { id: 0, size: 8, alignment: 6 }
    body: |
      bb.0:
    """,
)
FALSE_PROPERTY = Rule(
    "false-property",
    "error",
    "The header claims a property that the body does not have.",
    """
    llc works out `isSSA`, `noPhis`, `noVRegs` and `hasFakeUses` from the body. The header may claim less
    than is true, but not more. Change the body, or change or remove the key.
    """,
    """
    isSSA: true
    body: |
      bb.0:
        %0:gr64bit = LGHI 1
        %0:gr64bit = LGHI 2
    """,
)
CALL_SITE = Rule(
    "call-site",
    "error",
    "An entry of `callSites` or `calledGlobals` does not point at a call.",
    """
    `bb` counts blocks from 0 in the order written, whatever their labels say. `offset` counts that block's
    instructions from 0, debug instructions and those inside bundles included, so it must change when a
    line is added above the call. llc reads `callSites` only with `-emit-call-site-info`.
    """,
    """
    callSites:
      - { bb: 0, offset: 0 }
    body: |
      bb.0:
        $r2d = LGHI 1
        CallBRASL &g, $r2d, csr_systemz_elf
    """,
    flags="-mtriple=s390x-linux-gnu -mcpu=z15 -emit-call-site-info",
)
