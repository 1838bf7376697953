"""Vector instructions that run with another `vtype` or `vl` than they need."""

from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.model import Function
from mirls_backend.model.findings import Report
from mirls_backend.model.rule import Rule
from mirls_backend.targets.riscv.vector_stage import has_vector_settings

VECTOR_STATE = Rule(
    "riscv-vector-state",
    "warning",
    "A vector instruction runs with `vtype` unset, or with the wrong width, grouping, length or policy.",
    """
    After `riscv-insert-vsetvli`, the operands of a vector pseudo only record what it needs. What it does is
    decided by the last `vsetvli` on the path to it. On entry, in a landing pad, and after a call or inline
    assembly, `vtype` may hold anything, and even a move of whole registers may trap. `vsetvli x0, x0` keeps
    the length, and is reserved unless the new type holds as many elements as the old one.
    """,
    """
    liveins: $v8
    dead $x0 = PseudoVSETIVLI 4, 200 /* e16, m1, ta, ma */, implicit-def $vl, implicit-def $vtype
    $v8 = PseudoVADD_VV_M1 undef $v8, $v8, $v8, 4, 5 /* e32 */, 3, implicit $vl, implicit $vtype
    """,
    flags="-mtriple=riscv64 -mattr=+v",
)


@function_check(Phase.FLOW)
def check_vector_state(function: Function, report: Report) -> None:
    if function.blocks and has_vector_settings(function):
        from mirls_backend.targets.riscv.vector_faults import faults_in

        report.extend(faults_in(function, VECTOR_STATE))
