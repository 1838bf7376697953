"""How many registers of each set a function needs at each row of its live ranges, and how many it has."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from mirls_backend.analyses.live_ranges import live_ranges, unusable_registers
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.facets.pressure import WHOLE, Pressure, PressureSet
from mirls_backend.facets.reserved import Reserved
from mirls_backend.model import Function, analysis
from mirls_backend.tables import Register


class Demand(NamedTuple):
    registers: PressureSet
    by_row: Sequence[int]
    """The greater of what is live as the instruction reads, and as it writes."""
    limit: int | None
    reserved: Sequence[Register]
    """Taken out of the limit."""
    maybe_reserved: Sequence[Register]
    """Left in it."""


@analysis
def demands(function: Function) -> list[Demand]:
    """For each set that is the home of some live register."""
    ranges, pressure = live_ranges(function), Pressure.of(function.target)
    steps: defaultdict[PressureSet, list[int]] = defaultdict(lambda: [0] * (2 * ranges.first_rows[-1] + 1))
    for name, changes in ranges.changes.items():
        room = ranges.footprints[name].room
        for (point, lanes), (end, _) in pairwise(changes):
            for where, taken in room(lanes).items() if lanes else ():
                counts = steps[where]
                counts[point] += taken
                counts[end] -= taken
    homes = {ranges.footprints[name].home for name, changes in ranges.changes.items() if changes}
    return [_demand(function, each, steps[each]) for each in pressure.sets if each in homes]


def _demand(function: Function, where: PressureSet, steps: list[int]) -> Demand:
    rooms = [*accumulate(steps)]
    by_row = [-(-room // WHOLE) for room in map(max, rooms[::2], rooms[1::2])]
    if not where.has_limit:
        return Demand(where, by_row, None, (), ())
    budget = Pressure.of(function.target).budget(function, where)
    surely, maybe = unusable_registers(function), reserved_registers(function).maybe
    reserved = [each for each in budget if each.bit & surely]
    was_reserved = Reserved.of(function.target).was_reserved
    doubtful = [
        each
        for each in budget
        if not each.bit & surely and (each.bit & maybe or was_reserved(function, each))
    ]
    return Demand(where, by_row, len(budget) - len(reserved), reserved, doubtful)
