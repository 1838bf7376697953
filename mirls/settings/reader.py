"""Reads and validates one `mirls.toml`."""

import os
from typing import NamedTuple

from mirls.paths import portable_path
from mirls.patterns import Patterns
from mirls.rules import is_rule, unknown_rule
from mirls.settings.model import SEVERITIES, Level, Settings, SettingsError
from mirls_backend.options import NAMEABLE_VERSIONS, Options, Origin, TargetFlags, origin_of
from mirls_backend.tables import TablesError, shipped_tables
from mirls_backend.toml.file import Keys, TomlFile
from mirls_backend.toml.table import Table

FORMAT_VERSION = 1

_LAYER_KEYS = ("llvm-version", "tables", "from-version", "from-tables", "bin", "target", "rules")
_LEVELS: tuple[Level, ...] = (*SEVERITIES, "off")


class _Layer(NamedTuple):
    paths: Patterns | None
    """None for every file."""
    llvm: Options | None
    """Holds the LLVM that it names, and nothing else."""
    target: TargetFlags | None
    levels: dict[str, Level]
    tools_folder: str
    origin: Origin | None


class SettingsFile(TomlFile):
    def __init__(self, path: str, text: str | None = None) -> None:
        """`text` stands in for what the file holds."""
        super().__init__(path)
        top = Table(self.read(text), self)
        version = top.get("version", int, FORMAT_VERSION)
        if version != FORMAT_VERSION:
            cause = f"these settings are of version {version}, and this mirls reads version {FORMAT_VERSION}"
            raise top.error("version", cause)
        top.allow("version", "exclude", "overrides", *_LAYER_KEYS)
        self._excluded = _patterns(top, "exclude")
        base = _layer(top, None, Options())
        self._layers = [base]
        for override in top.tables("overrides"):
            override.allow("paths", *_LAYER_KEYS)
            if "paths" not in override.data:
                raise override.error("", "an override needs `paths`, the files that it is for")
            self._layers.append(_layer(override, _patterns(override, "paths"), base.llvm or Options()))

    def wrong_value(self, keys: Keys, cause: str) -> SettingsError:
        return SettingsError(self.path, self.line_of(keys), cause)

    def unreadable(self, line: int | None, cause: str) -> SettingsError:
        return SettingsError(self.path, line or 1, cause)

    def settings_for(self, path: str, is_folder: bool) -> Settings:
        relative = portable_path(path, os.path.dirname(self.path))
        options, levels, tools_folder = Options(), {}, ""
        for paths, llvm, target, own_levels, own_folder, origin in self._layers:
            if paths is None or paths.selects(relative, is_folder):
                options = (llvm or options)._replace(
                    default_target=target or options.default_target,
                    upgrades_from=origin or options.upgrades_from,
                )
                levels.update(own_levels)
                tools_folder = own_folder or tools_folder
        is_excluded = self._excluded.excludes(relative, is_folder)
        return Settings(options, levels, is_excluded, tools_folder=tools_folder)


def _layer(table: Table, paths: Patterns | None, inherited_llvm: Options) -> _Layer:
    llvm = _llvm(table)
    target = _target(table.table("target"), llvm or inherited_llvm) if "target" in table.data else None
    levels = _levels(table.table("rules")) if "rules" in table.data else {}
    return _Layer(paths, llvm, target, levels, _tools_folder(table), _origin(table))


def _origin(table: Table) -> Origin | None:
    key = "from-tables" if "from-tables" in table.data else "from-version"
    if key not in table.data:
        return None
    try:
        if key == "from-version":
            return Origin(shipped_tables(table.get(key, int)).llvm_version)
        if "from-version" in table.data:
            raise table.error(
                key, "`from-tables` record their own version, so `from-version` cannot be beside them"
            )
        return origin_of(
            None, os.path.abspath(os.path.join(os.path.dirname(table.file.path), table.get(key, str)))
        )
    except TablesError as problem:
        raise table.error(key, str(problem)) from None


def _tools_folder(table: Table) -> str:
    """It need not exist: checking must work where nothing is built."""
    folder = os.path.expanduser(table.get("bin", str, ""))
    return folder and os.path.normpath(os.path.join(os.path.dirname(table.file.path), folder))


def _llvm(table: Table) -> Options | None:
    if "tables" in table.data:
        if "llvm-version" in table.data:
            cause = "`tables` record their own version, so `llvm-version` cannot be beside them"
            raise table.error("tables", cause)
        folder = os.path.join(os.path.dirname(table.file.path), table.get("tables", str))
        try:
            return Options().with_llvm(None, os.path.abspath(folder))
        except TablesError as problem:
            raise table.error("tables", str(problem)) from None
    if "llvm-version" not in table.data:
        return None
    version = table.get("llvm-version", int)
    if version not in NAMEABLE_VERSIONS:
        cause = f"`llvm-version` must be a major version from {NAMEABLE_VERSIONS[0]} up"
        raise table.error("llvm-version", cause)
    return Options().with_llvm(version)


def _target(table: Table, llvm: Options) -> TargetFlags:
    table.allow(*TargetFlags._fields)
    flags = TargetFlags(**{name: table.get(name, str) for name in table.data})
    try:
        is_known = llvm.may_have(flags)
    except TablesError as damage:
        raise table.error("", str(damage)) from None
    if (flags.triple or flags.march) and not is_known:
        cause = f"`{flags.march or flags.triple}` is not a target that mirls knows"
        raise table.error("march" if flags.march else "triple", cause)
    return flags


def _levels(table: Table) -> dict[str, Level]:
    levels = {}
    for name in table.data:
        if not is_rule(name):
            raise table.error(name, unknown_rule(name))
        levels[name] = table.choice(name, _LEVELS)
    return levels


def _patterns(table: Table, key: str) -> Patterns:
    patterns = Patterns(table.strings(key, []))
    if patterns.malformed:
        raise table.error(key, f"`{key}` has a bad pattern: `{patterns.malformed[0]}`")
    return patterns
