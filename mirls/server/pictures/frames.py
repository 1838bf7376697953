"""The frame."""

from typing import TYPE_CHECKING

from mirls.server.commands import Json
from mirls.server.core import Server, command
from mirls.server.interruption import pause
from mirls.server.pictures.subject import Subject, subject_in_file
from mirls.server.protocol import PlainJson
from mirls.terminal import printable

if TYPE_CHECKING:
    from mirls_backend.ide.frame_view import FrameView, MarkedBand


@command("mirls.frame")
def frame(server: Server, argument: Json) -> PlainJson | None:
    subject = subject_in_file(server, argument)
    return subject and frame_of(subject, argument)


def frame_of(subject: Subject, argument: Json) -> PlainJson:
    from mirls_backend.ide.frame_view import frame_view

    pause()
    view = frame_view(subject.placed.source, subject.offset - subject.placed.offset)
    if argument.get("asText") is True:
        return PlainJson(subject.heading | _as_text(subject, view))
    bands = [_band(subject, each) for each in view.bands]
    return PlainJson(
        subject.heading | {"status": _status(subject, view), "bands": bands, "notes": view.notes}
    )


def _status(subject: Subject, view: "FrameView") -> str:
    if view.instruction is None:
        return ""
    line = subject.position(subject.placed.source.line_start(view.instruction))["line"] + 1
    return f"before line {line} ({view.instruction.opcode.name})"


def _band(subject: Subject, marked: "MarkedBand") -> Json:
    band, verbs, following = marked
    return {
        "kind": band.kind,
        "address": band.address,
        "size": band.size,
        "isScalable": band.is_scalable,
        "slot": band.slot.slot if band.slot else "",
        "holds": band.holds,
        "isEmpty": band.is_empty,
        "isBelowStack": band.is_below_stack,
        "join": band.join,
        "pointers": [{"name": f"${each.name}", "offset": offset} for each, offset in band.pointers],
        "accesses": verbs,
        "position": None if following is None else subject.position(following),
    }


def _as_text(subject: Subject, view: "FrameView") -> Json:
    from mirls.reports.frames import table_of

    headings, *rows = table_of([each.band for each in view.bands])
    lines = [subject.text_line(subject.title), subject.text_line("")]
    lines += [subject.text_line(headings)] * bool(rows)
    current = next((len(lines) + index for index, each in enumerate(view.bands) if each.verbs), None)
    for row, (_, verbs, following) in zip(rows, view.bands, strict=True):
        lines.append(subject.text_line(f"{row}  ◀ {', '.join(verbs)}" if verbs else row, following))
    lines += map(subject.text_line, [""] * bool(rows and view.notes) + view.notes)
    return {"lines": lines, "current": current, "status": printable(_status(subject, view))}
