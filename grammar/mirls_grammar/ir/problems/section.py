"""What can be told of one section alone. It is worked out once, however the rest is edited."""

import re
from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

from mirls_grammar.ir.function import IrFunction
from mirls_grammar.ir.problems.function import function_problems
from mirls_grammar.ir.problems.problem import LOCAL_USE, NO_TYPE, IrProblem, undefined
from mirls_grammar.ir.problems.top_level import PREAMBLE, foreign_character, top_level_problems
from mirls_grammar.ir.section import Section
from mirls_grammar.ir.words import BLOCK_ADDRESS, NAME, STRING, blanked
from mirls_grammar.lazy_pattern import lazy_pattern

SHARED_NAME_USES = {
    "global": lazy_pattern(rf"@{NAME}"),
    "metadata": lazy_pattern(r"!\d++"),
    "comdat": lazy_pattern(rf"comdat\s*+\(\s*+(\${NAME})"),
}
_STRING = lazy_pattern(STRING)
_MAY_BE_REPEATED = ("named-metadata", "attributes", "summary")


class CheckedSection:
    """Spans are relative to the section."""

    def __init__(self, section: Section) -> None:
        self.code = _STRING.sub(_emptied, section.code) if '"' in section.code else section.code
        """With spaces in the strings that are not names."""
        self.entities = section.entities
        self.foreign_character = foreign_character(self.code)
        self.has_content = any(entity.kind not in PREAMBLE for entity in self.entities)
        self.definitions = [
            each for each in self.entities if each.symbol[1:] and each.kind not in _MAY_BE_REPEATED
        ]
        self.symbols = {entity.symbol for entity in self.definitions}
        self.types = [entity.symbol for entity in self.entities if entity.kind == "type"]
        self.has_numbered_global = any(each[0] == "@" and each[1:].isdecimal() for each in self.symbols)
        self._top_level: dict[bool, IrProblem | None] = {}
        self._local: tuple[frozenset[str], list[IrProblem]] | None = None

    def top_level_problem(self, *, is_below_content: bool) -> IrProblem | None:
        if is_below_content not in self._top_level:
            problems = top_level_problems(self.code, self.entities, has_content=is_below_content)
            self._top_level[is_below_content] = next(problems, None)
        return self._top_level[is_below_content]

    @cached_property
    def uses(self) -> dict[str, set[str]]:
        """Of each kind of shared name, as they are written."""
        return {
            kind: {name for name in set(use.findall(self.code)) if not is_intrinsic(name)}
            for kind, use in SHARED_NAME_USES.items()
            if kind != "comdat" or "$" in self.code
        }

    @cached_property
    def block_addresses(self) -> list[re.Match[str]]:
        return list(BLOCK_ADDRESS.finditer(self.code)) if "blockaddress" in self.code else []

    def local_problems(self, types: frozenset[str]) -> list[IrProblem]:
        """Those of bodies and of `%` names, which depend on nothing else but the module's types."""
        if self._local is None or self._local[0] != types:
            self._local = types, list(self._local_problems(types))
        return self._local[1]

    def _local_problems(self, types: frozenset[str]) -> Iterator[IrProblem]:
        code = self.code
        if self.block_addresses:
            code = BLOCK_ADDRESS.sub(lambda address: blanked(address[0]), code)
        for entity in self.entities:
            if entity.kind in ("define", "declare"):
                yield from function_problems(code, entity, IrFunction(self.code, entity, {}), types)
            elif entity.kind != "uselistorder" and code.find("%", *entity.span) >= 0:
                yield from undefined(LOCAL_USE, code, entity.span, NO_TYPE, types)


_CHECKED: WeakKeyDictionary[Section, CheckedSection] = WeakKeyDictionary()


def checked(section: Section) -> CheckedSection:
    if section not in _CHECKED:
        _CHECKED[section] = CheckedSection(section)
    return _CHECKED[section]


def is_intrinsic(symbol: str) -> bool:
    """One needs no declaration."""
    return symbol.startswith("@llvm.")


def _emptied(string: re.Match[str]) -> str:
    code, (start, end) = string.string, string.span()
    is_name = code[start - 1 : start] in ("@", "%", "$") or code.startswith(":", end)
    return string[0] if is_name else f'"{blanked(string[0][2:])}"'
