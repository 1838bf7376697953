"""How the time and memory of a check grow when a file has ten times as much of something.

    python benchmarks/growth.py [--size N] [SHAPE...]

Each measurement is a new process, after a warm-up that takes start-up out of it. A time is the best of
three. The status is 1 if a ratio is over 12.
"""

import argparse
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable

from mirls.batch.checking import check_file
from mirls.batch.files import Source
from mirls.batch.garbage import collect_garbage_rarely
from mirls.batch.tasks import Task
from mirls.settings import Settings

BOUND = 12
RUN_LINE = "# RUN: llc -mtriple=s390x-linux-gnu -mcpu=z15 -run-pass=none -o - %s\n"


def function(lines: list[str], name: str = "f", keys: str = "") -> str:
    body = "".join(f"  {line}\n" for line in ["bb.0:", "  liveins: $r2d, $r3d", *lines])
    return f"---\nname: {name}\ntracksRegLiveness: true\n{keys}body: |\n{body}...\n"


def chain(count: int) -> list[str]:
    steps = [f"  %{n + 1}:gr64bit = AGHI %{n}, {n % 30000}, implicit-def dead $cc" for n in range(count)]
    return ["  %0:gr64bit = COPY $r2d", *steps, f"  $r2d = COPY %{count}", "  Return implicit $r2d"]


def functions(count: int) -> str:
    return "".join(function(chain(5), f"f{n}") for n in range(count // 5))


def virtual_instructions(count: int) -> str:
    return function(chain(count))


def spills(count: int) -> str:
    """Each pair has a slot of its own, and a hint."""
    slots = range(count // 4)
    stack = "".join(f"  - {{ id: {n}, type: spill-slot, size: 8, alignment: 8 }}\n" for n in slots)
    lines = []
    for n in slots:
        lines += ["  $r1d = LG $r2d, 8, $noreg :: (load (s64))"]
        lines += [f"  STG killed $r1d, %stack.{n}, 0, $noreg :: (store (s64) into %stack.{n})"]
    for n in slots:
        lines += [f"  $r3d = AG $r3d, %stack.{n}, 0, $noreg, implicit-def dead $cc"]
    return function([*lines, "  Return implicit $r3d"], keys=f"stack:\n{stack}")


def physical_blocks(count: int) -> str:
    """Each block may jump back to the one before."""
    lines = []
    for n in range(1, count // 3):
        lines += [f"bb.{n}:", "  liveins: $r2d", f"  $r2d = AGHI $r2d, {n % 30000}, implicit-def $cc"]
        lines += [f"  BRC 15, 8, %bb.{max(n - 1, 1)}, implicit $cc"]
    return function([*lines, f"bb.{count}:", "  liveins: $r2d", "  Return implicit $r2d"])


def virtual_blocks(count: int) -> str:
    """Each block reads a value from the first, and may leave for the last."""
    last = count // 3
    lines = [f"  %{n}:gr64bit = COPY $r2d" for n in range(1, last)]
    for n in range(1, last):
        lines += [f"bb.{n}:", f"  CGHI %{n}, 0, implicit-def $cc", f"  BRC 14, 8, %bb.{last}, implicit $cc"]
    return function([*lines, f"bb.{last}:", "  Return"])


def mistakes(count: int) -> str:
    return function([f"  $r2d = LG $r2d, {n}" for n in range(count // 4)])


def undefined_virtuals(count: int) -> str:
    return function([f"  $r2d = COPY %{n}:gr64bit" for n in range(count // 4)])


def undefined_physicals(count: int) -> str:
    lines = ("  $r2d = LGR $r4d", "  BRC 14, 8, %bb.1, implicit $cc")
    blocks = [line for n in range(1, count // 8) for line in (f"bb.{n}:", *lines)]
    return function([*blocks, f"bb.{count}:", "  Return"])


def undefined_blocks(count: int) -> str:
    return function([line for n in range(1, count // 4) for line in (f"bb.{n}:", f"  J %bb.{count + n}")])


def undefined_slots(count: int) -> str:
    slots = range(count // 4)
    stack = "".join(f"  - {{ id: {n}, size: 8 }}\n" for n in slots)
    return function([f"  $r2d = LG %stack.{count + n}, 0, $noreg" for n in slots], keys=f"stack:\n{stack}")


ERRORS = {
    mistakes: "operand-count",
    undefined_virtuals: "undefined-register",
    undefined_physicals: "undefined-register",
    undefined_blocks: "undefined-block",
    undefined_slots: "undefined-slot",
}
SHAPES: dict[str, Callable[[int], str]] = {
    shape.__name__.replace("_", "-"): shape
    for shape in (functions, virtual_instructions, spills, physical_blocks, virtual_blocks, *ERRORS)
}


def check(text: str) -> set[str]:
    task = Task("growth.mir", Settings(), len(text), Source(RUN_LINE + text, ""))
    outcome = check_file(task, all_runs=False, fix=False, as_diff=False)
    return {entry.rule for entry in outcome.entries if entry.severity == "error"}


def measure_here(shape: str, size: int, quantity: str) -> float:
    """CPU seconds, or the peak of allocated MiB."""
    check(SHAPES[shape](20))
    collect_garbage_rarely()
    text = SHAPES[shape](size)
    if quantity == "memory":
        tracemalloc.start()
    start = time.process_time()
    errors = check(text)
    assert errors == ({ERRORS[SHAPES[shape]]} if SHAPES[shape] in ERRORS else set()), errors
    return tracemalloc.get_traced_memory()[1] / 2**20 if quantity == "memory" else time.process_time() - start


def measure(shape: str, size: int, quantity: str) -> float:
    command = [sys.executable, __file__, "--here", quantity, "--size", str(size), shape]
    return min(float(subprocess.check_output(command)) for _ in range(3 if quantity == "time" else 1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--size", type=int, default=2000, help="about how many instructions the smaller has")
    parser.add_argument("--here", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.shapes) - set(SHAPES):
        parser.error(f"no such shape: {', '.join(unknown)}")
    if arguments.here:
        print(measure_here(arguments.shapes[0], arguments.size, arguments.here))
        return 0
    worst = 0.0
    print("| Shape | Seconds | Ratio | MiB | Ratio |\n|---|---|---|---|---|")
    for shape in arguments.shapes or SHAPES:
        cells = [shape]
        for quantity in ("time", "memory"):
            small, large = (measure(shape, arguments.size * factor, quantity) for factor in (1, 10))
            cells += f"{small:.2f} to {large:.2f}", f"{large / small:.1f}"
            worst = max(worst, large / small)
        print(f"| {' | '.join(cells)} |", flush=True)
    return int(worst > BOUND)


if __name__ == "__main__":
    sys.exit(main())
