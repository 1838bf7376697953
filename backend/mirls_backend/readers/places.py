"""Where a reader found the parts of a function, and findings about text."""

from collections.abc import Iterator, Mapping, Sequence

from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Finding, Related
from mirls_backend.model.place import Place
from mirls_grammar import yaml
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

NOWHERE = Span(0, 0)


class BlockLines(NamedTuple):
    """The offset of each line's first word from that of the block's label."""

    instructions: Sequence[int]
    successors: Sequence[int]
    live_ins: Sequence[int]


class Declarations(Mapping[str, Span]):
    """Where the header first names each slot, constant, jump table, virtual register and `!N`.

    Large functions declare thousands, so a span is made only when it is asked for.
    """

    def __init__(self, offsets: Mapping[str, tuple[int, int]], distance: int) -> None:
        self._offsets = offsets
        self._distance = distance

    def __getitem__(self, name: str) -> Span:
        return Span(*self._offsets[name]).shifted(self._distance)

    def __iter__(self) -> Iterator[str]:
        return iter(self._offsets)

    def __len__(self) -> int:
        return len(self._offsets)


class Places(NamedTuple):
    header: yaml.Mapping
    name: Span
    body: Span
    declarations: Declarations
    starts: Sequence[int]
    """Of each block."""
    blocks: Sequence[BlockLines]


def span_in(place: Place) -> Span:
    """For a place that a reader is known to have given as a span."""
    assert isinstance(place, Span)
    return place


def shifted(finding: Finding, distance: int) -> Finding:
    """From a line or a block to what holds it. Places in the model have no need to move."""

    def moved(place: Place) -> Place:
        return place.shifted(distance) if isinstance(place, Span) else place

    fixes = []
    for fix in finding.fixes:
        changes = (Replace(moved(c.place), c.new) if isinstance(c, Replace) else c for c in fix.changes)
        fixes.append(fix._replace(changes=tuple(changes)))
    related = tuple(Related(moved(place), message) for place, message in finding.related)
    return finding._replace(place=moved(finding.place), related=related, fixes=tuple(fixes))
