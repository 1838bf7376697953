"""Compiles C to MIR, and MIR to a program that runs under qemu."""

import resource
import subprocess
from pathlib import Path
from typing import NamedTuple

TOOLS = ("clang-22", "llc-22", "s390x-linux-gnu-gcc", "qemu-s390x")
TRIPLE = "s390x-linux-gnu"
MOST_FUNCTIONS = 200

_NAMES = [f"f{number}" for number in range(MOST_FUNCTIONS)]
# Calls each function that the program has on the same inputs, and prints a hash of all that it did.
_DRIVER = f"""
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
typedef unsigned long u64;
typedef u64 function(u64, u64, u64 *);
__attribute__((weak)) function {", ".join(_NAMES)};
static function *functions[] = {{{", ".join(_NAMES)}}};
static const u64 inputs[] = {{
  0, 1, 5, 127, 200, -1ul, -5ul, 0x7FFFFFFF, 0xFFFFFFFF, 0x7FFFFFFFFFFFFFFF, 0x9E3779B97F4A7C15}};
enum {{ INPUTS = sizeof inputs / sizeof *inputs, WORDS = 800 }};
static u64 memory[WORDS];
static sigjmp_buf caller;
static void on_trap(int number) {{ siglongjmp(caller, 1); }}
static u64 call(function *f, u64 a, u64 b) {{
  if (sigsetjmp(caller, 1)) return 0xBAD;
  return f(a, b, memory);
}}
u64 tail(u64 a) {{ return a * 3 + 1; }}
int main(void) {{
  signal(SIGILL, on_trap);
  signal(SIGFPE, on_trap);
  for (int f = 0; f < {MOST_FUNCTIONS}; f++) {{
    u64 hash = 0;
    if (!functions[f]) continue;
    for (u64 i = 0; i < WORDS; i++) memory[i] = (i + 1) * 0xD1342543DE82EF95;
    for (int i = 0; i < INPUTS * INPUTS; i++) {{
      for (int k = 0; k < 16; k++) memory[k] = (i * 16 + k + 1) * 0xD1342543DE82EF95;
      hash = hash * 31 + call(functions[f], inputs[i / INPUTS], inputs[i % INPUTS]);
      for (int k = 0; k < WORDS; k++) hash = (hash ^ hash >> 29) * 33 + memory[k];
    }}
    dprintf(1, "f%d %lx\\n", f, hash);
  }}
}}
"""


class Stage(NamedTuple):
    name: str
    side: str
    """Whether the MIR is from "before" or "after" the pass."""
    llvm_pass: str


SSA = Stage("ssa", "after", "finalize-isel")
TWO_ADDRESS = Stage("two-address", "after", "twoaddressinstruction")
ALLOCATED = Stage("allocated", "before", "systemz-post-rewrite")
LAID_OUT = Stage("laid-out", "after", "prologepilog")
EXPANDED = Stage("expanded", "after", "postrapseudos")


class ToolError(Exception):
    """A tool refused its input."""


class Toolchain:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._driver = folder / "driver.o"
        _run([*_clang("z10"), "-c", "-o", str(self._driver)], _DRIVER)

    def compile(self, source: str, cpu: str, stage: Stage, *flags: str) -> str:
        ir = _run([*_clang(cpu), *flags, "-S", "-emit-llvm", "-o", "-"], source)
        return _run([*_llc(cpu), "-O2", f"-stop-{stage.side}={stage.llvm_pass}", "-o", "-"], ir)

    def advance(self, mir: str, cpu: str, start: Stage, stop: Stage) -> str:
        return _run([*_resume(cpu, start), f"-stop-{stop.side}={stop.llvm_pass}", "-o", "-"], mir)

    def execute(self, mir: str, cpu: str, stage: Stage) -> dict[str, str]:
        """The hash that each function gives. One that crashes or hangs is missing, as are those after it."""
        built = self._folder / "program.o"
        _run([*_resume(cpu, stage), "-verify-machineinstrs", "-filetype=obj", "-o", str(built)], mir)
        return self.run(built)

    def run(self, *objects: Path) -> dict[str, str]:
        """As `execute`, for object files."""
        program = self._folder / "program"
        _run(
            ["s390x-linux-gnu-gcc", "-static", *map(str, (self._driver, *objects)), "-lm", "-o", str(program)]
        )
        done = subprocess.run(["qemu-s390x", program], capture_output=True, text=True, preexec_fn=_limit)
        return dict(line.split() for line in done.stdout.splitlines())


def _clang(cpu: str) -> list[str]:
    return ["clang-22", f"--target={TRIPLE}", f"-march={cpu}", "-O2", "-w", "-fno-pic", "-xc", "-"]


def _llc(cpu: str) -> list[str]:
    return ["llc-22", f"-mtriple={TRIPLE}", f"-mcpu={cpu}"]


def _resume(cpu: str, stage: Stage) -> list[str]:
    # Any higher level would rewrite the instructions under test.
    # The fast allocator mishandles the undefined tied operands of optimised code.
    allocator = ["-optimize-regalloc", "-regalloc=greedy"] if stage in (SSA, TWO_ADDRESS) else []
    return [*_llc(cpu), "-x=mir", "-O0", *allocator, f"-start-{stage.side}={stage.llvm_pass}"]


def _limit() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def _run(command: list[str], text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        lines = done.stderr.splitlines()
        start = next((n for n, line in enumerate(lines) if "error" in line or "Bad machine" in line), 0)
        raise ToolError("\n".join([f"{command[0]} failed:", *lines[start : start + 6]]))
    return done.stdout
