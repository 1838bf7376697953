"""The flags that patterns imply, for when TableGen cannot infer them."""

import re
from collections import defaultdict
from collections.abc import Iterable

from .instructions import Instruction
from .records import Records

_IMPLIED = {"SDNPMayLoad": "may_load", "SDNPMayStore": "may_store", "SDNPSideEffect": "has_side_effects"}
_OPERATOR = re.compile(r"\((\w+)")


class Patterns:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._of_node: dict[str, set[str]] = {}
        self._selecting: dict[str, list[str]] = defaultdict(list)
        """For an opcode, the operators of the patterns that give it alone."""
        for pattern in records.of("Pattern"):
            results = _OPERATOR.findall(pattern.raw("ResultInstrs"))
            opcodes = [name for name in results if "Instruction" in self._classes(name)]
            if len(opcodes) == 1:
                self._selecting[opcodes[0]] += _OPERATOR.findall(pattern.raw("PatternToMatch"))

    def _classes(self, name: str) -> frozenset[str]:
        return self._records.by_name[name].classes if name in self._records.by_name else frozenset()

    def flags(self, instruction: Instruction) -> set[str]:
        """With no pattern at all, it may do anything."""
        nodes = _OPERATOR.findall(instruction.record.raw("Pattern")) or self._selecting.get(instruction.name)
        return self._of_nodes(nodes) if nodes else {"has_side_effects"}

    def _of_nodes(self, names: Iterable[str]) -> set[str]:
        for name in (names := set(names)) - self._of_node.keys():
            self._of_node[name] = self._implied_by(name)
        return {flag for name in names for flag in self._of_node[name]}

    def _implied_by(self, name: str) -> set[str]:
        if name not in self._records.by_name:
            return set()
        record = self._records.by_name[name]
        if "Intrinsic" in record.classes:
            properties = record.names("IntrProperties")
            ruled_out = {"may_load": "IntrWriteMem", "may_store": "IntrReadMem"}
            return {flag for flag, other in ruled_out.items() if {other, "IntrNoMem"}.isdisjoint(properties)}
        own = {_IMPLIED[each] for each in record.names("Properties") if each in _IMPLIED}
        return own | self._of_nodes(_OPERATOR.findall(record.raw("Fragments")))
