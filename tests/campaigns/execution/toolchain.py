"""Compiles C to MIR, and MIR to a program, and runs that."""

import json
import resource
import subprocess
from collections.abc import Callable
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from tests.campaigns.execution.machine import SSA, TWO_ADDRESS, Machine, Stage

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
static _Alignas(64) u64 memory[WORDS];
static sigjmp_buf caller;
static void on_trap(int number) {{ siglongjmp(caller, 1); }}
static u64 call(function *f, u64 a, u64 b) {{
  if (sigsetjmp(caller, 1)) return 0xBAD;
  return f(a, b, memory);
}}
_Thread_local u64 per_thread;
u64 tail(u64 a) {{ return a * 3 + 1; }}
int main(void) {{
  signal(SIGILL, on_trap);
  signal(SIGFPE, on_trap);
  signal(SIGTRAP, on_trap);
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


class ToolError(Exception):
    """A tool refused its input."""


class Toolchain:
    def __init__(self, machine: Machine, folder: Path, cache: Path | None = None) -> None:
        """`cache` keeps what does not depend on mirls: compiled programs, and what they do unchanged."""
        self.machine = machine
        self._folder = folder
        self._cache = cache

    def compile(self, source: str, cpu: str, stage: Stage, *flags: str) -> str:
        ir = self._output([*self._clang(cpu), *flags, "-S", "-emit-llvm", "-o", "-"], source)
        return self._dump([*self._llc(cpu), "-O2"], stage, ir)

    def advance(self, mir: str, cpu: str, start: Stage, stop: Stage) -> str:
        return self._dump(self._resume(cpu, start), stop, mir)

    def expect(self, mir: str, cpu: str, stage: Stage) -> dict[str, str]:
        """As `execute`, for a program that no action has changed."""
        key = [*self._resume(cpu, stage), _DRIVER, mir]
        return json.loads(self._cached(key, lambda: json.dumps(self.execute(mir, cpu, stage))))

    def execute(self, mir: str, cpu: str, stage: Stage) -> dict[str, str]:
        """The hash that each function gives. One that crashes or hangs is missing, as are those after it."""
        built = self._folder / "program.o"
        _run([*self._resume(cpu, stage), "-verify-machineinstrs", "-filetype=obj", "-o", str(built)], mir)
        return self.run(built)

    def run(self, *objects: Path) -> dict[str, str]:
        """As `execute`, for object files."""
        program, emulator = self._folder / "program", self.machine.emulator
        linking = "-static" if emulator else "-no-pie"
        # An older linker crashes on the relocations in RISC-V's debug sections.
        inputs = [*map(str, (self._driver, *objects)), "-lm", "-Wl,--strip-debug"]
        _run([self.machine.linker, linking, *inputs, "-o", str(program)])
        done = subprocess.run([*emulator, program], capture_output=True, text=True, preexec_fn=_limit)
        return dict(line.split() for line in done.stdout.splitlines())

    @cached_property
    def _driver(self) -> Path:
        built = self._folder / "driver.o"
        _run([*self._clang(self.machine.cpus[0]), "-c", "-o", str(built)], _DRIVER)
        return built

    def _dump(self, llc: list[str], stage: Stage, text: str) -> str:
        mir = self._output([*llc, f"-stop-{stage.side}={stage.llvm_pass}", "-o", "-"], text)
        # llc cannot read back this label of some of AArch64's prologues.
        return mir.replace("def_cfa_offset <mcsymbol >", "def_cfa_offset ")

    def _output(self, command: list[str], text: str) -> str:
        return self._cached([*command, text], lambda: _run(command, text))

    def _cached(self, key: list[str], make: Callable[[], str]) -> str:
        if self._cache is None:
            return make()
        path = self._cache / sha256(json.dumps(key).encode()).hexdigest()
        if not path.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            path.write_text(make())
        return path.read_text()

    def _clang(self, cpu: str) -> list[str]:
        target = [f"--target={self.machine.triple}", f"{self.machine.cpu_flag}={cpu}"]
        return ["clang-22", *target, "-O2", "-w", "-fno-pic", "-xc", "-"]

    def _llc(self, cpu: str) -> list[str]:
        return ["llc-22", f"-mtriple={self.machine.triple}", f"-mcpu={cpu}"]

    def _resume(self, cpu: str, stage: Stage) -> list[str]:
        # Any higher level would rewrite the instructions under test.
        # The fast allocator mishandles the undefined tied operands of optimised code.
        allocator = ["-optimize-regalloc", "-regalloc=greedy"] if stage in (SSA, TWO_ADDRESS) else []
        return [*self._llc(cpu), "-x=mir", "-O0", *allocator, f"-start-{stage.side}={stage.llvm_pass}"]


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
