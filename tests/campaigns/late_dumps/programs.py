"""Seeded C and C++ whose functions have frames of many shapes. They are compiled, and never run."""

from random import Random

from tests.campaigns.c_programs import FEATURES, program
from tests.campaigns.late_dumps.machines import Machine

_DECLARATIONS = """
typedef int vector __attribute__((vector_size(32)));
struct large { u64 parts[9]; };
struct pair { double first; u32 second; };
u64 use(void *), step(u64), eleven(u64, u32, u64, u8, u64, u64, u64, u32, u64, u64, u16);
double blend(double, float, double);
int print(const char *, ...);
struct large make(u64), pass(struct large, struct pair);
vector turn(vector, vector);
_Noreturn void stop(u64);
extern volatile u64 counter;
"""
_OF_CPP = "struct guard { u64 held; guard(u64); ~guard(); };\n"
_KERNEL = """
__attribute__((device_kernel)) void kernel(struct memory *m, u32 n) {
  static __attribute__((address_space(3), loader_uninitialized)) u32 shared[64];
  u32 lane = __builtin_amdgcn_workitem_id_x() & 63;
  for (u32 i = 0; i < n; i++) shared[lane] += m->far[lane + i] * m->word[i & 15];
  __builtin_amdgcn_s_barrier();
  m->wide[lane & 15] = n > 9 ? step(shared[n & 63]) : shared[63 - lane];
}
"""
_SIZES = (8, 24, 100, 120, 250, 600, 2040, 4000, 5000, 33_000, 70_000, 1_100_000)
_ANYWHERE = (
    "x += step(y);",
    "y ^= step(x + z) * z;",
    "z += eleven(x, y, z, x, y, z, 1, 2, x, y, z);",
    "d = blend(d, x, d * 3) + d;",
    "{ struct large made = make(x); struct pair two = {d, (u32)y}; z += pass(made, two).parts[y & 7]; }",
    "{ vector v = {(int)x, (int)y}, w = turn(v, v + 1); x += (turn(w, v) + w)[z & 7]; }",
    "for (u32 i = 0; i < (u32)y; i++) m->far[i] += m->word[i & 15] * (u32)x;",
    "if (x == 77) stop(y);",
    "if (y == 5) return step(x);",
    "if (z & 64) return x;",
    "counter += x;",
    "x += __atomic_fetch_add(&m->word[1], (u32)y, __ATOMIC_SEQ_CST);",
)
_WITH_A_STACK = (
    'x += print("%d", y, d, z, x, d, y, z, x, y);',
    "y += use(__builtin_alloca(x & 0xFFFF));",
    "for (u32 i = 1; i < (u32)z; i++) { u64 room[i]; x += use(room); }",
    "y += use(__builtin_alloca_with_align(z & 0xFFF, 1024));",
    '{ __label__ out; __asm__ goto("" :: "r"(x) :: out); z += step(y); out: y += z; }',
    # llc may lose an output on the way to the label, so none is read there.
    '{ __label__ out, on; u32 w = y; __asm__ goto("" : "+r"(w) ::: out); x += step(w); goto on;'
    " out: z ^= step(x); on:; }",
    "x += use(__builtin_frame_address(0));",
    "y += use(__builtin_return_address(0));",
    "{ long double wide = x; step(y); z += (u64)(wide * d); }",
)
_THROWING = (
    "try { x += step(y); y += step(z); } catch (int code) { z += step(code); } catch (...) { y++; }",
    "{ guard kept(x); y += step(z) + eleven(x, y, z, x, y, z, 1, 2, x, y, z); }",
    "if (x == 9) throw (int)y;",
)
_ENDINGS = (
    "return x + y * z + (u64)d;",
    "return x ^ y ^ z;",
    "return step(x + y + z);",
    "return eleven(x, y, z, 0, 1, 2, 3, 4, 5, 6, 7);",
)


def source(random: Random, machine: Machine, *, is_cpp: bool) -> str:
    is_gpu = machine.target == "AMDGPU"
    crowded = program(random.getrandbits(32), 1, FEATURES - {"alloca", "calls"} if is_gpu else FEATURES, 3)
    functions = [_function(random, machine, f"g{n}", is_cpp) for n in range(2 if is_gpu else 4)]
    if is_gpu:
        functions.append(_KERNEL)
    text = "\n".join([crowded, _DECLARATIONS, _OF_CPP * is_cpp, *functions])
    return f'extern "C" {{\n{text}\n}}\n' if is_cpp else text


def _function(random: Random, machine: Machine, name: str, is_cpp: bool) -> str:
    has_stack = machine.target != "AMDGPU"
    statements = [*_ANYWHERE, *_WITH_A_STACK * has_stack, *_THROWING * 2 * is_cpp]
    is_leaf = random.random() < 0.15
    lines = [] if is_leaf else random.choices(statements, k=random.randint(1, 4))
    for number in range(random.choice((0, 1, 1, 2))):
        lines.insert(random.randint(0, len(lines)), _array(random, number, has_stack, is_leaf))
    if machine.clobbers and random.random() < 0.4:
        names = machine.clobbers.split()
        chosen = ", ".join(f'"{each}"' for each in random.sample(names, random.randint(1, len(names))))
        lines.insert(random.randint(0, len(lines)), f'__asm__ volatile("" ::: {chosen});')
    parameters = "u64 a, u64 b, struct memory *m, double d"
    if random.random() < 0.3:
        parameters += ", u64 c, u32 e, u8 f, u64 g, u64 h, u64 i, struct large j"
        lines.append("x += c + e + f + g + h + i + j.parts[y & 7];")
    if machine.scalable and random.random() < 0.6:
        kind = machine.scalable
        lines.insert(0, f"extern {kind} spin({kind}, {kind}); {kind} s = *({kind} *)m, t = spin(s, s);")
        lines.append(f"{'use(&t);' * random.randint(0, 1)} *({kind} *)m = spin(spin(t, s), t);")
        parameters += f", {kind} given" * random.randint(0, 1)
    attribute = ""
    if has_stack and random.random() < 0.2:
        parameters += ", int last, ..."
        lines.append(
            "__builtin_va_list rest; __builtin_va_start(rest, last); x += __builtin_va_arg(rest, u64);"
            "d += __builtin_va_arg(rest, double); use(&rest); __builtin_va_end(rest);"
        )
    elif machine.attributes and random.random() < 0.3:
        attribute = f"__attribute__(({random.choice(machine.attributes.split())})) "
    early = "if (a == 0) return b;" * (random.random() < 0.4)
    body = "\n  ".join([early, "u64 x = a, y = b, z = m->wide[2];", *lines, random.choice(_ENDINGS)])
    return f"{attribute}u64 {name}({parameters}) {{\n  {body}\n}}\n"


def _array(random: Random, number: int, may_be_large: bool, is_leaf: bool) -> str:
    size, name = random.choice(_SIZES if may_be_large else _SIZES[:6]), f"array{number}"
    alignment = random.choice((1, 4, 8, 16, 16, 32, 64, 256, 8192 if may_be_large else 4))
    declared = f"volatile u8 {name}[{size}] __attribute__((aligned({alignment})));"
    escapes = "" if is_leaf else f" x += use((void *){name});"
    return f"{declared} {name}[{size - 1}] = x; {name}[y % {size}] = z;{escapes} z += {name}[3];"
