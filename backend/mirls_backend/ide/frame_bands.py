"""A picture of a frame as bands from its top down: slots and saves, the gaps between them, and pointers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from mirls_backend.analyses.frame.slots import is_scalable
from mirls_backend.analyses.frame.values import Known, Origin
from mirls_backend.ide.frame_picture import FramePicture, Kind, Part, height_of, kind_of
from mirls_backend.model import Function, StackObject
from mirls_backend.tables import Register

Join = Literal["touching", "overlapping", "unknown"]


class Band(NamedTuple):
    kind: Kind | Literal["gap", "pointer"]
    """A `pointer` has no size. It marks an address that is in no part."""
    address: str = ""
    """Of its lowest byte, in words."""
    size: int = 0
    is_scalable: bool = False
    holds: str = ""
    slot: StackObject | None = None
    part: Part | None = None
    pointers: Sequence[tuple[Register, int]] = ()
    """Each with its offset in the band."""
    join: Join = "touching"
    """How it lies against the band above."""
    is_empty: bool = False
    """It is for a save, and does not hold that now."""
    is_below_stack: bool = False
    """It is yet to be allocated, has been given up, or is in a red zone."""

    @property
    def size_in_words(self) -> str:
        return f"{self.size} * vscale" if self.is_scalable else str(self.size or "")


def bands_of(picture: FramePicture) -> list[Band]:
    function, placed = picture.flow.function, [*_placed(picture)]
    dynamic = [slot for slot in picture.unplaced if slot.kind == "variable-sized"]
    others = [slot for slot in picture.unplaced if slot.kind != "variable-sized"]
    above = [band for origin, band in placed if origin is not Origin.DYNAMIC]
    below = [band for origin, band in placed if origin is Origin.DYNAMIC]
    return [*above, *loose_bands(function, dynamic), *below, *loose_bands(function, others, "unknown")]


def loose_bands(function: Function, slots: Iterable[StackObject], address: str = "") -> Iterator[Band]:
    """For slots whose places are not known."""
    for slot in slots:
        kind, is_dynamic = kind_of(function, slot), slot.kind == "variable-sized"
        where, size = ("dynamic", 0) if is_dynamic else (address, slot.size)
        holds = f"saved ${slot.callee_saved.name}" if slot.callee_saved else f"{kind} {slot.name}".rstrip()
        yield Band(kind, where, size, is_scalable(slot), holds, slot, join="unknown")


def notes_of(picture: FramePicture) -> Iterator[str]:
    if picture.changed:
        yield f"Callee-saved registers in use: {', '.join(f'${each.name}' for each in picture.changed)}"
    if picture.unwinding:
        yield f"The unwind directives have the CFA at {picture.unwinding}"


def _placed(picture: FramePicture) -> Iterator[tuple[Origin | None, Band]]:
    pointing: dict[Part | Known, list[tuple[Register, int]]] = {}
    for register, address in picture.pointers.items():
        part, offset = _part_with(picture, address)
        pointing.setdefault(part or address, []).append((register, offset))
    marks: list[tuple[Known, Part | None]] = [(part.start, part) for part in picture.parts]
    marks += ((each, None) for each in pointing if isinstance(each, Known))
    stack_pointer = picture.pointers.get(picture.flow.code.stack_pointer)
    floor: Known | None = None
    for address, part in sorted(marks, key=lambda mark: height_of(mark[0]), reverse=True):
        end = part.end if part else address
        gap = floor.distance_from(end) if floor else Known(None)
        is_below = stack_pointer is not None and height_of(end) <= height_of(stack_pointer)
        join: Join = "touching"
        if gap is None or (gap.offset and gap.scaled):
            join = "unknown"
        elif (size := gap.offset or gap.scaled) < 0:
            join = "overlapping"
        elif size:
            holds = "(dynamic)" if end.origin is Origin.DYNAMIC and end.offset >= 0 else "(no slot)"
            empty = Band("gap", "", size, gap.scaled != 0, holds)
            yield address.origin, empty._replace(is_below_stack=is_below and end != stack_pointer)
        band = _band_of(picture, part)._replace(is_below_stack=is_below) if part else Band("pointer")
        floor, spelling, pointers = address, picture.flow.spelling(address), pointing.get(part or address, ())
        yield address.origin, band._replace(address=spelling, pointers=pointers, join=join)


def _part_with(picture: FramePicture, address: Known) -> tuple[Part | None, int]:
    """With the address's offset in it."""
    for part in picture.parts:
        distance = address.distance_from(part.start)
        if distance and not distance.scaled and 0 <= distance.offset < (1 if part.is_scalable else part.size):
            return part, distance.offset
    return None, 0


def _band_of(picture: FramePicture, part: Part) -> Band:
    holds = part.holds
    is_empty = part.register is not None and part not in picture.filled
    if is_empty:
        holds += " (not there now)"
    elif part.slot and part.slot.name:
        holds += f" {part.slot.name}"
    return Band(part.kind, "", part.size, part.is_scalable, holds, part.slot, part, is_empty=is_empty)
