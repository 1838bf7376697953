"""What a log's dumps of IR say. Their metadata and attribute groups are numbered anew in each dump."""

import re
from functools import cached_property

from mirls_backend.readers.listing.body import NAME
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.listing.lines import lines_of
from mirls_grammar.named_tuple import NamedTuple

_FUNCTION = lazy_pattern(rf"(?:define|declare) ([^@]*)@({NAME})\(")
_NAMED = lazy_pattern(rf"([@%]{NAME}) = ")
_ATTACHMENT = lazy_pattern(r",? ![\w.-]+ !\d+")
_CONVENTION = lazy_pattern(r"\b(\w+cc|cc ?\d+|(?:amdgpu|ptx|spir|aarch64)_\w+|\w+_cc(?:\(\d+\))?)(?= )")
_LINKAGE = lazy_pattern(r"\b(?:private|internal|available_externally|linkonce|weak|common)(?:_odr)? ")
_COMDAT = lazy_pattern(r",? comdat(?:\([^)]*\))?")
_GROUP = lazy_pattern(r" #(\d+)\b")


class Signature(NamedTuple):
    convention: str = ""
    attributes: str = ""
    personality: str = ""

    def attribute(self, name: str) -> str:
        found = re.search(rf'"{name}"="([^"]*)"', self.attributes)
        return found[1] if found else ""


def ir_lines(text: str, margin: str) -> list[str]:
    return ["  " * line.is_indented + line.text for line in lines_of(text, margin)]


def definition_in(lines: list[str], start: int = 0) -> list[str]:
    """The first from there, without metadata and attribute groups; empty if it does not end."""
    kept: list[str] = []
    for place in range(start, len(lines)):
        line = lines[place]
        if line.startswith("define ") if not kept else not ("#dbg_" in line or "metadata !" in line):
            line = _GROUP.sub("", _ATTACHMENT.sub("", re.sub(r"\s+; preds = .*", "", line)))
            kept.append(line if kept else _COMDAT.sub("", line))
            if line == "}":
                return kept
    return []


class LoggedModule:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._places: dict[str, int] = {}
        self._groups: dict[str, str] = {}
        self.target_lines = [line for line in lines[:8] if line.startswith("target ")]
        for place, line in enumerate(lines):
            if found := _FUNCTION.match(line):
                self._places[f"@{found[2]}"] = place
            elif found := _NAMED.match(line):
                self._places[found[1]] = place
            elif found := re.match(r"attributes #(\d+) = \{ (.*) \}", line):
                self._groups[found[1]] = found[2]

    @cached_property
    def digest(self) -> int:
        return hash(tuple(self._lines))

    @property
    def triple(self) -> str:
        found = re.search(r'target triple = "([\w.-]+)"', "\n".join(self.target_lines))
        return found[1] if found else ""

    @cached_property
    def _nodes(self) -> dict[str, str]:
        return dict(line.partition(" = ")[::2] for line in self._lines if line.startswith("!"))

    @cached_property
    def flags(self) -> list[str]:
        """Those whose value is a plain number or text."""
        nodes = (
            self._nodes.get(each, "!0")
            for each in re.findall(r"!\d+", self._nodes.get("!llvm.module.flags", ""))
        )
        return [node for node in nodes if not re.search(r"!\d|@|Debug Info Version", node)]

    @property
    def front_end_version(self) -> int:
        found = re.search(r"clang version (\d{1,3})", "\n".join(self._nodes.values()))
        return int(found[1]) if found else 0

    def signature(self, name: str) -> Signature | None:
        """None unless the dump has the function and all its attributes."""
        line = self._lines[self._places[f"@{name}"]] if f"@{name}" in self._places else ""
        found, group = _FUNCTION.match(line), _GROUP.search(line)
        if not found or (group and group[1] not in self._groups):
            return None
        convention = _CONVENTION.search(found[1])
        personality = re.search(rf" personality ptr @({NAME})", line)
        return Signature(
            convention[1] if convention else "",
            self._groups[group[1]] if group else "",
            personality[1] if personality else "",
        )

    def definition(self, name: str) -> list[str]:
        place = self._places.get(f"@{name}")
        is_defined = place is not None and self._lines[place].startswith("define ")
        return definition_in(self._lines, place or 0) if is_defined else []

    def declaration(self, symbol: str) -> str | None:
        """Of a type, a variable or a function, by its name with its sigil."""
        if symbol not in self._places:
            return None
        line = _COMDAT.sub("", _ATTACHMENT.sub("", self._lines[self._places[symbol]]))
        if symbol.startswith("%"):
            return line if " = type " in line else None
        if not _FUNCTION.match(line):
            is_plain = not re.search(r" (?:alias|ifunc) |blockaddress\(", line)
            return _GROUP.sub("", line) if is_plain else None
        head = re.split(r" #\d+\b| (?:personality|prefix|prologue|section|gc) | \{$", line)[0]
        return "declare " + _LINKAGE.sub("", head.partition(" ")[2])
