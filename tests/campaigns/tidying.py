"""Holds formatting, renumbering and recomputed live-ins to llc, on a seeded sample of files that it accepts.

python -m tests.campaigns.tidying FOLDER [--llvm-version 22] [--files 500] [--seed 0]

No change may make llc refuse a file. Formatting must also leave what llc prints as it is, be idempotent, and
find nothing to change in what llc prints.
"""

import argparse
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from mirls_backend.engine import Engine, Options
from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.ide.live_ins import recomputed_live_ins
from mirls_backend.ide.llc_flags import llc_arguments
from mirls_backend.ide.proposal import worked_out
from mirls_backend.ide.renumber import renumberings
from mirls_backend.source.text_edits import apply_edits


def printed_by(command, text):
    """None if llc refuses the text."""
    done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=120)
    # Metadata with no number is printed as its address, which differs from run to run.
    return None if done.returncode else re.sub(r"<0x[0-9a-f]+>", "!0", done.stdout.decode(errors="replace"))


def rewritten(analysis, find):
    proposals = worked_out(plan for offset, _ in analysis.functions for plan in find(analysis, offset))
    return apply_edits(analysis.text, (edit for proposal in proposals for edit in proposal.edits))


def failures(analysis, command, printed, tally):
    formatted = apply_edits(analysis.text, formatting_edits(analysis.text))
    if formatted != analysis.text:
        tally["formatted"] += 1
        if printed_by(command, formatted) != printed:
            yield "formatting changes what llc prints"
        if formatting_edits(formatted):
            yield "formatting is not idempotent"
    if edits := formatting_edits(printed):
        yield f"llc prints {edits[0].span.of(printed)!r}, and formatting gives {edits[0].text!r}"
    for name, find in (("renumbered", renumberings), ("given new live-ins", recomputed_live_ins)):
        if (changed := rewritten(analysis, find)) != analysis.text:
            tally[name] += 1
            if printed_by(command, changed) is None:
                yield f"llc refuses it once {name}"


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.campaigns.tidying", description=__doc__.split("\n")[0]
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--llvm-version", type=int, default=22, help="llc-N must be on PATH")
    parser.add_argument("--files", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.rglob("*.mir"))
    random.Random(arguments.seed).shuffle(paths)
    tally = Counter()
    for path in paths:
        text = path.read_bytes().decode(errors="replace")
        analysis = Engine(Options(arguments.llvm_version)).analyze(text)
        command = [f"llc-{arguments.llvm_version}", *llc_arguments(analysis, 0), "-o", "-"]
        if (printed := printed_by(command, text)) is None:
            continue
        tally["files"] += 1
        for failure in failures(analysis, command, printed, tally):
            tally["failures"] += 1
            print(f"{path}: {failure}", flush=True)
        if tally["files"] == arguments.files:
            break
    names = ("files", "formatted", "renumbered", "given new live-ins", "failures")
    print(", ".join(f"{tally[name]} {name}" for name in names))
    return bool(tally["failures"] or not tally["files"])


if __name__ == "__main__":
    sys.exit(main())
