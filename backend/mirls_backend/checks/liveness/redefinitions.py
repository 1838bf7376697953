"""A slip that quietly takes a function out of SSA form."""

from mirls_backend.checks.kinds import function_check
from mirls_backend.checks.liveness.repairs import operand_at, span_at
from mirls_backend.model import Function
from mirls_backend.readers.body.properties import definition_against_ssa
from mirls_backend.readers.header.function_info import header_value
from mirls_backend.readers.header.schema import BOOLEAN
from mirls_backend.source.diagnostics import Related, Report, Rule, line_of

SECOND_DEFINITION = Rule(
    "second-definition",
    "hint",
    "One virtual register is defined twice in a function that is otherwise in SSA form.",
    """
    llc works out from the body whether a function is in SSA form. One repeated name makes it decide against,
    without a word, and passes that need SSA then refuse the function or leave it alone.

    Give the second value a name of its own. If the function is not meant to be SSA, say `isSSA: false`.
    """,
    """
    %0:gr64bit = LGHI 0
    %0:gr64bit = LGHI 1
    $r2d = COPY %0
    Return implicit $r2d
    """,
)


@function_check
def check_second_definition(function: Function, report: Report) -> None:
    if function.is_ssa or not function.virtuals or header_value(function, BOOLEAN, "isSSA") is not None:
        return
    odd = [virtual for virtual in function.virtuals.values() if definition_against_ssa(virtual)]
    if len(odd) != 1 or len(odd[0].definitions) != 2 or odd[0].is_broken:
        return
    (virtual,), (first, second) = odd, odd[0].definitions
    if any(
        site[0].is_broken or site[0].is_bundled or operand_at(site).subregister for site in (first, second)
    ):
        return
    # These are the shapes that two-address instructions and the removal of PHIs leave behind.
    is_updated = any(user is second[0] for user, _ in virtual.uses)
    if is_updated or (function.has_no_phis and first[0].block is not second[0].block):
        return
    report.add(
        SECOND_DEFINITION,
        span_at(second),
        f"`{virtual}` is already defined on {line_of(span_at(first))}, so the function is not in SSA form",
        help="give this value a name of its own, or say `isSSA: false`",
        related=[Related(span_at(first), "the first definition")],
    )
