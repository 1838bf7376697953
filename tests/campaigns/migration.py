"""Upgrade an older llc's dumps with `mirls check --fix`, and count those that a newer llc then loads."""

import argparse
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.campaigns.differential.dumps import MACHINES, Machine, compile_ir, complaint, make_dump
from tests.campaigns.vector_programs import VECTOR_MACHINES, compile_vectors

# NVPTX renames most of its opcodes in every release.
_TARGETS = [name for name in dict.fromkeys(machine.name for machine in MACHINES) if name != "NVPTX"]
# llc cannot read back the address of a constant there, which floating-point code needs.
_WITHOUT_FLOATS = ("Sparc",)
_FLOATING_POINT = re.compile(r" = (?:fadd|fsub|fmul|fdiv|fcmp|fpto[su]i|[su]itofp) ")
_MOST_TRIES = 200


def _cases(seed: int, count: int) -> Iterator[tuple[str, Machine, bool]]:
    """A file name, a machine and whether to use floating point. The targets take turns."""
    able = [number for number in range(count) if _TARGETS[number % len(_TARGETS)] not in _WITHOUT_FLOATS]
    with_floats = set(Random(seed).sample(able, count // 2))
    for number in range(count):
        turn, target = divmod(number, len(_TARGETS))
        machines = [machine for machine in MACHINES if machine.name == _TARGETS[target]]
        name = f"{seed}-{number}-{_TARGETS[target]}.mir"
        yield name, machines[turn % len(machines)], number in with_floats


def _vector_cases(seed: int, count: int) -> Iterator[tuple[str, Machine, bool]]:
    for number in range(count):
        machine = VECTOR_MACHINES[number % len(VECTOR_MACHINES)]
        yield f"{seed}-{number}-{machine.name}-vectors.mir", machine, True


def _dump(name: str, machine: Machine, has_floats: bool, clang: str, llc: str) -> str:
    has_vectors = name.endswith("-vectors.mir")
    compile_with = compile_vectors if has_vectors else compile_ir
    # llc 19's verifier crashes on SVE's loads and stores.
    may_crash = has_vectors and machine.name == "AArch64"
    machine = machine._replace(lacks=machine.lacks - {"floats"} if has_floats else machine.lacks | {"floats"})
    for attempt in range(_MOST_TRIES):
        dump = make_dump(
            clang,
            llc,
            machine,
            Random(f"{name}/{attempt}"),
            simplify=False,
            compile_with=compile_with,
            may_crash_reading=may_crash,
        )
        if dump and bool(_FLOATING_POINT.search(dump.text)) == has_floats:
            return dump.text
    raise RuntimeError(f"{llc} reads back nothing that it writes for {machine.triple}")


def _measure(args: argparse.Namespace, folder: Path) -> bool:
    old, new, llc = folder / "old", folder / "new", f"llc-{args.new}"
    old.mkdir(parents=True, exist_ok=True)
    cases = list((_vector_cases if args.vectors else _cases)(args.seed, args.count))
    for name, machine, has_floats in cases:
        if not (old / name).exists():
            text = _dump(name, machine, has_floats, args.clang, f"llc-{args.old}")
            (old / name).write_text(text, encoding="utf-8")
    shutil.copytree(old, new, dirs_exist_ok=True)
    fix = ["check", "--fix", f"--llvm-version={args.new}", "--exit-zero", "--statistics", str(new)]
    subprocess.run([sys.executable, "-m", "mirls", *fix], check=True)

    tally: Counter[str] = Counter()
    for name, machine, _ in cases:
        before, after = (complaint(llc, machine, (side / name).read_text("utf-8")) for side in (old, new))
        tally.update(before=before is None, after=after is None, broken=before is None and after is not None)
        if after is not None:
            print(f"{name}: {after}", flush=True)
    print(
        f"Of {len(cases)} dumps, {tally['before']} load in {llc} as they are and {tally['after']} after --fix"
    )
    print(f"{tally['broken']} stopped loading")
    return tally["after"] >= 0.98 * len(cases) and not tally["broken"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.migration", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=200, help="how many dumps")
    parser.add_argument("--old", type=int, default=19, help="the LLVM that writes them")
    parser.add_argument("--new", type=int, default=22, help="the LLVM that must read them")
    parser.add_argument("--vectors", action="store_true", help="vector kernels, in place of scalar C")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--keep", type=Path, help="keep the files in this folder, and reuse the dumps in it")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        return int(not _measure(args, args.keep or Path(scratch)))


if __name__ == "__main__":
    sys.exit(main())
