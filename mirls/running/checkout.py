"""Finds things in the source tree around a test: the build, and the update scripts."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mirls.settings.checkout import VERSION_FILE

_BUILD_NAME = re.compile(r"(?i)build|^(?:out|obj|debug|release|relwithdebinfo)(?:$|[-_.])")


def checkout_around(path: str) -> Path | None:
    """The top of an LLVM tree, or else of the repository."""
    folders = Path(os.path.abspath(path)).parents
    for folder in folders:
        is_llvm = folder.name == "llvm" and any(map(os.path.isdir, (folder / "test", folder / "utils")))
        if os.path.isfile(folder / VERSION_FILE):
            return folder
        if is_llvm:
            return folder.parent
    return next((folder for folder in folders if os.path.exists(folder / ".git")), None)


def build_of(checkout: Path, tool: str = "llc") -> str | None:
    """The `bin` folder where the tool was built last."""
    builds = [*_builds_in(checkout), *_builds_in(checkout / "llvm")]
    built = _tools_in(builds, tool) or _tools_in(
        [build for build in _builds_in(checkout.parent) if _is_made_from(build, checkout)], tool
    )
    return os.path.dirname(max(built, key=os.path.getmtime)) if built else None


def _tools_in(builds: list[Path], tool: str) -> list[str]:
    return [str(found) for build in builds if (found := shutil.which(build / "bin" / tool))]


def _builds_in(folder: Path) -> Iterator[Path]:
    """A build may also be one level down, as in `build/Release`."""
    for child in _folders_in(folder):
        if _BUILD_NAME.search(child.name) or os.path.isfile(child / "CMakeCache.txt"):
            yield child
            yield from _folders_in(child)


def _folders_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(filter(os.path.isdir, folder.iterdir()))
    return []


def _is_made_from(build: Path, checkout: Path) -> bool:
    """A build beside the checkout may be of another one."""
    with suppress(OSError):
        cache = (build / "CMakeCache.txt").read_text(errors="replace")
        if source := re.search(r"^CMAKE_HOME_DIRECTORY:\w+=(.+)", cache, re.MULTILINE):
            return Path(source[1]).resolve().is_relative_to(checkout.resolve())
    return False


def script_above(path: str, name: str) -> str | None:
    """The nearest `utils/NAME` or `llvm/utils/NAME`, looking no higher than the checkout."""
    checkout = checkout_around(path)
    for folder in Path(os.path.abspath(path)).parents:
        for script in folder / "utils" / name, folder / "llvm" / "utils" / name:
            if os.path.isfile(script):
                return str(script)
        if folder == checkout:
            break
    return None
