"""The faults of a frame that has been laid out."""

from collections.abc import Sequence
from itertools import islice

from mirls_backend.analyses.frame.flow import frame_flow
from mirls_backend.checks.frame._faults import addresses, reloads, saved_registers, stack_pointer, unwinding
from mirls_backend.model import Function
from mirls_backend.model.findings import Finding
from mirls_backend.model.place import owner_of

# From cause to effect: with a wrong stack pointer, every address is wrong, and so is all that is restored.
_SEARCHES = (
    stack_pointer.at_joins,
    stack_pointer.at_exits,
    addresses.misplaced,
    saved_registers.not_preserved,
    stack_pointer.at_calls,
    addresses.crowded,
    addresses.exposed,
    reloads.spoiled,
    unwinding.wrong_frame_addresses,
    unwinding.wrong_places,
)
_MOST = 20
"""Showing the path to a finding takes a walk through the function."""


def first_faults(function: Function, earlier: Sequence[Finding]) -> list[Finding]:
    """Those of the first kind that it has, unless they come of an instruction that has been reported."""
    flow = frame_flow(function)
    reported = {owner_of(each.place) for each in earlier if each.rule.severity != "hint"} - {None}
    for search in _SEARCHES if flow else ():
        assert flow is not None
        if found := [*islice(search(flow), _MOST)]:
            return [
                each
                for each in found
                if reported.isdisjoint(map(owner_of, (each.place, *(place for place, _ in each.related))))
            ]
    return []
