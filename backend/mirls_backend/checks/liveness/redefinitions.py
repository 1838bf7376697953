"""A slip that quietly takes a function out of SSA form."""

from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.checks.liveness.repairs import operand_at
from mirls_backend.model import Function
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import line_of
from mirls_backend.model.rule import Rule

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


@function_check(Phase.FLOW, lambda has: has.virtuals and not has.ssa_form)
def check_second_definition(function: Function, report: Report) -> None:
    if function.says("isSSA") is not None:
        return
    odd = [virtual for virtual in function.virtuals.values() if virtual.definition_against_ssa]
    if len(odd) != 1 or len(odd[0].definitions) != 2 or odd[0].name in function.broken.virtuals:
        return
    (virtual,), (first, second) = odd, odd[0].definitions
    if any(
        site[0] in function.broken.instructions or site[0].is_bundled or operand_at(site).subregister
        for site in (first, second)
    ):
        return
    # These are the shapes that two-address instructions and the removal of PHIs leave behind.
    is_updated = any(user is second[0] for user, _ in virtual.uses)
    if is_updated or (function.has_no_phis and first[0].block is not second[0].block):
        return
    report.add(
        SECOND_DEFINITION,
        second,
        f"`{virtual}` is already defined on {line_of(first)}, so the function is not in SSA form",
        help="give this value a name of its own, or say `isSSA: false`",
        related=[Related(first, "the first definition")],
    )
