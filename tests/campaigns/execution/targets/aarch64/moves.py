"""Programs for `commute`, `load-immediate`, `lower-copy`, `spill-register` and `rename-register`."""

from random import Random

from mirls_backend.tables import RegisterClass
from tests.campaigns.execution.moving import commutable_opcodes, constant, made_up, respelt, source
from tests.campaigns.execution.scaffold import Shape

_COMPARE = "dead $x4 = SUBSXrs $x0, $x1, 0, implicit-def $nzcv"
_LETTERS = {"gpr32": "W", "gpr64": "X", "fpr8": "B", "fpr16": "H", "fpr32": "S", "fpr64": "D", "fpr128": "Q"}
_PARTS = {"fpr8": ".bsub", "fpr16": ".hsub", "fpr32": ".ssub", "fpr64": ".dsub"}


def _test(random: Random) -> str:
    return f"$x1 = CSINCXr $x1, $x1, {random.randrange(16)}, implicit $nzcv"


def any_commutable(random: Random) -> Shape:
    opcode = random.choice(commutable_opcodes("AArch64"))
    name = opcode.name

    def value_of(value: str, register_class: RegisterClass) -> list[str]:
        kind, loaded, cleared = register_class.name, f"{value[:-1]}1", f"{value[:-1]}2"
        if kind.startswith("gpr"):
            return [f"{value}:{kind} = LDR{_LETTERS[kind]}ui $x2, {random.randrange(3)}"]
        # Which of two NaNs an operation passes on depends on their order, and LLVM promises neither.
        is_arithmetic = name.startswith("F") and not name.startswith("FC")
        return [
            f"{loaded}:fpr128 = LDRQui $x2, {random.randrange(4)}",
            f"{cleared}:fpr128 = " + (f"USHRv8i16_shift {loaded}, 2" if is_arithmetic else f"COPY {loaded}"),
            f"{value}:{kind} = COPY {cleared}{_PARTS.get(kind, '')}",
        ]

    def immediate(_: int) -> int:
        return random.randrange(16) if "CSEL" in name else random.choice([0, 0, 64, 3])

    lines = [_COMPARE, *made_up(opcode, value_of, immediate)]
    lines += [_test(random)] * ("nzcv" in [register.name for register in opcode.implicit_defs])
    if opcode.num_defs and not (name.startswith("SUBS") and random.random() < 0.7):
        lines.append(f"STR{_LETTERS[opcode.operands[0].register_class.name]}ui %1000, $x2, 256")
    return Shape(lines, is_virtual=True)


def shifted(random: Random) -> Shape:
    return Shape(
        [f"$x0 = {random.choice(['ADD', 'AND', 'EOR'])}Xrs $x0, $x1, {random.choice([0, 3, 64, 70])}"]
    )


def compare(random: Random) -> Shape:
    """Floating-point inputs may be unordered, and the flags may be tested in the next block too."""
    first = random.choice([_COMPARE, "FCMPHrr $h0, $h1, implicit-def $nzcv, implicit $fpcr"])
    if random.random() < 0.7:
        return Shape([first, _test(random)])
    return Shape([first, f"Bcc {random.randrange(14)}, %bb.2, implicit $nzcv"], ([_test(random)], []))


def load(random: Random) -> Shape:
    value = constant(random)
    if random.random() < 0.7:
        is_wrong = not 0 <= value < 1 << 16 and random.random() < 0.3
        mistake = (f"MOVi64imm {value}", f"MOVZXi {value}, 0") if is_wrong else None
        return Shape([f"$x0 = MOVi64imm {value}"], mistake=mistake)
    halves = [f"$x0 = MOVKXi $x0, {value >> shift & 0xFFFF}, {shift}" for shift in (16, 32, 48)]
    halves.insert(random.randrange(3), random.choice(["$x1 = ADDXri $x1, 1, 0", "$x1 = ADDXrs $x1, $x0, 0"]))
    return Shape([f"$x0 = MOVZXi {value & 0xFFFF}, 0", *halves])


def copies(random: Random) -> Shape:
    lines = random.choice([
        ["$d2 = COPY $x1", "$d3 = COPY $d2", "$x0 = COPY $d3"],
        ["$s2 = COPY $w1", "$s3 = COPY $s2", "$w0 = COPY $s3, implicit-def $x0"],
        ["$h2 = COPY $h1", "STRHui $h2, $x2, 256", "$b3 = COPY $b0", "STRBui $b3, $x2, 520"],
        ["$q1_q2 = COPY $q0_q1", "$q0 = COPY $q2"],
        ["$d31_d0 = COPY $d0_d1", "STRDui $d31, $x2, 64", "STRDui $d0, $x2, 65", "$q0 = COPY $q1"],
        ["$x4_x5 = COPY $x0_x1", "$x0 = SUBXrs $x4, $x5, 0"],
        [_COMPARE, "$x5 = COPY $nzcv", "$xzr = ADDSXri $x1, 1, 0, implicit-def dead $nzcv", "$nzcv = COPY $x5", _test(random)],
    ])  # fmt: skip
    return Shape(lines, is_physical=True)


def pinned(random: Random) -> Shape:
    """Values that their instructions, or their neighbours, keep from some registers."""
    lines = random.choice([
        ["$q4 = ORRv16i8 $q0, $q0", "$q5 = ORRv16i8 $q1, $q1", "$q0 = TBLv16i8Two $q4_q5, $q1"],
        ["$x9 = ADDXri $x1, 1, 0", *(f"dead $x{n} = MOVZXi 5, 0" for n in range(3, 9)), "$x0 = ADDXrs $x0, $x9, 0"],
        ["$q2 = ORRv16i8 $q0, $q0", "$q0 = MULv8i16_indexed $q1, $q2, 1"],
    ])  # fmt: skip
    return Shape(lines, is_physical=True)


def _respell_loads(mir: str, random: Random) -> str:
    return respelt(mir, random, r"= MOVi64imm (-?\d+)\b", lambda found: f"= MOVZXi {found[1]}, 0")


SOURCES = (source, lambda random: source(random, width=32, features="sve"))
SHAPES = (*[any_commutable] * 4, shifted, compare, load, load, copies, pinned)
DISTURBANCES = (_respell_loads,)
