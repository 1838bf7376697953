"""Follows a frame that has been laid out. Few functions have one, so the work is loaded only for them."""

from mirls_backend.checks.frame.scope import is_frame_checked
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.model import Function
from mirls_backend.model.findings import Report


@function_check(Phase.CLASSES, lambda has: not has.virtuals)
def check_frame(function: Function, report: Report) -> None:
    if is_frame_checked(function):
        from mirls_backend.checks.frame._faults import first_faults

        report.extend(first_faults(function, report.earlier))
