"""Live ranges and register pressure as text, for editors that draw nothing else."""

from collections.abc import Iterator
from itertools import pairwise

from mirls.server.commands import Json
from mirls.server.pictures.subject import Subject
from mirls.terminal import counted, printable
from mirls_backend.ide.live_ranges import Chart, Picture, Range

_CODE_WIDTH = 40
_CHART_WIDTH = 40
_BARS = " ▁▂▃▄▅▆▇█"

_Line = tuple[str, int | None]
"""Its text, and the offset in the function that it stands for."""


def as_text(subject: Subject, picture: Picture) -> Json:
    lines: list[_Line] = [(subject.title, None)]
    for chart in picture.charts:
        peak = max(chart.steps, key=lambda step: step.pressure)
        where = f"on line {subject.position(peak.offset)['line'] + 1}"
        name = chart.demand.registers.name.ljust(
            max(len(each.demand.registers.name) for each in picture.charts)
        )
        lines.append((f"{name} ▕{_bars(chart)}▏ peak {_share(chart, peak.pressure)} {where}", peak.offset))
    margins = [*_margins(subject, picture)]
    lines += [("", None), *((line, None) for line in _names(picture, margins[0]))]
    heading = len(lines)
    before, after = picture.first_row, picture.row_count - picture.first_row - len(picture.rows)
    lines += [(f"… {counted(before, 'earlier line')}", None)] * (before > 0)
    first = len(lines)
    for margin, marks, row in zip(margins[1:], _grid(picture), picture.rows, strict=True):
        lines.append((f"{margin} {' '.join(marks)}".rstrip(), row.offset))
    lines += [(f"… {counted(after, 'later line')}", None)] * (after > 0)
    return {
        "lines": [subject.text_line(*each) for each in lines],
        "current": None if picture.current is None else first + picture.current,
        "heading": heading,
        "status": _status(picture),
    }


def _share(chart: Chart, pressure: int) -> str:
    limit = chart.demand.limit
    return str(pressure) if limit is None else f"{pressure}{_excess(chart, pressure).strip()} of {limit}"


def _excess(chart: Chart, pressure: int) -> str:
    return "!" if chart.demand.limit is not None and pressure > chart.demand.limit else " "


def _bars(chart: Chart) -> str:
    pressures, count = [step.pressure for step in chart.steps], min(len(chart.steps), _CHART_WIDTH)
    top = max(chart.demand.limit or 1, *pressures)
    ends = pairwise(len(pressures) * bar // count for bar in range(count + 1))
    return "".join(_BARS[-(-max(pressures[start:end]) * (len(_BARS) - 1) // top)] for start, end in ends)


def _status(picture: Picture) -> str:
    row = picture.current
    if row is None:
        return ""
    shares = [f"{each.demand.registers.name} {_share(each, each.by_row[row])}" for each in picture.charts]
    live = [each.name for each in picture.ranges if _distance(each, row) == 0]
    return printable(f"{', '.join(shares)}: {' '.join(live)}" if live else ", ".join(shares))


def _margins(subject: Subject, picture: Picture) -> Iterator[str]:
    """What stands to the left of the ranges: the headings, and then each row."""
    names = [chart.demand.registers.name for chart in picture.charts]
    numbers = [str(subject.position(row.offset)["line"] + 1) for row in picture.rows]
    width = max(map(len, ["line", *numbers]))
    yield f"{'line':>{width}} {''.join(f'{name:>4} ' for name in names)}{'':{_CODE_WIDTH}}"
    for index, row in enumerate(picture.rows):
        code = printable("  " * (not row.is_label) + subject.text_at(row.offset).replace("\t", " "))
        code = code if len(code) <= _CODE_WIDTH else f"{code[: _CODE_WIDTH - 1]}…"
        counts = (
            f"{chart.by_row[index]:>{max(len(name), 4)}}{_excess(chart, chart.by_row[index])}"
            for name, chart in zip(names, picture.charts, strict=True)
        )
        yield f"{numbers[index]:>{width}} {''.join(counts)}{code:{_CODE_WIDTH}}"


def _names(picture: Picture, headings: str) -> Iterator[str]:
    """Written downwards. A column that is shared has the name of the range nearest to the cursor."""
    nearest_last = sorted(picture.ranges, key=lambda each: -_distance(each, picture.current or 0))
    by_column = {each.column: printable(each.name) for each in nearest_last}
    height = max(map(len, by_column.values()), default=1)
    names = [by_column[column].rjust(height) for column in sorted(by_column)]
    for level in range(height):
        margin = headings if level == height - 1 else " " * len(headings)
        yield f"{margin} {' '.join(name[level] for name in names)}".rstrip()


def _distance(drawn: Range, row: int) -> int:
    return min(max(start // 2 - row, row - (end - 1) // 2, 0) for start, end, _ in drawn.segments)


def _grid(picture: Picture) -> list[list[str]]:
    width = max((each.column + 1 for each in picture.ranges), default=0)
    grid = [[" "] * width for _ in picture.rows]
    for each in picture.ranges:
        for start, end, registers in each.segments:
            for marks in grid[max(start // 2, 0) : (end + 1) // 2]:
                marks[each.column] = "┃" if registers > 1 else "│"
        for row in each.reads:
            grid[row][each.column] = "○"
        for row in each.writes:
            grid[row][each.column] = "◉" if grid[row][each.column] == "○" else "●"
    return grid
