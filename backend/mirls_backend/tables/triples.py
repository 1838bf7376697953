"""Reads a target triple and -march the way llc does, from the spellings that LLVM was asked about."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from mirls_grammar.named_tuple import NamedTuple

# What llc starts from on the usual host when it is given -march alone.
HOST_TRIPLE = "x86_64-pc-linux-gnu"

_WINDOWS_ENVIRONMENTS = {"mingw": "gnu", "cygwin": "cygnus", "msys": "cygnus"}


class Triple(NamedTuple):
    text: str
    target: str
    arch: str
    subarch: str  # The architecture's first spelling among those that mean the same, such as "thumbv7m".
    vendor: str
    os: str
    environment: str
    object_format: str  # Empty unless the triple names one.

    def traits(self) -> set[str]:
        return {
            f"arch={self.arch}",
            f"subarch={self.subarch}",
            f"os={self.os}",
            f"environment={self.environment}",
            f"format={self.object_format}",
        }


class TripleReader:
    def __init__(self, spellings: dict[str, Any]) -> None:
        self._architectures: dict[str, list[str]] = spellings["architectures"]
        self._marches: dict[str, str] = spellings["marches"]
        self._vendors: list[str] = spellings["vendors"]
        self._systems: dict[str, str] = spellings["systems"]
        self._environments: list[str] = spellings["environments"]
        self._formats: list[str] = spellings["formats"]
        self.read = lru_cache(maxsize=1024)(self._read)

    @property
    def architecture_names(self) -> tuple[str, ...]:
        return tuple(self._architectures)

    @property
    def march_names(self) -> tuple[str, ...]:
        return tuple(self._marches)

    @property
    def later_parts(self) -> tuple[list[str], list[str], list[str]]:
        return self._vendors, list(self._systems), self._environments

    def add(self, architecture: str, target: str) -> None:
        self._architectures[architecture] = [target, architecture, architecture]
        self._marches[architecture] = architecture
        self.read.cache_clear()

    def _read(self, triple: str | None, march: str | None) -> Triple | None:
        if not triple and not march:
            return None
        parts = self._in_order((triple or HOST_TRIPLE).split("-"))
        if march:
            if march not in self._marches:
                return None
            parts[0] = self._marches[march]
        if parts[0] not in self._architectures:
            return None
        target, arch, subarch = self._architectures[parts[0]]
        self._spell_out_windows(parts)
        _, vendor, system, environment = [*parts, "", "", ""][:4]
        return Triple(
            "-".join(part or "unknown" for part in parts),
            target,
            arch,
            subarch,
            vendor if vendor in self._vendors else "unknown",
            self._system(system) or "unknown",
            _longest_prefix(environment, self._environments) or "unknown",
            self._format(parts[-1]) if len(parts) > 3 else "",
        )

    def _system(self, part: str) -> str:
        return self._systems.get(_longest_prefix(part, self._systems), "")

    def _format(self, part: str) -> str:
        return max((name for name in self._formats if part.endswith(name)), key=len, default="")

    def _place(self, part: str) -> int | None:
        if part in self._architectures:
            return 0
        if part in self._vendors:
            return 1
        if self._system(part) or part.startswith(tuple(_WINDOWS_ENVIRONMENTS)):
            return 2
        if _longest_prefix(part, self._environments) or self._format(part):
            return 3
        return None

    def _in_order(self, parts: list[str]) -> list[str]:
        """Puts each recognised part in its place; the others keep their order in the places left."""
        placed = {place: part for place, part in enumerate(parts) if self._place(part) == place}
        others = []
        for part in [part for place, part in enumerate(parts) if place not in placed]:
            place = self._place(part)
            if place is None or place in placed:
                others.append(part)
            else:
                placed[place] = part
        if others == ["none"] and placed.keys() == {0, 3}:
            placed[2] = others.pop()
        count = max(len(parts), max(placed, default=0) + 1)
        return [placed.get(place) or (others.pop(0) if others else "") for place in range(count)]

    def _spell_out_windows(self, parts: list[str]) -> None:
        if len(parts) < 3:
            return
        implied = _WINDOWS_ENVIRONMENTS.get(_longest_prefix(parts[2], _WINDOWS_ENVIRONMENTS))
        if implied:
            parts[2:] = ["windows", implied]
        elif self._system(parts[2]) == "windows":
            parts[2] = "windows"
            if len(parts) == 3 or self._place(parts[3]) != 3 or parts[3] == "coff":
                parts[3:] = ["msvc"]


def _longest_prefix(text: str, prefixes: Iterable[str]) -> str:
    return max(filter(text.startswith, prefixes), key=len, default="")
