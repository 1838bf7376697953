"""Programs for `commute`, `load-immediate`, `lower-copy`, `spill-register` and `rename-register`."""

import re
from random import Random

from mirls_backend.facets.constant_loads import signed
from mirls_backend.tables import RegisterClass
from tests.campaigns.execution.moving import commutable_opcodes, constant, made_up, respelt, source
from tests.campaigns.execution.scaffold import Shape

_WIDTHS = {"fpr32": ("FLW", "FSW"), "fpr64": ("FLD", "FSD"), "gpr": ("LD", "SD")}


def any_commutable(random: Random) -> Shape:
    opcodes = [
        opcode
        for opcode in commutable_opcodes("RISCV")
        if all(not each.register_class or each.register_class.name in _WIDTHS for each in opcode.operands)
        and "_IN" not in opcode.name
    ]
    opcode = random.choice(opcodes)

    def value_of(value: str, register_class: RegisterClass) -> list[str]:
        return [
            f"{value}:{register_class.name} = {_WIDTHS[register_class.name][0]} $x12, {8 * random.randrange(4)}"
        ]

    lines = made_up(opcode, value_of, lambda _: random.randrange(5))
    return Shape(
        [*lines, f"{_WIDTHS[opcode.operands[0].register_class.name][1]} %1000, $x12, 512"], is_virtual=True
    )


def load(random: Random) -> Shape:
    value = constant(random)
    if random.random() < 0.7:
        is_wrong = signed(value, 12) != value and random.random() < 0.3
        return Shape(
            [f"$x10 = PseudoMovImm {value}"], mistake=("PseudoMovImm", "ADDI $x0,") if is_wrong else None
        )
    steps = [
        f"ADDIW $x10, {random.randint(-2048, 2047)}",
        f"XORI $x10, {random.randint(-9, 9)}",
        "ORI $x10, 5",
    ]
    steps += [f"{name} $x10, {random.randrange(64)}" for name in ("SLLI", "SRLI")]
    lines = [f"$x10 = {step}" for step in random.choices(steps, k=4)]
    lines.insert(random.randrange(4), random.choice(["$x11 = ADDI $x11, 1", "$x11 = ADD $x11, $x10"]))
    return Shape([f"$x10 = LUI {random.choice([1, 0x7FFFF, 0x80000, 0xFFFFF])}", *lines])


def copies(random: Random) -> Shape:
    lines = random.choice([
        ["$f0_d = COPY $x11", "$f1_d = COPY $f0_d", "$x10 = COPY $f1_d"],
        ["$f0_f = COPY $x11", "$f1_f = COPY $f0_f", "$x10 = COPY $f1_f"],
        ["$x14_x15 = COPY $x10_x11", "$x10 = SUB $x14, $x15"],
    ])  # fmt: skip
    return Shape(lines, is_physical=True)


def pinned(random: Random) -> Shape:
    """Values that their instructions, or their neighbours, keep from some registers."""
    others = [f"dead $x{n} = ADDI $x0, 5" for n in (13, 14, 16, 17)]
    lines = random.choice([
        ["$x15 = ADDI $x11, 1", *others, "$x10 = ADD $x10, $x15"],
        ["$x15 = ADDI $x11, 1", *others, "$x10 = C_XOR $x10, $x15"],
    ])  # fmt: skip
    return Shape(lines, is_physical=True)


def _respell_loads(mir: str, random: Random) -> str:
    def spell(found: re.Match[str]) -> str:
        return f"= {random.choice(['ADDI $x0,', 'PseudoMovImm'])} {signed(int(found[1]) << 12, 32)}"

    return respelt(mir, random, r"= LUI (\d+)\b", spell)


SOURCES = (source, lambda random: source(random, width=random.choice([16, 32]), features="arch=+v"))
SHAPES = (any_commutable, any_commutable, load, load, copies, pinned)
DISTURBANCES = (_respell_loads,)
