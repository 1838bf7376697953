"""Compiler output: seeded C, compiled by clang, and stopped by llc after a random pass."""

import os
import re
import subprocess
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from tests.campaigns.c_programs import FEATURES, program


class Machine(NamedTuple):
    name: str
    triple: str
    cpu: str = ""
    lacks: frozenset[str] = frozenset()
    """What the machine cannot do, or what llc prints for it in a way that it cannot read back."""
    has_global_isel: bool = False
    features: str = ""

    @property
    def flags(self) -> list[str]:
        named = {"mtriple": self.triple, "mcpu": self.cpu, "mattr": self.features}
        return [f"-{flag}={value}" for flag, value in named.items() if value]


MACHINES = (
    Machine("SystemZ", "s390x-linux-gnu", "z10"),
    Machine("SystemZ", "s390x-linux-gnu", "z13"),
    Machine("SystemZ", "s390x-linux-gnu", "z16"),
    Machine("X86", "x86_64-linux-gnu", has_global_isel=True),
    Machine("X86", "i686-linux-gnu"),
    Machine("AArch64", "aarch64-linux-gnu", has_global_isel=True),
    Machine("ARM", "armv7-linux-gnueabihf", lacks=frozenset({"64 bits"})),
    Machine("ARM", "thumbv7m-none-eabi", lacks=frozenset({"64 bits"})),
    Machine("RISCV", "riscv64-linux-gnu", has_global_isel=True),
    Machine("RISCV", "riscv32-unknown-elf"),
    Machine("AMDGPU", "amdgcn-amd-amdhsa", "gfx900", frozenset({"alloca"}), has_global_isel=True),
    Machine("AMDGPU", "amdgcn-amd-amdhsa", "gfx90a", frozenset({"alloca"})),
    Machine("PowerPC", "powerpc64le-linux-gnu", lacks=frozenset({"floats"})),
    Machine("Mips", "mips-linux-gnu"),
    Machine("Sparc", "sparc-linux-gnu", lacks=frozenset({"floats", "switches"})),
    Machine("Hexagon", "hexagon"),
    Machine("NVPTX", "nvptx64-nvidia-cuda", lacks=frozenset({"alloca"})),
    Machine("MSP430", "msp430"),
    Machine("XCore", "xcore"),
)
_PASSES = (
    *("finalize-isel", "early-machinelicm", "machine-cse", "peephole-opt", "phi-node-elimination"),
    *("twoaddressinstruction", "register-coalescer", "machine-scheduler", "greedy", "virtregrewriter"),
    *("prologepilog", "branch-folder", "postrapseudos", "block-placement", "livedebugvalues"),
)
_GLOBAL_ISEL_PASSES = ("irtranslator", "legalizer", "regbankselect", "instruction-select")
# What clang 22 writes and older versions of llc cannot read. None of it changes the code.
_NEW_IR = re.compile(
    r" (?:captures\([^)]*\)|dead_on_return|nocreateundeforpoison|samesign|initializes\([^a-z]*\)\))"
    r"|, target_mem\d: \w+|, errnomem: \w+|, (?:atomGroup|atomRank): \d+|, keyInstructions: true"
    r"|(?<=non-leaf)-no-reserve"
)
_LIFETIME = re.compile(r"^(.*(?:call|(declare)) void @llvm\.lifetime[^(]*\()(.*)$", re.MULTILINE)


class Dump(NamedTuple):
    machine: Machine
    stage: str
    text: str


def _run(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, text=True, errors="replace", timeout=120)


def complaint(llc: str, machine: Machine, text: str) -> str | None:
    """The first thing that llc has against a file; None if it accepts it."""
    done = _run(
        [llc, "-x=mir", *machine.flags, "-run-pass=none", "-verify-machineinstrs", "-o", os.devnull], text
    )
    if done.returncode == 0:
        return None
    first = re.search(r"Bad machine code: (.*) \*\*\*|error: (?:<stdin>:[\d:]+ )?(.*)", done.stderr)
    return (first[1] or first[2]) if first else "llc crashed"


def compile_ir(clang: str, machine: Machine, random: Random, features: frozenset[str] = FEATURES) -> str:
    """One function and its helpers; empty if clang cannot compile it for this machine."""
    source = program(random.getrandbits(32), 1, features - machine.lacks, random.randint(3, 9))
    if "64 bits" in machine.lacks:
        source = source.replace("INT64_TYPE", "INT32_TYPE").replace("ull", "u")
    options = [random.choice(["-O1", "-O2", "-Os"]), *["-g"] * (random.random() < 0.15)]
    return compiled(clang, machine, source, options)


def compiled(
    clang: str, machine: Machine, source: str, options: list[str], *, has_sized_lifetimes: bool = False
) -> str:
    """Lifetime markers are dropped, or get the size that they had until LLVM 21."""
    is_march = machine.name in ("SystemZ", "X86", "Mips")
    flags = [f"-{'march' if is_march else 'mcpu'}={machine.cpu}"] if machine.cpu else []
    for feature in filter(None, machine.features.split(",")):
        flags += ["-Xclang", "-target-feature", "-Xclang", feature]
    if "zfinx" in machine.features:
        flags += ["-march=rv64im_zfinx_zdinx_zhinx"]
    flags += ["-ffreestanding", "-w", *["-nogpulib"] * (machine.name == "AMDGPU")]
    done = _run(
        [clang, f"--target={machine.triple}", *flags, *options, "-S", "-emit-llvm", "-xc", "-o-", "-"], source
    )

    def lifetime(line: re.Match[str]) -> str:
        return f"{line[1]}i64 {'immarg' if line[2] else -1}, {line[3]}" if has_sized_lifetimes else ""

    return _LIFETIME.sub(lifetime, _NEW_IR.sub("", done.stdout))


def make_dump(
    clang: str,
    llc: str,
    machine: Machine,
    random: Random,
    *,
    simplify: bool = True,
    compile_with: Callable[[str, Machine, Random], str] = compile_ir,
    may_crash_reading: bool = False,
) -> Dump | None:
    """None if this machine has no such pass, or llc cannot read back what it wrote."""
    is_generic = machine.has_global_isel and random.random() < 0.4
    stage = random.choice(_GLOBAL_ISEL_PASSES if is_generic else _PASSES)
    options = ["-global-isel"] * is_generic + ["-simplify-mir"] * (simplify and random.random() < 0.5)
    done = _run(
        [llc, *machine.flags, *options, f"-stop-after={stage}", "-o=-"], compile_with(clang, machine, random)
    )
    text = f"# RUN: llc {' '.join(machine.flags)} -run-pass=none -o - %s\n{done.stdout}"
    harmless = (None, "llc crashed") if may_crash_reading else (None,)
    is_usable = done.returncode == 0 and "\n  bb." in text and complaint(llc, machine, text) in harmless
    return Dump(machine, stage, text) if is_usable else None
