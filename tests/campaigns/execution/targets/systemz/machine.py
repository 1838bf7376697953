"""SystemZ under qemu. shapes.py says what the registers hold."""

import re
from random import Random

from tests.campaigns.execution.machine import Machine, Stage
from tests.campaigns.execution.scaffold import Scaffold

_SLOT_SIZES = (8, 8, 4, 16, 8, 4)
_START = """\
$r5d = RISBGN undef $r5d, $r2d, 61, 191, 0
$r5d = LA $r4d, 0, $r5d
$f0d = nofpexcept CDGBR $r2d, implicit $fpc
$f2d = nofpexcept CDGBR $r3d, implicit $fpc
STG $r3d, %stack.0, 0, $noreg :: (store (s64) into %stack.0)
STG $r2d, %stack.1, 0, $noreg :: (store (s64) into %stack.1)
ST $r3l, %stack.2, 0, $noreg :: (store (s32) into %stack.2)
MVC %stack.3, 0, 16, $r4d, 32 :: (store (s128) into %stack.3, align 8), (load (s128), align 8)
STD $f2d, %stack.4, 0, $noreg :: (store (s64) into %stack.4)
ST $r2l, %stack.5, 0, $noreg :: (store (s32) into %stack.5)"""
_END = [
    *(f"MVC $r4d, {256 + 16 * n}, {size}, %stack.{n}, 0" for n, size in enumerate(_SLOT_SIZES)),
    "STG $r3d, $r4d, 360, $noreg",
    "VST64 $f0d, $r4d, 368, $noreg",
    "VST64 $f2d, $r4d, 376, $noreg",
    "Return implicit $r2d",
]


def _class_of(register: str, instruction: str) -> str:
    if register.startswith("$r"):
        return "addr64bit" if register.endswith("d") else "gr32bit"
    if register.startswith("$v"):
        return "vr128bit"
    return ("vr" if "WF" in instruction else "fp") + ("64bit" if register.endswith("d") else "32bit")


def _disturbed(mir: str, random: Random) -> str:
    changes = (
        (r"\b(L|ST|A|C|N|O|X|LH|STH|STC|LA)( (?:[^,\n]*, )?(?:killed |renamable )*[$%]\w+, \d+, )", r"\1Y\2"),
        (r"\b(L|ST|A|C|N|O|X|LH|STH|STC)Y( (?:[^,\n]*, )?(?:killed |renamable )*[$%]\w+, \d{4}, )", r"\1\2"),
        (r"= LGFI ", "= LGHI "),
        (r"= LGHI ", "= LGFI "),
        (r"= IILF (\d{6,9})\b", r"= LHI \1"),
    )
    for pattern, replacement in changes:
        mir = re.sub(pattern, lambda m, to=replacement: m.expand(to) if random.random() < 0.3 else m[0], mir)
    return mir


MACHINE = Machine(
    target="SystemZ",
    triple="s390x-linux-gnu",
    cpus=("z10", "zEC12", "z13", "z15", "z15"),
    cpu_flag="-march",
    emulator=("qemu-s390x",),
    scaffold=Scaffold(
        arguments=("$r2d", "$r3d", "$r4d"),
        result="$r2d",
        start=_START.split("\n"),
        end=_END,
        slots=tuple((size, 8) for size in _SLOT_SIZES),
        flags="$cc",
        registers=r"\$[rfv]\d+[a-z]?",
        family=lambda name: name.rstrip("dlhqs"),
        class_of=_class_of,
        subregister=lambda _: "subreg_l32",
    ),
    allocated=Stage("allocated", "before", "systemz-post-rewrite"),
    disturb=_disturbed,
)
