"""Holds register pressure against llc-22. Needs it on PATH, and clang-22 for `amdgpu`.

limits: does llc allocate as many live values of a class as the limit allows, and run out with one more?
amdgpu: does llc's own tracker count the same at each instruction of fresh dumps, or of those in a folder?
"""

import argparse
import os
import re
import subprocess
import sys
from bisect import bisect_left
from collections import Counter
from pathlib import Path
from random import Random

from mirls_backend.analyses.live_ranges import live_ranges
from mirls_backend.analyses.pressure import demands
from mirls_backend.engine import Engine
from mirls_backend.facets.pressure import WHOLE
from tests.campaigns.differential.dumps import MACHINES, make_dump

CLASSES = {
    "-mtriple=s390x-linux-gnu -mcpu=z10": "gr64bit gr32bit gr128bit fp64bit fp128bit",
    "-mtriple=s390x-linux-gnu -mcpu=z15": "gr64bit grx32bit fp64bit vr64bit vr128bit",
    "-mtriple=s390x-linux-gnu -frame-pointer=all": "gr64bit",
    "-mtriple=x86_64-linux-gnu": "gr64 gr32 gr8 vr128 fr64 vr64",
    "-mtriple=x86_64-linux-gnu -frame-pointer=all": "gr64",
    "-mtriple=x86_64-linux-gnu -mattr=+avx512f,+egpr": "gr64 vr512 vk16",
    "-mtriple=i686-linux-gnu -mattr=+sse2": "gr32 gr8 vr128",
    "-mtriple=aarch64-linux-gnu -mattr=+sve": "gpr64 gpr32 fpr64 fpr128 qq zpr ppr",
    "-mtriple=arm64-apple-ios": "gpr64",
    "-mtriple=armv7-linux-gnueabihf -mattr=+neon": "gpr spr dpr qpr",
    "-mtriple=thumbv7em-none-eabihf -mcpu=cortex-m4": "rgpr spr dpr",
    "-mtriple=thumbv6m-none-eabi": "tgpr",
    "-mtriple=riscv64 -mattr=+v": "gpr fpr32 fpr64 vr vrm2 vrm8",
    "-mtriple=riscv32 -mattr=+e -target-abi=ilp32e": "gpr",
    "-mtriple=powerpc64le-linux-gnu": "g8rc gprc f8rc vrrc vsrc crrc crbitrc",
    "-mtriple=powerpc-linux-gnu": "gprc f8rc",
    "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900": "vgpr_32 vreg_128 sgpr_32",
    "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a": "vgpr_32 agpr_32 sgpr_32",
    "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100": "vgpr_32 sgpr_32",
    "-mtriple=mips-linux-gnu": "gpr32 fgr32 afgr64",
    "-mtriple=mips64-linux-gnu": "gpr64 fgr64",
    "-mtriple=loongarch64": "gpr fpr64 cfr",
    "-mtriple=hexagon -mattr=+hvxv68,+hvx-length128b": "intregs predregs hvxvr hvxwr",
    "-mtriple=sparc": "intregs fpregs dfpregs",
    "-mtriple=sparcv9": "i64regs fpregs dfpregs",
    "-mtriple=avr": "gpr8",
    "-mtriple=bpfel": "gpr",
    "-mtriple=lanai": "gpr",
    "-mtriple=m68k": "xr32 dr32 ar32",
    "-mtriple=msp430": "gr16",
    "-mtriple=ve": "i64 v64 vm",
    "-mtriple=xcore": "grregs",
    "-mtriple=xtensa": "ar",
}
_COUNTS = re.compile(r"^ +(\d+) +(\d+) *\n +(\d+) +(\d+) +(\S.*)$", re.MULTILINE)


def _llc(flags, text):
    command = ["llc-22", "-x=mir", *flags, "-o", os.devnull]
    return subprocess.run(command, input=text, capture_output=True, text=True, errors="replace", timeout=20)


def _all_live(flags, register_class, count):
    """One instruction writes them all, so spilling is of no help."""
    results = ", ".join(f"implicit-def %{number}:{register_class}" for number in range(count))
    body = f"  bb.0:\n    KILL {results}\n"
    header = "name: f\ntracksRegLiveness: true\nframeInfo: { maxCallFrameSize: 0 }"
    return f"# RUN: llc {flags} -run-pass=none %s\n---\n{header}\nbody: |\n{body}...\n"


