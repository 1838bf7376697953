"""Shifts, extensions and compares, each before an instruction that may or may not be able to take it in."""

from random import Random

from mirls_backend.targets.aarch64 import logical
from tests.campaigns.c_programs import PRELUDE
from tests.campaigns.execution.scaffold import Shape

_FLAGS = "implicit-def $nzcv"
_USERS = "ADD ADD ADDS SUB SUBS AND ANDS BIC BICS EON EOR ORN ORR"


def _width(random: Random) -> tuple[str, str, int]:
    return random.choice((("X", "$x", 64), ("W", "$w", 32)))


def _step(random: Random, letter: str, bits: int, result: str, source: str) -> str:
    amount = random.choice((1, 2, 3, 4, 5, bits - 1))
    top = random.choice((7, 15, 31)[: 2 + (bits == 64)])
    return f"{result} = " + random.choice(
        (
            f"UBFM{letter}ri {source}, {bits - amount}, {bits - amount - 1}",
            f"{random.choice('SU')}BFM{letter}ri {source}, {amount}, {bits - 1}",
            f"EXTR{letter}rri {source}, {source}, {amount}",
            f"{random.choice('SU')}BFM{letter}ri {source}, {random.choice((0, bits - 1, bits - 4))}, {top}",
            f"AND{letter}ri {source}, {logical.encode((2 << top) - 1, bits)}",
        )
    )


def _disturbance(random: Random, letter: str, value: str, source: str) -> list[str]:
    change, look = f"{source} = ADD{letter}ri {source}, 5, 0", f"STR{letter}ui {value}, $x2, 120"
    return random.choice(([], [], [change], [look]))


def step_and_user(random: Random) -> Shape:
    letter, prefix, bits = _width(random)
    value, source, other = prefix + random.choice("45"), f"{prefix}5", f"{prefix}0"
    verb, inputs = (
        random.choice(_USERS.split()),
        random.choice(([other, value],) * 3 + ([value, other], [value] * 2)),
    )
    form = random.choice(("rr {}, {}", "rs {}, {}, 0", f"rs {{}}, {{}}, {random.choice((1, 3, 66, 130))}"))
    user = f"{prefix}6 = {verb}{letter}{form.format(*inputs)}" + f", {_FLAGS}" * verb.endswith("S")
    lines = [f"{source} = EOR{letter}rs {prefix}1, {prefix}0, 7", _step(random, letter, bits, value, source)]
    lines += [*_disturbance(random, letter, value, source), user, f"STR{letter}ui {prefix}6, $x2, 130"]
    if verb.endswith("S"):
        lines.append(f"$x1 = CSINCXr $x1, $x1, {random.randrange(14)}, implicit $nzcv")
    return Shape(lines + [f"STR{letter}ui {value}, $x2, 140"] * (random.random() < 0.3))


def word_and_wide_user(random: Random) -> Shape:
    step = random.choice((_step(random, "W", 32, "$w4", "$w1"), "$w4 = ORRWrs $wzr, $w1, 0"))
    later = ["STRWui $w4, $x2, 140"] * (random.random() < 0.3)
    user = f"$x0 = {random.choice(('ADD', 'SUB', 'EOR'))}Xrs $x0, $x4, {random.randrange(3)}"
    return Shape([f"{step}, implicit-def $x4", user, *later], is_physical=True)


def step_and_distant_user(random: Random) -> Shape:
    user = "$x0 = ADDXrs $x0, $x4, 0"
    lines = [_step(random, "X", 64, "$x4", "$x1"), "$x1 = ADDXri $x1, 1, 0", "TBZW $w0, 0, %bb.2"]
    return Shape(lines, ([user], [user] * random.randrange(2)))


def step_and_zero(random: Random) -> Shape:
    """The number of the zero register means the stack pointer in an extended form."""
    step = _step(random, "X", 64, "$x4", "$x1")
    return Shape([step, f"$x0 = {random.choice(('ADD', 'SUB'))}Xrs $xzr, $x4, 0"])


def step_and_address(random: Random) -> Shape:
    data, register = random.choice((("X", "$x1"), ("W", "$w1"), ("HH", "$w1"), ("BB", "$w1"), ("Q", "$q1")))
    amount = random.randrange(5)
    rotation, top = -amount % 64, random.choice((63 - amount, 31, 31, 7))
    # The index is small, but its upper half is not empty where an extension will drop that.
    start = ["$x5 = UBFMXri $x0, 0, 2", "$x5 = SUBXri $x5, 3, 0", "$x6 = ADDXri $x2, 2400, 0"]
    sign = "S" if top != 63 - amount and random.random() < 0.6 else "U"
    if sign == "U":
        start[1] = "$x5 = ADDXri $x5, 1, 0"
    if top in (7, 31):
        start.append("$x5 = MOVKXi $x5, 77, 48")
    address = f"{', '.join(random.sample(['$x6', '$x4'], 2))}, 0, 0"
    if address.startswith("$x6") and random.random() < 0.3:
        address = "$x6, $x4, 0, 1"
    lines = [*start, f"$x4 = {sign}BFMXri $x5, {rotation}, {top}", *_disturbance(random, "X", "$x4", "$x5")]
    if random.random() < 0.5:
        return Shape([*lines, f"STR{data}roX {register}, {address}"])
    loaded = register[:2] + "7"
    return Shape([*lines, f"{loaded} = LDR{data}roX {address}", f"STR{data}ui {loaded}, $x2, 130"])


