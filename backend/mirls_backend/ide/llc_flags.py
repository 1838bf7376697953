"""The flags for having llc read and verify a file.

A file may come from anyone, and llc has flags that write files, start viewers and load plugins. So only flags
that are listed here are taken from a `RUN:` line: those that bear on what llc accepts, and do nothing else.
"""

from collections.abc import Iterator
from itertools import pairwise

from mirls_backend.engine import CheckedFile

_TARGET_FLAGS = ("mtriple", "march", "mcpu", "mattr", "target-abi")
_SWITCHES = frozenset((
    "O0", "O1", "O2", "O3", "emit-call-site-info", "debug-entry-values", "call-graph-section",
    "experimental-debug-variable-locations", "force-instr-ref-livedebugvalues", "mir-debug-loc",
    "global-isel", "fast-isel", "disable-gisel-legality-check", "disable-verify", "enable-subreg-liveness",
    "stackrealign", "force-dwarf-frame-section", "tailcallopt", "vec-extabi", "force-streaming",
    "force-streaming-compatible", "aarch64-enable-subreg-liveness-tracking", "aarch64-split-sve-objects",
    "aarch64-enable-zpr-predicate-spills", "amdgpu-spill-sgpr-to-vgpr", "amdgpu-spill-vgpr-to-agpr",
    "arm-force-fast-isel", "m68k-use-base-pointer", "mips-mixed-16-32", "mips-os16", "nvptx-short-ptr",
    "ppc-always-use-base-pointer", "ppc-use-base-pointer", "sparc-reserve-app-registers",
    "systemz-subreg-liveness", "wasm-enable-eh", "wasm-enable-sjlj", "wasm-use-legacy-eh",
    "x86-use-base-pointer",
))  # fmt: skip
_SETTINGS = frozenset((
    "O", "relocation-model", "code-model", "frame-pointer", "float-abi", "exception-model", "meabi",
    "thread-model", "debugger-tune", "dwarf-version", "global-isel-abort", "reserve-regs-for-regalloc",
    "aarch64-stack-hazard-size", "aarch64-streaming-hazard-size", "aarch64-sve-vector-bits-min",
    "aarch64-sve-vector-bits-max", "amdhsa-code-object-version", "riscv-v-vector-bits-min",
    "riscv-v-vector-bits-max",
))  # fmt: skip
_PIPELINE_SETTINGS = frozenset((
    "run-pass", "passes", "start-before", "start-after", "stop-before", "stop-after", "regalloc",
))  # fmt: skip
_PIPELINE_SWITCHES = frozenset((
    "enable-new-pm", "verify-machineinstrs", "enable-misched", "enable-post-misched", "enable-shrink-wrap",
    "enable-machine-outliner", "enable-ipra", "optimize-regalloc", "disable-block-placement",
))  # fmt: skip


def llc_arguments(analysis: CheckedFile, offset: int) -> tuple[str, ...]:
    """For checking that part of the file on standard input."""
    part = analysis.part_at(offset)
    target = (
        f"-{name}={value}" for name, value in zip(_TARGET_FLAGS, part.choice.flags, strict=True) if value
    )
    others = _harmless(part.run_line.arguments) if part.run_line else ()
    return ("-x=mir", *target, *others, "-run-pass=none", "-verify-machineinstrs")


def pipeline_arguments(arguments: tuple[str, ...]) -> list[str]:
    """Those of a `RUN:` line, but for its target, that also choose which passes run."""
    return list(_harmless(arguments, _SETTINGS | _PIPELINE_SETTINGS, _SWITCHES | _PIPELINE_SWITCHES))


def _harmless(
    arguments: tuple[str, ...], settings: frozenset[str] = _SETTINGS, switches: frozenset[str] = _SWITCHES
) -> Iterator[str]:
    """Each is one word, so that no value can be taken for a flag, or for a file of flags."""
    for word, following in pairwise((*arguments, "")):
        name, equals, value = word.lstrip("-").partition("=")
        if not equals and name in settings:
            equals, value = "=", following
        # A value with `%` in it is lit's to fill in.
        if word.startswith("-") and (name in switches or name in settings) and "%" not in value:
            yield f"-{name}{equals}{value}"
