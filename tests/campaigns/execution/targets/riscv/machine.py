"""64-bit RISC-V under qemu.

In a shape, `$x10` and `$x11` hold the arguments, `$x12` points at the observed memory, and `$x13` a little way
into it. `$f10_d` and `$f11_d` hold values. Those but the pointers are observed, as are the slots, and the
memory from 256 to 400 is taken. `$x5` to `$x7`, `$x14` to `$x17` and `$x28` to `$x31` are free.
"""

from tests.campaigns.execution.machine import RELAXED, Machine, Stage
from tests.campaigns.execution.scaffold import Scaffold

_SLOTS = ((8, "D", "$x11"), (8, "D", "$x10"), (4, "W", "$x11"))
_START = [
    "$x13 = ANDI $x10, 7",
    "$x13 = ADD $x12, $x13",
    "$f10_d = nofpexcept FCVT_D_L $x10, 0",
    "$f11_d = nofpexcept FCVT_D_L $x11, 0",
    *(
        f"S{kind} {value}, %stack.{n}, 0 :: (store (s{8 * size}) into %stack.{n})"
        for n, (size, kind, value) in enumerate(_SLOTS)
    ),
]
_END = [
    *(
        line
        for n, (size, kind, _) in enumerate(_SLOTS)
        for line in (
            f"$x31 = L{kind} %stack.{n}, 0 :: (load (s{8 * size}) from %stack.{n})",
            f"S{kind} $x31, $x12, {256 + 16 * n}",
        )
    ),
    "SD $x11, $x12, 360",
    "FSD $f10_d, $x12, 368",
    "FSD $f11_d, $x12, 376",
    "PseudoRET implicit $x10",
]

MACHINE = Machine(
    target="RISCV",
    triple="riscv64-linux-gnu",
    cpus=("sifive-u54", "sifive-u74", "sifive-p450"),
    cpu_flag="-mcpu",
    emulator=("qemu-riscv64", "-cpu", "rv64,v=true"),
    later_stages=(Stage("lowered", "after", "riscv-post-ra-expand-pseudo"), RELAXED),
    scaffold=Scaffold(
        arguments=("$x10", "$x11", "$x12"),
        result="$x10",
        start=_START,
        end=_END,
        slots=tuple((size, size) for size, *_ in _SLOTS),
        flags="$fflags",
        registers=r"\$(?:x(?:[5-9]|\d\d)|f\d+_[df])",
        family=lambda name: name.partition("_")[0],
        class_of=lambda name, _: {"d": "fpr64", "f": "fpr32"}.get(name[-1], "gpr"),
        subregister=lambda _: "sub_32",
    ),
)
