"""Features and CPUs, and the predicates and hardware modes that ask about them."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from typing import Any

from mirls_backend.tables.model import set_bits
from mirls_backend.tables.registers import bit_set

from .records import Dag, Record, Records

Clause = frozenset[str]
"""It holds if one of these does. Each is a feature's name after `+` or `-`."""
_GETTER = re.compile(r"(!?)\s*\w+(?:->|\.)(\w+)(?:\(\))?")


class Processors:
    """Sets of features are bit sets over their places in `names`."""

    def __init__(self, records: Records) -> None:
        self._records = records
        features = [record for record in records.of("SubtargetFeature") if record.text("Name")]
        self._name_of = {record.name: record.text("Name") for record in features}
        self.names = sorted(set(self._name_of.values()))
        self.places = {name: place for place, name in enumerate(self.names)}
        self._direct = {
            self.places[each.text("Name")]: self._bits(each.names("Implies")) for each in features
        }
        self._by_getter = {
            each.text("FieldName").lower(): each.text("Name")
            for each in features
            if each.text("Value") == "true"
        }
        processors = {record.text("Name"): record for record in records.of("Processor")}
        for alias in records.of("ProcessorAlias"):
            if alias.text("Alias") in processors:
                processors[alias.text("Name")] = processors[alias.text("Alias")]
        self.cpus = {
            name: self.closure(self._bits([*record.names("Features"), *record.names("TuneFeatures")]))
            for name, record in sorted(processors.items())
        }
        self._needs = cache(self._needs_of)

    def _bits(self, records: Iterable[str]) -> int:
        return sum({1 << self.places[self._name_of[name]] for name in records if name in self._name_of})

    def closure(self, bits: int) -> int:
        pending = list(set_bits(bits))
        while pending:
            further = self._direct[pending.pop()] & ~bits
            bits |= further
            pending += set_bits(further)
        return bits

    def section(self) -> dict[str, Any]:
        """What TableGen has of the section `features`."""
        implied = [self.closure(1 << place) for place in range(len(self.names))]
        return {"names": self.names, "implied": implied, "cpus": self.cpus}

    def _dag_clauses(self, dag: Dag, sign: str = "+") -> list[Clause] | None:
        if dag.head in self._name_of:
            return [frozenset([sign + self._name_of[dag.head]])]
        if dag.head == "not":
            return self._dag_clauses(dag.arguments[0], "-" if sign == "+" else "+")
        parts = [self._dag_clauses(each, sign) for each in dag.arguments]
        known = [part for part in parts if part is not None]
        if dag.head not in ("all_of", "any_of") or len(known) < len(parts):
            return None
        if (dag.head == "all_of") == (sign == "+"):
            return [clause for part in known for clause in part]
        return [frozenset().union(*chosen) for chosen in product(*known)]

    def _predicate_clauses(self, predicate: Record, reads_code: bool) -> list[Clause] | None:
        """None if only C++ can tell. With `reads_code`, that may ask for the fields that features set."""
        if predicate.number("AssemblerMatcherPredicate"):
            return self._dag_clauses(predicate.dag("AssemblerCondDag"))
        clauses = []
        for term in predicate.text("CondString").split("&&"):
            getter = _GETTER.fullmatch(term.strip())
            if not (reads_code and getter and getter[2].lower() in self._by_getter):
                return None
            clauses.append(frozenset([("-" if getter[1] else "+") + self._by_getter[getter[2].lower()]]))
        return clauses

    def needs(self, instruction: Record, *, reads_code: bool) -> str:
        """As in the section `required_features`."""
        return self._needs(tuple(self._records.listed(instruction, "Predicates")), reads_code)

    def _needs_of(self, predicates: tuple[Record, ...], reads_code: bool) -> str:
        clauses = {
            clause for each in predicates for clause in self._predicate_clauses(each, reads_code) or ()
        }
        kept = [
            self._least([name[1:] for name in clause])
            for clause in clauses
            if all(name[0] == "+" for name in clause) and not any(other < clause for other in clauses)
        ]
        return " ".join(sorted(map("|".join, kept), key=lambda need: ("|" in need, need)))

    def _least(self, choices: list[str]) -> list[str]:
        """Less those that imply another. AArch64's `all`, which is for the disassembler, meets every need."""
        bits = bit_set(self.places[name] for name in choices)
        least = [name for name in choices if (self.closure(1 << self.places[name]) & bits).bit_count() == 1]
        return sorted(set(least) - {"all"} or choices)

    def _mode_clauses(self, mode: str) -> list[Clause] | None:
        record = self._records.by_name[mode]
        if features := record.text("Features"):  # Until LLVM 21.
            return [frozenset([name]) for name in features.split(",")]
        parts = [self._predicate_clauses(each, True) for each in self._records.listed(record, "Predicates")]
        return None if None in parts or not parts else [clause for part in parts for clause in part or ()]

    def mode_tree(self, values: Mapping[str, Any]) -> Any:
        """A decision tree that gives the name of a hardware mode; None if only C++ can tell.

        `values` has something for each mode, the default first. A mode that changes nothing is passed over.
        """
        default, *others = values
        tree: Any = default
        for mode in reversed([mode for mode in others if values[mode] != values[default]]):
            clauses = self._mode_clauses(mode)
            if clauses is None:
                return None
            met: Any = mode
            for clause in clauses:
                tested = tree
                for name in sorted(clause):
                    tested = [name[1:], met, tested] if name[0] == "+" else [name[1:], tested, met]
                met = tested
            tree = met
        return tree


def with_leaves(tree: Any, replace: Any) -> Any:
    """A decision tree with each leaf replaced by the leaf or tree that `replace` gives for it."""
    if type(tree) is not list:
        return replace(tree)
    present, absent = (with_leaves(branch, replace) for branch in tree[1:])
    return present if present == absent else [tree[0], present, absent]
