"""Registers that are touched while a load or an export still has them."""

from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.model import Function
from mirls_backend.model.findings import Report
from mirls_backend.model.rule import Rule
from mirls_backend.targets.amdgpu.wait_stage import has_waits

MISSING_WAIT = Rule(
    "amdgpu-missing-wait",
    "warning",
    "A register is read or overwritten while its load may still be in flight.",
    """
    The GPU does not wait for a load by itself. After `si-insert-waitcnts`, nothing adds the wait, so the
    instruction sees the old value, or the load overwrites the new one. A wait for a count above 0 covers only
    loads that finish in order, which scalar loads never do. An export holds its sources in the same way, and
    a function must wait for its arguments, and for its own loads before it returns.
    """,
    """
    liveins: $vgpr0_vgpr1
    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec
    $vgpr3 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4, 0, implicit $exec
    S_WAITCNT 3953
    $vgpr0 = V_ADD_U32_e32 $vgpr2, $vgpr3, implicit $exec
    S_SETPC_B64_return undef $sgpr30_sgpr31, implicit $vgpr0
    """,
    flags="-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900",
)


@function_check(Phase.FLOW, lambda has: not has.virtuals)
def check_waits(function: Function, report: Report) -> None:
    if has_waits(function):
        from mirls_backend.targets.amdgpu.wait_faults import missing_waits

        report.extend(missing_waits(function, MISSING_WAIT))
