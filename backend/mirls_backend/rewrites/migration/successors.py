"""Finds what a name became, by comparing the tables of two releases. Where in doubt, it finds nothing."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import lru_cache
from operator import attrgetter

from mirls_backend.tables import Opcode, Subtarget, set_bits
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

_NUMBERED_BY_TABLEGEN = lazy_pattern(r"anonymous_\d+")


class NameKind(NamedTuple):
    names: Callable[[Subtarget], Collection[str]]
    find: Callable[[Subtarget, str], object]
    meaning: Callable[[Subtarget, str], Hashable] | None = None
    """All that a rename leaves as it is. None for a kind whose renames cannot be told."""
    is_identity: Callable[[Subtarget, str], object] = lambda tables, name: True
    """Whether the meaning says enough of this name to recognise it under an unrelated one."""


def _opcode_meaning(tables: Subtarget, name: str) -> Hashable:
    opcode = tables.opcode(name)
    assert opcode
    operands = tuple((o.register_class and o.register_class.name, o.tied_to) for o in opcode.operands)
    effects = opcode.may_load, opcode.may_store, opcode.is_call, opcode.is_terminator, opcode.is_pseudo
    return (
        opcode.mnemonic.strip(),
        opcode.num_defs,
        operands,
        effects,
        tuple(r.name for r in opcode.implicit_defs),
    )


def _has_mnemonic(tables: Subtarget, name: str) -> bool:
    opcode = tables.opcode(name)
    return bool(opcode and opcode.mnemonic and not opcode.is_pseudo)


def _register_names(tables: Subtarget, registers: int) -> frozenset[str]:
    return frozenset(tables.register_at(number).name for number in set_bits(registers) if number)


def _class_meaning(tables: Subtarget, name: str) -> Hashable:
    found = tables.register_class(name)
    assert found
    return _register_names(tables, found.members), found.size_bits, found.is_allocatable


def _mask_meaning(tables: Subtarget, name: str) -> Hashable:
    found = tables.register_mask(name)
    assert found
    return _register_names(tables, found.preserved)


def _register_meaning(tables: Subtarget, name: str) -> Hashable:
    found = tables.register(name)
    assert found
    return found.encoding, found.dwarf_number, frozenset(part.name for part in found.subregisters.values())


def _index_meaning(tables: Subtarget, name: str) -> Hashable:
    return frozenset(_parts_by_index(tables)[name])


@lru_cache(maxsize=8)
def _parts_by_index(tables: Subtarget) -> dict[str, list[tuple[str, str]]]:
    parts = defaultdict(list)
    for whole in filter(None, map(tables.register, tables.register_names)):
        for index, part in whole.subregisters.items():
            parts[index].append((whole.name, part.name))
    return parts


OPCODE = NameKind(attrgetter("opcode_names"), lambda t, name: t.opcode(name), _opcode_meaning, _has_mnemonic)
CLASS = NameKind(attrgetter("register_class_names"), lambda t, name: t.register_class(name), _class_meaning)
MASK = NameKind(attrgetter("register_mask_names"), lambda t, name: t.register_mask(name), _mask_meaning)
REGISTER = NameKind(
    attrgetter("register_names"), lambda t, name: t.register(name), _register_meaning, lambda t, name: False
)
SUBREGISTER_INDEX = NameKind(
    attrgetter("subregister_index_names"),
    lambda t, name: t.subregister_index(name),
    _index_meaning,
    _index_meaning,
)
INTRINSIC = NameKind(attrgetter("intrinsic_names"), lambda t, name: t.intrinsic(name))


@lru_cache(maxsize=64)
def renames(kind: NameKind, old: Subtarget, new: Subtarget) -> dict[str, str]:
    """A name that went is paired with one that came and means the same, if neither has a rival."""
    if kind.meaning is None:
        return {}
    old_names, new_names = set(kind.names(old)), set(kind.names(new))
    gone: dict[Hashable, list[str]] = defaultdict(list)
    come: dict[Hashable, list[str]] = defaultdict(list)
    for name in old_names - new_names:
        gone[kind.meaning(old, name)].append(name)
    for name in new_names - old_names if gone else ():
        come[kind.meaning(new, name)].append(name)
    pairs = {}
    for meaning, names in gone.items():
        successors = come[meaning]
        if len(names) == len(successors) == 1 and kind.is_identity(old, names[0]):
            pairs[names[0]] = successors[0]
            continue
        heirs = defaultdict(list)
        for successor in successors:
            heirs[_respelling(successor, names)].append(successor)
        for name in names:
            if heirs[name] == [_respelling(name, successors)]:
                pairs[name] = heirs[name][0]
    if kind is OPCODE:
        left, unclaimed = old_names - new_names - pairs.keys(), new_names - old_names - {*pairs.values()}
        before, after = _by_assembly(old, left), _by_assembly(new, unclaimed if left else ())
        pairs |= {name: after[assembly] for assembly, name in before.items() if assembly in after}
    return pairs


def _by_assembly(tables: Subtarget, names: Iterable[str]) -> dict[Hashable, str]:
    """Those that alone have their syntax. It is the same instruction even if its effects were corrected."""
    found: dict[Hashable, list[str]] = defaultdict(list)
    for opcode in filter(None, map(tables.opcode, names)):
        if not opcode.is_pseudo and (syntax := tables.assembly_syntax(opcode)):
            places = tuple((each.register_class is None, each.tied_to) for each in opcode.operands)
            found[syntax, opcode.num_defs, places, register_sizes(opcode)].append(opcode.name)
    return {assembly: own[0] for assembly, own in found.items() if len(own) == 1}


def register_sizes(opcode: Opcode) -> tuple[int, ...]:
    return tuple(each.register_class.size_bits for each in opcode.operands if each.register_class)


def _respelling(name: str, others: Iterable[str]) -> str | None:
    """The one name that differs least from `name`, by letters that are only added, only dropped or moved."""
    by_distance = defaultdict(list)
    own = _letters(name)
    for other in others:
        short, long = sorted((own, _letters(other)), key=len)
        rest = iter(long)
        if all(letter in rest for letter in short) or _is_shuffle(short, long):
            by_distance[len(long) - len(short), short != long].append(other)
    nearest = by_distance[min(by_distance)] if by_distance else []
    return nearest[0] if len(nearest) == 1 else None


def _is_shuffle(first: str, second: str) -> bool:
    """Digits must stay in order: 132 and 213 are different operations."""
    return sorted(first) == sorted(second) and re.findall(r"\d+", first) == re.findall(r"\d+", second)


def _letters(name: str) -> str:
    return _NUMBERED_BY_TABLEGEN.sub("", name).lower().replace("_", "")
