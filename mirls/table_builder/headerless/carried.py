"""What only probes can find, taken from an older release's tables for the opcodes that have not changed."""

import re
from collections import Counter

from mirls.table_builder.toolchain import Facts
from mirls_backend.tables.opcode import Opcode
from mirls_backend.tables.storage import SUFFIX, TableFile, TableWriter
from mirls_backend.tables.table_set import TableSet

# By release, target and feature: the opcodes that its assembler accepts without that feature.
_FREED = {
    (23, "AArch64"): {
        "neon": r"(FCVT[AMNPZ][SU]|[SU]CVTF)(DH|DS|SD|SH|HD|HS)r",
        "d128": r"MRRS|MSRR|SYSPxt.*",
    },
    (23, "RISCV"): {
        "experimental-zicfiss": r"(C_)?SS(POPCHK|PUSH|RDP)",
        "zicbop": r"PREFETCH_.",
        "zbb": r"ZEXT_H_.*",
    },
}
# By release: features that its printer no longer asks for before it uses a name.
_NAMED_WITHOUT = {23: {"prfm-slc-target"}}


class Carried:
    def __init__(self, older: TableSet, version: int, target: str, facts: Facts) -> None:
        self._freed = _FREED.get((version, target), {})
        self._tables = TableFile(older.folder / (target + SUFFIX))
        self._features = {name for name, _ in facts["features"]}
        self._naming_features = self._features - _NAMED_WITHOUT.get(version, set())
        subtarget = older.default_subtarget(target)
        # These three are by new number.
        self._namesakes: dict[int, Opcode] = {}
        self._types: dict[
            int, list[tuple[int, int]]
        ] = {}  # Each operand's old and new type, if they pair up.
        self._respelt: set[int] = set()
        for number, (name, num_defs, operands, *_, mnemonic) in enumerate(facts["opcodes"]):
            if not (old := subtarget.opcode(name)):
                continue
            self._namesakes[number] = old
            shape = [(kind == "register", tied_to) for _, kind, _, tied_to, _ in operands]
            if (num_defs, shape) == (old.num_defs, [(o.kind == "register", o.tied_to) for o in old.operands]):
                self._types[number] = [(a.type, b[0]) for a, b in zip(old.operands, operands, strict=True)]
            if number not in self._types or old.mnemonic != mnemonic.partition("(")[0]:
                self._respelt.add(number)
        # A target numbers its operand types anew in each release. Most operands keep theirs.
        changes = Counter(pair for pairs in self._types.values() for pair in pairs)
        self._same_types = set(dict(pair for pair, _ in reversed(changes.most_common())).items())

    def _rows(self, section: str) -> Facts:
        if section not in self._tables:
            return {}
        return {
            n: row for n, old in self._namesakes.items() if (row := self._tables.row(section, old.number))
        }

    def syntax(self, section: str) -> Facts:
        return {number: row for number, row in self._rows(section).items() if number not in self._respelt}

    def required_features(self) -> Facts:
        return {
            number: " ".join(need for need in row.split() if self._is_still_needed(number, need)) or None
            for number, row in self._rows("required_features").items()
        }

    def _is_still_needed(self, number: int, need: str) -> bool:
        freed = self._freed.get(need)
        is_freed = freed and re.fullmatch(freed, self._namesakes[number].name)
        return self._features.issuperset(need.split("|")) and not is_freed

    def immediate_ranges(self, arch: str) -> Facts:
        return {
            number: {at: limits for at, limits in row.items() if types[int(at)] in self._same_types} or None
            for number, row in self._rows(f"immediate_ranges:{arch}").items()
            if (types := self._types.get(number))
        }

    def add_value_names(self, writer: TableWriter) -> None:
        """Less the features that are gone. The newer release may have further names."""
        if "value_names" not in self._tables:
            return
        writer.add("value_names", self._tables.section("value_names"))
        writer.add("value_names_are_partial", True)
        for name in self._tables.section_names:
            if name.startswith("value_names:"):
                rows = self._tables.section(name)
                is_needed = self._naming_features.__contains__
                writer.add(name, [[*row[:2], *filter(is_needed, row[2:])] for row in rows])
