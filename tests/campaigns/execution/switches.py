"""Switches a safety condition off, to show that the run notices."""

from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from inspect import getmembers, isfunction
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import mirls_backend


def conditions_of(target: str) -> dict[str, ModuleType]:
    """The public functions that return nothing, in the modules of rewrites that are named `*conditions`."""
    root, found = Path(mirls_backend.__path__[0]), {}
    for folder in ("rewrites", f"targets/{target.lower()}/rewrites"):
        for path in sorted((root / folder).rglob("*conditions.py")):
            module = import_module(".".join(path.relative_to(root.parent).with_suffix("").parts))
            for name, function in getmembers(module, isfunction):
                is_own = function.__module__ == module.__name__ and not name.startswith("_")
                if is_own and function.__annotations__.get("return", "") is None:
                    found[name] = module
    return found


def switched_off(target: str, name: str | None) -> AbstractContextManager[object]:
    return patch.object(conditions_of(target)[name], name, lambda *_, **__: None) if name else nullcontext()
