"""Hints at the places where a fold or a fused compare is proved safe."""

from mirls_backend.analyses.slot_uses import slot_uses
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.model import Function
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.rule import Rule
from mirls_backend.targets.systemz.condition_codes import condition_of

FOLDABLE = Rule(
    "systemz-foldable",
    "hint",
    "A spill or reload can be folded into the instruction that makes or needs its value.",
    """
    One instruction can do the work of both, with no register in between. The hint appears only where that is
    proved safe, and names the action that does it: `fold-to-mvc`, `fold-reload` or `fold-spill`.
    """,
    """
    stack:
      - { id: 0, type: spill-slot, size: 8, alignment: 8 }
    body: |
      bb.0:
        liveins: $r2d
        $r0d = LG $r2d, 16, $noreg :: (load (s64))
        STG killed $r0d, %stack.0, 0, $noreg :: (store (s64) into %stack.0)
        Return
    """,
)
FUSABLE_COMPARE = Rule(
    "systemz-fusable-compare",
    "hint",
    "A compare and the instruction that tests it can be one instruction.",
    """
    SystemZ can compare and then branch, return, call or trap in one step; `fuse-compare` does the rewrite.
    The hint waits until registers are allocated, because LLVM's earlier passes cannot analyse the result.
    """,
    """
    bb.0:
      liveins: $r2d, $r3d
      CGR $r2d, $r3d, implicit-def $cc
      CondReturn 14, 4, implicit killed $cc
      Return
    """,
)


@function_check(Phase.ADVICE)
def hint_at_opportunities(function: Function, report: Report) -> None:
    may_fuse = function.has_no_virtuals and any(condition_of(each.opcode) for each in function.instructions())
    if not (may_fuse or slot_uses(function).accesses):
        return
    from mirls_backend.targets.systemz.rewrites.opportunities import opportunities

    for here, other, message, action in opportunities(function, report.earlier):
        rule = FUSABLE_COMPARE if action == "fuse-compare" else FOLDABLE
        related = [Related(other, "the other instruction")]
        report.add(rule, here, message, help=f"apply the action `{action}`", related=related)
