"""Compiles a program, and stops llc after frame layout or a later pass."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from random import Random

from tests.campaigns.late_dumps.kernels import kernel
from tests.campaigns.late_dumps.machines import ANYWHERE, LEVELS, MACHINES
from tests.campaigns.late_dumps.programs import source
from tests.campaigns.late_dumps.vectors import vector_program
from tests.campaigns.pass_logs import run

TARGETS = tuple(dict.fromkeys(machine.target for machine in MACHINES))
_NOTHING = "define void @f() minsize { ret void }"


def _with_vectors(clang: str, random: Random) -> tuple[str, list[str]]:
    text, (triple, *flags) = vector_program(random)
    ir = run([clang, f"--target={triple}", *flags, "-xc", "-w", "-S", "-emit-llvm", "-", "-o", "-"], text)
    return ir.stdout, [f"-mtriple={triple}", "-O0" if "-O0" in flags else "-O2"]


_OWN_PROGRAMS = {"AMDGPU": lambda _, random: kernel(random), "RISCV": _with_vectors}
"""Every other program for these targets is about their waits or their vector state."""


def generated(clang: str, seed: int, targets: list[str]) -> tuple[str, str, list[str]]:
    """A name, the IR, and flags for llc. The IR is empty if clang refuses this mix of flags."""
    random, target = Random(seed), targets[seed % len(targets)]
    if target in _OWN_PROGRAMS and seed // len(targets) % 2:
        return f"{target}/{seed}", *_OWN_PROGRAMS[target](clang, random)
    machine = random.choice([each for each in MACHINES if each.target == target])
    is_gpu, level = target == "AMDGPU", random.choice(LEVELS)
    is_cpp, is_pic = not is_gpu and random.random() < 0.4, is_gpu or random.random() < 0.5
    optional = machine.sometimes.split() + ([] if is_gpu else ANYWHERE.split())
    flags = [*machine.always.split(), level, *(each for each in optional if random.random() < 0.2)]
    flags += ["-g"] * (random.random() < 0.05)
    if "windows" not in machine.triple:
        flags.append("-fPIC" if is_pic else "-fno-pic")
    language = ["-xc++" if is_cpp else "-xc", "-w", "-S", "-emit-llvm", "-", "-o", "-"]
    ir = run([clang, f"--target={machine.triple}", *flags, *language], source(random, machine, is_cpp=is_cpp))
    own = [
        "-mtriple=" + "".join(re.findall(r'target triple = "(.*)"', ir.stdout)),
        "-O2" if level in ("-Os", "-Oz") else level,
        *["-relocation-model=pic"] * ("PIC Level" in ir.stdout),
        *(flag for flag in flags if flag.startswith("-mcpu") and is_gpu),
    ]
    return f"{target}/{seed}", ir.stdout, own


@cache
def late_passes(llc: str, flags: tuple[str, ...]) -> list[str]:
    """From frame layout on, as `-stop-after` names them."""
    log = run([llc, *flags, "-print-after-all", "-o", "-"], _NOTHING).stderr
    counts, names = Counter(), []
    for name in re.findall(r"\(([^\s()]*)\) \*\*\*:\n# Machine code for", log):
        names.append(f"{name},{counts[name]}" if counts[name] else name)
        counts[name] += 1
    late = names[names.index("prologepilog") :] if "prologepilog" in names else []
    return [name for name in late if "printer" not in name]


def dumps_of(llc: str, name: str, ir: str, flags: list[str], count: int) -> Iterator[tuple[str, str]]:
    """Each with the name of its file. The first and the last pass, which change the most, come up most."""
    random, passes = Random(name), late_passes(llc, tuple(flags))
    weighted = passes + [*passes[:1], *passes[-1:]] * (len(passes) // 3)
    random.shuffle(weighted)
    for stop in list(dict.fromkeys(weighted))[:count]:
        made = run([llc, *flags, f"-stop-after={stop}", "-o", "-"], ir)
        if made.returncode == 0:
            run_line = f"# RUN: llc {' '.join(flags)} -start-after={stop} -o /dev/null %s\n"
            # AMDGPU goes on naming a slot that it has dropped, and llc then refuses the file.
            yield f"{name}.{stop}.mir", run_line + re.sub(r"(?m)^  scavengeFI:.*\n", "", made.stdout)
