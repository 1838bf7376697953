"""Findings about a file as a whole, and the list of all rules."""

from mirls_backend.model.rule import Rule

IMPORT_ADVICE = "`mirls target import` reads its exact tables"

UNKNOWN_TARGET = Rule(
    "unknown-target",
    "hint",
    "The file's target, or a CPU, feature or ABI, is not known, so what depends on it is not checked.",
    """
    mirls takes the target from its own flags, the llc `RUN:` line, the IR's `target triple`, or its
    settings, in that order. Failing those it guesses from the opcodes and registers, and then skips the
    checks that need the CPU. With no target at all it still checks keys, blocks, slots, virtual registers
    and the opcodes that all targets share.

    An unknown CPU, feature or ABI on a known target shows a fork of LLVM. Unless a flag or a setting names
    the version, the file's unknown names are then hints.
    """,
    flags="",
    example="%0:_(s32) = G_IMPLICIT_DEF",
)

CHANGED_MEANING = Rule(
    "changed-meaning",
    "hint",
    "A name or a number still loads, but meant something else in the LLVM that the file was written for.",
    """
    A flag word of `INLINEASM` has the number of a register class, and those numbers move from release to
    release. So do those of subregister indices. SystemZ's `subreg_l32` of a register pair was once in its low
    half. mirls reports these only if the file shows its age, or `--from-version` or `--from-tables` tells it.
    """,
    """
    INLINEASM &"", 0, 1048586 /* regdef:GR64Bit */, def $r2d
    """,
)

MISSPELT_TARGET = Rule(
    "misspelt-target",
    "warning",
    "A triple, CPU or feature is one slip away from a known one.",
    """
    llc refuses an unknown architecture. It ignores an unknown CPU or feature, with a line on standard error
    that lit does not show, so the test runs for another machine than its author meant.
    """,
    "Return",
    flags="-mtriple=s390x-linux-gnu -mcpu=z13 -mattr=-vectr",
)

NEWER_NAME = Rule(
    "newer-name",
    "hint",
    "An opcode, register, class, intrinsic, flag or keyword is unknown, and may be newer than the tables.",
    """
    The file is for a fork, or for an LLVM that mirls has no tables of. The name may be right there, or
    misspelt, and is reported once in a file. The instructions that have it are not held against any opcode,
    but their blocks, slots and virtual registers are still checked. With the tables that
    `mirls target import` reads from that LLVM, an unknown name is an error again.
    """,
)

NEWER_OPERANDS = Rule(
    "newer-operands",
    "hint",
    "An instruction does not fit its opcode, which may have changed since the tables were made.",
    """
    The file is for a fork, or for an LLVM that mirls has no tables of. The opcode may take other operands or
    classes there. It is reported once in a file. With the tables that `mirls target import` reads from that
    LLVM, a misfit is an error again.
    """,
)

TEMPLATE = Rule(
    "template",
    "hint",
    "The file is changed by `sed` or lit before llc reads it, so it cannot be checked as it stands.",
    """
    If every llc `RUN:` line reads the output of `sed`, the file may hold placeholders. It is checked as
    usual while it has no error, and otherwise gets this one hint. A triple that lit fills in, such as
    `%target_triple`, leaves the target unknown, unless the IR or the settings name a target.
    """,
    """
    # RUN: llc -mtriple=%target_triple -run-pass=none -o - %s
    ---
    name: f
    body: |
      bb.0:
        %0:_(s32) = G_IMPLICIT_DEF
    """,
    flags="",
)
NOT_MIR = Rule(
    "not-mir",
    "error",
    "The text is something other than MIR: llc's debug listing, LLVM IR or assembly.",
    """
    What `-print-after-all` and `-debug` print looks like MIR, but llc cannot read it back. To get the
    function as it is after a pass, run `llc -stop-after=PASS -o file.mir`. Where only the listing is at
    hand, the fix "Convert to MIR" rewrites it. A log whose name does not end in `.mir` is checked as a log.
    """,
    """
    name: f
    body: |
      # Machine code for function f: IsSSA, TracksLiveness
      bb.0 (%ir-block.0):
        Return
    """,
)
NOT_CHECKED = Rule(
    "not-checked",
    "warning",
    "The file is too large or too deeply nested to be checked, or the lines end in a bare carriage return.",
    """
    A file may have 64 MiB, and `!DILocation` may be nested 200 deep. Lines must end in LF or CRLF.
    What is refused may hide any mistake, so it fails the run: change it, or exclude it in the settings.
    """,
)
INTERNAL_ERROR = Rule(
    "internal-error",
    "error",
    "mirls has a bug, and could not finish checking this part of the file.",
    "The file may well be right. Please report it, with the function and the message.",
)
