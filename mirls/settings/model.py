"""What holds for one file."""

from collections.abc import Mapping
from typing import Literal

from mirls.errors import UserError
from mirls.rules import INTERNAL_ERROR_NAME
from mirls_backend.model.rule import Rule, Severity
from mirls_backend.options import Options
from mirls_grammar.named_tuple import NamedTuple

Level = Severity | Literal["off"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "hint")


class SettingsError(UserError):
    def __init__(self, path: str, line: int, problem: str) -> None:
        super().__init__(path, line, problem)
        self.path, self.line, self.problem = path, line, problem

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.problem}"


class Settings(NamedTuple):
    options: Options = Options()
    levels: Mapping[str, Level] = {}
    """By rule name, where it is not the rule's own severity."""
    is_excluded: bool = False
    selected: frozenset[str] = frozenset()
    """Names of rules and severities; empty for all."""
    ignored: frozenset[str] = frozenset()
    tools_folder: str = ""
    """Where llc and FileCheck are, for when the user asks to run a test. Empty if they are to be found."""

    def severity_of(self, rule: Rule) -> Severity | None:
        """None if the rule is off. A bug in mirls is always told, since it leaves something unchecked."""
        if rule.name == INTERNAL_ERROR_NAME:
            return rule.severity
        level = self.levels.get(rule.name, rule.severity)
        if rule.name in self.ignored:
            return None
        if rule.name in self.selected:
            return rule.severity if level == "off" else level
        if level == "off" or level in self.ignored or (self.selected and level not in self.selected):
            return None
        return level
