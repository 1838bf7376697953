"""Ask mirls and llc which registers seeded functions reserve and save. Needs llc-N on PATH."""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from random import Random

from mirls_backend.analyses.special_registers import pristine_registers, reserved_registers
from mirls_backend.engine import Engine, Options
from tests.campaigns.registers.functions import MACHINES, Case, make_case

_FINDING = re.compile(r"Bad machine code: (.*) \*\*\*\n(?:- .*\n)*?- operand \d+: .*\$(\w+)")


def _ask_llc(case: Case, llvm: int) -> tuple[set[str], set[str]] | None:
    """The reserved registers, and those with no value. None if llc stops for another reason."""
    reads = "".join(f"    KILL renamable ${name}\n" for name in case.registers)
    command = [f"llc-{llvm}", "-x=mir", *case.flags.split(), "-run-pass=none", "-o", os.devnull]
    text = f"{case.preamble}\nbody: |\n  bb.0:\n{reads}"
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)
    findings = _FINDING.findall(done.stderr)
    reserved = {name for message, name in findings if "reserved" in message}
    return (reserved, {name for message, name in findings if "undefined" in message}) if findings else None


def compare(case: Case, llvm: int) -> dict[str, list[str]] | None:
    """The registers of each kind of difference."""
    answer = _ask_llc(case, llvm) if case.registers else None
    if answer is None:
        return None
    text = f"# RUN: llc {case.flags} -run-pass=none %s\n{case.preamble}\nbody: |\n  bb.0:\n"
    function = Engine(Options(llvm_version=llvm)).analyze(text).functions[0].function
    (surely, maybe), pristine = reserved_registers(function), pristine_registers(function)
    # Some targets take no notice of `renamable`, and llc then does not tell what they reserve.
    surely *= bool(answer[0])
    differences: dict[str, list[str]] = {}
    for register in filter(None, map(function.target.tables.register, case.registers)):
        is_reserved, is_undefined = (register.name in names for names in answer)
        has_value = bool(maybe & register.bit or pristine & register.with_subregisters)
        kinds = {
            "falsely reserved": surely & register.bit and not is_reserved,
            "falsely undefined": not has_value and not is_undefined,
            "missed as reserved": is_reserved and not surely & register.bit,
            "missed as undefined": is_undefined and has_value,
        }
        for kind in filter(kinds.__getitem__, kinds):
            differences.setdefault(kind, []).append(register.name)
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.registers", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100, help="how many functions for each target")
    parser.add_argument("--llvm-version", type=int, default=22)
    parser.add_argument("--target", action="append", choices=MACHINES)
    parser.add_argument("--show-missed", action="store_true", help="and not only false errors")
    args = parser.parse_args()

    total: Counter[str] = Counter()
    for name in args.target or MACHINES:
        for number in range(args.count):
            case = make_case(MACHINES[name], Random(f"{args.seed}/{name}/{number}"), args.llvm_version)
            differences = compare(case, args.llvm_version)
            if differences is None:
                continue
            is_false = any(kind.startswith("falsely") for kind in differences)
            total["false" if is_false else "missed" if differences else "exact"] += 1
            if is_false or (differences and args.show_missed):
                print(f"{case.flags}\n{case.preamble}")
                for kind, names in differences.items():
                    print(f"    {kind}: {len(names)}, such as {' '.join(names[:6])}", flush=True)
    print(
        f"{total.total()} functions: {total['exact']} exact, {total['missed']} with a register in doubt, "
        f"{total['false']} with a false error"
    )
    return int(total["false"] > 0)


if __name__ == "__main__":
    sys.exit(main())
