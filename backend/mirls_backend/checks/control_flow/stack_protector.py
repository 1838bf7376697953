"""Where the stack protector lies, once the frame is laid out."""

import re

from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.facets.stack import Stack
from mirls_backend.model import Function, StackObject
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import at_declaration
from mirls_backend.model.rule import Rule
from mirls_backend.tables.versions import STACK_PROTECTOR_IS_CHECKED_SINCE

STACK_PROTECTOR = Rule(
    "stack-protector",
    "error",
    "The stack protector does not lie between the function's variables and its caller's frame.",
    """
    Once `stackSize` is set, the slot that `stackProtector` names must be nearer to the caller than every
    other object of `stack`, spill slots aside, and overlap none. Otherwise an overflow could pass it by.
    """,
    """
    frameInfo: { stackSize: 176, stackProtector: '%stack.0' }
    stack:
      - { id: 0, offset: -16, size: 8 }
      - { id: 1, offset: -8, size: 8 }
    body: |
      bb.0:
        Return
    """,
)


@function_check(Phase.FLOW, lambda has: has.slots)
def check_stack_protector(function: Function, report: Report) -> None:
    frame = function.frame
    if function.broken.frame or not (frame.info.get("stackProtector") and frame.info.get("stackSize")):
        return
    slot = re.match(r"\s*(%stack\.\d+)", str(frame.info["stackProtector"]))
    guard = frame.objects.get(slot[1]) if slot else None
    if guard is None or function.target.tables.llvm_version < STACK_PROTECTOR_IS_CHECKED_SINCE:
        return
    grows_up = Stack.of(function.target).grows_up
    for other in frame.objects.values():
        if other is guard or not _is_guarded(other):
            continue
        if guard.offset < other.offset + other.size and other.offset < guard.offset + guard.size:
            message = f"the stack protector `{guard.slot}` overlaps `{other.slot}`"
        elif other.offset <= guard.offset if grows_up else other.offset >= guard.offset:
            message = f"the stack protector `{guard.slot}` must be nearer to the caller than `{other.slot}`"
        else:
            continue
        related = Related(at_declaration(other.slot), f"{other.size} bytes at offset {other.offset}")
        report.add(STACK_PROTECTOR, at_declaration(guard.slot), message, related=[related])
        return


def _is_guarded(candidate: StackObject) -> bool:
    is_local = candidate.kind == "default" and not candidate.is_fixed
    return is_local and candidate.stack_id == "default" and 0 < candidate.size < 1 << 63
