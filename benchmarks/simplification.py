"""Simplifies every dump in a folder, and has llc confirm that the instructions are the same."""

import argparse
import re
import statistics
import subprocess
import sys
from pathlib import Path

from mirls_backend.engine import Engine, Options
from mirls_backend.simplify import NotSimplifiedError, simplify
from mirls_grammar.run_lines import read_run_lines

# What simplifying may change, as llc prints it. This knows nothing of how mirls finds these parts.
_DROPPED = re.compile(
    r"""(?mx) ^\ *DBG_.*\n
    | ,?\ debug-(?:location|instr-number)\ .*?(?=\ ::|\ \{$|$)
    | ,\ (?:![a-z.]+\ )?!\d+
    | \ (?:from|into|on)\ (?:(?:%ir\.|@)(?:"[^"]*"|[\w.$-]+)|`[^`]*`)(?:\ [-+]\ \d+)? | ,\ basealign\ \d+
    | \ \(%ir-block\.[^,)]*\) | %ir-block\.[\w.$-]+(?:,\ )?"""
)
_NUMBERED = re.compile(r"(%stack\.|%fixed-stack\.|bb\.)(\d+)(?:\.[\w.$-]+)?|(%)(\d+)")


def printed_bodies(text: str, llvm: int) -> list[str]:
    """The lines, with every register, block and slot numbered by its first mention."""
    run = read_run_lines(text)[0]
    flags = [argument for argument in run.arguments if argument.startswith(("-m", "-target-abi"))]
    command = [f"llc-{llvm}", "-x=mir", *flags, "-run-pass=none", "-verify-machineinstrs", "-o=-"]
    printed = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    bodies = re.findall(r"^body: .*\n((?:(?: .*)?\n)*)", printed, re.MULTILINE)
    return [line.strip() for body in bodies for line in _normalised(body).split("\n") if line.strip()]


def _normalised(body: str) -> str:
    numbers: dict[tuple[str, str], int] = {}

    def renumbered(name: re.Match[str]) -> str:
        kind, number = name[1] or name[3], name[2] or name[4]
        return f"{kind}{numbers.setdefault((kind, number), len(numbers))}"

    return _NUMBERED.sub(renumbered, _DROPPED.sub("", body))


def difference(before: str, after: str, llvm: int) -> str:
    try:
        old, new = (printed_bodies(text, llvm) for text in (before, after))
    except subprocess.CalledProcessError as refusal:
        return f"llc refuses it: {refusal.stderr[:300]}"
    changed = (
        f"`{first}` became `{second}`" for first, second in zip(old, new, strict=False) if first != second
    )
    return next(changed, "" if len(old) == len(new) else "lines were lost")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.simplification", description=__doc__)
    parser.add_argument("folder", type=Path, help="of dumps that have a RUN line")
    parser.add_argument("--llvm-version", type=int, default=22)
    args = parser.parse_args()
    options, paths, shares = Options(llvm_version=args.llvm_version), sorted(args.folder.rglob("*.mir")), []
    for path in paths:
        before = path.read_text(encoding="utf-8")
        try:
            after = simplify(Engine(options).analyze(before), options)
            problem = difference(before, after, args.llvm_version)
        except NotSimplifiedError as refusal:
            problem = str(refusal)
        if problem:
            print(f"{path}: {problem}")
        else:
            shares.append(after.count("\n") / before.count("\n"))
    print(f"{len(shares)} of {len(paths)} are the same to llc")
    print(f"the median keeps {statistics.median(shares):.0%} of its lines")
    return int(len(shares) < len(paths))


if __name__ == "__main__":
    sys.exit(main())
