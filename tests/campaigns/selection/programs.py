"""Seeded C with what `c_programs` lacks: narrow and signed arithmetic, structs, casts, idioms and calls."""

from random import Random

from tests.campaigns import c_programs
from tests.campaigns.selection import families

_PARAMETERS = "s8 a, double b, u16 c, float d, s32 e, double f, u64 g, float h, u8 i, float j, s16 k, double l, u32 n, _Bool o"
_SUM = "a + 3ul * c + 5ul * e + 7 * g + 11 * i + 13ul * k + 17ul * n + o + (s64)(b + 2 * d + 3 * f + 5 * h + 7 * j + 9 * l)"

# clang builds this part in both programs, so calls in both directions must follow the real convention.
FOREIGN = f"""{c_programs.PRELUDE}{families.DECLARATIONS}{families.FOREIGN}
u64 outside({_PARAMETERS}) {{ return {_SUM}; }}
u64 call_back(u64 (*inside)({_PARAMETERS}), u64 x) {{
  return inside(x, 1.5, x >> 3, (s8)x, x >> 5, -2, x, 0.25, x >> 7, (u8)x, x >> 9, 4, x >> 11, x & 1);
}}
s64 widen(s8 (*narrow)(u64), u64 x) {{ return narrow(x); }}
u64 variadic(int count, ...) {{
  __builtin_va_list list;
  __builtin_va_start(list, count);
  u64 sum = 0;
  while (count--) sum = sum * 3 + __builtin_va_arg(list, int) + (s64)__builtin_va_arg(list, double);
  return sum;
}}
u64 shared[4] = {{3, 1, 4, 1}};
"""

PRELUDE = f"""{c_programs.program(0, 0)}{families.DECLARATIONS}
struct inner {{ u8 tag; u16 half[3]; double real; }};
struct __attribute__((packed)) tight {{ u8 first; u32 word; u64 wide; }};
struct record {{ s8 small; struct inner inner[3]; float real; struct tight tight; u64 *link; s32 grid[2][3]; }};
struct fields {{ u32 low : 3; s32 middle : 11; u32 high : 9; }};
extern u64 shared[4];
static struct record saved;
static const s16 table[8] = {{-300, 7, 0, 32767, -32768, 12, -1, 255}};
u64 outside({_PARAMETERS});
u64 call_back(u64 (*)({_PARAMETERS}), u64);
s64 widen(s8 (*)(u64), u64);
u64 variadic(int, ...);
__attribute__((noinline)) static u64 inside({_PARAMETERS}) {{ return ({_SUM}) ^ 1; }}
__attribute__((noinline)) static s8 narrow(u64 a) {{ return a * 37; }}
__attribute__((noinline)) static float halve(float a) {{ return a / 2; }}
__attribute__((noinline)) static u64 digest(const void *start, u64 size) {{
  u64 sum = 0;
  for (const u8 *byte = start; size--;) sum = sum * 131 + *byte++;
  return sum;
}}
"""

