"""Seeded C programs for any target: freestanding, deterministic and free of undefined behaviour.

    python -m tests.campaigns.c_programs --seed 7 --count 3 > sample.c

Every function is `u64 NAME(u64 a, u64 b, struct memory *m)`, ends after a few hundred steps, and depends on
nothing but its arguments. Integer arithmetic is unsigned and at least 32 bits wide, so `int` may have 16.
"""

import argparse
from random import Random

PRELUDE = """\
typedef __UINT8_TYPE__ u8;
typedef __UINT16_TYPE__ u16;
typedef __UINT32_TYPE__ u32;
typedef __UINT64_TYPE__ u64;
typedef __INT8_TYPE__ s8;
typedef __INT16_TYPE__ s16;
typedef __INT32_TYPE__ s32;
typedef __INT64_TYPE__ s64;
struct memory { u64 wide[16]; u32 word[16]; u16 half[16]; u8 byte[16]; u32 far[1200]; volatile u32 port; };
"""
_HELPERS = """\
__attribute__((noinline)) static u64 mix(u64 a, u64 b) { return (a ^ (b >> 7)) * 0x9E3779B97F4A7C15ull + b; }
__attribute__((noinline)) static void poke(u64 *place, u64 a) { *place += a | 1; }
__attribute__((noinline)) static u64 many(u64 a, u32 b, u64 c, u32 d, u64 e, u32 f, u64 g) {
  return a + 3 * b + 5 * c + 7 * d + 11 * e + 13 * f + 17 * g;
}
"""
FEATURES = frozenset({"calls", "division", "floats", "switches", "alloca"})
"""What a program may use. Leave out what a target lacks."""
_CONSTANTS = (0, 1, 2, 3, 7, 100, 127, 128, 255, 256, 4095, 4096, 32767, 32768, 65535, 65536, 196608)


def program(seed: int, count: int = 4, features: frozenset[str] = FEATURES, statements: int = 14) -> str:
    """C source with the functions `f0` to `f{count - 1}`, each of about so many statements."""
    functions = [_Function(Random(f"{seed}/{n}"), features).text(f"f{n}", statements) for n in range(count)]
    uses_helpers = "calls" in features
    return "\n".join([PRELUDE, _HELPERS if uses_helpers else "", *functions])


