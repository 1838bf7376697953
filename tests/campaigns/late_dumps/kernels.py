"""Seeded IR for GPUs that keeps many kinds of load in flight, across branches and loops."""

from random import Random

GPUS = ("gfx900", "gfx90a", "gfx942", "gfx1010", "gfx1030", "gfx1100", "gfx1200")
_POINTERS = {
    "flat": "ptr",
    "global": "ptr addrspace(1)",
    "local": "ptr addrspace(3)",
    "constant": "ptr addrspace(4)",
}
_PARAMETERS = (
    *(f"{kind} {{inreg}}%{name}" for name, kind in _POINTERS.items()),
    "ptr addrspace(8) {inreg}%buffer",
    "<8 x i32> {inreg}%image",
    "<4 x i32> {inreg}%sampler",
    "i32 {inreg}%count",
    "i32 %lane",
)
# Each makes the i32 {r} from the values {a} and {b}. A name such as {r}x is its own.
_ANYWHERE = (
    "{r} = add i32 {a}, {b}",
    "{r} = mul i32 {a}, {b}",
    "{r} = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 {a}, i32 0, i32 0)",
    "{r} = call i32 @llvm.amdgcn.ds.bpermute(i32 {a}, i32 {b})",
    '{r} = call i32 asm sideeffect "v_mov_b32 $0, $1", "=v,v"(i32 {a})',
    'fence syncscope("agent") acq_rel\n{r} = xor i32 {a}, 1',
    "call void @llvm.amdgcn.s.barrier()\n{r} = xor i32 {a}, 2",
)
_ACCESSES = (
    *["{r} = load i32, {p}"] * 4,
    "{r}v = load <4 x i32>, {p}\n{r} = call i32 @llvm.vector.reduce.xor.v4i32(<4 x i32> {r}v)",
    "{r}h = load i16, {p}\n{r}v = bitcast i32 {b} to <2 x i16>\n"
    "{r}w = insertelement <2 x i16> {r}v, i16 {r}h, i32 1\n{r} = bitcast <2 x i16> {r}w to i32",
    "{r}unused = load volatile i32, {p}\n{r} = xor i32 {a}, 3",
)
_WRITES = (
    "store i32 {b}, {p}\n{r} = xor i32 {a}, 4",
    "{r} = atomicrmw add {p}, i32 {b} monotonic",
    "{r}unused = atomicrmw add {p}, i32 {b} monotonic\n{r} = xor i32 {a}, 5",
)
_IMAGES = (
    "{r}s = bitcast i32 {a} to float\n{r}f = call float @llvm.amdgcn.image.sample.lz.1d.f32.f32(i32 1, "
    "float {r}s, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)\n{r} = bitcast float {r}f to i32",
    "{r}f = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 {a}, <8 x i32> %image, i32 0, i32 0)\n"
    "{r} = bitcast float {r}f to i32",
)
_EXPORT = (
    "call void @llvm.amdgcn.exp.i32(i32 0, i32 3, i32 {a}, i32 {b}, i32 poison, i32 poison, i1 0, i1 0)\n"
    "{r} = xor i32 {a}, 6"
)
_PARAMETER = (
    "{r}p = call float @llvm.amdgcn.lds.param.load(i32 0, i32 1, i32 %count)\n{r}i = bitcast i32 {a} to float\n"
    "{r}f = call float @llvm.amdgcn.interp.inreg.p10(float {r}p, float {r}i, float {r}p)\n"
    "{r} = bitcast float {r}f to i32"
)
_CALL = "{r} = call i32 @callee(i32 {a}, i32 {b})"


