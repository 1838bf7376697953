"""Small listings and logs, in the form in which llc prints them."""

import subprocess
from functools import cache
from pathlib import Path

from tests.support import require

MASK = "<regmask $bh $bl $bp $bph $bpl $bx $ebp $ebx $hbp $hbx $rbp $rbx and 24 more...>"
SELECTED = f"""\
# Machine code for function f: IsSSA, TracksLiveness
Frame Objects:
  fi#-1: size=4, align=16, fixed, at location [SP+8]
  fi#0: dead
save/restore points:
Constant Pool:
  cp#0: 1.500000e+00, align=4
Function Live Ins: $edi in %0

bb.0 (%ir-block.1):
  successors: %bb.1(0x80000000); %bb.1(100.00%)
  liveins: $edi
  %0:gr32 = COPY $edi
  DBG_VALUE %0:gr32, $noreg, !"a", !DIExpression(), debug-location !9; a.c:0 line no:2
  %1:gr32 = MOV32rm %fixed-stack.0, 1, $noreg, 0, $noreg :: (load (s32) from %ir.3, !tbaa !4)
  %2:gr32 = ADD32rr %0:gr32(tied-def 0), %1:gr32, implicit-def dead $eflags, debug-location !8; a.c:3:4

bb.1.next:
; predecessors: %bb.0

  INLINEASM &"nop; $0" [sideeffect] [attdialect], $0:[reguse:GR32], %2:gr32
  CALL64pcrel32 @g, {MASK}, implicit $rsp, implicit $ssp
  $eax = COPY %2:gr32
  RET 0, $eax

# End machine code for function f.

"""
ALLOCATED = """\
# Machine code for function f: NoPHIs, TracksLiveness, NoVRegs

0B\tbb.0:
\t  liveins: $edi, $ebx
16B\t  $ebx = ADD32rr $ebx(tied-def 0), $edi, implicit-def dead $eflags
32B\t  $eax = COPY $ebx
48B\t  RET 0, $eax

# End machine code for function f.

"""
BROKEN = SELECTED.replace("$eax = COPY %2:gr32", "$eax = COPY %7:gr32")


def log_of(*dumps, banner="# *** IR Dump After Some (odd) Pass ({}) ***:\n"):
    return "".join(banner.format(name) + text for name, text in dumps)


CLEAN = log_of(("finalize-isel", SELECTED), ("greedy", SELECTED), ("greedy", ALLOCATED))
FAULTY = log_of(("finalize-isel", SELECTED), ("machine-cse", BROKEN), ("machine-sink", BROKEN + "noise\n"))


@cache
def real_log(*flags):
    """What llc prints for `sum.ll`."""
    words = [
        require("llc-22"),
        *(flags or ["-print-after-all"]),
        Path(__file__).with_name("sum.ll"),
        "-o",
        "-",
    ]
    return subprocess.run(words, capture_output=True, text=True, check=True).stderr