def _excess(flags, register_class, count):
    function = Engine().analyze(_all_live(flags, register_class, count)).functions[0].function
    return any(max(each.by_row) > each.limit for each in demands(function))


def limits_of(flags, register_class):
    """The most values that mirls finds room for, and whether llc allocates that many, and one more."""
    most = bisect_left(range(1, 300), True, key=lambda count: _excess(flags, register_class, count))
    texts = (_all_live(flags, register_class, count) for count in (most, most + 1))
    return most, *(_llc([*flags.split(), "-run-pass=regallocfast"], text).returncode == 0 for text in texts)


def _virtual_pressure(function):
    """By set and by point. llc's tracker leaves physical registers out, and takes a half for a whole."""
    ranges, steps = live_ranges(function), {"SGPR": Counter(), "VGPR": Counter(), "AGPR": Counter()}
    for name in function.virtuals.keys() & ranges.changes.keys():
        footprint, last = ranges.footprints[name], 0
        for point, lanes in ranges.changes[name]:
            now = -(-footprint.room(lanes)[footprint.home] // WHOLE)
            steps[footprint.home.name][point] += now - last
            last = now
    live = Counter()
    for point in range(2 * ranges.first_rows[-1]):
        live.update({name: each[point] for name, each in steps.items()})
        yield live["SGPR"], max(live["VGPR"], live["AGPR"])


def compare_with_tracker(text):
    """Each instruction, with the scalar and vector registers that llc and mirls count before it and at it."""
    checked = Engine().analyze(text)
    flags = [each for each in checked.functions[0].function.llc_arguments if each.startswith("-m")]
    done = _llc([*flags, "-run-pass=amdgpu-print-rp"], text)
    functions = {each.function.name: each.function for each in checked.functions}
    for report in done.stderr.split("---\nname: ")[1:] if done.returncode == 0 else ():
        function = functions[report.partition("\n")[0]]
        ours = list(_virtual_pressure(function))
        rows = [
            first + 1 + instruction.index
            for block, first in zip(function.blocks, live_ranges(function).first_rows, strict=False)
            for instruction in block.instructions
            if not instruction.is_debug and not instruction.is_inside_bundle
        ]
        for row, (*counts, line) in zip(rows, _COUNTS.findall(report), strict=True):
            theirs = tuple(map(int, counts))
            mine = (*ours[2 * row], *map(max, ours[2 * row], ours[2 * row + 1]))
            # At an instruction, llc adds the most `av_` registers to the most others, though not live together.
            compared = 3 if ":av_" in line else 4
            yield line, theirs[:compared], mine[:compared]


def fresh_dumps(seed, count):
    """Those that have virtual registers and are out of SSA, since the tracker needs live intervals."""
    machines = [each._replace(has_global_isel=False) for each in MACHINES if each.name == "AMDGPU"]
    random = Random(seed)
    while count:
        dump = make_dump("clang-22", "llc-22", random.choice(machines), random)
        if dump and dump.stage in ("twoaddressinstruction", "register-coalescer", "machine-scheduler"):
            count -= 1
            yield dump.text


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.pressure", description=__doc__)
    parser.add_argument("question", choices=("limits", "amdgpu"))
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=20, help="how many fresh dumps")
    args = parser.parse_args()

    total = Counter()
    if args.question == "limits":
        for flags, name in ((flags, name) for flags, names in CLASSES.items() for name in names.split()):
            most, fits, fits_more = limits_of(flags, name)
            total[fits and not fits_more] += 1
            if fits_more or not fits:
                print(f"{flags} {name}: llc allocates {'more' if fits_more else 'fewer'} than {most}")
    else:
        kept = args.folder and (path.read_text() for path in sorted(args.folder.rglob("*.mir")))
        for text in kept or fresh_dumps(args.seed, args.count):
            for line, theirs, ours in compare_with_tracker(text):
                total[theirs == ours] += 1
                if theirs != ours:
                    print(f"llc {theirs}, mirls {ours}: {line[:100]}")
    print(f"{total[True]} of {total.total()} agree")
    return int(total[False] > 0)


if __name__ == "__main__":
    sys.exit(main())
