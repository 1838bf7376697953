"""Adds compiled forms of the hot modules to a wheel. Where that cannot be done, the wheel is pure Python."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Compiled code enforces its annotations, so only the mypyc that the tests have passed with will do.
# lark is for its types.
_TOOLS = ["mypy>=2.5,<2.6", "setuptools>=75", "lark>=1.2,<2"]
_TESTED_PYTHONS = ((3, 11), (3, 13))
_PACKAGES = ("backend/mirls_backend", "grammar/mirls_grammar")


def _is_wanted() -> bool:
    choice = os.environ.get("MIRLS_COMPILE", "")
    if choice not in ("", "yes", "no"):
        raise ValueError(f"MIRLS_COMPILE must be `yes` or `no`, not `{choice}`")
    if choice:
        return choice == "yes"
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "").split()
    is_tested = sys.implementation.name == "cpython" and sys.version_info[:2] in _TESTED_PYTHONS
    has_headers = Path(sysconfig.get_path("include"), "Python.h").exists()
    return is_tested and has_headers and bool(compiler and shutil.which(compiler[0]))


class CompileHook(BuildHookInterface):
    _folder: TemporaryDirectory[str] | None = None

    def dependencies(self) -> list[str]:
        return _TOOLS if _is_wanted() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" or not _is_wanted():
            return
        self._folder = TemporaryDirectory()
        folder = Path(self._folder.name)
        for package in (Path(self.root, name) for name in _PACKAGES):
            shutil.copytree(package, folder / package.name, ignore=shutil.ignore_patterns("data"))
        command = [sys.executable, str(Path(self.root, "compiling", "extension.py"))]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            if os.environ.get("MIRLS_COMPILE"):
                raise RuntimeError(f"compiling failed:\n{done.stdout}{done.stderr}")
            self.app.display_warning(f"{done.stderr}Compiling failed, so mirls will be pure Python.")
            return
        shutil.rmtree(folder / "build")
        for library in folder.rglob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"):
            build_data["force_include"][str(library)] = library.relative_to(folder).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._folder:
            self._folder.cleanup()
