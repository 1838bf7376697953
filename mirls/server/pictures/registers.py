"""Live ranges and register pressure."""

from mirls.server.commands import Json
from mirls.server.core import Server, command
from mirls.server.interruption import pause
from mirls.server.pictures.register_text import as_text
from mirls.server.pictures.subject import Subject, subject_in_file
from mirls.server.protocol import PlainJson
from mirls_backend.ide.live_ranges import Chart, Range, picture_of


@command("mirls.liveRanges")
def live_ranges(server: Server, argument: Json) -> PlainJson | None:
    subject = subject_in_file(server, argument)
    return subject and registers_of(subject, argument)


def registers_of(subject: Subject, argument: Json) -> PlainJson:
    pause()
    picture = picture_of(subject.placed.source, subject.offset - subject.placed.offset)
    if argument.get("asText") is True:
        return PlainJson(subject.heading | as_text(subject, picture))
    rows = [
        {"position": subject.position(offset), "text": subject.text_at(offset), "isLabel": is_label}
        for offset, is_label in picture.rows
    ]
    drawn = {
        "rowCount": picture.row_count,
        "firstRow": picture.first_row,
        "current": picture.current,
        "rows": rows,
        "sets": [_set(subject, chart) for chart in picture.charts],
        "ranges": [*map(_range, picture.ranges)],
    }
    return PlainJson(subject.heading | drawn)


def _set(subject: Subject, chart: Chart) -> Json:
    demand = chart.demand
    return {
        "name": demand.registers.name,
        "limit": demand.limit,
        "reserved": [f"${each.name}" for each in demand.reserved],
        "maybeReserved": [f"${each.name}" for each in demand.maybe_reserved],
        "pressure": chart.by_row,
        "steps": [{"position": subject.position(at), "pressure": most} for at, most in chart.steps],
    }


def _range(drawn: Range) -> Json:
    return {
        "name": drawn.name,
        "kind": drawn.kind,
        "set": drawn.chart,
        "column": drawn.column,
        "segments": [each._asdict() for each in drawn.segments],
        "writes": drawn.writes,
        "reads": drawn.reads,
    }
