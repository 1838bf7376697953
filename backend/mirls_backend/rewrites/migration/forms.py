"""How the explicit operands of an opcode in one LLVM become those in another."""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from mirls_backend.facets.history import History
from mirls_backend.rewrites.migration.releases import Lineage
from mirls_backend.rewrites.migration.successors import OPCODE, renames
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.tables.opcode import OperandInfo

_MOST_GUESSES = 500


class Form(NamedTuple):
    tables: Subtarget
    opcode: Opcode

    @property
    def names(self) -> list[str]:
        """Empty unless every operand has one."""
        named = self.tables.named_operands(self.opcode)
        return [*named] if len(named) == len(self.opcode.operands) else []

    @property
    def inputs(self) -> range:
        return range(self.opcode.num_defs, len(self.opcode.operands))


class TiedInput(NamedTuple):
    """The result's register, whose earlier value the old code cannot mind."""

    result: int


class FormChange(NamedTuple):
    sources: tuple[int | str | TiedInput, ...]
    """For each new operand: the index of the old one, or its value."""
    dropped: dict[int, str | None]
    """The old operands that are gone, each with the value that it must have had, or None for any."""


def older_forms(lineage: Lineage, opcode: Opcode) -> Iterator[Form]:
    """The newest first."""
    for release in reversed(lineage.older):
        old = release.opcode(opcode.name)
        if old is None and release is lineage.origin:
            renamed = renames(OPCODE, release, lineage.own).items()
            old = next((release.opcode(then) for then, now in renamed if now == opcode.name), None)
        if old:
            yield Form(release, old)


def form_change(old: Form, new: Form, history: History) -> FormChange | None:
    """None unless every operand's fate is certain."""
    if old.opcode.num_defs != new.opcode.num_defs or old.opcode.is_variadic != new.opcode.is_variadic:
        return None
    if new.opcode.name == "SUBREG_TO_REG" and len(old.opcode.operands) == len(new.opcode.operands) + 1:
        # It began with the value of the bits outside the subregister, which nothing read.
        return FormChange((0, 2, 3), {1: None})
    gained = _values(new, old, history)
    lost = {
        index: value if isinstance(value, str) else None
        for index, value in _values(old, new, history).items()
    } | _unprinted(old)
    return _by_name(old, new, gained, lost) or _by_position(old, new, gained, lost)


def _values(form: Form, other: Form, history: History) -> dict[int, str | TiedInput]:
    """Of the operands that the other form could do without."""
    ties = {operand.tied_to for operand in other.opcode.operands}
    values: dict[int, str | TiedInput] = {}
    for index in form.inputs:
        tied_to = form.opcode.operands[index].tied_to
        if tied_to is not None and tied_to not in ties:
            values[index] = TiedInput(tied_to)
        elif (value := history.neutral_value(form.tables, form.opcode, index)) is not None:
            values[index] = value
    return values


def _unprinted(form: Form) -> dict[int, str | None]:
    """A zero that assembly did not even show is taken to have asked for nothing."""
    syntax = form.tables.assembly_syntax(form.opcode)
    return {
        index: "0"
        for index in form.inputs
        if syntax
        and f"{{{index}}}" not in syntax
        and not is_register(form.opcode.operands[index])
        and form.tables.operand_default(form.opcode, index) is None
    }


def _by_name(
    old: Form, new: Form, gained: dict[int, str | TiedInput], lost: dict[int, str | None]
) -> FormChange | None:
    before, after = old.names, new.names
    results = range(new.opcode.num_defs)
    if not (before and after) or any(before[index] != after[index] for index in results):
        return None
    come = [index for index, name in enumerate(after) if name not in before]
    gone = [index for index, name in enumerate(before) if name not in after]
    if not (gained.keys() >= set(come) and lost.keys() >= set(gone)):
        return None
    sources = (gained[index] if index in come else before.index(name) for index, name in enumerate(after))
    change = FormChange(tuple(sources), {index: lost[index] for index in gone})
    return change if _keeps_kinds(old, new, change) else None


def _by_position(
    old: Form, new: Form, gained: dict[int, str | TiedInput], lost: dict[int, str | None]
) -> FormChange | None:
    """The others keep their order, and there must be one way only to choose those that came or went."""
    before, after = range(len(old.opcode.operands)), range(len(new.opcode.operands))
    changes = []
    if len(after) > len(before):
        for come in islice(combinations(gained, len(after) - len(before)), _MOST_GUESSES):
            kept = iter(before)
            changes.append(FormChange(tuple(gained[i] if i in come else next(kept) for i in after), {}))
    elif len(after) < len(before):
        for gone in islice(combinations(lost, len(before) - len(after)), _MOST_GUESSES):
            changes.append(FormChange(tuple(i for i in before if i not in gone), {i: lost[i] for i in gone}))
    fitting = [each for each in changes if _keeps_kinds(old, new, each) and _keeps_names(old, new, each)]
    return fitting[0] if len(fitting) == 1 else None


def _keeps_kinds(old: Form, new: Form, change: FormChange) -> bool:
    return all(
        is_register(old.opcode.operands[source]) == is_register(operand)
        for source, operand in zip(change.sources, new.opcode.operands, strict=True)
        if isinstance(source, int)
    )


def _keeps_names(old: Form, new: Form, change: FormChange) -> bool:
    """An operand whose name both forms know must not turn into another."""
    before, after = old.tables.named_operands(old.opcode), new.tables.named_operands(new.opcode)
    return all(change.sources[index] == before[name] for name, index in after.items() if name in before)


def is_register(operand: OperandInfo) -> bool:
    return operand.register_class is not None or operand.kind == "register"
