"""Counts the instructions in folders of MIR whose opcode has a summary, and a name for every operand."""

import argparse
import sys
from collections import Counter
from pathlib import Path
from random import Random

from mirls_backend.engine import Engine, Options
from mirls_backend.engine.plugins import target_for
from mirls_backend.ide.hover.opcodes import summary_of
from mirls_backend.ide.operand_words import operand_words
from mirls_backend.tables import shipped_tables

TRIPLES = {"AArch64": "aarch64", "AMDGPU": "amdgcn", "RISCV": "riscv64", "X86": "x86_64"}
OTHERS = {"ARM": "armv7", "SystemZ": "s390x"}


def in_folders(arguments, name: str) -> Counter:
    """By target and opcode. Only files with the target's name in their path are read."""
    counts = Counter()
    for path in sorted(path for folder in arguments.folders for path in folder.rglob("*.mir")):
        if name.lower() in str(path).lower():
            checked = Engine(Options(arguments.llvm_version)).analyze(path.read_text(errors="replace"))
            for function in checked.model.functions:
                tables = function.target.tables
                opcodes = (each.opcode for each in function.instructions() if tables.name == name)
                counts.update((function.target, each) for each in opcodes if tables.has_opcode(each.name))
    return counts


def in_tables(arguments, name: str) -> Counter:
    tables = shipped_tables(arguments.llvm_version).subtarget((TRIPLES | OTHERS)[name])
    return Counter((target_for(tables), tables.opcode(each)) for each in tables.opcode_names)


def measure(arguments, name: str) -> bool:
    counts = (in_folders if arguments.folders else in_tables)(arguments, name)
    lacking = {"summary": Counter(), "names": Counter()}
    whole, summaries = 0, {}
    for (target, opcode), count in counts.items():
        summary, is_named = (
            summary_of(target, opcode),
            all(each.name for each in operand_words(target, opcode)),
        )
        lacking["summary"][opcode.name] += 0 if summary else count
        lacking["names"][opcode.name] += 0 if is_named else count
        whole += count if summary and is_named else 0
        if summary and not opcode.is_target_independent:
            summaries[opcode.name] = target, opcode
    for opcode_name in Random(arguments.seed).sample(
        sorted(summaries), min(arguments.sample, len(summaries))
    ):
        names = ", ".join(each.name for each in operand_words(*summaries[opcode_name]))
        print(f"{opcode_name} ({names}): {summary_of(*summaries[opcode_name])}")
    for what, opcodes in lacking.items():
        if commonest := (+opcodes).most_common(arguments.show):
            print(f"No {what}:", ", ".join(f"{each} ({count})" for each, count in commonest))
    noun, total = "instructions" if arguments.folders else "opcodes", counts.total()
    print(f"{name}: {whole} of {total} {noun} have both ({whole / max(total, 1):.2%})")
    return whole >= 0.98 * total or not arguments.folders


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.descriptions", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", help="(default: count each opcode of the tables)")
    parser.add_argument("--target", action="append", choices=TRIPLES | OTHERS, help="may be repeated")
    parser.add_argument("--llvm-version", type=int, default=22)
    parser.add_argument("--sample", type=int, default=0, help="summaries to print, of random opcodes")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", type=int, default=30, help="opcodes to name that lack something")
    arguments = parser.parse_args()
    return int(False in [measure(arguments, name) for name in arguments.target or TRIPLES])


if __name__ == "__main__":
    sys.exit(main())
