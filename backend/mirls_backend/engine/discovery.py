"""Finds rules, checks and actions by the folder that they are in, so that no list of them is kept."""

import os
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, TypeVar

Found = TypeVar("Found")


@cache
def optional_module(name: str) -> ModuleType | None:
    """A module of ours that a target may or may not have."""
    parent = name.rpartition(".")[0]
    if parent and optional_module(parent) is None:
        return None
    return import_module(name) if find_spec(name) else None


def members(package: str, kind: type[Found], without: str = "") -> list[Found]:
    """Every module-level `kind` in the package and below it, once each, in a stable order. Its subpackage
    `without` is not loaded, and nor is anything whose name starts with `_`.
    """
    return _members(package, kind, without)  # type: ignore[arg-type]


@cache
def _members(package: str, kind: type, without: str) -> list[Any]:
    values = (value for module in _modules(package, without) for value in vars(module).values())
    return list({id(value): value for value in values if isinstance(value, kind)}.values())


@cache
def _modules(package: str, without: str) -> tuple[ModuleType, ...]:
    root = optional_module(package)
    return tuple(_walk(root, without)) if root else ()


def _walk(module: ModuleType, without: str = "") -> Iterator[ModuleType]:
    yield module
    for folder in getattr(module, "__path__", ()):
        for entry in sorted(os.listdir(folder)):
            is_module = entry.endswith(".py") or os.path.exists(os.path.join(folder, entry, "__init__.py"))
            if is_module and not entry.startswith("_") and entry != without:
                yield from _walk(import_module(f"{module.__name__}.{entry.removesuffix('.py')}"))
