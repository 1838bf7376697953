"""The passes and the options that one LLVM gives llc."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property
from typing import TYPE_CHECKING, Any, Final

if TYPE_CHECKING:
    from collections.abc import Iterator

    from mirls_backend.tables.storage import TableFile

_LONGEST_NAME = 200


class LegacyPass:
    """A pass of the legacy pass manager, which `-run-pass` names."""

    __slots__ = ("_ready_for", "name", "targets", "title")

    def __init__(self, name: str, title: str, targets: list[str], ready_for: bool | list[str]) -> None:
        self.name: Final = name
        self.title: Final = title
        """As in llc's banners."""
        self.targets: Final = targets
        """Those whose own it is; none for a common pass."""
        self._ready_for: Final = ready_for

    def is_ready(self, target: str | None) -> bool:
        """Whether llc knows the name before it builds a pipeline, as all but `-print-after` need."""
        if isinstance(self._ready_for, bool):
            return self._ready_for
        return target in self._ready_for if target else bool(self._ready_for)


class NewPass:
    """A pass of the new pass manager, which `-passes` names. An analysis goes by `require<NAME>`."""

    __slots__ = ("class_name", "fits_ir", "fits_machine", "name", "parameters", "targets")

    def __init__(
        self,
        name: str,
        class_name: str,
        parameters: str | None,
        fits_ir: bool,
        fits_machine: bool,
        targets: list[str],
    ) -> None:
        self.name: Final = name
        self.class_name: Final = class_name
        """As in llc's banners; empty for the second name of a class."""
        self.parameters: Final = parameters
        """What may stand in `<>`, separated by `;`. Empty if LLVM does not say, and None if nothing may."""
        self.fits_ir: Final = fits_ir
        self.fits_machine: Final = fits_machine
        """Whether it may stand in `machine-function(...)`. A few fit nowhere: only llc adds them."""
        self.targets: Final = targets
        """Those that have it; none for a common pass."""

    def fits(self, in_machine: bool | None) -> bool:
        """Among machine passes, among others, or for None anywhere."""
        return (self.fits_machine and in_machine is not False) or (self.fits_ir and not in_machine)


class LlcOption:
    __slots__ = ("choices", "help", "name", "value")

    def __init__(self, name: str, help: str, value: str, choices: list[tuple[str, str]]) -> None:
        self.name: Final = name
        self.help: Final = help
        self.value: Final = value
        """What its value is called, if it must have one."""
        self.choices: Final = dict(choices)


class _ByName:
    def __init__(self, tables: TableFile, section: str) -> None:
        self._tables = tables
        self._section = section

    @cached_property
    def names(self) -> list[str]:
        names: list[str] = self._tables.section(f"{self._section}_names").split("\n")
        return names

    def row(self, name: str) -> Any:
        place = bisect_left(self.names, name)
        return self._tables.row(self._section, place) if self.names[place : place + 1] == [name] else None


class LlcTables:
    """A target of None stands for any."""

    def __init__(self, tables: TableFile) -> None:
        self.target_names: Final[list[str]] = tables.section("targets")
        self._legacy = _ByName(tables, "legacy")
        self._new = _ByName(tables, "new")
        self._options = _ByName(tables, "options")

    def legacy_pass(self, name: str) -> LegacyPass | None:
        row = self._legacy.row(name)
        return LegacyPass(name, *row) if row else None

    def legacy_passes(self, target: str | None) -> Iterator[LegacyPass]:
        """Without those of other targets, though llc knows their names."""
        for name in self._legacy.names:
            found = LegacyPass(name, *self._legacy.row(name))
            if _is_for(found.targets, target):
                yield found

    def new_pass(self, name: str, target: str | None) -> NewPass | None:
        """By its name without parameters."""
        meanings = (NewPass(name, *row) for row in self._new.row(name) or ())
        return next((each for each in meanings if _is_for(each.targets, target)), None)

    def new_passes(self, target: str | None) -> Iterator[NewPass]:
        return filter(None, (self.new_pass(name, target) for name in self._new.names))

    def written_pass(self, text: str, target: str | None) -> NewPass | None:
        """By what a pipeline has, such as `greedy<sgpr>`. The parameters are not looked at."""
        analysis = text.replace("invalidate<", "require<", 1)
        if found := self.new_pass(text, target) or self.new_pass(analysis, target):
            return found
        stems = (text[:place] for place, letter in enumerate(text[:_LONGEST_NAME]) if letter == "<")
        passes = filter(None, (self.new_pass(stem, target) for stem in stems if text.endswith(">")))
        return next((each for each in passes if each.parameters is not None), None)

    def is_machine_pass(self, text: str, target: str | None) -> bool | None:
        """None if it is unknown, or of both kinds."""
        found = self.written_pass(text, target)
        return found.fits_machine if found and found.fits_machine != found.fits_ir else None

    def new_twin(self, legacy_name: str, target: str | None) -> NewPass | None:
        """The pass or analysis that differs from the name by no more than dashes."""
        names = _alike(legacy_name, self._new.names) or _alike(f"require<{legacy_name}>", self._new.names)
        return next(filter(None, (self.new_pass(name, target) for name in names)), None)

    def legacy_twin(self, new_name: str) -> LegacyPass | None:
        return next(map(self.legacy_pass, _alike(new_name, self._legacy.names)), None)

    def passes_of_class(self, class_name: str) -> list[NewPass]:
        """Those that a banner of the new pass manager may mean, such as `SIFoldOperandsPass`."""
        return self._by_class.get(class_name, [])

    @cached_property
    def _by_class(self) -> dict[str, list[NewPass]]:
        found: dict[str, list[NewPass]] = {}
        for each in (NewPass(name, *row) for name in self._new.names for row in self._new.row(name)):
            found.setdefault(each.class_name, []).append(each)
        return found | {"": []}

    def option(self, name: str) -> LlcOption | None:
        """By its name without dashes. Those that llc itself defines, such as `-o`, are not among them."""
        row = self._options.row(name)
        return LlcOption(name, *row) if row else None

    def options(self) -> Iterator[LlcOption]:
        return (LlcOption(name, *self._options.row(name)) for name in self._options.names)


def _alike(name: str, names: list[str]) -> list[str]:
    letters = name.replace("-", "")
    return sorted((each for each in names if each.replace("-", "") == letters), key=lambda each: each != name)


def _is_for(owners: list[str], target: str | None) -> bool:
    return not owners or target is None or target in owners