# Each leaves a value in `v`. X and Y are variables, S and U a signed and an unsigned type of N bits,
# W is 32 or 64, R a float type, K a constant, J a small positive one, and `<=>` a comparison.
_SHAPES = (
    "v = (U)((u64)(U)X + (U)Y) ^ (U)((u64)(U)X * (U)K) ^ (U)((U)Y - (U)K);",
    "v = (S)X / (S)((Y & 63) + 1) + (u64)((S)X % (S)((Y & 31) + 2));",
    "v = (U)X / (U)(Y | 1) + (u64)((U)X % (U)(Y | 1));",
    "v = (u64)((S)X / J) + (U)Y % J + (u64)((S)Y % -(J + 1)) + (U)X / J;",
    "v = (U)((u64)(U)X << (Y & (N - 1))) + (u64)((S)X >> (Y & (N - 1))) + ((U)Y >> (X & (N - 1)));",
    "v = (U)(X & K) + (u64)(U)(Y | K) + (U)(X ^ K) + (U)~Y + (U)-X;",
    "v = ((S)X <=> (S)Y) + 2 * ((U)X <=> (U)Y) + 4 * ((S)X <=> (S)K) + 8 * ((U)Y <=> (U)K);",
    "_Bool p = (S)X <=> (S)Y, q = Y & J; v = (p & q) + 2 * (p | !q) + 4 * (p ^ q) - (u64)(p && X > J);",
    "S p = X, q = Y; v = (u64)(p < q ? p : q) * 3 + (p > (S)K ? p : (S)K);",
    "U p = X, q = Y; v = (u64)(p < q ? p : q) * 3 + (p > q ? p : q);",
    "sW p = (sW)X >> 1; v = p < 0 ? -p : p;",
    "U p = X; v = (U)((u64)p << (Y & (N - 1)) | p >> (-Y & (N - 1)));",
    "v = __builtin_rotaterightN(X, Y) + (u64)__builtin_rotateleftN(Y, J);",
    "v = (uW)((uW)X << J | (uW)Y >> (W - J));",
    "v = __builtin_popcountll((U)X) + __builtin_clzll(Y | 1) * 64 + __builtin_ctz(X | 1u << 31) + __builtin_bswapW(Y);",
    "U p = X, q = Y; v = (u64)(p > q ? (U)(p - q) : 0) + ((p > q) - (p < q));",
    "R p = (s16)X, q = (u8)Y + 0.5f; v = (s64)((p * q + 0.1) * 64) + (s32)(-p / q - q);",
    "double p = (s64)X / 3.0; float q = p; v = (s64)(q / 4) + (q <=> p);",
    "R p = (S)X, q = (U)Y; v = (u64)(q / 2) + (u64)(s64)(p / 4) + (p <=> q);",
    "R p = (U)X; v = (U)(p * 0.75f) + (u64)(u8)((R)(u8)Y * 0.5f) + (s16)(R)(s8)X;",
    "R p = (R)(X & 3) / (R)(Y & 1), q = (s8)Y; v = (p <=> q) + 2 * !(p <=> q * 2) + 4 * (p != p) + 8 * __builtin_islessgreater(p, q);",
    "R p = (s32)X, q = (s8)Y; v = (s64)(p <=> q ? __builtin_fabs(p) : __builtin_copysign(__builtin_sqrt(__builtin_fabs(p)), q));",
    "v = (s64)(__builtin_fmod((s32)X, J + 0.25) * 4) + (s32)halve((s16)Y);",
    "union { float f; u32 u; } p = {(s32)X}; p.u ^= Y & 255; p.f *= 1.5f; v = p.u;",
    "union { double f; u64 u; } p = {(s64)X}; p.u += Y & 255; p.f -= 1e-3; v = p.u;",
    "struct record p; __builtin_memset(&p, X, sizeof p); p.inner[Y % 3].half[X % 3] = Y; p.grid[X & 1][2] = K;"
    " p.tight.wide = X; p.inner[1].real = (s8)Y; v = p.tight.word + (u64)p.inner[X % 3].half[1] + digest(p.grid, sizeof p.grid);",
    "struct record p = {.small = X, .real = (s8)Y}; p.tight.word = Y; p.inner[X % 3].tag = J; saved = p;"
    " v = saved.inner[2].tag + digest(&saved.tight, sizeof saved.tight) + saved.small + (s32)saved.real;",
    "u8 p[300]; __builtin_memset(p, 0, sizeof p); __builtin_memcpy(p + J, m->byte, X & 15);"
    " __builtin_memmove(p + 1, p, (Y & 31) + 8); v = digest(p, 64);",
    "struct fields p = {X, Y, K}; p.middle += J; p.low ^= Y; v = p.low + (u64)p.middle * 8 + p.high;",
    "shared[X & 3] += Y; shared[2] ^= K; v = shared[1] + table[Y & 7] + table[3];",
    "u64 p = (u64)&m->word[X & 7]; u32 *q = (u32 *)(p + 4); v = *q + (q - m->word) + (q <=> &m->word[Y & 15]);",
    "switch ((S)X) { case -1: v = Y; break; case 0: case 5: v = K; case 127: v += J; break; default: v = X + Y; }",
    "switch (X & 7) { case 0: v = 9; break; case 1: v = 4; break; case 2: v = 77; break; case 3: v = -5; break; case 5: v = 1; }",
    'const char *p = "none"; switch (X & 7) { case 0: p = "a"; break; case 1: p = "bc"; break; case 2: p = "de"; break; case 3: p = "f"; } v = digest(p, 2);',
    "for (U i = 0; i < (X & 15); i++) v += (u64)i * J;",
    "u64 p = X, q = Y; for (int i = 0; i < (Y & 7); i++) { u64 t = p; p = q; q = t + (X > J ? i : K); } v = p * 3 + q;",
    "for (int i = 0; i < 1 + (X & 3); i++) { uW p[(Y & 7) + 1]; for (u32 k = 0; k <= (Y & 7); k++) p[k] = X + k; v += digest(p, sizeof p); }",
    "_Alignas(64) u64 p[2] = {X, Y}; u64 *volatile q = p; v = digest(p, 16) + ((u64)q & 63);",
    "v = outside(X, (s8)Y, Y, (u8)X, X, -0.5, Y, 3, X, (s8)X, Y, J, K, X & 2);",
    "v = call_back(inside, X) + widen(narrow, Y) + narrow(X);",
    "v = (X & 1 ? inside : outside)(Y, 2, X, (s8)X, K, (u8)Y, X, -1, Y, 0.75, X, (s16)Y, Y, Y & 4);",
    "v = variadic(5, (s8)X, 1.5, (u16)Y, (double)(s8)Y, J, -3.0, (s32)X >> 4, 0.0, -J, (float)(u8)X);",
    "uW p = m->wide[X & 15], q = m->wide[Y & 15] | 1; v = p / q * 3 + (p - p / q * q);",
    "unsigned _BitInt(J + N / 2) p = X, q = Y; _BitInt(J + 2) r = X; v = (u64)(p * q + (p >> 1)) + (u64)(r / 3) + (p <=> q);",
)


