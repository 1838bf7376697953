"""Metadata in the place of the nodes that a listing only numbers or names."""

import re
from collections.abc import Iterable


class MadeUpMetadata:
    """Of one file. A node keeps the listing's number where that is free."""

    def __init__(self, listings: Iterable[str]) -> None:
        numbers = (int(each) for text in listings for each in re.findall(r"!(\d{1,9})\b", text))
        self._next = max(numbers, default=-1) + 1
        self._numbers: dict[tuple[str, str], int] = {}
        self._nodes: dict[int, str] = {}
        self._unit = ""
        self.subprograms: dict[str, str] = {}

    def node(self, text: str, written: str = "") -> str:
        if (text, written) not in self._numbers:
            number = int(written[1:]) if re.fullmatch(r"!\d{1,9}", written) else -1
            if number < 0 or number in self._nodes:
                number, self._next = self._next, self._next + 1
            self._numbers[text, written], self._nodes[number] = number, text
        return f"!{self._numbers[text, written]}"

    def access_tag(self, written: str) -> str:
        """Every tag is of one type, so that any two accesses may overlap."""
        root = self.node('!{!"root"}')
        anything = self.node(f'!{{!"anything", {root}, i64 0}}')
        return self.node(f"!{{{anything}, {anything}, i64 0}}", written)

    def location(self, function: str, line: str, column: str, written: str) -> str:
        return self.node(
            f"!DILocation(line: {line}, column: {column}, scope: {self._scope(function)})", written
        )

    def variable(self, function: str, name: str, written: str = "") -> str:
        return self.node(f"!DILocalVariable(name: {name}, scope: {self._scope(function)})", written)

    def label(self, function: str, name: str) -> str:
        return self.node(
            f"!DILabel(scope: {self._scope(function)}, name: {name}, file: {self._file}, line: 1)"
        )

    @property
    def _file(self) -> str:
        return self.node('!DIFile(filename: "unknown", directory: "")')

    def _scope(self, function: str) -> str:
        if function not in self.subprograms:
            unit = (
                f"distinct !DICompileUnit(language: DW_LANG_C, file: {self._file}, emissionKind: FullDebug)"
            )
            self._unit = self.node(unit)
            kind = self.node(f"!DISubroutineType(types: {self.node('!{}')})")
            fields = f"file: {self._file}, type: {kind}, spFlags: DISPFlagDefinition, unit: {self._unit}"
            self.subprograms[function] = self.node(
                f'distinct !DISubprogram(name: "f", {fields})', f"@{function}"
            )
        return self.subprograms[function]

    def lines(self, module_flags: Iterable[str]) -> list[str]:
        flags = [*module_flags, *['!{i32 2, !"Debug Info Version", i32 3}'] * bool(self._unit)]
        lines = [f"!llvm.module.flags = !{{{', '.join(map(self.node, flags))}}}"] if flags else []
        lines += [f"!llvm.dbg.cu = !{{{self._unit}}}"] * bool(self._unit)
        return lines + [f"!{number} = {text}" for number, text in sorted(self._nodes.items())]