class _Function:
    def __init__(self, random: Random, features: frozenset[str]) -> None:
        self.random = random
        self.features = features
        # Some functions have more variables than any target has registers.
        count = random.choice((2, 3, 6, 12, 18))
        self.variables = {"u64": [f"x{n}" for n in range(count)], "u32": [f"w{n}" for n in range(count)]}
        has_floats = "floats" in features and random.random() < 0.4
        self.floats = [f"d{n}" for n in range(random.choice((2, 4, 10)))] if has_floats else []
        self.float_type = random.choice(("float", "double"))
        self.has_array = random.random() < 0.4

    def text(self, name: str, statements: int) -> str:
        wide, words = self.variables["u64"], self.variables["u32"]
        lines = [f"u64 {x} = m->wide[{n % 16}] + {'ab'[n % 2]} * {n + 1};" for n, x in enumerate(wide)]
        lines += [f"u32 {w} = m->word[{n % 16}] ^ (u32){'ba'[n % 2]};" for n, w in enumerate(words)]
        lines += [
            f"{self.float_type} {d} = (s8)m->byte[{n}] + (s8){'ab'[n % 2]};"
            for n, d in enumerate(self.floats)
        ]
        if self.has_array:
            is_dynamic = "alloca" in self.features and self.random.random() < 0.5
            lines += [f"u64 local[{'4 + (a & 3)' if is_dynamic else 4}];"]
            lines += [f"local[{n}] = {self.variable('u64')} ^ {n};" for n in range(4)]
        lines += [self.statement(2) for _ in range(statements)]
        # A value beyond the range of `s32` must not be converted, and the comparisons rule out NaN too.
        floats = [f"(u32)({d} > -1e6f && {d} < 1e6f ? (s32)({d} * 256) : 1)" for d in self.floats]
        total = " + ".join(f"(u64){part} * {2 * n + 1}" for n, part in enumerate([*wide, *words, *floats]))
        body = "".join(f"  {line}\n" for line in [*lines, f"return {total};"])
        return f"u64 {name}(u64 a, u64 b, struct memory *m) {{\n{body}}}\n"

    def statement(self, depth: int) -> str:
        kinds = [self.assignment] * 4 + [self.store] * 2
        if self.floats:
            kinds += [self.float_assignment] * 3
        if "calls" in self.features:
            kinds.append(self.call)
        if depth:
            kinds += [lambda: self.branch(depth - 1)] * 2 + [lambda: self.loop(depth - 1)]
            if "switches" in self.features and self.random.random() < 0.4:
                kinds.append(lambda: self.switch(depth - 1))
        return self.random.choice(kinds)()

    def block(self, depth: int) -> str:
        return f"{{ {' '.join(self.statement(depth) for _ in range(self.random.randint(1, 3)))} }}"

    def assignment(self) -> str:
        kind = self.random.choice(("u64", "u32"))
        operator = self.random.choice(("=", "+=", "^=", "-="))
        return f"{self.variable(kind)} {operator} {self.expression(kind, 2)};"

    def float_assignment(self) -> str:
        result, first, second = (self.random.choice(self.floats) for _ in range(3))
        value = self.random.choice(
            (
                f"({first} + {second}) * 0.5f",
                f"({first} - {second}) * 0.375f",
                f"{first} * {second} / ({second} * {second} + 1)",
                f"{first} * 0.25f + (s16){self.variable('u32')}",
            )
        )
        return f"{result} = {value};"

    def store(self) -> str:
        return f"{self.place()} {self.random.choice(('=', '+=', '^='))} {self.expression('u64', 1)};"

    def call(self) -> str:
        wide, word = self.variable("u64"), self.variable("u32")
        owner = "local" if self.has_array else "m->wide"
        return self.random.choice(
            (
                f"{wide} = mix({self.expression('u64', 1)}, {word});",
                f"poke(&{owner}[{word} & 3], {wide});",
                f"{wide} += many(a, {word}, b, {self.variable('u32')}, {self.variable('u64')}, 9, {wide});",
            )
        )

    def branch(self, depth: int) -> str:
        if self.random.random() < 0.1:
            return f"if (({self.variable('u32')} & 15) == 5) return {self.expression('u64', 1)};"
        otherwise = f" else {self.block(depth)}" if self.random.random() < 0.5 else ""
        return f"if ({self.condition()}) {self.block(depth)}{otherwise}"

    def loop(self, depth: int) -> str:
        counter, limit = f"i{depth}", f"n{depth}"
        head = (
            f"u32 {counter} = 0, {limit} = {self.variable('u32')} % 5 + 1; {counter} < {limit}; {counter}++"
        )
        return f"for ({head}) {{ {self.variable('u64')} += {counter}; {self.block(depth)} }}"

    def switch(self, depth: int) -> str:
        cases = " ".join(
            f"case {n}: {self.statement(depth)} break;" for n in range(self.random.randint(3, 6))
        )
        return f"switch ({self.variable('u32')} & 7) {{ {cases} }}"

    def condition(self) -> str:
        comparison = self.random.choice(("<", "<=", ">", ">=", "==", "!="))
        if self.floats and self.random.random() < 0.3:
            return f"{self.random.choice(self.floats)} {comparison} {self.random.choice(self.floats)}"
        kind = self.random.choice(("u64", "u32"))
        cast = self.random.choice((kind, "s" + kind[1:]))
        left, right = self.variable(kind), self.expression(kind, 0)
        if self.random.random() < 0.4:
            left, right = f"({left} & 255)", str(self.random.randrange(256))
        return f"({cast}){left} {comparison} ({cast}){right}"

    def variable(self, kind: str) -> str:
        return self.random.choice(self.variables[kind])

    def place(self) -> str:
        index = self.random.choice((str(self.random.randrange(16)), f"{self.variable('u32')} & 15"))
        places = [f"m->{array}[{index}]" for array in ("wide", "wide", "word", "half", "byte")]
        places += [f"m->far[{self.random.randrange(900, 1200)}]"]
        if self.has_array:
            places += [f"local[{self.variable('u32')} & 3]"] * 2
        return "m->port" if self.random.random() < 0.03 else self.random.choice(places)

    def leaf(self, kind: str) -> str:
        roll = self.random.random()
        if roll < 0.55:
            return self.variable(kind)
        if roll < 0.7:
            narrow = self.random.choice(("u8", "s8", "u16", "s16", "u32", "s32"))
            return f"({kind})({narrow}){self.variable(self.random.choice(('u64', 'u32')))}"
        if roll < 0.85:
            return f"({kind}){self.place()}"
        value = self.random.choice((*_CONSTANTS, self.random.getrandbits(32), self.random.getrandbits(64)))
        return f"({kind}){self.random.choice(('', '', '-'))}{value}ull"

    def expression(self, kind: str, depth: int) -> str:
        if depth == 0:
            return self.leaf(kind)
        left, right = self.expression(kind, depth - 1), self.expression(kind, self.random.randrange(depth))
        last_bit, signed = int(kind[1:]) - 1, "s" + kind[1:]
        shapes = [f"({left} {operator} {right})" for operator in "++--**&|^^"]
        shapes += [
            f"({left} << ({right} & {last_bit}))",
            f"({left} >> {self.random.randint(1, last_bit)})",
            f"({kind})(({signed}){left} >> {self.random.randint(1, last_bit)})",
            f"({self.condition()} ? {left} : {right})",
        ]
        if "division" in self.features:
            shapes.append(f"({left} {self.random.choice('/%')} ({right} | 1))")
        return self.random.choice(shapes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Print a seeded C program.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=4, help="how many functions")
    arguments = parser.parse_args()
    print(program(arguments.seed, arguments.count))
