"""What only probes can find, taken from an older release's tables for the opcodes that have not changed."""

from collections import Counter
from typing import Any

from ...storage import SUFFIX, TableFile
from ...table_set import TableSet
from ..toolchain import Facts


class Carried:
    def __init__(self, older: TableSet, target: str, facts: Facts) -> None:
        self._tables = TableFile(older.folder / (target + SUFFIX))
        self._features = {name for name, _ in facts["features"]}
        subtarget = older.default_subtarget(target)
        # By new number: the old opcode, and each operand's old and new type.
        self._alike = {}
        self._renamed = set()
        for number, (name, num_defs, operands, *_, mnemonic) in enumerate(facts["opcodes"]):
            old = subtarget.opcode(name)
            if (
                old
                and old.num_defs == num_defs
                and [o.tied_to for o in old.operands] == [o[3] for o in operands]
            ):
                self._alike[number] = (
                    old,
                    [(a.type, b[0]) for a, b in zip(old.operands, operands, strict=True)],
                )
                if old.mnemonic != mnemonic.partition("(")[0]:
                    self._renamed.add(number)
        # A target numbers its operand types anew in each release. Most operands keep theirs.
        changes = Counter(pair for _, types in self._alike.values() for pair in types)
        self._new_types: dict[int, int] = dict(pair for pair, _ in reversed(changes.most_common()))

    def _rows(self, section: str) -> Facts:
        if section not in self._tables:
            return {}
        rows = ((number, self._tables.row(section, old.number)) for number, (old, _) in self._alike.items())
        return {number: row for number, row in rows if row}

    def syntax(self) -> Facts:
        return {number: row for number, row in self._rows("syntax").items() if number not in self._renamed}

    def required_features(self) -> Facts:
        return {
            number: " ".join(need for need in row.split() if self._features.issuperset(need.split("|")))
            or None
            for number, row in self._rows("required_features").items()
        }

    def immediate_ranges(self, arch: str) -> Facts:
        def kept(number: int, row: dict[str, Any]) -> dict[str, Any]:
            types = self._alike[number][1]
            return {at: limits for at, limits in row.items() if self._keeps_type(*types[int(at)])}

        return {n: kept(n, row) or None for n, row in self._rows(f"immediate_ranges:{arch}").items()}

    def _keeps_type(self, old: int, new: int) -> bool:
        return self._new_types[old] == new
