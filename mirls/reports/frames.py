"""What `mirls frame` prints."""

from collections.abc import Iterator

from mirls.terminal import printable
from mirls_backend.ide.frame_bands import Band, bands_of, notes_of
from mirls_backend.ide.frame_picture import FramePicture

_HEADINGS = ("Address", "Size", "Slot", "Holds", "")


def as_text(picture: FramePicture, heading: str) -> str:
    lines = [heading, "", *(f"  {line}" for line in table_of(bands_of(picture)))]
    if notes := [f"  {note}" for note in notes_of(picture)]:
        lines += ["", *notes]
    return "".join(f"{printable(line)}\n" for line in lines)


def table_of(bands: list[Band]) -> Iterator[str]:
    """The headings, and then a line for each band."""
    rows = [_HEADINGS, *map(_cells, bands)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for address, size, *rest in rows:
        cells = (address.ljust(widths[0]), size.rjust(widths[1]), *map(str.ljust, rest, widths[2:]))
        yield "  ".join(cells).rstrip()


def _cells(band: Band) -> tuple[str, str, str, str, str]:
    names = [f"${register.name}{f' (+{offset})' if offset else ''}" for register, offset in band.pointers]
    arrow = f"<- {', '.join(names)}" if names else ""
    return band.address, band.size_in_words, band.slot.slot if band.slot else "", band.holds, arrow
