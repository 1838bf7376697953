"""The picture of a function's registers: the pressure from end to end, and the live ranges around a line."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from mirls_backend.analyses.live_ranges import Change, LiveRanges, Name, live_ranges
from mirls_backend.analyses.pressure import Demand, demands
from mirls_backend.facets.pressure import WHOLE, Pressure
from mirls_backend.model import Block, Function, Instruction
from mirls_backend.source.map import SourceMap
from mirls_backend.tables import Register

PAGE = 100
"""The rows are three pages around the cursor's, so that they stay put as it moves."""
_MOST_STEPS = 400
_MOST_OWN_COLUMNS = 40


class Row(NamedTuple):
    offset: int
    """In the function."""
    is_label: bool


class Step(NamedTuple):
    """A stretch of the function, by its row of greatest pressure."""

    offset: int
    pressure: int


class Chart(NamedTuple):
    demand: Demand
    by_row: Sequence[int]
    steps: list[Step]


class Segment(NamedTuple):
    start: int
    """A point, counted from the first row that is shown."""
    end: int
    """The first point after it."""
    registers: float
    """How many of its set it takes."""


class Range(NamedTuple):
    name: str
    kind: str
    """Its class, or its bank and type."""
    chart: int | None
    """An index in `charts`; None for flags and the like."""
    segments: list[Segment]
    """They start at -1 or end beyond the rows if the range goes on there."""
    writes: list[int]
    reads: list[int]
    column: int = 0


class Picture(NamedTuple):
    row_count: int
    first_row: int
    rows: list[Row]
    current: int | None
    """An index in `rows`."""
    charts: list[Chart]
    ranges: list[Range]


def picture_of(source: SourceMap, offset: int) -> Picture:
    function = source.function
    ranges, current = live_ranges(function), _row_at(source, offset)
    count = ranges.first_rows[-1]
    page = min(max((current or 0) // PAGE - 1, 0), max((count - 1) // PAGE - 2, 0))
    shown = range(page * PAGE, min((page + 3) * PAGE, count))
    parts = [_part_at(function, row) for row in shown]
    rows = [Row(source.line_start(part), isinstance(part, Block)) for part in parts]
    charts = [
        Chart(each, each.by_row[shown.start : shown.stop], [*_steps(source, each.by_row)])
        for each in demands(function)
    ]
    within = None if current is None else current - shown.start
    return Picture(count, shown.start, rows, within, charts, _in_columns(_ranges(function, shown, parts)))


def _row_at(source: SourceMap, offset: int) -> int | None:
    """A line that is no row, such as a comment, belongs to the row above."""
    block = source.block_at(offset)
    if block is None:
        return None
    on_line = source.instruction_at(offset)
    index = on_line.index + 1 if on_line else bisect_right(block.instructions, offset, key=source.line_start)
    return live_ranges(source.function).first_rows[source.function.positions[block]] + index


def _part_at(function: Function, row: int) -> Block | Instruction:
    first_rows = live_ranges(function).first_rows
    position = bisect_right(first_rows, row) - 1
    block, index = function.blocks[position], row - first_rows[position]
    return block.instructions[index - 1] if index else block


def _steps(source: SourceMap, by_row: Sequence[int]) -> Iterator[Step]:
    count = min(len(by_row), _MOST_STEPS)
    for start, end in pairwise(len(by_row) * step // count for step in range(count + 1)):
        most = max(by_row[start:end])
        yield Step(source.line_start(_part_at(source.function, by_row.index(most, start))), most)


def _ranges(function: Function, shown: range, parts: list[Block | Instruction]) -> list[Range]:
    live, spellings = live_ranges(function), _spellings(function, parts)
    charts = {each.registers: index for index, each in enumerate(demands(function))}
    found: dict[Name, Range] = {}
    for name, changes in live.changes.items():
        if not changes or changes[-1][0] <= 2 * shown.start or changes[0][0] >= 2 * shown.stop:
            continue
        footprint = live.footprints[name]
        home = footprint.home
        segments = [
            Segment(start, end, footprint.room(lanes)[home] / WHOLE if home else 0)
            for start, end, lanes in _segments(changes, shown)
        ]
        if segments:
            spelt = name if isinstance(name, str) else f"${spellings.get(name, name).name}"
            found[name] = Range(
                spelt, _kind(function, name), charts[home] if home else None, segments, [], []
            )
    for block in dict.fromkeys(part if isinstance(part, Block) else part.block for part in parts):
        _mark(found, live, block, live.first_rows[function.positions[block]] - shown.start, len(shown))
    order = sorted(found, key=lambda name: _place_of(name, found[name]))
    return [found[name] for name in order]


def _place_of(name: Name, drawn: Range) -> tuple[float, bool, int]:
    """By set; in each, physical registers by number and then virtual ones as they start."""
    chart = float("inf") if drawn.chart is None else drawn.chart
    return (chart, True, drawn.segments[0].start) if isinstance(name, str) else (chart, False, name.encoding)


def _segments(changes: list[Change], shown: range) -> list[tuple[int, int, int]]:
    first, end = 2 * shown.start, 2 * shown.stop
    near = changes[max(bisect_left(changes, (first,)) - 1, 0) : bisect_left(changes, (end + 1,)) + 1]
    found: list[tuple[int, int, int]] = []
    for (start, lanes), (stop, _) in pairwise(near):
        if lanes and max(start, first) < min(stop, end):
            continues = found and found[-1][1:] == (start - first, lanes)
            found.append(
                (found.pop()[0] if continues else max(start - first, -1), min(stop, end + 1) - first, lanes)
            )
    return found


def _mark(found: dict[Name, Range], live: LiveRanges, block: Block, first_row: int, count: int) -> None:
    for name, touches in live.touches(block).items():
        for touch in touches.values() if name in found else ():
            if touch.reads and 0 <= (row := first_row + touch.read_point // 2) < count:
                found[name].reads.append(row)
            if touch.writes and 0 <= (row := first_row + touch.write_point // 2) < count:
                found[name].writes.append(row)


def _spellings(function: Function, parts: list[Block | Instruction]) -> dict[Register, Register]:
    """For a physical register, the widest form in which these lines name it: `$eax` if none has `$rax`."""
    pressure, widest = Pressure.of(function.target), dict[Register, Register]()
    for part in parts:
        if isinstance(part, Block):
            named = [each.register for each in part.live_ins]
        else:
            named = [operand.physical for _, operand in part.operation.physicals if operand.physical]
        for register in named:
            holder, *others = pressure.holders(register)
            if not others and widest.get(holder, register).bit & register.with_subregisters:
                widest[holder] = register
    return widest


def _kind(function: Function, name: Name) -> str:
    if not isinstance(name, str):
        return ""
    virtual = function.virtuals[name]
    where = virtual.register_class or virtual.bank
    return " ".join(filter(None, (where.name if where else "", str(virtual.type or ""))))


def _in_columns(ranges: list[Range]) -> list[Range]:
    """When there are many, a virtual register takes the column of one of its set that has ended."""
    placed: list[Range] = []
    busy: list[tuple[int, int]] = []
    free: list[int] = []
    width = 0
    for each in ranges:
        if placed and each.chart != placed[-1].chart:
            busy, free = [], []
        while busy and busy[0][0] < each.segments[0].start // 2:
            heappush(free, heappop(busy)[1])
        column = heappop(free) if free else width
        width = max(width, column + 1)
        if len(ranges) > _MOST_OWN_COLUMNS and each.name.startswith("%"):
            heappush(busy, ((each.segments[-1].end - 1) // 2, column))
        placed.append(each._replace(column=column))
    return placed
