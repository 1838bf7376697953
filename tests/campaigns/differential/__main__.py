"""Compare mirls with llc on compiler output that has one-line mistakes. Needs clang and llc-N on PATH."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from tests.campaigns.differential.run import Trial, trials


def _describe(trial: Trial) -> str:
    lines = [f"{' '.join(trial.dump.machine.flags)}, after {trial.dump.stage}"]
    if mistake := trial.mistake:
        lines += [f"{mistake.kind} on line {mistake.line + 1}: {mistake.before}", f"became: {mistake.after}"]
    return "\n    ".join([*lines, f"llc: {trial.llc or 'accepts'}", f"mirls: {trial.mirls or 'accepts'}"])


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.differential", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=2000, help="how many mistakes")
    parser.add_argument("--per-dump", type=int, default=10, help="how many mistakes to make in each dump")
    parser.add_argument("--llvm-version", type=int, default=22)
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--target", action="append", default=[], help="only this target, such as SystemZ")
    parser.add_argument("--keep", type=Path, help="write the files that they disagree on into this folder")
    args = parser.parse_args()

    tally: Counter[str] = Counter()
    run = trials(args.seed, args.count, args.per_dump, args.llvm_version, args.clang, args.target)
    for number, trial in enumerate(run):
        tally["mistakes" if trial.mistake else "dumps"] += 1
        tally["refused"] += trial.llc is not None
        if not trial.agrees:
            tally["noisy dumps" if not trial.mistake else "missed" if trial.mirls is None else "false"] += 1
            print(f"{number}.mir: {_describe(trial)}", flush=True)
            if args.keep:
                args.keep.mkdir(parents=True, exist_ok=True)
                (args.keep / f"{number}.mir").write_text(trial.text, encoding="utf-8")
    agreement = 100 - 100 * (tally["missed"] + tally["false"]) / tally["mistakes"]
    print(f"{tally['dumps']} dumps, {tally['noisy dumps']} with an error or warning")
    print(
        f"{tally['mistakes']} mistakes, {tally['refused']} refused by llc; mirls agrees on {agreement:.2f}%"
    )
    print(f"{tally['missed']} missed, {tally['false']} false errors or crashes")
    return int(agreement < 99 or tally["noisy dumps"] > 0)


if __name__ == "__main__":
    sys.exit(main())
