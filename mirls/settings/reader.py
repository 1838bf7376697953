"""Reads and validates one `mirls.toml`."""

import os
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

from mirls.errors import suggestion
from mirls.paths import portable_path
from mirls.patterns import Patterns
from mirls.rules import is_rule, unknown_rule
from mirls.settings.model import SEVERITIES, Level, Settings, SettingsError
from mirls_backend.options import NAMEABLE_VERSIONS, Options, TargetFlags
from mirls_backend.source.diagnostics import one_of
from mirls_backend.tables import TablesError

FORMAT_VERSION = 1

_LAYER_KEYS = ("llvm-version", "tables", "target", "rules")
_LEVELS = (*SEVERITIES, "off")
_KINDS = {int: "a number", str: "a string", list: "a list", dict: "a table"}

_Value = TypeVar("_Value")
_Keys = tuple[str | int, ...]
"""The way to a value from the top of the file."""


class _Layer(NamedTuple):
    paths: Patterns | None
    """None for every file."""
    llvm: Options | None
    """Holds the LLVM that it names, and nothing else."""
    target: TargetFlags | None
    levels: dict[str, Level]


class SettingsFile:
    def __init__(self, path: str, text: str | None = None) -> None:
        """`text` stands in for what the file holds."""
        self.path = path
        top = self._load(text)
        version = self._expect(top.get("version", FORMAT_VERSION), int, ("version",))
        if version != FORMAT_VERSION:
            problem = (
                f"these settings are of version {version}, and this mirls reads version {FORMAT_VERSION}"
            )
            self._fail(("version",), problem)
        self._table(top, (), ("version", "exclude", "overrides", *_LAYER_KEYS))
        self._excluded = self._patterns(top.get("exclude", []), ("exclude",))
        self._layers: list[_Layer] = []
        self._layers.append(self._layer(top, (), None))
        for index, override in enumerate(self._expect(top.get("overrides", []), list, ("overrides",))):
            keys = "overrides", index
            if "paths" not in self._table(override, keys, ("paths", *_LAYER_KEYS)):
                self._fail(keys, "an override needs `paths`, the files that it is for")
            self._layers.append(
                self._layer(override, keys, self._patterns(override["paths"], (*keys, "paths")))
            )

    def settings_for(self, path: str, is_folder: bool) -> Settings:
        relative = portable_path(path, os.path.dirname(self.path))
        options, levels = Options(), {}
        for paths, llvm, target, own_levels in self._layers:
            if paths is None or paths.selects(relative, is_folder):
                options = (llvm or options)._replace(default_target=target or options.default_target)
                levels.update(own_levels)
        return Settings(options, levels, self._excluded.excludes(relative, is_folder))

    def _load(self, text: str | None) -> dict[str, Any]:
        try:
            self._text = Path(self.path).read_text(encoding="utf-8-sig") if text is None else text
            return tomllib.loads(self._text)
        except OSError as problem:
            raise SettingsError(self.path, 1, str(problem.strerror).lower()) from None
        except UnicodeError:
            raise SettingsError(self.path, 1, "the file is not UTF-8 text") from None
        except RecursionError:
            raise SettingsError(self.path, 1, "lists and tables are nested too deeply") from None
        except ValueError as problem:
            place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", str(problem))
            line = int(place[1]) if place and place[1] else self._text.rstrip().count("\n") + 1
            words = str(problem)[: place.start() if place else None]
            raise SettingsError(self.path, line, f"not valid TOML: {words}") from None

    def _layer(self, table: dict[str, Any], keys: _Keys, paths: Patterns | None) -> _Layer:
        llvm = self._llvm(table, keys)
        in_force = llvm or (self._layers and self._layers[0].llvm) or Options()
        target = self._target(table["target"], (*keys, "target"), in_force) if "target" in table else None
        return _Layer(paths, llvm, target, self._levels(table.get("rules", {}), (*keys, "rules")))

    def _llvm(self, table: dict[str, Any], keys: _Keys) -> Options | None:
        if "tables" in table:
            keys = (*keys, "tables")
            if "llvm-version" in table:
                self._fail(keys, "`tables` record their own version, so `llvm-version` cannot be beside them")
            folder = os.path.join(os.path.dirname(self.path), self._expect(table["tables"], str, keys))
            try:
                return Options().with_llvm(None, os.path.abspath(folder))
            except TablesError as problem:
                self._fail(keys, str(problem))
        version = table.get("llvm-version")
        keys = (*keys, "llvm-version")
        if version is not None and self._expect(version, int, keys) not in NAMEABLE_VERSIONS:
            self._fail(keys, f"`llvm-version` must be a major version from {NAMEABLE_VERSIONS[0]} up")
        return Options().with_llvm(version) if version else None

    def _target(self, value: object, keys: _Keys, llvm: Options) -> TargetFlags:
        table = self._table(value, keys, TargetFlags._fields)
        flags = TargetFlags(**{name: self._expect(flag, str, (*keys, name)) for name, flag in table.items()})
        try:
            is_known = llvm.may_have(flags)
        except TablesError as damage:
            self._fail(keys, str(damage))
        if (flags.triple or flags.march) and not is_known:
            problem = f"`{flags.march or flags.triple}` is not a target that mirls knows"
            self._fail((*keys, "march" if flags.march else "triple"), problem)
        return flags

    def _levels(self, value: object, keys: _Keys) -> dict[str, Level]:
        levels: dict[str, Level] = self._expect(value, dict, keys)
        for name, level in levels.items():
            if not is_rule(name):
                self._fail((*keys, name), unknown_rule(name))
            if level not in _LEVELS:
                self._fail((*keys, name), f"`{name}` must be {one_of(_LEVELS)}")
        return levels

    def _patterns(self, value: object, keys: _Keys) -> Patterns:
        patterns = self._expect(value, list, keys)
        if not all(isinstance(pattern, str) for pattern in patterns):
            self._fail(keys, f"`{keys[-1]}` must be a list of strings")
        read = Patterns(patterns)
        if read.malformed:
            self._fail(keys, f"`{keys[-1]}` has a bad pattern: `{read.malformed[0]}`")
        return read

    def _table(self, value: object, keys: _Keys, known: Iterable[str]) -> dict[str, Any]:
        table: dict[str, Any] = self._expect(value, dict, keys)
        known = list(known)
        for name in table:
            if name not in known:
                advice = suggestion(name, known) or f"; here it can be {one_of(known)}"
                self._fail((*keys, name), f"unknown key `{name}`{advice}")
        return table

    def _expect(self, value: object, kind: type[_Value], keys: _Keys) -> _Value:
        if not isinstance(value, kind) or isinstance(value, bool):
            name = f"`{keys[-1]}`" if isinstance(keys[-1], str) else f"each of `{keys[-2]}`"
            self._fail(keys, f"{name} must be {_KINDS[kind]}")
        return value

    def _fail(self, keys: _Keys, problem: str) -> NoReturn:
        raise SettingsError(self.path, _line_of(self._text, keys), problem)


def _line_of(text: str, keys: _Keys) -> int:
    """`tomllib` keeps no places, so this finds the shortest start of the file that holds the value."""
    lines = text.split("\n")
    first = 1
    for count in range(1, len(lines) + 1):
        try:
            value: Any = tomllib.loads("\n".join(lines[:count]))
            for key in keys:
                value = value[key]
        except tomllib.TOMLDecodeError:
            continue
        except LookupError:
            first = count + 1
        else:
            return next((n for n in range(first, count + 1) if str(keys[-1]) in lines[n - 1]), first)
    return 1
