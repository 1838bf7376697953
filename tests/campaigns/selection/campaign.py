"""Takes batches of functions through clang, mirls, llc and qemu."""

import re
import subprocess
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

from mirls.cli import main
from tests.campaigns.execution.targets.systemz.machine import MACHINE
from tests.campaigns.execution.toolchain import Toolchain, ToolError
from tests.campaigns.selection import programs
from tests.campaigns.selection.constructs import count_constructs

LEVELS = ("-O0", "-O1", "-O2")
_CPUS = ("z10", "z196", "z13", "z15")
_BATCH = 15


def run_tool(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise ToolError(f"{command[0]} failed: {done.stderr[-1500:]}")


def _mirls(*arguments: str | Path) -> tuple[int, str]:
    with redirect_stdout(StringIO()) as output, redirect_stderr(output):
        return main([str(argument) for argument in arguments]), output.getvalue()


def _run_mirls(*arguments: str | Path) -> None:
    status, message = _mirls(*arguments)
    if status:
        raise ToolError(message)


class Campaign:
    def __init__(self, seed: int, folder: Path) -> None:
        self._seed = seed
        self._folder = folder
        self._toolchain = Toolchain(MACHINE, folder)
        self._foreign = folder / "foreign.o"
        (folder / "foreign.c").write_text(programs.FOREIGN)
        run_tool(
            "clang-22", f"--target={MACHINE.triple}", "-O1", "-c", folder / "foreign.c", "-o", self._foreign
        )
        self.agreed: Counter[str] = Counter()
        """By level, the functions that were selected and gave clang's results."""
        self.refusals: list[str] = []
        self.failures: list[str] = []
        self.constructs: Counter[str] = Counter()
        self.instructions = 0

    def run(self, count: int, levels: Sequence[str] = LEVELS) -> None:
        for batch, start in enumerate(range(0, count, _BATCH)):
            numbers = range(start, min(start + _BATCH, count))
            functions = {f"f{n - start}": programs.function(self._seed, n, f"f{n - start}") for n in numbers}
            for level in levels:
                flags = [level, f"-march={_CPUS[batch % len(_CPUS)]}", *["-g"] * (batch % 3 == 0)]
                stem = self._folder / f"batch{batch}{level}"
                try:
                    self._run_batch(dict(functions), flags, stem, tries_generic=batch % 5 == 0)
                except ToolError as error:
                    self.failures.append(f"{stem.name}: {error}")

    def _run_batch(
        self, functions: dict[str, str], flags: list[str], stem: Path, *, tries_generic: bool
    ) -> None:
        source, ir, mir, generic, ours, theirs = (
            stem.with_suffix(suffix) for suffix in (".c", ".ll", ".mir", ".generic.mir", ".o", ".clang.o")
        )
        clang = ["clang-22", f"--target={MACHINE.triple}", "-w", "-fno-math-errno", *flags, str(source)]
        while True:
            source.write_text("\n".join([programs.PRELUDE, *functions.values()]))
            run_tool(*clang, "-S", "-emit-llvm", "-o", ir)
            status, message = _mirls("select", ir, "-o", mir)
            if not status:
                break
            name = _function_at(ir, message)
            if functions.pop(name, None) is None:
                raise ToolError(message)
            self.refusals.append(f"{stem.name}, {name}: {message.strip().split(': ', 2)[-1]}")
        _run_mirls("check", mir)
        if tries_generic:
            _run_mirls("select", "--generic", ir, "-o", generic)
            _run_mirls("check", generic)
            run_tool("llc-22", "-verify-machineinstrs", "-run-pass=none", generic, "-o", "/dev/null")
        run_tool(
            "llc-22", "-verify-machineinstrs", "-start-before=finalize-isel", "-filetype=obj", mir, "-o", ours
        )
        run_tool(*clang, "-c", "-o", theirs)
        got, expected = (self._toolchain.run(built, self._foreign) for built in (ours, theirs))
        for name in functions:
            if name in expected and got.get(name) == expected[name]:
                self.agreed[flags[0]] += 1
            else:
                self.failures.append(
                    f"{stem.name}, {name}: {got.get(name)}, but clang's gives {expected.get(name)}"
                )
        self.constructs.update(count_constructs(ir.read_text()))
        self.instructions += len(re.findall(r"^    (?!liveins|successors)", mir.read_text(), re.MULTILINE))


def _function_at(ir: Path, refusal: str) -> str:
    line = re.search(r"\.ll:(\d+): ", refusal)
    above = "\n".join(ir.read_text().split("\n")[: int(line[1]) if line else 0])
    return ["", *re.findall(r"^define .*?@([a-z0-9]+)", above, re.MULTILINE)][-1]
