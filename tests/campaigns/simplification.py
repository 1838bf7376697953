"""Simplifies dumps, and has llc finish each from its pass, before and after."""

import argparse
import re
import statistics
import subprocess
import sys
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random

from mirls_backend.engine import Engine, Options
from mirls_backend.simplify import NotSimplifiedError, simplify
from mirls_grammar.harness.reader import Harness
from tests.campaigns.differential.dumps import MACHINES, make_dump

# What dropping the IR may change, as llc prints it. This knows nothing of how mirls finds these parts.
_DROPPED = re.compile(
    r"""(?mx) ^\ *DBG_.*\n
    | ,?\ debug-(?:location|instr-number)\ .*?(?=\ ::|\ \{$|$)
    | ,\ (?:![a-z.]+\ )?!\d+
    | \ (?:from|into|on)\ (?:(?:%ir\.|@)(?:"[^"]*"|[\w.$-]+)|`[^`]*`)(?:\ [-+]\ \d+)? | ,\ basealign\ \d+
    | \ \(%ir-block\.[^,)]*\) | %ir-block\.[\w.$-]+(?:,\ )?"""
)
_NUMBERED = re.compile(r"(%stack\.|%fixed-stack\.|bb\.)(\d+)(?:\.[\w.$-]+)?|(%)(\d+)")
_INSTRUCTION = re.compile(r"^\t\s*((?:[a-zA-Z{}]|@!?%).*?)\s*(?:(?:#\s|//|;|\s[@!]\s).*)?$", re.MULTILINE)
_LOCAL_LABEL = re.compile(r"\b(L?BB|L__BB|L?CPI|L?JTI|LPC|L?tmp|Lpcrel_hi|L?func_[a-z_]+)\d+(?:_\d+)?")
_GLOBAL_ISEL = ("irtranslator", "legalizer", "regbankselect", "instruction-select")


def _llc(text: str, llvm: int, *options: str) -> str:
    run = Harness(text).run_lines[0]
    flags = [argument for argument in run.arguments if argument.startswith(("-m", "-target-abi"))]
    command = [f"llc-{llvm}", "-x=mir", *flags, *options, "-o=-"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def emitted_code(text: str, stage: str, llvm: int) -> list[str] | None:
    """The instructions that llc ends with, if it can finish from after that pass."""
    try:
        assembly = _llc(text, llvm, f"-start-after={stage}", *["-global-isel"] * (stage in _GLOBAL_ISEL))
    except subprocess.CalledProcessError:
        return None
    return [_LOCAL_LABEL.sub(r"\1", line) for line in _INSTRUCTION.findall(assembly)]


def printed_bodies(text: str, llvm: int) -> list[str]:
    """The lines, with every register, block and slot numbered by its first mention."""
    printed = _llc(text, llvm, "-run-pass=none", "-verify-machineinstrs")
    # Without the IR's calls, a target that compiles callees first has another order.
    bodies = sorted(re.findall(r"^name: +(.*)(?s:.*?)^body: .*\n((?:(?: .*)?\n)*)", printed, re.MULTILINE))
    return [line.strip() for _, body in bodies for line in _normalised(body).split("\n") if line.strip()]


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


def _dumps(folder: Path | None, seed: int, llvm: int) -> Iterator[tuple[str, str, str]]:
    """Each with its name and its pass."""
    if folder:
        for path in sorted(folder.rglob("*.*.mir")):
            yield str(path), path.suffixes[-2][1:], path.read_text(encoding="utf-8")
        return
    for number in count():
        machine = MACHINES[number % len(MACHINES)]
        if dump := make_dump("clang-22", f"llc-{llvm}", machine, Random(f"{seed}/{number}")):
            yield f"{machine.triple} {number}", dump.stage, dump.text


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.simplification", description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="of NAME.PASS.mir files (default: generated C)")
    parser.add_argument("--count", type=int, default=200, help="how many dumps, at most")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--llvm-version", type=int, default=22)
    parser.add_argument("--drop-ir", action="store_true")
    args = parser.parse_args()
    llvm = args.llvm_version
    options, shares = Options(llvm_version=llvm), []
    finished = same = faults = 0
    for name, stage, before in islice(_dumps(args.folder, args.seed, llvm), args.count):
        try:
            after = simplify(Engine(options).analyze(before), options, drops_ir=args.drop_ir).text
            problem = difference(before, after, llvm)
        except NotSimplifiedError as refusal:
            problem = str(refusal)
        else:
            shares.append(after.count("\n") / before.count("\n"))
            if (code := emitted_code(before, stage, llvm)) is not None:
                is_same = code == emitted_code(after, stage, llvm)
                finished, same = finished + 1, same + is_same
                problem = problem or ("" if is_same or args.drop_ir else "llc emits other code")
        if problem:
            faults += 1
            print(f"{name}, after {stage}: {problem}", flush=True)
    print(f"{len(shares)} are simplified, and the median keeps {statistics.median(shares):.0%} of its lines")
    print(f"llc can finish {finished}, and emits the same instructions in the same order for {same}")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
