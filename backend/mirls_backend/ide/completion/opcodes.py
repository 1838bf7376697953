"""The opcodes that a typed word may mean, by their names or by their mnemonics in assembly."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from mirls_backend.facets.descriptions import Descriptions, Usage
from mirls_backend.facets.features import Features
from mirls_backend.ide.completion.items import Item
from mirls_backend.ide.hover.opcodes import summary_of
from mirls_backend.ide.operand_words import named_signature
from mirls_backend.model import Target
from mirls_backend.tables import Opcode

MOST_OPCODES = 100
_MOST_RANKED = 4000
"""One letter fits most of the names, and ranking has to decode each."""


def opcode_items(target: Target, typed: str, *, is_selected: bool = False) -> Iterator[tuple[Opcode, Item]]:
    """Those that this CPU has, and that are allowed at the function's stage."""
    descriptions = Descriptions.of(target)
    features = Features.of(target)
    is_checked = target.is_cpu_known and features.is_checked
    usable = (
        (opcode, mnemonic)
        for opcode, mnemonic in _ranked(target, typed)
        if not (is_checked and features.missing(opcode)) and not (is_selected and opcode.is_pre_isel)
    )
    for opcode, mnemonic in islice(usable, MOST_OPCODES):
        yield (
            opcode,
            Item(
                opcode.name,
                "opcode",
                named_signature(target, opcode),
                summary_of(target, opcode),
                alias="" if opcode.name.lower().startswith(typed.lower()) else mnemonic,
                note="" if opcode.is_target_independent else descriptions.form(opcode),
            ),
        )


def _ranked(target: Target, typed: str) -> list[tuple[Opcode, str]]:
    """Each with the mnemonic that it is found by, if any. What compilers write comes first."""
    tables, usage, wanted = target.tables, Descriptions.of(target).usage, typed.lower()
    # Assembly is written in lower case, and the index of mnemonics takes a moment to make.
    spelt = (
        [each for each in _by_mnemonic(target).items() if each[0].startswith(typed)]
        if typed.islower()
        else []
    )
    mnemonics = {name: mnemonic for mnemonic, names in sorted(spelt, reverse=True) for name in names}
    found = {name: "" for name in tables.opcode_names if wanted in name.lower()} | mnemonics

    def closeness(name: str) -> int:
        if name.lower() == wanted or (wanted and found[name] == wanted):
            return 0
        return 1 if found[name] or name.lower().startswith(wanted) else 2

    def rank(opcode: Opcode) -> tuple[bool, bool, int, Usage]:
        kind = Usage.COMPILED if opcode.is_target_independent else usage(opcode)
        return opcode.name != typed, kind == Usage.ASSEMBLED, closeness(opcode.name), kind

    names = sorted(found, key=lambda name: (closeness(name), len(name), name))[:_MOST_RANKED]
    return [
        (opcode, found[opcode.name]) for opcode in sorted(filter(None, map(tables.opcode, names)), key=rank)
    ]


@lru_cache(maxsize=8)
def _by_mnemonic(target: Target) -> dict[str, list[str]]:
    tables, descriptions = target.tables, Descriptions.of(target)
    names: dict[str, list[str]] = {}
    for opcode in filter(None, map(tables.opcode, descriptions.found_by_mnemonic())):
        for mnemonic in () if opcode.is_target_independent else descriptions.mnemonics(opcode):
            names.setdefault(mnemonic, []).append(opcode.name)
    return names
