"""Checks fresh dumps from after frame layout. Compiler output is right, so any warning is looked into."""

import argparse
import os
import shlex
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from mirls_backend.engine import Engine, Options
from tests.campaigns.late_dumps.dumps import TARGETS, dumps_of, generated
from tests.campaigns.late_dumps.known_faults import FAULTS, known_fault
from tests.campaigns.pass_logs import in_folder, run


def fresh(arguments) -> Iterator[tuple[str, str]]:
    if arguments.folder:
        programs = ((name.replace("-", "/", 1), *rest) for name, *rest in in_folder(arguments))
    else:
        programs = (generated(arguments.clang, seed, arguments.target) for seed in count(arguments.seed))
    failures = 0
    for name, ir, flags in programs:
        failures = 0 if ir else failures + 1
        if failures > 50:
            sys.exit(f"{arguments.clang} compiles none of the programs")
        if ir:
            yield from dumps_of(arguments.llc, name, ir, flags, arguments.per_program)


def kept(arguments) -> Iterator[tuple[str, str]]:
    for target in arguments.target:
        for path in sorted((arguments.recheck / target).glob("*.mir")):
            yield f"{target}/{path.name}", path.read_text()


def is_refused(llc: str, text: str) -> bool:
    """llc cannot read back all that it prints."""
    flags = shlex.split(text.partition("\n")[0])[3:-4]
    command = [llc, "-x=mir", *flags, "-run-pass=none", "-verify-machineinstrs", "-o", os.devnull]
    return run(command, text).returncode != 0


def function_of(checked, diagnostic) -> str:
    placed = checked.function_at(diagnostic.span.start)
    return placed.source.text if placed else ""


def measure(arguments, name: str, text: str, counts: Counter) -> None:
    checked = Engine(Options(arguments.llvm_version)).analyze(text)
    found = [each for each in checked.diagnostics if each.rule.severity != "hint"]
    if any(each.rule.severity == "error" for each in found) and is_refused(arguments.llc, text):
        counts["refused"] += 1
        found = [each for each in found if each.rule.severity != "error"]
    faults = [known_fault(f"{each.rule}: {each.message}", function_of(checked, each)) for each in found]
    found = [each for each, fault in zip(found, faults, strict=True) if not fault]
    counts.update({*filter(None, faults)}, dumps=1, clean=not found, faulty=any(faults))
    for each in found[: arguments.show]:
        print(f"{name}:{checked.position(each.span.start)[0] + 1}: {each.rule}: {each.message}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.late_dumps", description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="of .mir files with IR (default: generate C)")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--llvm-version", type=int, default=22)
    parser.add_argument("--target", action="append", choices=TARGETS, help="may be repeated (default: all)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=2000, help="of dumps")
    parser.add_argument("--per-program", type=int, default=2, help="dumps, each after another pass")
    parser.add_argument("--keep", type=Path, help="a folder to write the dumps to")
    parser.add_argument("--recheck", type=Path, help="check the dumps that were kept in this folder")
    parser.add_argument("--no-check", action="store_true", help="only write the dumps, with --keep")
    parser.add_argument("--show", type=int, default=3, help="findings to print for each dump")
    arguments, counts = parser.parse_args(), Counter()
    arguments.target = arguments.target or TARGETS
    for name, text in islice(kept(arguments) if arguments.recheck else fresh(arguments), arguments.count):
        if arguments.keep:
            (arguments.keep / name).parent.mkdir(parents=True, exist_ok=True)
            (arguments.keep / name).write_text(text)
        if not arguments.no_check:
            measure(arguments, name, text, counts)
    for fault in filter(counts.get, FAULTS):
        print(f"In {counts[fault]}: {fault.what}")
    print("{clean} of {dumps} dumps are clean, but for known faults of LLVM in {faulty}".format_map(counts))
    print("Errors are let pass in {refused} that llc refuses".format_map(counts))
    return int(counts["clean"] < counts["dumps"])


if __name__ == "__main__":
    sys.exit(main())
