"""Seeded C kernels with vectors and floating point, for machines that have such units."""

import re
from random import Random

from tests.campaigns.differential.dumps import Machine, compiled

_RVV = "+m,+a,+f,+d,+c,+v"
VECTOR_MACHINES = (
    Machine("X86", "x86_64-linux-gnu", "nehalem"),
    Machine("X86", "x86_64-linux-gnu", "haswell"),
    Machine("X86", "x86_64-linux-gnu", "skylake-avx512"),
    Machine("X86", "x86_64-linux-gnu", "sapphirerapids"),
    Machine("AArch64", "aarch64-linux-gnu", "cortex-a76", has_global_isel=True),
    Machine("AArch64", "aarch64-linux-gnu", "neoverse-v1"),
    Machine("AArch64", "aarch64-linux-gnu", "neoverse-v2"),
    Machine("RISCV", "riscv64-linux-gnu", features=_RVV),
    Machine("RISCV", "riscv64-linux-gnu", features=f"{_RVV},+zfh,+zvfh,+zvbb"),
    Machine("RISCV", "riscv32-unknown-elf", features=_RVV),
    Machine("RISCV", "riscv64-unknown-elf", features="+m,+zfinx,+zdinx,+zhinx"),
    Machine("SystemZ", "s390x-linux-gnu", "z13"),
    Machine("SystemZ", "s390x-linux-gnu", "z16"),
    Machine("ARM", "armv7-linux-gnueabihf", "cortex-a15"),
    Machine("ARM", "thumbv8.1m.main-none-eabihf", "cortex-m55"),
    Machine("PowerPC", "powerpc64le-linux-gnu", "pwr9"),
    Machine("PowerPC", "powerpc64le-linux-gnu", "pwr10"),
    Machine("AMDGPU", "amdgcn-amd-amdhsa", "gfx90a", has_global_isel=True),
    Machine("AMDGPU", "amdgcn-amd-amdhsa", "gfx1100"),
    Machine("Mips", "mips64el-linux-gnuabi64", "mips64r6", features="+msa,+fp64"),
    Machine("LoongArch", "loongarch64-linux-gnu", features="+d,+lsx,+lasx"),
)
_FLOATS = ("float", "float", "double", "double", "_Float16")
_INTEGERS = ("int", "unsigned", "short", "unsigned char", "long long")
_HAVE_HALVES = ("X86", "AArch64", "RISCV", "ARM", "AMDGPU")
# In the kernels, `T` is a floating-point type, `I` an integer, and `V` and `W` are vectors of those.
_LOOPS = (
    "a[i] = b[i] * x + a[i];",
    "a[i] = b[i] > x ? b[i] / x : -a[i];",
    "if (b[i] < x && k[i] != 3) a[i] = b[i] - x;",
    "x += a[i] * b[i];",
    "x = __builtin_elementwise_max(x, b[i]);",
    "k[i] = (I)b[i] + (k[i] >> 2);",
    "a[i] = (T)k[i] + b[k[i]];",
    "a[i] = b[2 * i] * b[2 * i + 1];",
    "a[i] = b[n - i];",
    "a[i] = __builtin_elementwise_floor(b[i]) + __builtin_elementwise_sqrt(a[i]);",
    "a[i] = __builtin_elementwise_copysign(__builtin_elementwise_abs(b[i]), x);",
    "a[i] = (T)((double)b[i] * (float)k[i]);",
    "k[i] += (a[i] < b[i]) ^ (k[i] > 7);",
    "if (k[i] == 5 || a[i] >= x) k[i] = k[i] * k[i];",
)
_STATEMENTS = (
    "u = u * v + x;",
    "u = u / v - u;",
    "w += __builtin_convertvector(u < v, W);",
    "w ^= __builtin_convertvector(v, W) << 1;",
    "v += __builtin_convertvector(w, V);",
    "u = __builtin_shufflevector(u, v, SHUFFLE);",
    "u[1] = x; x = v[n & 1] + u[0];",
    "u = __builtin_elementwise_min(u, v);",
    "v = __builtin_elementwise_ceil(v);",
    "x += __builtin_reduce_add(w);",
    "x = x > b[0] ? __builtin_elementwise_trunc(x) : x * b[1];",
    "x = other(&x, x) + (T)n;",
    "{ T t[8]; t[n] = x; x = other(t, x); }",
)


# Up to the pointer of a masked access, which was followed by its alignment until LLVM 21.
_MASKED = re.compile(
    r"(declare )?[^\n]*@llvm\.masked\.(?:load|store|gather|scatter)\.[^(]*\(.*?\bptr\b([^,]*),"
)


def _with_alignment(access: re.Match[str]) -> str:
    stated = re.search(r" align (\d+)", access[2])
    return f"{access[0]} i32 {'immarg' if access[1] else stated[1] if stated else 1},"


def _program(random: Random, machine: Machine) -> str:
    real = random.choice(_FLOATS if machine.name in _HAVE_HALVES else _FLOATS[:-1])
    lanes = random.choice((2, 4, 4, 8, 16))
    shuffle = ", ".join(str(random.randrange(2 * lanes)) for _ in range(lanes))
    loops = (f"for (int i = 0; i < n; i++) {{ {body} }}" for body in random.sample(_LOOPS, 2))
    return f"""
        typedef {real} T; typedef {random.choice(_INTEGERS)} I;
        typedef T V __attribute__((ext_vector_type({lanes})));
        typedef I W __attribute__((ext_vector_type({lanes})));
        #define SHUFFLE {shuffle}
        T other(T *, T);
        T loops(T *restrict a, T *restrict b, I *restrict k, T x, int n) {{ {" ".join(loops)} return x; }}
        T lanes(V *p, W *q, T *b, T x, int n) {{
            V u = p[0], v = p[1]; W w = *q;
            {" ".join(random.sample(_STATEMENTS, 4))}
            p[0] = u; p[1] = v; *q = w; return x;
        }}
    """


def compile_vectors(clang: str, machine: Machine, random: Random) -> str:
    options = ["-O2", "-fno-unroll-loops", "-fno-math-errno", *["-ffast-math"] * (random.random() < 0.5)]
    ir = compiled(clang, machine, _program(random, machine), options, has_sized_lifetimes=True)
    ir = _MASKED.sub(_with_alignment, ir)
    # llc's flags name the processor, as they do in LLVM's tests, and llc writes its own data layout.
    return re.sub(
        r' "(?:target-features|target-cpu|tune-cpu)"="[^"]*"|^target datalayout.*', "", ir, flags=re.M
    )
