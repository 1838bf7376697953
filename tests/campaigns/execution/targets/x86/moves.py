"""Programs for `commute`, `load-immediate`, `lower-copy`, `spill-register` and `rename-register`."""

import re
from random import Random

from mirls_backend.facets.constant_loads import signed
from mirls_backend.tables import RegisterClass
from tests.campaigns.execution.moving import commutable_opcodes, constant, made_up, respelt, source
from tests.campaigns.execution.scaffold import Shape
from tests.campaigns.execution.targets.x86.machine import HAS_AVX512, at

FLAGS = "implicit-def $eflags"
_OBSERVED = at("$rdx", 512)
_VECTORS = {"128": "VMOVUPS", "256": "VMOVUPSY", "512": "VMOVUPSZ"}


def _tests(random: Random, conditions=range(16)) -> list[str]:
    return [f"SETCCm {at('$rdx', 600 + n)}, {random.choice(conditions)}, implicit $eflags" for n in range(2)]


def _moves(register_class: RegisterClass) -> tuple[str, str, str]:
    """A class to take the value from, with its load and its store."""
    kind, bits = re.findall(r"[a-z]+|\d+", register_class.name)[:2]
    if kind == "gr":
        return f"gr{bits}", f"MOV{bits}rm", f"MOV{bits}mr"
    if kind == "vk":
        letter = {"64": "Q", "32": "D"}.get(bits, "W")
        return f"vk{max(int(bits), 16)}", f"KMOV{letter}km", f"KMOV{letter}mk"
    bits = bits if kind == "vr" else "128"
    return f"vr{bits}", f"{_VECTORS[bits]}rm", f"{_VECTORS[bits]}mr"


def any_commutable(random: Random) -> Shape:
    """Each family is as likely, however many forms it has."""
    families: dict[str, list] = {}
    for opcode in commutable_opcodes("X86"):
        if not opcode.name.startswith("MMX_") and (HAS_AVX512 or "Z" not in opcode.name):
            families.setdefault(re.match(r"V?[A-Z]{2,4}", opcode.name)[0], []).append(opcode)
    opcode = random.choice(random.choice([*families.values()]))
    name, result = opcode.name, opcode.operands[0].register_class

    def value_of(value: str, register_class: RegisterClass) -> list[str]:
        (wide, load, _), first, second = _moves(register_class), f"{value[:-1]}1", f"{value[:-1]}2"
        lines = [f"{first}:{wide} = {load} {at('$rdx', random.choice([0, 0, 4, 24, 64]))}"]
        # Which of two NaNs an operation passes on depends on their order, and LLVM promises neither.
        if re.match(r"V?(ADD|MUL|M..C|FN?M)", name) and wide.startswith("vr"):
            suffix = {"vr128": "", "vr256": "Y", "vr512": "Z"}[wide]
            lines.append(f"{second}:{wide} = VPSRLW{suffix}ri {first}, 2")
        return [*lines, f"{value}:{register_class.name} = COPY {lines[-1].partition(':')[0]}"]

    def immediate(_: int) -> int:
        most = 16 if "CMOV" in name else 32 if name.startswith("VCMP") else 8 if "CMP" in name else 256
        return random.randrange(4 if re.search(r"rr?b(k|kz)?(_Int\w*)?$|rr?b_Int", name) else most)

    lines = [f"CMP64rr $rdi, $rsi, {FLAGS}", *made_up(opcode, value_of, immediate)]
    if "eflags" in [register.name for register in opcode.implicit_defs] and not name.startswith(
        ("IMUL", "CMOV")
    ):
        lines += _tests(random)
    if opcode.num_defs and not (name.startswith("SUB") and random.random() < 0.7):
        wide, _, store = _moves(result)
        store = {"fr32": "VMOVSSmr", "fr64": "VMOVSDmr"}.get(result.name[:4], store)
        lines += [f"%1001:{result.name[:4] if 'fr' in result.name else wide} = COPY %1000"]
        lines += [f"{store} {_OBSERVED}, %1001"]
    return Shape(lines, is_virtual=True)


def compare(random: Random) -> Shape:
    """Its flags may be tested in the next block too."""
    first = [f"CMP64rr $rdi, $rsi, {FLAGS}", *_tests(random, [2, 3, 4, 5, 6, 7, 12, 13, 14, 15, 8])]
    if random.random() < 0.6:
        return Shape([*first, f"$rax = CMOV64rr $rax, $rsi, {random.randrange(16)}, implicit $eflags"])
    return Shape([*first, "JCC_1 %bb.2, 12, implicit $eflags"], (_tests(random), []))


def load(random: Random) -> Shape:
    """The flags may be live across it."""
    value = random.choice([constant(random), 0, random.getrandbits(32), -random.getrandbits(31)])
    lines = [f"CMP64rr $rdi, $rsi, {FLAGS}", f"$rax = MOV64ri {value}", *_tests(random) * random.randrange(2)]
    is_wrong = signed(value, 32) != value
    return Shape(lines, mistake=("MOV64ri ", "MOV64ri32 ") if is_wrong else None)


def copies(random: Random) -> Shape:
    ways = [("$rcx", "$rax"), ("$xmm3", "$rax"), ("$xmm3", "$xmm0"), ("$rcx", "$xmm0")]
    ways += [("$k1", "$rax"), ("$xmm17", "$rax"), ("$xmm20", "$xmm0")] * HAS_AVX512
    middle, last = random.choice(ways)
    lines = random.choice([
        [f"{middle} = COPY {random.choice(['$rdi', '$xmm1'] if middle != '$k1' else ['$rdi'])}", f"{last} = COPY {middle}"],
        ["$xmm4 = COPY $edi", "$eax = COPY $xmm4, implicit-def $rax"],
        ["$rcx = COPY $rdi", "$al = COPY $ch, implicit $rax, implicit-def $rax"],
        ["$ax = COPY $si, implicit $rax, implicit-def $rax"],
    ])  # fmt: skip
    return Shape(lines, is_physical=True)


def pinned(random: Random) -> Shape:
    """Values that their instructions, or their neighbours, keep from some registers."""
    lines = random.choice([
        ["$ecx = MOV32rr $esi", "$rax = SHL64rCL $rax, implicit-def dead $eflags, implicit $cl"],
        ["$rcx = MOV64rr $rsi", "$r9 = MOV64rr $rdi", "$eax = MOVZX32rr8_NOREX $ch, implicit-def $rax",
         "$rax = LEA64r $rax, 1, $r9, 0, $noreg", "$rax = LEA64r $rax, 2, $rcx, 0, $noreg"],
        ["$r9 = MOV64rr $rsi", "dead $rcx = MOV64ri32 5", "$rax = LEA64r $rax, 1, $r9, 0, $noreg"],
        ["$xmm2 = VMOVAPSrr $xmm1", "$xmm0 = VPADDDrr $xmm0, $xmm2"],
    ])  # fmt: skip
    return Shape(lines, is_physical=True)


def _respell_loads(mir: str, random: Random) -> str:
    mir = respelt(mir, random, r"= MOV64ri (-?\d+)\b", lambda found: f"= MOV64ri32 {found[1]}")
    return respelt(
        mir, random, r"= (?:MOV64ri32 (-\d+)|MOV32ri64 (\d+))\b", lambda m: f"= MOV64ri {m[1] or m[2]}"
    )


SOURCES = (source, lambda random: source(random, width=random.choice([32, 64])))
SHAPES = (*[any_commutable] * 6, compare, load, copies, pinned)
DISTURBANCES = (_respell_loads,)
