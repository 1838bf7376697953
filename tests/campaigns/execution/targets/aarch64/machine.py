"""AArch64 under qemu.

In a shape, `$x0` and `$x1` hold the arguments, `$x2` points at the observed memory, and `$x3` a little way
into it. `$q0` and `$q1` hold values. Those but the pointers are observed, as are the slots, and the memory
from 256 to 400 is taken. `$x4` to `$x15` and `$q2` to `$q7` are free.
"""

from tests.campaigns.execution.machine import RELAXED, Machine, Stage
from tests.campaigns.execution.scaffold import Scaffold

_SLOTS = ((8, "X", "$x1", "$x15"), (8, "X", "$x0", "$x15"), (4, "W", "$w1", "$w15"), (16, "Q", "$q1", "$q7"))
_CLASSES = {"x": "gpr64common", "w": "gpr32common", "q": "fpr128", "d": "fpr64", "s": "fpr32", "h": "fpr16"}
_START = [
    "$x3 = UBFMXri $x0, 0, 2",
    "$x3 = ADDXrs $x2, $x3, 0",
    "$q0 = LDRQui $x2, 4 :: (load (s128))",
    "$q1 = LDRQui $x2, 5 :: (load (s128))",
    *(
        f"STR{kind}ui {value}, %stack.{n}, 0 :: (store (s{8 * size}) into %stack.{n})"
        for n, (size, kind, value, _) in enumerate(_SLOTS)
    ),
]
_END = [
    *(
        line
        for n, (size, kind, _, spare) in enumerate(_SLOTS)
        for line in (
            f"{spare} = LDR{kind}ui %stack.{n}, 0 :: (load (s{8 * size}) from %stack.{n})",
            f"STR{kind}ui {spare}, $x2, {(256 + 16 * n) // size}",
        )
    ),
    "STRXui $x1, $x2, 45",
    "STRQui $q0, $x2, 23",
    "STRQui $q1, $x2, 24",
    "RET_ReallyLR implicit $x0",
]

MACHINE = Machine(
    target="AArch64",
    triple="aarch64-linux-gnu",
    cpus=("cortex-a53", "cortex-a57", "neoverse-n1"),
    cpu_flag="-mcpu",
    emulator=("qemu-aarch64", "-cpu", "max"),
    later_stages=(Stage("lowered", "after", "aarch64-expand-pseudo"), RELAXED),
    scaffold=Scaffold(
        arguments=("$x0", "$x1", "$x2"),
        result="$x0",
        start=_START,
        end=_END,
        slots=tuple((size, size) for size, *_ in _SLOTS),
        flags="$nzcv",
        registers=r"\$[xwqdsh]\d+",
        family=lambda name: f"{'r' if name[1] in 'xw' else 'v'}{name[2:]}",
        class_of=lambda name, _: _CLASSES[name[1]],
        subregister=lambda name: "sub_32" if name[1] == "w" else f"{name[1]}sub",
    ),
)
