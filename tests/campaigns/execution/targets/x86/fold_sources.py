"""C in which memory meets many kinds of integer, scalar and vector operation."""

from random import Random

from tests.campaigns.c_programs import PRELUDE

_INTEGERS = ("u8", "u16", "u32", "u64")
_ELEMENTS = (*_INTEGERS, "s8", "s16", "s32", "s64", "float", "double")
_BYTES = {name: int(name[1:]) // 8 for name in _ELEMENTS[:8]} | {"float": 4, "double": 8}
_STEPS = "u64 tail(u64); static u64 invert(u64 a) { return ~a; } u64 (*step)(u64) = tail;\n"
_START = "u64 f{}(u64 a, u64 b, u8 *m) {{"


def updates(random: Random) -> str:
    """Changes to memory in place, and tests of it."""

    def place() -> str:
        index = random.choice((str(random.randrange(16)), str(random.randrange(16)), "a & 15", "(b & 7) + 2"))
        return f"(({random.choice(_INTEGERS)} *)m)[{index}]"

    def statement() -> str:
        where, value = place(), random.choice(("a", "b", "1", "-1", "77", "a * b", place()))
        return random.choice(
            (
                *[f"{where} {random.choice('+-&|^')}= {value};"] * 3,
                f"{where} = {random.choice('-~')}{where};",
                f"{where} {random.choice(('<<', '>>'))}= {random.choice(('1', '3', 'b & 7'))};",
                f"if ({where}) a += {place()}; else {place()} ^= b;",
                f"b += {where} == 0;",
                f"b = (s{random.choice((8, 16, 32, 64))})tail(a) {random.choice(('>', '<=', '=='))} 0 ? b * 3 : a;",
                "a = (b & 1 ? step : invert)(a);",
                f"a = a * {where} + {place()} / (b | 1);",
                f"b ^= __builtin_{random.choice(('popcountl', 'ctzl', 'clzl'))}({where} | a << 9 | 1ul << 40);",
                f"a += b < 9 ? {where} : {value};",
            )
        )

    bodies = ["\n".join(statement() for _ in range(12)) for _ in range(5)]
    functions = [f"{_START.format(n)}\n{body}\nreturn a + 3 * b; }}\n" for n, body in enumerate(bodies)]
    return PRELUDE + _STEPS + "".join(functions)


def vectors(random: Random) -> str:
    """Vectors of every length, some more than there are registers. No value is ever a NaN."""
    return PRELUDE + "".join(_vector_function(random, number) for number in range(5))


def _vector_function(random: Random, number: int) -> str:
    element, size = random.choice(_ELEMENTS), random.choice((16, 16, 32, 64))
    is_float, lanes = element[0] in "fd", size // _BYTES[element]
    # Signed arithmetic could overflow.
    element = element if is_float else f"u{element[1:]}"
    narrow = random.choice([each for each in _ELEMENTS[:8] if _BYTES[each] <= min(_BYTES[element], 2)])
    names = [f"v{n}" for n in range(random.choice((2, 3, 18 * 16 // size)))]

    def operand() -> str:
        offset, roll = size * random.randrange(4), random.random()
        if roll < 0.3:
            return random.choice(names)
        if roll < 0.45:
            return f"((V){{}} + ((E *)(m + 512))[{random.randrange(8)}])"
        if roll < 0.6:
            return f"__builtin_convertvector(*(N *)(m + {random.randrange(100)}), V)"
        return (
            f"*(V *)(m + {512 + offset})" if roll < 0.8 else f"*(U *)(m + {512 + offset + _BYTES[element]})"
        )

    def statement() -> str:
        result, other = random.choice(names), operand()
        order = ", ".join(str(random.randrange(2 * lanes)) for _ in range(lanes))
        shapes = [
            f"{result} = {result} {random.choice('+-' if is_float else '+-*&|^')} {other};",
            f"{result} = {other} - {result};",
            f"{result} = __builtin_elementwise_{random.choice(('min', 'max'))}({result}, (V)({other}));",
            f"{result} = __builtin_shufflevector({result}, (V)({other}), {order});",
            f"{result}[{random.randrange(lanes)}] += ((E *)(m + 512))[{random.randrange(8)}];",
            f"{result} = pick({random.choice(names)} < {other}, {result} + {operand()}, {result});",
            f"*(V *)(m + {1024 + size * random.randrange(8)}) = {result};",
        ]
        return random.choice(shapes + [f"{result} = {result} * (E).5 + {other};"] * is_float)

    lines = [
        f"typedef {element} E; typedef E V __attribute__((vector_size({size}), may_alias));",
        f"typedef V U __attribute__((aligned(1))); typedef s{8 * _BYTES[element]} I __attribute__((vector_size({size})));",
        f"typedef {narrow} N __attribute__((vector_size({lanes * _BYTES[narrow]}), aligned(1), may_alias));",
        "#define pick(c, x, y) (V)((I)(c) & (I)(x) | ~(I)(c) & (I)(y))",
        '_Pragma("nounroll") for (int i = 0; i < 320 / sizeof(E); i++) ((volatile E *)(m + 512))[i] = (s8)(m[i & 127] + a);',
        *(f"V {name} = *(U *)(m + 512 + {n} * sizeof(E)) + (E)(s8)b;" for n, name in enumerate(names)),
        *(statement() for _ in range(14)),
        *(f"*(V *)(m + {2048 + size * n}) = {name};" for n, name in enumerate(names)),
    ]
    return f"{_START.format(number)}\n" + "\n".join(lines) + "\nreturn a; }\n"


SOURCES = [updates, vectors]
