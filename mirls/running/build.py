"""What a build of LLVM can do, under the names that `REQUIRES:`, `UNSUPPORTED:` and `XFAIL:` use."""

import os
import platform
import re
import sys
from typing import NamedTuple

from mirls.errors import UserError
from mirls.running.shell import Shell
from mirls.running.tools import Tools

# `llc --version` lists architectures, and lit goes by backends. These are how the former's names start.
_BACKENDS = {
    "AArch64": "aarch64|arm64", "AMDGPU": "amdg|r600", "ARC": "arc$", "ARM": "arm|thumb", "AVR": "avr",
    "BPF": "bpf", "CSKY": "csky", "DirectX": "dxil", "Hexagon": "hexagon", "Lanai": "lanai",
    "LoongArch": "loongarch", "M68k": "m68k", "Mips": "mips", "MSP430": "msp430", "NVPTX": "nvptx",
    "PowerPC": "ppc", "RISCV": "riscv", "Sparc": "sparc", "SPIRV": "spirv", "SystemZ": "systemz", "VE": "ve$",
    "WebAssembly": "wasm", "X86": "x86", "XCore": "xcore", "Xtensa": "xtensa",
}  # fmt: skip
_BIG_ENDIAN = r"(?:\w+(?:_be|eb)|arc|lanai|m68k|mips(?:64)?|powerpc(?:64)?|sparc(?:v9)?|s390x?|tce)-"
_BY_TRIPLE = {
    "default_triple": r".",
    "object-emission": r"(?!nvptx|xcore).",
    "debug_frame": r"(?!.*-(?:windows-(?:gnu|msvc)|aix)|arm64e?-apple-(?:macos|darwin))",
    "target-byteorder-big-endian": _BIG_ENDIAN,
    "target-byteorder-little-endian": rf"(?!{_BIG_ENDIAN}).",
    "target-x86": r"i.86",
    "target-x86_64": r"x86_64",
    "target-aarch64": r"aarch64|arm64",
    "target-arm": r"arm(?!64)",
    "x86_64-linux": r"x86_64.*-linux",
    "x86_64-apple": r"x86_64.*-apple",
}
_BY_SETTING = {
    "backtrace": "ENABLE_BACKTRACES",
    "thread_support": "LLVM_ENABLE_THREADS",
    "zlib": "LLVM_ENABLE_ZLIB",
    "zstd": "LLVM_ENABLE_ZSTD",
    "plugins": "LLVM_ENABLE_PLUGINS",
    "reverse_iteration": "LLVM_ENABLE_REVERSE_ITERATION",
}
_USUAL = frozenset(("backtrace", "thread_support"))
_HEADERS = ("llvm-config.h", "abi-breaking.h", "config.h")


class Build(NamedTuple):
    features: frozenset[str] = frozenset()
    targets: frozenset[str] = frozenset()
    """The backends, as `LLVM_TARGETS_TO_BUILD` spells them."""
    triple: str = ""
    host_triple: str = ""
    version: int = 0


_known: dict[tuple[str, int], Build] = {}


async def ask_build(shell: Shell, tools: Tools) -> Build:
    """llc is asked once, until it is built again."""
    llc = tools.require("llc")
    key = llc, os.stat(llc).st_mtime_ns
    if key not in _known:
        ran = await shell.run([llc, "--version"])
        if ran.status:
            raise UserError(f"`{llc} --version` fails: {ran.errors.strip() or f'status {ran.status}'}")
        _known[key] = read_build(ran.output, os.path.dirname(os.path.dirname(os.path.realpath(llc))))
    return _known[key]


def read_build(version: str, root: str) -> Build:
    """From what `llc --version` prints, and what CMake has written in the build or installation at `root`."""
    headers = "".join(_read(root, "include", "llvm", "Config", name) for name in _HEADERS)
    cache = _read(root, "CMakeCache.txt")
    triple = _first(r"Default target: *(\S*)", version)
    host = _first(r'#define LLVM_HOST_TRIPLE "(.*)"', headers) or triple
    targets = {_backend(name) for name in re.findall(r"(?m)^ +(\S+) +- ", version)}
    # A fork's backend need not have the name of its architecture.
    targets |= set(re.findall(r"(?m)^LLVM_TARGET\((\w+)\)", _read(root, "include/llvm/Config/Targets.def")))
    features = {f"{target.lower()}-registered-target" for target in targets}
    features |= {name for name, pattern in _BY_TRIPLE.items() if re.match(pattern, triple)}
    for name, setting in _BY_SETTING.items():
        if _first(rf"#define {setting} (\d)", headers) == "1" or (name in _USUAL and setting not in headers):
            features.add(name)
    sanitizers = _first(r"LLVM_USE_SANITIZER:\w+=(.*)", cache)
    conditions = {
        "asserts": "with assertions" in version,
        "debug": "DEBUG build" in version,
        "native": host == triple,
        "expensive_checks": re.search(r"(?i)LLVM_ENABLE_EXPENSIVE_CHECKS:\w+=(?:on|1|true|yes)", cache),
        "asan": re.search(r"\bAddress", sanitizers),
        "hwasan": "HWAddress" in sanitizers,
        "msan": "Memory" in sanitizers,
        "tsan": "Thread" in sanitizers,
        "ubsan": "Undefined" in sanitizers,
        "llvm-64-bits": re.match(r"x86_64|mips64|ppc64|aarch64", host),
    }
    features |= {name for name, holds in conditions.items() if holds}
    features |= {f"target={triple}", f"host={host}", *_features_of_this_machine()}
    major = int(_first(r"LLVM version (\d+)", version) or 0)
    return Build(frozenset(features), frozenset(targets), triple, host, major)


def _features_of_this_machine() -> list[str]:
    system = {"SunOS": "solaris", "OS/390": "zos"}.get(platform.system(), platform.system().lower())
    features = [f"system-{system}", f"host-byteorder-{sys.byteorder}-endian", "unix-sockets"]
    if sys.platform == "win32":
        return [*features, "uses_COFF", "non-root-user"]
    return [*features, "shell", "can-execute", *["non-root-user"] * (os.getuid() != 0)]


def _backend(architecture: str) -> str:
    return next((name for name, start in _BACKENDS.items() if re.match(start, architecture)), architecture)


def _first(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return found[1] if found else ""


def _read(*path: str) -> str:
    try:
        with open(os.path.join(*path), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""