def kernel(random: Random) -> tuple[str, list[str]]:
    """The IR of a kernel, a pixel shader or a plain function, and flags for llc."""
    gpu, convention = random.choice(GPUS), random.choice(("amdgpu_kernel", "amdgpu_ps", "ccc"))
    has_graphics, is_shader = gpu not in ("gfx90a", "gfx942"), convention == "amdgpu_ps"
    extras = [*_IMAGES * has_graphics, _EXPORT if has_graphics and is_shader else _ANYWHERE[0]]
    extras += [_PARAMETER] * (is_shader and gpu in ("gfx1100", "gfx1200")) + [_CALL] * (not is_shader)
    body = _Body(random, extras)
    values = body.region(["%count", "%id", "%lane"], depth=2)
    for value in random.sample(values, min(len(values), 6)):
        values.append(body.emit("{r} = xor i32 {a}, {b}", value, values[-1]))
    result, ending = {
        "amdgpu_kernel": ("void", f"store i32 {values[-1]}, ptr addrspace(1) %global\nret void"),
        "amdgpu_ps": ("float", f"%out = bitcast i32 {values[-1]} to float\nret float %out"),
        "ccc": ("i32", f"ret i32 {values[-1]}"),
    }[convention]
    parameters = ", ".join(_PARAMETERS).format(inreg="inreg " * is_shader)
    identity = "add i32 %lane, 1" if is_shader else "call i32 @llvm.amdgcn.workitem.id.x()"
    lines = [f"define {convention} {result} @f({parameters}) {{", "entry:", f"%id = {identity}", *body.lines]
    triple = "amdgcn-mesa-mesa3d" if is_shader else "amdgcn-amd-amdhsa"
    flags = [f"-mtriple={triple}", f"-mcpu={gpu}", random.choice(("-O0", "-O1", "-O2", "-O2", "-O3"))]
    return "\n".join([*lines, ending, "}", "declare i32 @callee(i32, i32)", ""]), flags


class _Body:
    def __init__(self, random: Random, extras: list[str]) -> None:
        self.random, self.extras = random, extras
        self.lines: list[str] = []
        self.block = "entry"

    def emit(self, template: str, a: str, b: str, pointer: str = "") -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(template.format(r=name, a=a, b=b, p=pointer))
        return name

    def start(self, block: str, branch: str) -> None:
        self.lines += [branch, f"{block}:"]
        self.block = block

    def region(self, given: list[str], depth: int) -> list[str]:
        values = [*given]
        for _ in range(self.random.randint(3, 7)):
            is_nested = depth and self.random.random() < 0.25
            values.append(self.nested(values, depth - 1) if is_nested else self.statement(values))
        return values

    def statement(self, values: list[str]) -> str:
        random = self.random
        a, b = random.choice(values), random.choice(values)
        if random.random() < 0.4:
            return self.emit(random.choice([*_ANYWHERE, *self.extras * 2]), a, b)
        name, kind = random.choice([*_POINTERS.items()])
        index = random.choice((a, "%id", str(random.randrange(200))))
        address = self.emit(f"{{r}} = getelementptr i32, {kind} %{name}, i32 {{a}}", index, b)
        return self.emit(random.choice(_ACCESSES + _WRITES * (name != "constant")), a, b, f"{kind} {address}")

    def nested(self, values: list[str], depth: int) -> str:
        """A loop, or a block that may be skipped."""
        before, inside, after = self.block, f"b{len(self.lines)}", f"b{len(self.lines)}.end"
        tested, other = self.random.choice(values), self.random.choice(values)
        if self.random.random() < 0.5:
            test = self.emit("{r} = icmp ult i32 {a}, 77", tested, other)
            self.start(inside, f"br i1 {test}, label %{inside}, label %{after}")
            made, last = self.region(values, depth)[-1], self.block
            self.start(after, f"br label %{after}")
            return self.emit(f"{{r}} = phi i32 [{{a}}, %{before}], [{{b}}, %{last}]", other, made)
        self.start(inside, f"br label %{inside}")
        place, carried = len(self.lines), self.emit("", "", "")
        inner = self.region([*values, carried], depth)
        self.lines[place] = f"{carried} = phi i32 [{other}, %{before}], [{inner[-1]}, %{self.block}]"
        test = self.emit("{r} = icmp ult i32 {a}, {b}", self.random.choice(inner), carried)
        self.start(after, f"br i1 {test}, label %{inside}, label %{after}")
        return inner[-1]
