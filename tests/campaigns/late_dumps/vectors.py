"""Seeded C for RISC-V's vectors: intrinsics, fixed vectors, and loops for the vectoriser."""

from random import Random

_PRELUDE = "#include <riscv_vector.h>\nvoid step(long);\n"
_SHAPES = (
    (8, "mf2"),
    (8, "m1"),
    (16, "mf2"),
    (16, "m1"),
    (16, "m2"),
    (32, "m1"),
    (32, "m2"),
    (32, "m4"),
    (64, "m2"),
)
_LENGTHS = ("n", "n", "vl", "vl", "1", "2", "4", "31", "64", "-1")
# {t} is a type's suffix, {v} and {w} are vectors of it, {m} is a mask for it, and {n} a length.
_INTRINSICS = (
    "{v} = __riscv_vadd_vv_{t}({v}, {w}, {n});",
    "{v} = __riscv_vmul_vx_{t}_tu({w}, {v}, x, {n});",
    "{v} = __riscv_vsub_vv_{t}_mu({m}, {v}, {w}, {v}, {n});",
    "{w} = __riscv_vxor_vv_{t}_tumu({m}, {w}, {w}, {v}, {n});",
    "{w} = __riscv_vle{e}_v_{t}(p + x, {n});",
    "{w} = __riscv_vlse{e}_v_{t}(p, x, {n});",
    "{w} = __riscv_vle{e}ff_v_{t}(p + 7, &vl, {n});",
    "{w} = __riscv_vrgather_vv_{t}({v}, {w}, {n});",
    "{w} = __riscv_vget_v_{t}x2_{t}(__riscv_vlseg2e{e}_v_{t}x2(p, {n}), 1);",
    "__riscv_vse{e}_v_{t}(p + x, {v}, {n});",
    "{m} = __riscv_vmand({m}, __riscv_vmsltu({v}, {w}, {n}), {n});",
    "x += __riscv_vcpop({m}, {n});",
    "x += __riscv_vmv_x({v});",
    "{w} = __riscv_vmv_s_x_{t}(x, {n});",
    "{v} = __riscv_vmv_s_x_{t}_tu({v}, x, {n});",
    "{w} = __riscv_vmv_v_x_{t}(5, {n});",
    "{w} = __riscv_vslidedown_vx_{t}({v}, 1, {n});",
    "{v} = __riscv_vslideup_vx_{t}({v}, {w}, x, {n});",
    "{v} = __riscv_vmacc_vv_{t}({w}, {v}, {v}, {n});",
    "{v} = __riscv_vmerge_vvm_{t}({v}, {w}, {m}, {n});",
    "x += __riscv_vmv_x(__riscv_vredsum({v}, __riscv_vmv_s_x_u{e}m1(0, 1), {n}));",
    "vl = __riscv_vsetvl_e{e}{g}({n});",
    "vl = __riscv_vsetvlmax_e{e}{g}();",
    "{w} = {v};",
)
_PLAIN = (
    "step(x);",
    '__asm__ volatile("nop");',
    "for (long i = 0; i < n; i++) ((int *)q)[i] += ((short *)p)[i] * x;",
    "for (long i = 0; i < n; i++) x += ((char *)p)[2 * i] > 3 ? ((long *)q)[i] : 1;",
    "for (long i = 0; i < 64; i++) ((float *)q)[i] *= ((double *)p)[i];",
    "{ typedef short four __attribute__((vector_size(8))); four *f = q; f[0] = f[1].N * f[2]; x += f[0][2]; }",
    "{ typedef int eight __attribute__((vector_size(32))); eight *e = q; e[1][x & 7] = 3; e[0] += e[1]; }",
)
_SOMETIMES = ("-mrvv-vector-bits=zvl", "-ffast-math", "-mtune=generic-ooo", "-msave-restore")


def vector_program(random: Random) -> tuple[str, list[str]]:
    """The source, and a triple followed by flags for clang."""
    bits, level = random.choice((64, 64, 32)), random.choice(("-O0", "-O1", "-O2", "-O2", "-O3", "-Oz"))
    flags = [f"riscv{bits}-linux-gnu", f"-march=rv{bits}gcv{random.choice(('', '_zvl256b'))}", level]
    flags += ["-ffreestanding", *(each for each in _SOMETIMES if random.random() < 0.2)]
    return _PRELUDE + "".join(_function(random, f"f{number}") for number in range(3)), flags


def _function(random: Random, name: str) -> str:
    shapes, lines, stores = random.sample(_SHAPES, random.randint(1, 3)), [], []
    names = [_names(*shape) for shape in shapes]
    for each in names:
        declared = "vuint{e}{g}_t {v} = __riscv_vle{e}_v_{t}(p, n), {w} = __riscv_vid_v_{t}(n);"
        lines.append((declared + " __auto_type {m} = __riscv_vmseq({v}, 0, n);").format_map(each))
        stores.append("__riscv_vse{e}_v_{t}(q, __riscv_vor({v}, {w}, vl), vl);".format_map(each))
    body = "\n".join([*lines, _statements(random, names, 2), *stores])
    return (
        f"long {name}(void *p, void *restrict q, long n, long x) {{\nsize_t vl = x;\n{body}\nreturn x; }}\n"
    )


def _names(width: int, grouping: str) -> dict[str, object]:
    suffix = f"u{width}{grouping}"
    return {"e": width, "g": grouping, "t": suffix, "v": f"v{suffix}", "w": f"w{suffix}", "m": f"m{suffix}"}


def _statements(random: Random, names: list[dict[str, object]], depth: int) -> str:
    lines = []
    for _ in range(random.randint(2, 6)):
        kind = random.random()
        if kind < 0.2 and depth:
            first, second = _statements(random, names, depth - 1), _statements(random, names, 0)
            loop, choice = (
                f"for (; n > 0; n -= vl) {{ {first} }}",
                f"if (x & 8) {{ {first} }} else {{ {second} }}",
            )
            lines.append(random.choice((loop, choice, f"if (x > 9) {{ {first} }}")))
        elif kind < 0.35:
            lines.append(random.choice(_PLAIN).replace(".N", f"[{random.randrange(4)}]"))
        else:
            lines.append(random.choice(_INTRINSICS).format(**random.choice(names), n=random.choice(_LENGTHS)))
    return "\n".join(lines)
