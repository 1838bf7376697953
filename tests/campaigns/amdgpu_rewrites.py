"""Applies AMDGPU's actions throughout compiled kernels, or the files of a folder, and has llc judge the result.

python -m tests.campaigns.amdgpu_rewrites [FOLDER] [--count 20] [--seed 1]

The result must be as clean under mirls as the original, and pass llc's verifier. Compiled code is also taken
on to an object file. Commuting twice must give the original again. Just before emission, `to-e32` must
shrink the widened code as llc's own pass does.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from mirls_backend.engine import Engine, Options
from mirls_backend.engine.rewriting import rewrite
from mirls_backend.ide.llc_flags import llc_arguments
from mirls_backend.rewrites.operations import explicit_operands, implicit_operands
from tests.campaigns.c_programs import FEATURES, program
from tests.campaigns.execution.switches import conditions_of, switched_off

ACTIONS = ("to-e64", "to-e32", "commute", "reverse-branch", "remove-jump")
TRIPLE = "amdgcn-amd-amdhsa"
GPUS = ("gfx700", "gfx803", "gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200", "gfx1250")
STAGES = ("finalize-isel", "postrapseudos", "twoaddressinstruction", "si-pre-emit-peephole")
_KERNEL = """
#define LANE __builtin_amdgcn_workitem_id_x()
__attribute__((amdgpu_kernel)) void kernel(u64 a, s32 n, float x, _Float16 *h, float *f, double *d, s16 *s, u64 *w) {
  u32 i = LANE;
  for (s32 k = 0; k < n; k++) {
    if (a >> k & 1) h[i + k] = h[i] * h[k] - (h[i + 1] < h[i + 2] ? -h[i + 3] : (_Float16)1.75);
    else f[i + k] = __builtin_fmaxf(x - f[i], -f[k] * f[i + 1]) + __builtin_fabsf(f[i + 2]) * 3.5f;
    s[i + k] = (s16)(s[i] - s[i + 1]) > s[i + 2] ? s[i + 3] << (s[i + 4] & 7) : (u16)s[i] >> 3;
    d[i + k] = d[i] >= d[k] ? d[i + 1] * 1.1 : d[i + 2] + d[i + 3];
    w[i + k] -= (w[i] << (k & 63)) + (n < k * k ? n : k * k) + a;
  }
}
"""


class Subject(NamedTuple):
    name: str
    text: str
    flags: list[str]
    stage: str = ""
    """The pass after which llc can go on, if that is known."""


def _output(command: list[str], text: str) -> str:
    """Raises `CalledProcessError` if the tool refuses the text."""
    return subprocess.run(
        command, input=text, capture_output=True, text=True, errors="replace", check=True
    ).stdout


def _llc(subject: Subject, text: str, *flags: str) -> str:
    return _output(["llc-22", *subject.flags, *flags], text)


def _verify(subject: Subject, text: str) -> None:
    work = [f"-start-after={subject.stage}", "-filetype=obj"] if subject.stage else []
    _llc(subject, text, *work, "-o", os.devnull)


def _loadable(mir: str) -> str:
    """llc prints the narrowed mask of a short encoding, but reads only the whole one."""
    return re.sub(r"(implicit(?:-def)? (?:\w+ )*\$vcc)_lo", r"\1", mir)


def compiled(seed: int) -> Iterator[Subject]:
    for number in range(sys.maxsize):
        random, gpu, stage = (
            Random(f"{seed}/{number}"),
            GPUS[number % len(GPUS)],
            STAGES[number % len(STAGES)],
        )
        is_wide = gpu in ("gfx1030", "gfx1100", "gfx1200") and random.random() < 0.4
        source = program(random.getrandbits(32), 1, FEATURES - {"alloca", "calls"}, 5) + _KERNEL
        clang = [
            "clang-22",
            f"--target={TRIPLE}",
            f"-mcpu={gpu}",
            *["-mwavefrontsize64"] * is_wide,
            "-nogpulib",
        ]
        ir = _output([*clang, "-O2", "-w", "-S", "-emit-llvm", "-xc", "-o-", "-"], source)
        flags = [f"-mtriple={TRIPLE}", f"-mcpu={gpu}"]
        mir = _output(["llc-22", *flags, f"-stop-after={stage}", "-o=-"], ir)
        text = f"# RUN: llc {' '.join(flags)} -start-after={stage} %s\n{_loadable(mir)}"
        yield Subject(f"{number}-{gpu}-{stage}", text, [*flags, "-x=mir", "-verify-machineinstrs"], stage)


def files(folder: Path, seed: int) -> Iterator[Subject]:
    paths = sorted(folder.rglob("*.mir"))
    Random(seed).shuffle(paths)
    for path in paths:
        checked = Engine(Options()).analyze(path.read_text(errors="replace"))
        if checked.functions and checked.functions[0].function.target.tables.name == "AMDGPU":
            yield Subject(path.name, checked.text, [*llc_arguments(checked, 0)])


def _findings(text: str) -> set[str]:
    diagnostics = Engine(Options()).analyze(text).diagnostics
    return {each.rule.name for each in diagnostics if each.rule.severity != "hint"}


def _instructions(text: str) -> list[str]:
    """Without what says nothing of the result: liveness flags, and the order of implicit operands."""
    functions = (placed.function for placed in Engine(Options()).analyze(text).functions)
    lines = (
        " ".join(
            [each.opcode.name, *map(str, explicit_operands(each)), *sorted(map(str, implicit_operands(each)))]
        )
        for function in functions
        for each in function.instructions()
    )
    return [re.sub(r"\b(renamable|killed|dead) |\(tied-def \d+\)", "", line) for line in lines]


def _difference(subject: Subject, action: str, result: str, tally: Counter[str]) -> str | None:
    if action == "commute":
        again = rewrite(Engine(Options()), result, action)
        # A test may start with an order that no encoding has, and that is not offered again.
        if not subject.stage and len(again.refusals) > len(
            rewrite(Engine(Options()), subject.text, action).refusals
        ):
            return None
        pair = subject.text, again.text
    elif action == "to-e64" and subject.stage == STAGES[-1]:
        theirs = _llc(subject, result, "-run-pass=si-shrink-instructions", "-o=-")
        pair = _loadable(theirs), rewrite(Engine(Options()), result, "to-e32").text
    else:
        return None
    tally[f"{action} compared"] += 1
    lines = zip(*map(_instructions, pair), strict=True)
    if action != "commute":
        # llc leaves `V_CMPX` long, and commutes in vain some that stay long.
        lines = ((old, new) for old, new in lines if "_e32" in old or ("_e32" in new and "CMPX" not in new))
    return next((f"`{new}` should be `{old}`" for old, new in lines if old != new), None)


def failures(subject: Subject, tally: Counter[str]) -> Iterator[str]:
    known = _findings(subject.text)
    for action in ACTIONS:
        result, count, refusals, _ = rewrite(Engine(Options()), subject.text, action)
        tally[action] += count
        tally[f"{action} refused"] += len(refusals)
        if not count:
            continue
        for rule in sorted(_findings(result) - known):
            yield f"{action} brings `{rule}`"
        try:
            _verify(subject, result)
            if difference := _difference(subject, action, result, tally):
                yield f"after {action}, {difference}"
        except subprocess.CalledProcessError as error:
            lines = [
                line
                for line in error.stderr.splitlines()
                if re.search("error|Bad machine|- instr", line, re.I)
            ]
            yield f"after {action}, llc fails: {' '.join(lines[:2]) or 'it crashes'}"


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tests.campaigns.amdgpu_rewrites", description=__doc__.split("\n")[0]
    )
    parser.add_argument("folder", type=Path, nargs="?", help="take its files, and compile nothing")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=36, help="how many files")
    parser.add_argument(
        "--without", choices=conditions_of("AMDGPU"), metavar="CONDITION", help="switch one off"
    )
    arguments = parser.parse_args()
    tally: Counter[str] = Counter()
    for subject in files(arguments.folder, arguments.seed) if arguments.folder else compiled(arguments.seed):
        try:
            _verify(subject, subject.text)
        except subprocess.CalledProcessError:
            tally["skipped"] += 1
        else:
            with switched_off("AMDGPU", arguments.without):
                for failure in failures(subject, tally):
                    tally["failures"] += 1
                    print(f"{subject.name}: {failure}", flush=True)
        tally["files"] += 1
        if tally["files"] == arguments.count:
            break
    print(f"{'action':16}{'applied':>9}{'refused':>9}{'files compared':>16}")
    for action in ACTIONS:
        print(f"{action:16}{tally[action]:9}{tally[f'{action} refused']:9}{tally[f'{action} compared']:16}")
    print(
        f"{tally['files']} files, {tally['skipped']} that llc refuses unchanged, {tally['failures']} failures"
    )
    return 1 if tally["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