def function(seed: int, number: int, name: str) -> str:
    """With its helpers, whose names start with `name_`.

    Every sixth also calls a function from `c_programs`, which is long and has many live values.
    """
    random = Random(f"{seed}/{number}")
    shapes = [*random.sample(_SHAPES, 3), *map(random.choice, families.FAMILIES.values())]
    random.shuffle(shapes)
    filled = [_filled(random, shape, f"{name}_{index}") for index, shape in enumerate(shapes)]
    if number % 6 == 5:
        source = c_programs.program(random.getrandbits(32), 1, statements=6)
        long = source[source.index("u64 f0(") :].replace("f0", f"{name}_long", 1)
        filled.append((long, f"sum += {name}_long(a, c, m);"))
    fronts = "".join(f"{front}\n" for front, _ in filled if front)
    body = "".join(f"  {statement}\n" for _, statement in filled)
    return f"{fronts}u64 {name}(u64 a, u64 b, struct memory *m) {{\n  u64 c = m->wide[1], sum = 0;\n{body}  return sum;\n}}\n"


def _filled(random: Random, shape: str, own_name: str) -> tuple[str, str]:
    """What goes in front of the function, and the statement."""
    first, second = random.sample("abc", 2)
    bits, word = random.choice((8, 16, 32, 64)), random.choice((32, 64))
    edge = (1 << random.choice((7, 8, 12, 15, 16, 19, 31, 32, 48, 63))) + random.randint(-1, 1)
    constant = random.choice((edge, -edge, random.getrandbits(64), random.getrandbits(6))) % 2**64
    fillings = {
        **{"X": first, "Y": second, "S": f"s{bits}", "U": f"u{bits}", "N": bits, "W": word},
        **{"R": random.choice(("float", "double")), "K": f"{constant}ul", "J": random.randint(1, 24)},
    }
    real, suffix = random.choice((("float", "f"), ("double", ""), ("long double", "l")))
    fillings |= {
        **{
            "Q": random.choice(("s128", "u128")),
            "T": f"{random.choice('su')}{random.choice((8, 16, 32, 64, 128))}",
        },
        **{"G": real, "M": suffix, "O": random.choice((0, 2, 3, 4, 5)), "H": own_name},
    }
    text = shape.translate({ord(letter): str(filling) for letter, filling in fillings.items()})
    while "<=>" in text:
        text = text.replace("<=>", random.choice(("<", "<=", ">", ">=", "==", "!=")), 1)
    front, _, text = text.rpartition("@")
    return front, f"{{ u64 v = 0; {{ {text} }} sum = sum * 1000003 + v; c += v; }}"
