"""X86-64, natively where the host can, and else under qemu, which has no AVX-512.

In a shape, `$rdi` and `$rsi` hold the arguments, `$rdx` points at the observed memory, and `$r8` a little way
into it. `$rax`, `$xmm0` and `$xmm1` hold values. Those but the pointers are observed, as are the slots, and
the memory from 256 to 400 is taken. `$rcx`, `$r9` to `$r11` and the other vector registers are free.
"""

import re
from pathlib import Path
from random import Random

from tests.campaigns.execution.machine import Machine
from tests.campaigns.execution.scaffold import Scaffold

SLOT_SIZES = (8, 8, 4, 16)
_HOST = Path("/proc/cpuinfo")
_HOST_FEATURES = set(_HOST.read_text().split()) if _HOST.exists() else set()
HAS_AVX512 = {"avx512vl", "avx512bw", "avx512dq", "avx512cd"} <= _HOST_FEATURES
_VECTOR_CLASSES = {"x": "vr128", "y": "vr256", "z": "vr512"}
_SUBREGISTERS = {"gr8": "sub_8bit", "gr16": "sub_16bit", "gr32": "sub_32bit", "vr128": "sub_xmm"}


def at(base: str, offset: int = 0) -> str:
    return f"{base}, 1, $noreg, {offset}, $noreg"


def _family(name: str) -> str:
    if number := re.search(r"\d+", name):
        return f"{'v' if 'mm' in name else 'r'}{number[0]}"
    return re.sub(r"^\$[re]?|[xl]$", "", name)


def _class_of(name: str, instruction: str) -> str:
    if "mm" in name:
        # Scalar opcodes take a class of their own, unless they keep the rest of the vector.
        scalar = re.search(r"S([SD])Z?(?:r[rm]?|rm_alt) ", instruction)
        if scalar and not re.search(r"MOVS[SD]Z?r[rm] ", instruction):
            return "fr32" if scalar[1] == "S" else "fr64"
        return _VECTOR_CLASSES[name[1]]
    if re.fullmatch(r"\$(e..|r\d+d)", name):
        return "gr32"
    if name[-1] in "lb":
        return "gr8"
    return "gr64_nosp" if name[1] == "r" and name[-1] != "w" else "gr16"


def _disturbed(mir: str, random: Random) -> str:
    """Compilers seldom compare with zero, since they test."""

    def compare(found: re.Match[str]) -> str:
        longer = f"CMP{found[1]}ri{'32' * (found[1] == '64')} {found[2]}, 0,"
        return longer if random.random() < 0.7 else found[0]

    return re.sub(
        r"\bTEST(\d+)rr (?:killed |renamable )*([$%][\w.]+), (?:killed |renamable )*\2,", compare, mir
    )


_START = [
    "$rax = LEA64r $rdi, 2, $rsi, 3, $noreg",
    "$r8 = MOV64rr $rdi",
    "$r8 = AND64ri32 $r8, 7, implicit-def dead $eflags",
    "$r8 = LEA64r $rdx, 1, $r8, 0, $noreg",
    f"$xmm0 = VMOVUPSrm {at('$rdx', 64)} :: (load (s128))",
    f"$xmm1 = VMOVUPSrm {at('$rdx', 80)} :: (load (s128))",
    f"MOV64mr {at('%stack.0')}, $rsi :: (store (s64) into %stack.0)",
    f"MOV64mr {at('%stack.1')}, $rdi :: (store (s64) into %stack.1)",
    f"MOV32mr {at('%stack.2')}, $esi :: (store (s32) into %stack.2)",
    f"VMOVAPSmr {at('%stack.3')}, $xmm1 :: (store (s128) into %stack.3)",
]
_END = [
    *(
        line
        for n, (register, move) in enumerate(
            (("$r11", "MOV64"), ("$r11", "MOV64"), ("$r11d", "MOV32"), ("$xmm15", "VMOVUPS"))
        )
        for line in (
            f"{register} = {move}rm {at(f'%stack.{n}')} :: (load (s{8 * SLOT_SIZES[n]}) from %stack.{n})",
            f"{move}mr {at('$rdx', 256 + 16 * n)}, {register}",
        )
    ),
    f"MOV64mr {at('$rdx', 352)}, $rdi",
    f"MOV64mr {at('$rdx', 360)}, $rsi",
    f"VMOVUPSmr {at('$rdx', 368)}, $xmm0",
    f"VMOVUPSmr {at('$rdx', 384)}, $xmm1",
    "RET 0, $rax",
]

MACHINE = Machine(
    target="X86",
    triple="x86_64-linux-gnu",
    cpus=("x86-64", "x86-64-v2", "x86-64-v3", *["x86-64-v4"] * HAS_AVX512),
    cpu_flag="-march",
    emulator=() if {"avx2", "bmi2", "fma", "movbe"} <= _HOST_FEATURES else ("qemu-x86_64", "-cpu", "max"),
    scaffold=Scaffold(
        arguments=("$rdi", "$rsi", "$rdx"),
        result="$rax",
        start=_START,
        end=_END,
        slots=tuple((size, size) for size in SLOT_SIZES),
        flags="$eflags",
        registers=r"\$(?:[re]?[a-d]x|[a-d]l|[re]?[sd]i|[sd]il|r\d+[dwb]?|[xyz]mm\d+)",
        family=_family,
        class_of=_class_of,
        subregister=lambda name: _SUBREGISTERS.get(_class_of(name, ""), "sub_ymm"),
    ),
    disturb=_disturbed,
)
