"""The order of a function's virtual registers, and the entries of `registers:` that it takes.

llc numbers registers as it meets them, whatever is written, and passes break ties by those numbers. So it
is their order that has to survive, and only `registers:` can state one that differs from the body's.
"""

from collections.abc import Iterable
from typing import NamedTuple

from mirls_backend.model import Instruction
from mirls_backend.readers.body.literals import number
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.mentioned import mentions_in
from mirls_backend.source.map import SourceMap
from mirls_grammar.text import Span
from mirls_grammar.yaml import Mapping, Node, Scalar, Sequence

_MOST_NEW = 200
_Entries = dict[str, list[str]]
"""By its register, all the registers that an entry names, that one first."""


class RegisterOrder(NamedTuple):
    before: dict[str, int]
    after: dict[str, int]
    listed: set[str]
    """The registers that stay in `registers:`."""

    @property
    def printed_otherwise(self) -> set[str]:
        """The registers, as llc printed them, that it will print with another number or not at all."""
        moved = {f"%{old}" for name, old in self.before.items() if self.after.get(name) != old}
        # A pass's new registers come after them all.
        count = len(self.before)
        return moved | {f"%{new}" for new in range(count, count + _MOST_NEW) if count != len(self.after)}


def register_order(source: SourceMap, kept: Kept) -> RegisterOrder:
    function = source.function
    nodes = _entry_nodes(source)
    entries = {name: [name, *_registers_in(source, node.span)] for name, node in nodes.items()}
    on_entry = [virtual for _, virtual in function.header.live_ins if virtual]
    in_instructions = _registers_of(function.instructions())
    staying = _registers_of(each for each in function.instructions() if not kept.drops(each))
    places = _places([*on_entry, *staying])
    in_header = {
        name
        for key, value in source.header.entries
        if key.value != "body"
        for name in _registers_in(source, value.span)
    }
    # A flag may tell a pass that the function has such registers at all.
    wanted = {*places, *in_header, *(name for name, node in nodes.items() if _has_flags(node))}
    used = {name: named for name, named in entries.items() if name in wanted}
    # The body states the class of any register that an instruction has.
    classed = places.keys() & in_instructions
    listed = {name for name in used if name not in classed or _says_more_than_class(nodes[name])}
    if kept.registers:
        listed |= entries.keys() - used.keys()
    if kept.ir or kept.registers:
        listed |= _needed_for_order(entries if kept.registers else used, listed, places)
    after = _order({name: named for name, named in entries.items() if name in listed}, places)
    return RegisterOrder(_order(entries, [*on_entry, *in_instructions]), after, listed)


def entry_name(entry: Node) -> str:
    """The register that an entry of `registers:` is for."""
    written = entry.get("id") if isinstance(entry, Mapping) else None
    return f"%{number(written.value)}" if isinstance(written, Scalar) and written.value.isdecimal() else ""


def _entry_nodes(source: SourceMap) -> dict[str, Mapping]:
    listed = source.header.get("registers")
    entries = listed.items if isinstance(listed, Sequence) else []
    return {entry_name(entry): entry for entry in entries if isinstance(entry, Mapping)}


def _registers_of(instructions: Iterable[Instruction]) -> list[str]:
    return [operand.text for each in instructions for _, operand in each.operation.virtuals]


def _registers_in(source: SourceMap, span: Span) -> list[str]:
    named = (each for each in mentions_in(source, span) if each.access != "declaration")
    return [str(each.symbol) for each in named if each.symbol.kind == "%"]


def _places(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(dict.fromkeys(names))}


def _order(entries: _Entries, in_body: Iterable[str]) -> dict[str, int]:
    return _places([*(name for named in entries.values() for name in named), *in_body])


def _needed_for_order(entries: _Entries, listed: set[str], in_body: dict[str, int]) -> set[str]:
    """All but the last entries, which the body has in the same order."""
    order = list(_order(entries, in_body))
    end, following = len(order), len(in_body)
    while end and order[end - 1] not in listed and in_body.get(order[end - 1], following) < following:
        end -= 1
        following = in_body[order[end]]
    return entries.keys() & order[:end]


def _has_flags(entry: Mapping) -> bool:
    return isinstance(flags := entry.get("flags"), Sequence) and bool(flags.items)


def _says_more_than_class(entry: Mapping) -> bool:
    return any(
        value.value if isinstance(value, Scalar) else isinstance(value, Sequence) and value.items
        for key, value in entry.entries
        if key.value not in ("id", "class")
    )
