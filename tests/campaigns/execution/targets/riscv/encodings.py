"""Additions before an access, and instructions at the edges of what a compressed form can hold."""

from random import Random

from tests.campaigns.c_programs import PRELUDE
from tests.campaigns.execution.scaffold import Shape

_EDGES = (-2048, -513, -33, -32, -1, 0, 1, 2, 3, 4, 31, 32, 124, 128, 248, 255, 256, 2040)
_LOADS, _STORES = "LB LBU LH LHU LW LWU LD FLW FLD", "SB SH SW SD FSW FSD"


def _access(random: Random, base: str, offset: int, data: str = "$x15") -> list[str]:
    name = random.choice(f"{_LOADS} {_STORES}".split())
    if name.startswith("F"):
        data = "$f12_d" if name.endswith("D") else "$f12_f"
    load, store = {"d": ("FLD", "FSD"), "f": ("FLW", "FSW")}.get(data[-1], ("LD", "SD"))
    if name in _LOADS.split():
        return [f"{data} = {name} {base}, {offset}", f"{store} {data}, $x12, 416"]
    return [f"{data} = {load} $x12, 8", f"{name} {data}, {base}, {offset}"]


def addition_and_access(random: Random) -> Shape:
    address = random.choice(("$x14", "$x16"))
    start = ["$x14 = ADDI $x12, 2000", "$x14 = ADDI $x14, 1200", "SD $x11, $x14, 0"]
    addend, offset = random.choice((-2048, -8, 0, 24, 1500)), random.choice((-1000, 0, 0, 5, 1000))
    between = random.choice(([], [], ["$x14 = XORI $x14, 16"], [f"$x11 = SUB {address}, $x12"]))
    later = [f"$x10 = SUB {address}, $x12"] * (random.random() < 0.3)
    access = _access(random, address, offset)
    return Shape([*start, f"{address} = ADDI $x14, {addend}", *between, *access, *later])


def slot_address(random: Random) -> Shape:
    addend, offset = random.choice(((0, 0), (4, 0), (0, 4), (8, -4)))
    access = random.choice((f"$x11 = LW $x14, {offset}", f"SW $x10, $x14, {offset}"))
    return Shape([f"$x14 = ADDI %stack.{random.randrange(2)}, {addend}", access])


def symbol_address(random: Random) -> Shape:
    """It reads the first bytes of a function of the driver's."""
    high, low = (f"target-flags(riscv-{part}) &tail" for part in ("hi", "lo"))
    lines = [f"$x14 = LUI {high}", f"$x15 = ADDI $x14, {low}", f"$x11 = LBU $x15, {random.randrange(4)}"]
    return Shape(lines + random.choice(([], [], ["$x10 = LBU $x15, 0"], [f"$x10 = LBU $x14, {low}"])))


def near_compressed(random: Random) -> Shape:
    result = random.choice(("$x14", "$x14", "$x15", "$x16"))
    first, second = (
        random.choice((result, result, "$x10", "$x0")),
        random.choice(("$x11", result, "$x0", "$x16")),
    )
    number, shift = random.choice(_EDGES), random.choice((0, 1, 31, 32, 63))
    operation = random.choice(
        (
            f"{random.choice(('ADDI', 'ADDIW', 'ANDI', 'XORI'))} {first}, {number}",
            f"{random.choice(('SLLI', 'SRLI', 'SRAI'))} {first}, {shift}",
            f"{random.choice(['ADD', 'ADDW', 'SUB', 'SUBW', 'AND', 'OR', 'XOR', 'MUL', 'ADD_UW'])} {first}, {second}",
            f"{random.choice(('SEXT_B', 'SEXT_H', 'ZEXT_H_RV64'))} {first}",
            f"LUI {random.choice((0, 1, 31, 32, 0xFFFDF, 0xFFFE0, 0xFFFFF))}",
        )
    )
    start = [f"{each} = XOR $x10, $x11" for each in dict.fromkeys((result, "$x16"))]
    return Shape([*start, f"{result} = {operation}", f"SD {result}, $x12, 416"], is_physical=True)


def near_compressed_access(random: Random) -> Shape:
    base, data = random.choice(("$x14", "$x14", "$x16")), random.choice(("$x15", "$x15", "$x17"))
    return Shape(
        [f"{base} = ADDI $x12, 2040", *_access(random, base, random.choice(_EDGES[1:]), data)],
        is_physical=True,
    )


def globals_and_locals(random: Random) -> str:
    """C that reaches its variables through `%lo` and through the frame. Some cross a page of `%hi`."""
    functions = []
    for number in range(6):
        lines = ["volatile u64 *local = __builtin_alloca(64); for (int i = 0; i < 8; i++) local[i] = a + i;"]
        for _ in range(8):
            places = [
                f"table[{random.randrange(1024)}]",
                random.choice(("count", "own")),
                f"local[{random.randrange(8)}]",
            ]
            near = random.randrange(760)
            places += [f"small.{random.choice('xyz')}", f"(*(float *)&m->far[{random.randrange(30)}] > 1)"]
            lines.append(f"{random.choice(places[:4])} = a ^= {random.choice(places)} + b;")
            lines.append(f"b += table[{near}] + table[{near + random.randrange(1, 255)}];")
        head = f"u64 f{number}(u64 a, u64 b, struct memory *m)"
        functions.append(f"{head} {{ {' '.join(lines)} return a + b; }}\n")
    variables = "volatile u64 table[1024] = {1}, count;\nstruct { u8 x; u16 y; u32 z; } small;\n"
    variables += "static __thread volatile u32 own;\n"
    return PRELUDE + variables + "".join(functions)


SHAPES = [
    addition_and_access,
    addition_and_access,
    slot_address,
    symbol_address,
    near_compressed,
    near_compressed,
    near_compressed_access,
]
SOURCES = [globals_and_locals]