def _compare(random: Random, letter: str, prefix: str, bits: int) -> tuple[str, bool]:
    result = random.choice((f"{prefix}zr", f"{prefix}4", f"{prefix}4"))
    mask = random.choice((1, 4, 1 << 31, 1 << bits - 1, 3 << bits - 2, 6))
    operation = random.choice(
        (
            f"{random.choice(('ADDS', 'SUBS'))}{letter}ri {prefix}5, {random.choice((0, 0, 1, 5))}, 0",
            f"SUBS{letter}ri {prefix}5, {random.choice((0, 1))}, {random.choice((0, 0, 12))}",
            f"ANDS{letter}ri {prefix}5, {logical.encode(mask, bits)}",
            f"{random.choice(('ANDS', 'SUBS', 'BICS'))}{letter}rs {prefix}5, {prefix}{random.choice(('5', '1', 'zr'))}, 0",
        )
    )
    return f"{result} = {operation}, {_FLAGS}", not result.endswith("zr") and random.random() < 0.6


def compare_and_branch(random: Random) -> Shape:
    letter, prefix, bits = _width(random)
    compare, is_result_needed = _compare(random, letter, prefix, bits)
    reader = "$x1 = CSINCXr $x1, $x1, 0, implicit $nzcv"
    between = random.choice(([], [], [], [reader], [f"{prefix}5 = ADD{letter}ri {prefix}5, 1, 0"]))
    between += [f"STR{letter}ui {prefix}4, $x2, 130"] * is_result_needed
    branch = f"Bcc {random.choice((0, 1, 0, 1, 4, 5, *range(14)))}, %bb.2, implicit $nzcv"
    start = [
        f"{prefix}4 = ORR{letter}rs {prefix}zr, {prefix}1, 0",
        f"{prefix}5 = ORR{letter}rs {prefix}zr, {prefix}0, 0",
    ]
    otherwise = [reader] * (random.random() < 0.15)
    return Shape([*start, compare, *between, branch], (["$x0 = ADDXri $x0, 9, 0", *otherwise], []))


def fused_branch(random: Random) -> Shape:
    letter, prefix, bits = _width(random)
    negation = random.choice(("", "N"))
    bit = random.choice((bits - 32, bits - 30, bits - 1))
    branch = random.choice((f"CB{negation}Z{letter} {prefix}0", f"TB{negation}Z{letter} {prefix}0, {bit}"))
    reader = ["$x1 = CSINCXr $x1, $x1, 11, implicit $nzcv"] * (random.random() < 0.4)
    return Shape(
        [f"$xzr = SUBSXrs $x0, $x1, 0, {_FLAGS}", f"{branch}, %bb.2"],
        (["$x0 = ADDXri $x0, 9, 0", *reader], []),
    )


def bit_tests(random: Random) -> str:
    """C with extended sums and indices, and branches on zero, a sign or a bit. Some of it is hardened."""
    functions = []
    for number in range(6):
        lines = []
        for _ in range(7):
            narrow, shift = random.choice(("u8", "s8", "u16", "s16", "u32", "s32")), random.randrange(5)
            value = random.choice(("a", "b", "(u32)a", "(u32)b"))
            test = random.choice(
                (
                    f"{value} == 0",
                    "(s64)a < 0",
                    "(s32)b >= 0",
                    f"{value} & 1ull << {random.randrange(64)}",
                    "--a",
                    "(b &= a)",
                )
            )
            update = random.choice(
                (
                    f"a += (u64)({narrow})b << {shift};",
                    f"b -= (u64)({narrow})a << {shift};",
                    f"b ^= a >> {shift + 1} | a << {63 - shift};",
                    "b += (m->far + 300)[(s32)m->word[b & 7] >> 24];",
                    "m->wide[m->word[a & 7] >> 28] = b;",
                )
            )
            lines.append(f"if ({test}) m->port = (u32)a + {len(lines)}; {update}")
        hardening = "__attribute__((speculative_load_hardening)) " * (number == 0)
        head = f"{hardening}u64 f{number}(u64 a, u64 b, struct memory *m)"
        functions.append(f"{head} {{ {' '.join(lines)} return a + 3 * b; }}\n")
    return PRELUDE + "".join(functions)


SHAPES = [
    *[step_and_user] * 4,
    word_and_wide_user,
    step_and_distant_user,
    step_and_zero,
    *[step_and_address] * 2,
    *[compare_and_branch] * 4,
    fused_branch,
]
SOURCES = [bit_tests]
