"""Sorts the lines of one listing into its parts. Like all parsing here, it never fails."""

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.listing.lines import COLOUR, ENDING, HEADING, LABEL, Line, lines_of
from mirls_grammar.named_tuple import NamedTuple

_SLOT = lazy_pattern(
    r"fi#(-?\d{1,9}): (?:id=(\d{1,3}) )?(?:dead|(?:size=(\d{1,20})|variable sized), align=(\d{1,20})"
    r"(?:, fixed)?(?:, at location \[SP([-+]\d{1,20})?\])?)"
)
_CONSTANT = lazy_pattern(r"cp#(\d{1,9}): (.*), align=(\d{1,20})$")
_INSTRUCTION = lazy_pattern(
    r"(?:[a-z-]+ )*[%$].* = |successors:|liveins:|[;}]"
    r"|(?:[a-z-]+ )*\w*[A-Z]\w*(?:$| (?:[-%$@&<\d]|[a-z-]+ [%$]))"
)


class Slot(NamedTuple):
    line: Line
    number: int
    """Below 0 for a fixed one."""
    stack_id: int
    size: int
    """0 if it is variable."""
    alignment: int
    """0 if it is dead."""
    location: int | None


class Constant(NamedTuple):
    line: Line
    number: int
    value: str
    """Without its type."""
    alignment: int


class ListedBlock(NamedTuple):
    label: Line
    lines: list[Line]


class Listing(NamedTuple):
    heading: Line | None
    properties: frozenset[str]
    slots: list[Slot]
    jump_tables: list[Line]
    constants: list[Constant]
    live_ins: Line | None
    points: dict[str, list[str]]
    """The blocks of the `save` and `restore` points."""
    blocks: list[ListedBlock]

    def body(self) -> list[Line]:
        return [line for block in self.blocks for line in (block.label, *block.lines)]

    def slot_names(self) -> dict[Slot, str]:
        """As instructions spell them."""
        fixed_count = -min([0, *(slot.number for slot in self.slots)])
        return {
            slot: f"%stack.{slot.number}" if slot.number >= 0 else f"%fixed-stack.{slot.number + fixed_count}"
            for slot in self.slots
        }


def parse_listing(text: str, margin: str = "", *, is_whole: bool = True) -> Listing:
    lines = lines_of(text, margin)
    first = next((place for place, line in enumerate(lines) if LABEL.match(line.text)), len(lines))
    head = [line._replace(text=COLOUR.sub("", line.text)) for line in lines[:first]]
    heading = next((line for line in head if HEADING in line.text), None)
    return Listing(
        heading,
        frozenset(heading.text.rpartition(":")[2].replace(",", " ").split() if heading else ()),
        [slot for line in head if (slot := _slot(line))],
        [line for line in head if line.text.startswith("%jump-table.")],
        [
            Constant(line, int(found[1]), found[2], int(found[3]))
            for line in head
            if (found := _CONSTANT.match(line.text))
        ],
        next((line for line in head if line.text.startswith("Function Live Ins:")), None),
        _points(head),
        _blocks(lines[first:], is_whole),
    )


def _slot(line: Line) -> Slot | None:
    found = _SLOT.match(line.text)
    if found is None:
        return None
    number, stack_id, size, alignment, location = (int(part or 0) for part in found.groups())
    return Slot(line, number, stack_id, size, alignment, location if "[SP" in line.text else None)


def _points(head: list[Line]) -> dict[str, list[str]]:
    points: dict[str, list[str]] = {}
    kind = ""
    for line in head:
        if line.text in ("save points:", "restore points:"):
            kind = line.text.split()[0]
        elif kind and line.text.startswith("%bb."):
            points.setdefault(kind, []).append(line.text.split()[0])
    return points


def _blocks(lines: list[Line], is_whole: bool) -> list[ListedBlock]:
    """Other output may come between the lines. Where the last line is missing, such output ends them."""
    blocks: list[ListedBlock] = []
    has_indentation = len(lines) > 1 and any(line.is_indented for line in lines[1:4])
    for line in lines:
        if line.text.startswith(ENDING):
            break
        if line.text.startswith("bb.") and LABEL.match(line.text):
            blocks.append(ListedBlock(line, []))
        elif line.text.startswith(";"):
            continue
        elif (line.is_indented and has_indentation) or _INSTRUCTION.match(line.text):
            blocks[-1].lines.append(line)
        elif not is_whole:
            break
    return blocks
