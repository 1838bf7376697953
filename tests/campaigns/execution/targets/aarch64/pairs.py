"""Neighbouring loads and stores, with and without something in between that keeps them apart."""

from random import Random

from tests.campaigns.c_programs import PRELUDE
from tests.campaigns.execution.scaffold import Shape

# The size in memory, two registers that hold values, and two that are free.
_KINDS = {
    "X": (8, ("$x0", "$x1"), ("$x4", "$x5")),
    "W": (4, ("$w0", "$w1"), ("$w4", "$w5")),
    "SW": (4, ("$x0", "$x1"), ("$x4", "$x5")),
    "S": (4, ("$s0", "$s1"), ("$s4", "$s5")),
    "D": (8, ("$d0", "$d1"), ("$d4", "$d5")),
    "Q": (16, ("$q0", "$q1"), ("$q4", "$q5")),
}
_BASE = "$x6 = ADDXri $x2, 2048, 0"


def _access(random: Random, verb: str, kind: str, register: str, offset: int, base: str = "$x6") -> str:
    size = _KINDS[kind][0]
    is_scaled = offset >= 0 and offset % size == 0 and (offset > 255 or random.random() < 0.6)
    opcode, number = (f"{verb}R{kind}ui", offset // size) if is_scaled else (f"{verb}UR{kind}i", offset)
    if verb == "LD":
        return f"{register} = {opcode} {base}, {number} :: (load (s{8 * size}), align 1)"
    return f"{opcode} {register}, {base}, {number} :: (store (s{8 * size}), align 1)"


def _observe(kind: str, register: str, place: int) -> str:
    kind = kind.replace("SW", "X")
    return f"STR{kind}ui {register}, $x2, {(416 + 16 * place) // _KINDS[kind][0]}"


def _offsets(random: Random, size: int) -> list[int]:
    lower = random.choice((0, 0, size, -size, -4 * size, 8 * size, 3, 63 * size, 64 * size))
    return random.sample([lower, lower + size], 2)


def two_loads(random: Random) -> Shape:
    kind = random.choice([*_KINDS])
    size, _, (first, second) = _KINDS[kind]
    offsets = _offsets(random, size)
    clobber = [_access(random, "ST", "X", "$x1", offset - offset % 8) for offset in offsets]
    in_between = random.choice(
        (
            [],
            [_observe(kind, first, 2)],
            [_observe(kind, second, 3)],
            [_observe(kind, first, 2), _observe(kind, second, 3)],
            clobber[:1],
            clobber[1:],
            clobber,
            ["$x6 = ADDXri $x6, 32, 0"],
            [_access(random, "LD", kind, second, 160), _observe(kind, second, 3)],
        )
    )
    lines = [_BASE, _access(random, "LD", kind, second, 192), _access(random, "LD", kind, first, offsets[0])]
    lines += [*in_between, _access(random, "LD", kind, random.choice((second,) * 5 + (first,)), offsets[1])]
    return Shape([*lines, _observe(kind, first, 0), _observe(kind, second, 1)])


def load_of_the_base(random: Random) -> Shape:
    """The first load follows a pointer, or the second overwrites the base."""
    pointer = ["$x7 = ADDXri $x6, 64, 0", "STRXui $x7, $x6, 0"]
    first, second = random.choice((("$x6", "$x4"), ("$x4", "$x6")))
    loads = [_access(random, "LD", "X", first, 0), _access(random, "LD", "X", second, 8)]
    ending = ["$x4 = SUBXrs $x4, $x2, 0"] if first == "$x4" else ["$x6 = SUBXrs $x6, $x2, 0"]
    return Shape([_BASE, *pointer, *loads, *ending, "STRXui $xzr, $x2, 256", "$x0 = EORXrs $x4, $x6, 0"])


def two_stores(random: Random) -> Shape:
    kind = random.choice([each for each in _KINDS if each != "SW"])
    size, _, (first, second) = _KINDS[kind]
    offsets = _offsets(random, size)
    change = [_access(random, "LD", kind, each, 160 + 16 * n) for n, each in enumerate((first, second))]
    peek = [
        [_access(random, "LD", "W", "$w7", each), _observe("W", "$w7", n)] for n, each in enumerate(offsets)
    ]
    in_between = random.choice(
        (
            [],
            change[:1],
            change[1:],
            change,
            *peek,
            peek[0] + peek[1],
            [_access(random, "ST", "W", "$w1", each) for each in offsets],
            ["$x6 = ADDXri $x6, 32, 0"],
        )
    )
    lines = [
        _BASE,
        *(_access(random, "LD", kind, each, 192 + 16 * n) for n, each in enumerate((first, second))),
    ]
    lines += [_access(random, "ST", kind, first, offsets[0]), *in_between]
    return Shape([*lines, _access(random, "ST", kind, second, offsets[1])])


def pair(random: Random) -> Shape:
    kind, units = random.choice([*_KINDS]), random.choice((-64, -33, -2, -1, 0, 1, 63))
    size, held, free = _KINDS[kind]
    verb = "load" if kind == "SW" or random.random() < 0.6 else "store"
    memory = random.choice((f"({verb} (s{16 * size}), align 4)", ", ".join([f"({verb} (s{8 * size}))"] * 2)))
    if verb == "store":
        return Shape([_BASE, f"STP{kind}i {held[0]}, {held[1]}, $x6, {units} :: {memory}"])
    results = random.sample([*free, free[0][:2] + "6"], 2)
    load = f"{', '.join(results)} = LDP{kind}i $x6, {units} :: {memory}"
    return Shape([_BASE, load, *(_observe(kind, each, n) for n, each in enumerate(results))])


def slot_halves(random: Random) -> Shape:
    order, verb = random.sample([0, 1], 2), random.choice(("load", "store"))
    access = "{} = LDRXui %stack.3, {}" if verb == "load" else "STRXui {}, %stack.3, {}"
    place = f"{verb} (s64) {'from' if verb == 'load' else 'into'} %stack.3"
    first, second = (f"{access.format(f'$x{n}', n)} :: ({place}{' + 8' * n})" for n in order)
    between = random.choice(
        ([], ["STRXui $x1, $x3, 0"], ["STRQui $q0, %stack.3, 0 :: (store (s128) into %stack.3)"])
    )
    return Shape([first, *between, second])


def records(random: Random) -> str:
    """C that copies and combines neighbouring fields, some of them at odd addresses."""
    functions = []
    for number in range(6):
        lines = []
        for _ in range(8):
            kind = random.choice(("u64", "u32", "s32", "float", "double", "vector"))
            one, two = (f"(({kind}_t *)((u8 *)m + {random.choice((600, 800, 803, 1000))}))" for _ in range(2))
            source, target = random.randrange(-6, 6), random.randrange(-6, 6)
            pointer = f"(({kind}_t *)&m->far[200 + (a & 4)])"
            values = f"{kind} p = {random.choice((one, pointer))}[{source}], q = {one}[{source + 1}];"
            mixing = "b += (u64)p * 3 + (u64)q;" if kind[0] in "us" else ""
            stores = random.sample(
                [f"{two}[{target}] = q;", f"{pointer}[{target + 1}] = p;", f"{two}[{target + 1}] = p;"], 2
            )
            lines.append(f"{{ {values} {mixing} {' '.join(stores)} }}")
        functions.append(f"u64 f{number}(u64 a, u64 b, struct memory *m) {{ {' '.join(lines)} return b; }}\n")
    kinds = ("u64", "u32", "s32", "float", "double", "vector")
    types = "".join(f"typedef {kind} {kind}_t __attribute__((aligned(1), may_alias));\n" for kind in kinds)
    return f"{PRELUDE}typedef u32 vector __attribute__((vector_size(16)));\n{types}{''.join(functions)}"


SHAPES = [two_loads, two_loads, two_loads, load_of_the_base, two_stores, two_stores, pair, slot_halves]
SOURCES = [records]
