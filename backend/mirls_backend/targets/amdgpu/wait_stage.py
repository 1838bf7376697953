"""Whether a function is meant to have all its waits."""

from mirls_backend.analyses.opcodes import has_any_opcode
from mirls_backend.analyses.register_effects import has_broken_edges
from mirls_backend.analyses.stages import has_run, is_printed, is_resumed, is_stage_named
from mirls_backend.model import Function

_WAITS = frozenset((
    "S_WAITCNT", "S_WAIT_LOADCNT", "S_WAIT_LOADCNT_DSCNT", "S_WAIT_SAMPLECNT", "S_WAIT_BVHCNT",
    "S_WAIT_DSCNT", "S_WAIT_KMCNT",
))  # fmt: skip
_PROPOSED_WAITS = frozenset(f"{name}_soft" for name in (*_WAITS, "S_WAITCNT_VSCNT", "S_WAIT_STORECNT"))
_FROM_LATER_PASSES = frozenset(("S_CLAUSE", "S_DELAY_ALU", "S_SETPC_B64_return"))


def has_waits(function: Function) -> bool:
    """Tests of the later passes are mostly written without waits, or with just those that they are about."""
    if not (function.has_no_virtuals and function.target.is_cpu_known and function.blocks):
        return False
    if has_run(function, "si-insert-waitcnts"):
        signs = is_printed(function), has_any_opcode(function, _WAITS)
        is_meant = any(signs) if is_resumed(function) else all(signs)
    else:
        is_meant = not is_stage_named(function) and _shows_the_pass(function)
    return is_meant and not has_any_opcode(function, _PROPOSED_WAITS) and not has_broken_edges(function)


def _shows_the_pass(function: Function) -> bool:
    """Before it, a wait comes only from an intrinsic, or from the set-up of scratch memory under PAL."""
    if not has_any_opcode(function, _WAITS):
        return False
    if has_any_opcode(function, _FROM_LATER_PASSES):
        return True
    if not (function.module and is_printed(function)):
        return False
    intrinsics = ("llvm.amdgcn.s.wait", "llvm.amdgcn.ds.gws")
    asks_for_waits = any(name.startswith(intrinsics) for name in function.module.functions)
    return not asks_for_waits and function.target.tables.os != "amdpal"
