"""Asks llc and mirls about every pass that the RUN lines in a folder name, and about those of every version."""

import argparse
import random
import re
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from mirls_backend.engine import Engine, Options
from mirls_backend.tables import SHIPPED_VERSIONS, TableSet, shipped_tables
from mirls_grammar.harness.pass_names import LIMIT_FLAGS, PASS_FLAGS, PRINT_FLAGS
from mirls_grammar.harness.reader import Harness

_EMPTY = "--- |\n  ; No function, so no pass has work.\n...\n"
_REFUSAL = re.compile(r"is not registered|unknown [\w ]*(pass|pipeline)|invalid use of")


def in_folder(folder: Path, tables: TableSet) -> Iterator[tuple[str, ...]]:
    for path in sorted(folder.rglob("*.mir")):
        for command, llc in Harness(path.read_text(errors="replace")).llc_commands.items():
            target = tables.target_name(llc.triple or "x86_64", llc.march)
            for flag, _, value in command.flags(PASS_FLAGS) if target else ():
                # llc gives no verdict on a name to print, or on a limit of the new pass manager.
                is_judged = flag not in PRINT_FLAGS and not (
                    flag in LIMIT_FLAGS and "enable-new-pm" in llc.options()
                )
                if value and flag in PASS_FLAGS and is_judged and "%" not in value.text:
                    yield f"-mtriple={tables.default_triples[target]}", f"-{flag}={value.text}"


def in_tables(tables: TableSet) -> Iterator[tuple[str, ...]]:
    for llc in filter(None, (shipped_tables(version).llc for version in SHIPPED_VERSIONS)):
        passes = [("stop-after", each) for each in llc.legacy_passes(None)]
        passes += [("passes", each) for each in llc.new_passes(None) if each.fits(None)]
        for flag, each in passes:
            triple = tables.default_triples.get(each.targets[0] if each.targets else "X86")
            if triple:
                yield f"-mtriple={triple}", f"-{flag}={each.name}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.passes", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--llvm-version", type=int, default=22)
    parser.add_argument("--count", type=int, default=10_000, help="at most so many names from the tables")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    tables, tally = shipped_tables(args.llvm_version), Counter()
    listed = sorted(set(in_tables(tables)))
    random.Random(args.seed).shuffle(listed)
    for flags in dict.fromkeys((*in_folder(args.folder, tables), *listed[: args.count])):
        command = [f"llc-{args.llvm_version}", *flags, "-x=mir", "-filetype=null", "-o", "-"]
        # Some passes write files or open viewers, so a pipeline is only read.
        command.append("-print-pipeline-passes")
        done = subprocess.run(command, input=_EMPTY.encode(), capture_output=True, timeout=60)
        is_refused = bool(_REFUSAL.search(done.stderr.decode(errors="replace")))
        analysis = Engine(Options(args.llvm_version)).analyze(f"# RUN: llc {shlex.join(flags)} %s\n{_EMPTY}")
        is_reported = any(each.rule.name == "unknown-pass" for each in analysis.diagnostics)
        tally.update(commands=1, refused=is_refused, wrong=is_refused != is_reported)
        if is_refused != is_reported:
            print("missed:" if is_refused else "false:", shlex.join(flags))
    print("{commands} commands, {refused} refused by llc, {wrong} where mirls differs".format_map(tally))
    return int(tally["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main())
