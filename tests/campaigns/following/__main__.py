"""Changes a seeded sample of the tests in a folder that pass, and has lit run each again.

98% must still pass after each change, and mirls must have said so of the rest. With `--upgrade-to`, the one
change is `--fix` for a newer LLVM, whose tools then judge. Its passes differ too, so that sets no bar.
"""

import argparse
import shutil
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.campaigns.following.changes import CHANGES, USUAL
from tests.campaigns.following.judge import Judge


def _passing(arguments: argparse.Namespace, judge: Judge) -> list[tuple[Path, str]]:
    paths = sorted(arguments.folder.rglob("*.mir"))
    Random(arguments.seed).shuffle(paths)
    paths = [path for path in paths[arguments.skip :] if path.stat().st_size <= arguments.largest]
    found: list[tuple[Path, str]] = []
    while paths and (missing := arguments.files - len(found)):
        batch, paths = [(path, path.read_bytes().decode()) for path in paths[:missing]], paths[missing:]
        verdicts = judge.passes([(path.name, text) for path, text in batch])
        found += (test for test, passes in zip(batch, verdicts, strict=True) if passes)
    return found


def _measure(name: str, tests: list[tuple[Path, str]], judge: Judge, version: int, seed: int) -> bool:
    results = [CHANGES[name](text, version, Random(f"{seed} {path.name}")) for path, text in tests]
    verdicts = judge.passes([(path.name, text) for (path, _), (text, _) in zip(tests, results, strict=True)])
    changed = silent = needless = 0
    for (path, old), (text, note), passes in zip(tests, results, verdicts, strict=True):
        changed += text != old
        silent += not passes and not note
        needless += passes and bool(note)
        if note or not passes:
            verdict = "passes" if passes else "fails" if note else "FAILS IN SILENCE"
            print(f"{name}: {path}: {verdict}: {judge.path_of(path.name, text)} {note}")
    passing, failing = sum(verdicts), len(tests) - sum(verdicts)
    print(
        f"{name}: {changed} of {len(tests)} are changed, and {passing} pass. Of the {failing} that fail, "
        f"{silent} had no warning; {needless} that pass had one",
        flush=True,
    )
    return passing >= 0.98 * len(tests) and not silent


def _run(arguments: argparse.Namespace, folder: Path) -> bool:
    judge = Judge(arguments.lit, arguments.bin, folder, arguments.jobs)
    tests = _passing(arguments, judge)
    if arguments.upgrade_to:
        newer = Judge(arguments.lit, arguments.new_bin, folder, arguments.jobs)
        as_they_are = newer.passes([(path.name, text) for path, text in tests])
        print(f"{sum(as_they_are)} of {len(tests)} pass with LLVM {arguments.upgrade_to} as they are")
        _measure("fix", tests, newer, arguments.upgrade_to, arguments.seed)
        return bool(tests)
    names = arguments.change or USUAL
    results = [_measure(name, tests, judge, arguments.llvm_version, arguments.seed) for name in names]
    return bool(tests) and all(results)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.following", description=__doc__)
    tools = Path(shutil.which("FileCheck-22") or ".").resolve().parent
    parser.add_argument("folder", type=Path)
    parser.add_argument("--bin", type=Path, default=tools, help="the folder of llc and FileCheck")
    parser.add_argument("--llvm-version", type=int, default=22, help="of those tools")
    parser.add_argument("--lit", default=tools / "lit")
    parser.add_argument("--change", action="append", choices=CHANGES, help=f"(default: {', '.join(USUAL)})")
    parser.add_argument("--upgrade-to", type=int, metavar="VERSION")
    parser.add_argument("--new-bin", type=Path, default=tools, help="the tools of that version")
    parser.add_argument("--files", type=int, default=300)
    parser.add_argument(
        "--skip", type=int, default=0, help="leave out the first tests of the shuffled folder"
    )
    parser.add_argument("--largest", type=int, default=sys.maxsize, metavar="BYTES")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument(
        "--keep", type=Path, help="keep the texts and lit's logs here, and reuse its verdicts"
    )
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        return int(not _run(arguments, arguments.keep or Path(scratch)))


if __name__ == "__main__":
    sys.exit(main())
