"""What the targets' programs for moves share: constants, C, and instructions made up from the tables."""

import re
from collections.abc import Callable
from functools import cache
from random import Random

from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.commuting import Commuting
from mirls_backend.facets.constant_loads import signed
from mirls_backend.facets.features import Features
from mirls_backend.tables import Opcode, RegisterClass
from tests.campaigns.execution.targets import machine_of
from tests.support import function_of

_ONES = (1 << 64) - 1
_HEAD = """
typedef unsigned long u64; typedef long s64; typedef unsigned u32;
typedef u32 words __attribute__((vector_size(WIDTH), aligned(8)));
typedef short halves __attribute__((vector_size(WIDTH), aligned(8)));
typedef float singles __attribute__((vector_size(WIDTH), aligned(8)));
u64 tail(u64);
static inline u64 bits(double d) { u64 u; __builtin_memcpy(&u, &d, 8); return u; }
"""
_STATEMENTS = (
    "a = (a ^ {k}) + b;",
    "memory[{n}] = {k};",
    "b = a {less} b ? b * a : {k};",
    "a += (s64)a {less} (s64)b ? memory[{n}] : b >> 3;",
    "if ((u32)a {less} (u32)b) {{ memory[{n}] ^= b; a = tail(a); }}",
    "b += tail(b & a);",
    "a += (unsigned __int128)a * b >> 64;",
    "a ^= (unsigned char)(b >> 8) + (unsigned char)(a >> 8) * (unsigned char)b;",
    "for (u64 i = 0; i < (b & 7); i++) a = a * {k} + memory[i];",
    "x = x * y + (double)(int)b;",
    "y = (x {less} y ? x : y) + (short)a;",
    "y = __builtin_fma(x, (float)y * 0.25f, -y);",
    "b += x {less} y;",
    "a += bits(x);",
    "v = v * w + *(words *)(memory + {n});",
    "w = (words)(v {less} w) & (w | v) ^ (u32)a;",
    "v += (words)__builtin_elementwise_max((halves)v, (halves)w);",
    "w ^= (words)(__builtin_convertvector(v >> 9, singles) * __builtin_convertvector(w >> 9, singles));",
)


def constant(random: Random) -> int:
    """Signed, with the patterns that shorter loads look for."""

    def ones() -> int:
        return (1 << random.randint(1, 64)) - 1 << random.randrange(64)

    few = random.getrandbits(random.randint(1, 40)) << random.choice([0, random.randrange(64)])
    halfwords = [random.choice([0, 0xFFFF, 0x5555, random.getrandbits(16)]) << 16 * n for n in range(4)]
    kinds = (random.getrandbits(64), few, ~few, ones() ^ ones(), ones() + random.randint(-3000, 3000))
    return signed(random.choice([*kinds, sum(halfwords), random.getrandbits(32) * 0x100000001, 0]), 64)


def source(random: Random, *, width: int = 16, features: str = "") -> str:
    """Integers, floating point and vectors, some of them live across calls. No value is ever a NaN."""
    text = _HEAD.replace("WIDTH", str(width))
    for number in range(5):
        statements = [
            random.choice(_STATEMENTS).format(
                k=f"{constant(random) & _ONES}ul",
                n=random.randrange(16),
                less=random.choice(["<", ">", "<=", ">=", "==", "!="]),
            )
            for _ in range(14)
        ]
        text += f'__attribute__((target("{features}")))' * bool(features)
        text += f"""
u64 f{number}(u64 a, u64 b, u64 *memory) {{
  double x = (int)a, y = (short)b;
  words v = *(words *)memory, w = *(words *)(memory + 8);
  {" ".join(statements)}
  *(words *)(memory + 32) = v; *(words *)(memory + 48) = w; memory[20] = bits(x); memory[21] = bits(y);
  return a + b;
}}
"""
    return text


def respelt(mir: str, random: Random, pattern: str, spell: Callable[[re.Match[str]], str]) -> str:
    """At about half of the places."""
    return re.sub(pattern, lambda found: spell(found) if random.random() < 0.5 else found[0], mir)


@cache
def commutable_opcodes(target_name: str) -> list[Opcode]:
    """Those that the CPU for shapes has, and that take no address and stay in their block."""
    machine = machine_of(target_name)
    tables = function_of("RET", f"-mtriple={machine.triple} -mcpu={machine.cpus[-1]}").target.tables
    target = target_for(tables)
    return [
        opcode
        for opcode in filter(None, map(tables.opcode, tables.opcode_names))
        if Commuting.of(target).pairs(opcode)
        and not (
            opcode.may_load
            or opcode.is_branch
            or opcode.uses_custom_inserter
            or Features.of(target).missing(opcode)
        )
    ]


def made_up(
    opcode: Opcode,
    value_of: Callable[[str, RegisterClass], list[str]],
    immediate: Callable[[int], int],
) -> list[str]:
    """Gives each input a value, and leaves any result in `%1000`."""
    lines, operands = [], []
    for index, operand in [*enumerate(opcode.operands)][opcode.num_defs :]:
        if operand.register_class:
            operands.append(name := f"%{1000 + 10 * (index + 1)}")
            lines += value_of(name, operand.register_class)
        else:
            operands.append(str(immediate(index)))
    operands += [f"implicit-def ${register.name}" for register in opcode.implicit_defs]
    operands += [f"implicit ${register.name}" for register in opcode.implicit_uses]
    result = opcode.operands[0].register_class if opcode.num_defs else None
    return [*lines, f"{f'%1000:{result.name} = ' if result else ''}{opcode.name} {', '.join(operands)}"]
