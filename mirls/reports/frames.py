"""What `mirls frame` prints."""

from collections.abc import Iterator

from mirls.terminal import printable
from mirls_backend.analyses.frame.values import Known
from mirls_backend.ide.frame_picture import FramePicture, Part, height_of

_HEADINGS = ("Address", "Size", "Slot", "Holds", "")
_Row = tuple[str, str, str, str, str]


def as_text(picture: FramePicture, heading: str) -> str:
    rows = [_HEADINGS, *_rows(picture)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [heading, ""]
    for address, size, *rest in rows:
        cells = (address.ljust(widths[0]), size.rjust(widths[1]), *map(str.ljust, rest, widths[2:]))
        lines.append(f"  {'  '.join(cells)}".rstrip())
    notes = []
    if picture.changed:
        notes.append(
            f"Callee-saved registers in use: {', '.join(f'${each.name}' for each in picture.changed)}"
        )
    if picture.unwinding:
        notes.append(f"The unwind directives have the CFA at {picture.unwinding}")
    lines += ["", *(f"  {note}" for note in notes)] if notes else []
    return "".join(f"{printable(line)}\n" for line in lines)


def _rows(picture: FramePicture) -> Iterator[_Row]:
    pointing: dict[Part | Known, list[str]] = {}
    for register, address in picture.pointers.items():
        part, offset = _part_with(picture, address)
        pointing.setdefault(part or address, []).append(
            f"${register.name}{f' (+{offset})' if offset else ''}"
        )
    marks: list[tuple[Known, Part | None]] = [(part.start, part) for part in picture.parts]
    marks += ((each, None) for each in pointing if isinstance(each, Known))
    floor: Known | None = None
    for address, part in sorted(marks, key=lambda mark: height_of(mark[0]), reverse=True):
        gap = floor.distance_from(part.end if part else address) if floor else None
        if gap and gap.offset > 0 and not gap.scaled:
            yield "", str(gap.offset), "", "(no slot)", ""
        floor, names = address, pointing.get(part or address)
        arrow, spelling = f"<- {', '.join(names)}" if names else "", picture.flow.spelling(address)
        if part is None:
            yield spelling, "", "", "", arrow
        else:
            size = f"{part.size} * vscale" if part.is_scalable else str(part.size)
            yield spelling, size, part.slot.slot if part.slot else "", _contents(picture, part), arrow
    for slot in picture.unplaced:
        is_dynamic = slot.kind == "variable-sized"
        yield (
            "dynamic" if is_dynamic else "unknown",
            "" if is_dynamic else str(slot.size),
            slot.slot,
            slot.name,
            "",
        )


def _part_with(picture: FramePicture, address: Known) -> tuple[Part | None, int]:
    """With the address's offset in it."""
    for part in picture.parts:
        distance = address.distance_from(part.start)
        if distance and not distance.scaled and 0 <= distance.offset < (1 if part.is_scalable else part.size):
            return part, distance.offset
    return None, 0


def _contents(picture: FramePicture, part: Part) -> str:
    register = (part.slot and part.slot.callee_saved) or part.register
    words = f"saved ${register.name}" if part.kind == "save" and register else part.kind
    if part.register and part not in picture.filled:
        return f"{words} (not there now)"
    return f"{words} {part.slot.name}" if part.slot and part.slot.name else words
