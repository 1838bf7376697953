"""The surroundings that LLVM's test suite gives a test: features, substitutions and environment."""

import os
import re
import shlex
import sys
from pathlib import Path

from mirls.running.build import Build, ask_build
from mirls.running.checkout import checkout_around
from mirls.running.lit_shell import Configuration, configure
from mirls.running.shell import Shell
from mirls.running.tools import Tools

_TOPS = ("lit.cfg.py", "lit.cfg")
_LOCALS = ("lit.local.cfg.py", "lit.local.cfg")
_DEPENDS_ON_BUILD = re.compile(r"REQUIRES:|UNSUPPORTED:|XFAIL:(?!\s*\*\s*$)|%if |%llc_dwarf", re.MULTILINE)
_ALIASES = ("lli", "llvm-objcopy", "llvm-strip", "split-file")


async def configuration_for(shell: Shell, tools: Tools, path: str, text: str) -> Configuration:
    """This runs the `lit.local.cfg` files above the test, as lit does."""
    files = _configuration_files(path)
    is_asked = (files and tools.find("llc")) or _DEPENDS_ON_BUILD.search(text)
    build = await ask_build(shell, tools) if is_asked else Build()
    # lit's tests run in the C locale.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("LC_", "LANG"))}
    start = Configuration(set(build.features), _substitutions(build, tools, path), environment)
    if not files:
        return start
    facts: dict[str, object] = {
        "targets": build.targets,
        "targets_to_build": " ".join(sorted(build.targets)),
        "target_triple": build.triple,
        "host_triple": build.host_triple,
        "enable_assertions": "asserts" in build.features,
        "llvm_tools_dir": os.path.dirname(tools.find("llc") or ""),
        "python_executable": sys.executable,
    }
    return await shell.call(configure, start, files, facts)


def _substitutions(build: Build, tools: Tools, path: str) -> list[tuple[str, str]]:
    gnu_triple = build.triple.replace("-msvc", "-gnu")
    checkout = checkout_around(path)
    libraries = os.path.join(os.path.dirname(tools.folders[0]), "lib") if tools.folders else ""
    extension = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
    return [
        ("%llc_dwarf", "llc" if gnu_triple == build.triple else f"llc -mtriple={gnu_triple}"),
        *((f"%{name}", name) for name in _ALIASES),
        ("%python", shlex.quote(sys.executable)),
        ("%llvmshlibdir", shlex.quote(libraries)),
        ("%shlibext", extension),
        ("%pluginext", extension),
        ("%exeext", ".exe" * (sys.platform == "win32")),
        *([("%llvm_src_root", shlex.quote(str(checkout / "llvm")))] if checkout else []),
    ]


def _configuration_files(path: str) -> list[str]:
    """Outermost first. They are sought up to the top of the suite, or else of the checkout."""
    folders, checkout = Path(os.path.abspath(path)).parents, checkout_around(path)
    top = next((folder for folder in folders if folder == checkout or _file_in(folder, _TOPS)), folders[0])
    files = [_file_in(folder, _LOCALS) for folder in folders[: folders.index(top) + 1]]
    own = _file_in(top, _TOPS)
    return [str(file) for file in (own if own and _stands_alone(own) else None, *files[::-1]) if file]


def _file_in(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next((folder / name for name in names if os.path.isfile(folder / name)), None)


def _stands_alone(file: Path) -> bool:
    """One that needs what CMake generates, as LLVM's does, is stood in for by this module."""
    text = file.read_text(errors="replace") if os.access(file, os.R_OK) else ""
    return not re.search(r"lit\.llvm|llvm_config|lit\.site\.cfg|load_config|_obj_root", text)
