"""Reduces dumps while llc verifies them and prints their rarest opcode, beside llvm-reduce."""

import argparse
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from mirls_backend.engine import Engine
from mirls_backend.ide.llc_flags import llc_arguments
from tests.campaigns.differential.dumps import MACHINES, make_dump

_MOST_LINES, _MOST_RUNS = 30, 100


class Result(NamedTuple):
    lines: int
    runs: int
    seconds: float
    status: int | None
    """None if its time ran out."""

    @property
    def is_finished(self) -> bool:
        return self.status == 0

    def __str__(self) -> str:
        ending = {0: "", None: ", stopped"}.get(self.status, f", failed with status {self.status}")
        return f"{self.lines} lines in {self.runs} runs, {self.seconds:.0f} s{ending}"


def _dumps(folder: Path | None, seed: int) -> Iterator[tuple[str, str]]:
    if folder:
        paths = sorted(folder.rglob("*.mir"))
        Random(seed).shuffle(paths)
        yield from ((str(path), path.read_text(encoding="utf-8")) for path in paths)
        return
    for number in count():
        machine = MACHINES[number % len(MACHINES)]
        if dump := make_dump("clang-22", "llc-22", machine, Random(f"{seed}/{number}")):
            yield f"{machine.triple} {number} after {dump.stage}", dump.text


def _script(text: str) -> tuple[str, str, str]:
    """The test, the opcode that it wants, and the triple. The test counts its runs in a file."""
    checked = Engine().analyze(text)
    opcodes = Counter(
        each.opcode.name for function in checked.model.functions for each in function.instructions()
    )
    rarest = min(sorted(opcodes), key=opcodes.__getitem__, default="")
    llc = shlex.join(["llc-22", *llc_arguments(checked, 0), "-o=-"])
    script = (
        f'#!/bin/sh\necho >> runs\nout=$({llc} "$1" 2>/dev/null) && printf %s "$out" | grep -qw {rarest}\n'
    )
    return script, rarest, checked.choice.flags.triple


def _measure(folder: Path, command: list[str], seconds: float) -> Result:
    """A result that fails the test counts as the input."""
    runs, out = folder / "runs", folder / "out.mir"
    runs.write_text("")
    out.unlink(missing_ok=True)
    start = time.monotonic()
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        status = process.returncode
        process.terminate()
    taken, made = time.monotonic() - start, len(runs.read_text())
    lines = (out if _passes(folder, out) else folder / "in.mir").read_text().count("\n")
    return Result(lines, made, taken, status)


def _passes(folder: Path, file: Path) -> bool:
    return subprocess.run([folder / "test.sh", file], cwd=folder).returncode == 0


def _compared(dumps: Iterator[tuple[str, str]], args: argparse.Namespace) -> Iterator[dict[str, Result]]:
    for name, text in dumps:
        with tempfile.TemporaryDirectory() as scratch:
            folder, (script, opcode, triple) = Path(scratch), _script(text)
            (folder / "in.mir").write_text(text)
            (folder / "test.sh").write_text(script)
            (folder / "test.sh").chmod(0o755)
            if not (opcode and _passes(folder, folder / "in.mir")):
                continue
            common = ["in.mir", f"--test={folder / 'test.sh'}", "-o", "out.mir"]
            results = {
                "mirls": _measure(folder, [sys.executable, "-m", "mirls", "reduce", "-j1", *common], 600)
            }
            if args.keep and (folder / "out.mir").exists():
                args.keep.mkdir(exist_ok=True)
                (args.keep / Path(name).name).write_text((folder / "out.mir").read_text())
            if args.llvm_reduce:
                command = ["llvm-reduce-22", f"-mtriple={triple}", *common]
                results["llvm-reduce"] = _measure(folder, command, args.llvm_reduce)
        told = "; ".join(f"{tool} {result}" for tool, result in results.items())
        print(f"{name}, {text.count(chr(10))} lines, {opcode}: {told}", flush=True)
        yield results


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.reduction", description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="of dumps (default: generated C)")
    parser.add_argument("--count", type=int, default=20, help="how many dumps, at most")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--lines", type=int, nargs=2, default=(300, 900), metavar=("LEAST", "MOST"))
    parser.add_argument(
        "--llvm-reduce", type=float, default=120, metavar="SECONDS", help="for each dump; 0 leaves it out"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to keep what mirls leaves")
    args = parser.parse_args()
    least, most = args.lines
    dumps = (dump for dump in _dumps(args.folder, args.seed) if least <= dump[1].count("\n") <= most)
    rows = list(islice(_compared(dumps, args), args.count))
    for tool in rows[0] if rows else ():
        lines, runs, seconds, statuses = zip(*(row[tool] for row in rows), strict=True)
        print(
            f"{tool} finishes {statuses.count(0)} of {len(rows)}, with a median of {statistics.median(lines):g} lines "
            f"(at most {max(lines)}) in {statistics.median(runs):g} runs (at most {max(runs)}) "
            f"and {statistics.median(seconds):.1f} s"
        )
    ours = [row["mirls"] for row in rows]
    return int(
        not (ours and all(each.is_finished for each in ours))
        or statistics.median(each.lines for each in ours) > _MOST_LINES
        or statistics.median(each.runs for each in ours) > _MOST_RUNS
    )


if __name__ == "__main__":
    sys.exit(main())
