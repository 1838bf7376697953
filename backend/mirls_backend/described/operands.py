"""The kinds of immediate, and an opcode's `operands`: `sum:gpr = left:gpr, right:simm12`."""

import re
from collections.abc import Collection, Mapping

from mirls_backend.facets.layouts import signed, unsigned
from mirls_backend.tables import ImmediateRange
from mirls_backend.toml.table import Table, unknown
from mirls_grammar.named_tuple import NamedTuple

LABEL = "label"
_ANY = "imm"
_FIELD = re.compile(r"([su])imm([1-9][0-9]?)", re.ASCII)
_OPERAND = re.compile(r"([A-Za-z_]\w*)(?:\s*:\s*(\w+))?(\?)?", re.ASCII)


class Values(NamedTuple):
    allowed: ImmediateRange | None = None
    meanings: Mapping[int, str] = {}


class DescribedOperand(NamedTuple):
    role: str
    kind: str = ""
    """A register class, a kind of immediate or `label`; empty where the tables say."""
    values: Values = Values()
    may_be_absent: bool | None = None
    is_result: bool = False


def is_built_in(kind: str) -> bool:
    return kind in (LABEL, _ANY) or _FIELD.fullmatch(kind) is not None


class Kinds:
    """What may follow a role."""

    def __init__(self, file: Table, classes: Collection[str]) -> None:
        self.classes = classes
        self._immediates = {_ANY: Values(), LABEL: Values()}
        table = file.table("immediates")
        for name in table.keys(r"[A-Za-z_]\w*", "letters and digits"):
            if is_built_in(name) or name in classes:
                raise table.error(name, f"`{name}` is {'a class' if name in classes else 'built in'}")
            self._immediates[name] = _read_values(table.table(name))

    def operands(self, entry: Table, *, needs_kinds: bool) -> tuple[DescribedOperand, ...]:
        results, _, inputs = entry.get("operands", str, "").rpartition("=")
        operands = tuple(
            self._operand(entry, text.strip(), needs_kinds)._replace(is_result=part is results)
            for part in (results, f" {inputs}")
            for text in part.split(",")
            if part.strip()
        )
        roles = [operand.role for operand in operands]
        for operand in operands:
            if roles.count(operand.role) > 1:
                raise entry.error("operands", f"two operands have the role `{operand.role}`")
            if operand.is_result and operand.kind and operand.kind not in self.classes:
                raise entry.error("operands", f"`{operand.role}` is a result, so it needs a register class")
        return operands

    def _operand(self, entry: Table, text: str, needs_kind: bool) -> DescribedOperand:
        found = _OPERAND.fullmatch(text)
        if found is None or (needs_kind and not found[2]):
            raise entry.error("operands", f"expected `role:kind`, such as `base:gpr`, but found `{text}`")
        role, kind, mark = found.groups("")
        if not kind or kind in self.classes:
            return DescribedOperand(role, kind, may_be_absent=bool(mark) if mark or needs_kind else None)
        if mark:
            raise entry.error("operands", f"`{role}` is no register, so it cannot be `$noreg`")
        if field := _FIELD.fullmatch(kind):
            return DescribedOperand(
                role, kind, Values((signed if field[1] == "s" else unsigned)(int(field[2])))
            )
        if kind not in self._immediates:
            widths = [f"{sign}imm{bits}" for sign in "su" for bits in re.findall(r"\d+", kind)]
            known = [*self.classes, *self._immediates, *widths]
            raise entry.error("operands", unknown("class or kind of immediate", kind, known))
        return DescribedOperand(role, kind, self._immediates[kind])


def _read_values(entry: Table) -> Values:
    entry.allow("min", "max", "step", "meanings")
    least, most, step = entry.get("min", int), entry.get("max", int), entry.number("step", 1 << 64, 1)
    if most < least or (most - least) % step:
        raise entry.error("max", f"{most} is not reached from {least} in steps of {step}")
    table = entry.table("meanings")
    meanings = {int(key): table.get(key, str) for key in table.keys(r"-?[0-9]{1,20}", "an integer")}
    for value in meanings:
        if not least <= value <= most or (value - least) % step:
            raise table.error(str(value), "this value is not in the range")
    return Values(ImmediateRange(least, most, step, is_verified=False), meanings)
