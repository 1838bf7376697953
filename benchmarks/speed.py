"""Times mirls beside `llc -run-pass=none -verify-machineinstrs`, in CPU seconds, on files that you name."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from mirls_backend.engine import Engine, Options
from mirls_grammar.harness.reader import Harness


def cost(command: list[str]) -> tuple[float, float]:
    """CPU seconds and peak MiB."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def llc_seconds(path: Path, llvm: int) -> float:
    runs = Harness(path.read_text(encoding="utf-8")).run_lines
    names = {"mtriple": "triple", "march": "march", "mcpu": "cpu", "mattr": "features", "target-abi": "abi"}
    flags = [
        f"-{flag}={getattr(run, name)}"
        for run in runs[:1]
        for flag, name in names.items()
        if getattr(run, name)
    ]
    return cost(
        [f"llc-{llvm}", *flags, "-run-pass=none", "-verify-machineinstrs", "-o", os.devnull, str(path)]
    )[0]


def edit_seconds(path: Path, llvm: int) -> float | None:
    """The engine's median time for a misspelt opcode, each in another place."""
    text, engine = path.read_text(encoding="utf-8"), Engine(Options(llvm_version=llvm))
    engine.analyze(text)
    places = [match.end() for match in re.finditer(r"^    \S+ = (?=[A-Z])", text, re.MULTILINE)]
    times = []
    for place in reversed(places[:: len(places) // 30 + 1]):
        text = f"{text[:place]}Q{text[place:]}"
        started = time.process_time()
        engine.analyze(text)
        times.append(time.process_time() - started)
    return statistics.median(times) if times else None


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("path", type=Path, help="one large file, or a folder of tests")
    parser.add_argument("--llvm-version", type=int, default=22)
    args = parser.parse_args()
    check = [
        sys.executable,
        "-m",
        "mirls",
        "check",
        "--jobs=1",
        "--no-cache",
        "--format=json",
        f"--llvm-version={args.llvm_version}",
    ]
    files = sorted(args.path.rglob("*.mir")) if args.path.is_dir() else [args.path]
    rounds = range(1 if args.path.is_dir() else 5)
    ours, memory = statistics.median_low(cost([*check, str(args.path)]) for _ in rounds)
    theirs = statistics.median(sum(llc_seconds(path, args.llvm_version) for path in files) for _ in rounds)
    print(f"{len(files)} files: mirls {ours:.2f} s and {memory:.0f} MiB, llc {theirs:.2f} s")
    if args.path.is_file() and (edit := edit_seconds(args.path, args.llvm_version)):
        print(f"an edit: {1000 * edit:.0f} ms")


if __name__ == "__main__":
    main()
