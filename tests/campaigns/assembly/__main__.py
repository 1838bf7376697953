"""Compares the assembly in an opcode's hover with llc's, for each instruction just before emission."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from types import SimpleNamespace

from mirls_backend.engine import Engine, Options
from mirls_backend.ide.assembly import assembly_at
from mirls_backend.ide.cursor import Cursor
from tests.campaigns.assembly.printing import last_dump, printed_lines
from tests.campaigns.late_dumps.dumps import generated
from tests.campaigns.pass_logs import in_folder

TARGETS = ("AArch64", "AMDGPU", "RISCV", "SystemZ", "X86")


def programs(arguments, target: str) -> Iterator[tuple[str, object]]:
    """Each name comes with a function for its IR and flags, which is not called for a program that is kept."""
    for folder in arguments.folders:
        for name, *rest in in_folder(SimpleNamespace(folder=folder, seed=arguments.seed, count=sys.maxsize)):
            yield name, lambda rest=rest: rest
    for seed in () if arguments.folders else count(arguments.seed):
        yield f"{target}-{seed}", lambda seed=seed: generated(arguments.clang, seed, [target])[1:]


def compiled(arguments, name: str, program) -> tuple[str, dict[int, list[str]]]:
    path = arguments.keep / f"{name}.mir" if arguments.keep else None
    if path and path.with_suffix(".json").exists():
        printed = json.loads(path.with_suffix(".json").read_text())
        return path.read_text(), {int(number): lines for number, lines in printed.items()}
    ir, flags = program()
    text = ir and last_dump(arguments.llc, ir, flags)
    printed = printed_lines(arguments.llc, text) if text else {}
    if path:
        arguments.keep.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.with_suffix(".json").write_text(json.dumps(printed))
    return text, printed


def compared(arguments, target: str, text: str, printed) -> Iterator[tuple[str, str, str]]:
    """The outcome, the opcode, and what to show, for each instruction that emits code."""
    checked = Engine(Options(arguments.llvm_version)).analyze(text)
    for base, source in checked.functions:
        for instruction in (
            source.function.instructions() if source.function.target.tables.name == target else ()
        ):
            cursor = Cursor(checked, base, source, source.span(instruction).start)
            expected = printed.get(cursor.line_number(cursor.offset) - 1)
            shown = assembly_at(cursor) if expected is not None else []
            if expected or shown:
                outcome = "equal" if shown == expected else "wrong" if shown else "absent"
                example = (
                    f"{cursor.quote(instruction).strip()[:200]}\n    llc:   {expected}\n    mirls: {shown}"
                )
                yield outcome, instruction.opcode.name, example


def measure(arguments, target: str) -> Counter:
    counts, by_opcode, examples = Counter(), Counter(), {}
    for name, program in islice(programs(arguments, target), arguments.programs):
        text, printed = compiled(arguments, name, program)
        outcomes = [*compared(arguments, target, text, printed)] if printed else []
        # One long function must not be the whole sample.
        for outcome, opcode, example in outcomes[:: len(outcomes) // arguments.per_program + 1]:
            counts[outcome] += 1
            by_opcode[outcome, opcode] += 1
            examples.setdefault((outcome, opcode), f"{name}: {example}")
        if counts.total() >= arguments.count:
            break
    for outcome in ("absent", "wrong"):
        for key in [key for key, _ in by_opcode.most_common() if key[0] == outcome][: arguments.show]:
            print(f"{outcome}, {by_opcode[key]} of {key[1]}, as in {examples[key]}")
    print(
        f"{target}: of {counts.total()} instructions with {len({opcode for _, opcode in by_opcode})} opcodes,"
        f" {counts['equal']} are equal, {counts['absent']} absent and {counts['wrong']} wrong"
    )
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.assembly", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", help="of .mir files with IR (default: generate C)")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--llvm-version", type=int, default=22)
    parser.add_argument("--target", action="append", help=f"may be repeated (default: {', '.join(TARGETS)})")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=5000, help="of instructions for each target")
    parser.add_argument("--programs", type=int, default=1000, help="at most, for each target")
    parser.add_argument("--per-program", type=int, default=300, help="instructions at most, evenly spread")
    parser.add_argument("--keep", type=Path, help="a folder that keeps llc's output for the next run")
    parser.add_argument("--show", type=int, default=10, help="opcodes to print, of the absent and the wrong")
    arguments = parser.parse_args()
    counts = sum((measure(arguments, target) for target in arguments.target or TARGETS), Counter())
    return int(counts["wrong"] > 0 or not counts["equal"])


if __name__ == "__main__":
    sys.exit(main())
