"""Selected CellSPU code gives what the IR means, which each test works out with Python's integers."""

import operator
import random
import re
import struct
from pathlib import Path

import pytest

from mirls_backend.engine import Engine, Options, TargetFlags
from mirls_backend.selector import IrError, select_module
from tests.backend.described.spu import Machine, joined, lanes, signed

FOLDER = Path(__file__).parents[3] / "examples" / "cellspu"
OPTIONS = Options(target=TargetFlags("spu")).with_llvm(None, str(FOLDER))
INTEGERS = ["i8", "i16", "i32", "i64", "i128"]
VECTORS = ["<16 x i8>", "<8 x i16>", "<4 x i32>", "<2 x i64>"]
EDGES = [
    0,
    1,
    7,
    8,
    127,
    255,
    511,
    512,
    513,
    0x7FFF,
    0x8000,
    0xFFFF,
    0x3FFFF,
    0x40000,
    0x12341234,
    1 << 31,
    1 << 32,
    1 << 63,
]


def width(type):
    return 128 if "<" in type else {"ptr": 32, "float": 32, "double": 64}.get(type) or int(type[1:])


def element(type):
    return type.strip("<>").split()[-1]


def samples(type, count=24, seed=0):
    """Edge values and random ones, unsigned."""
    bits, chance = width(type), random.Random(f"{type}{seed}")
    edges = [sign * edge for edge in [*EDGES, (1 << bits - 1) - 1, 1 << bits - 1] for sign in (1, -1)]
    return [number % (1 << bits) for number in chance.sample(edges, count // 2)] + [
        chance.getrandbits(bits) for _ in range(count // 2)
    ]


class Program:
    def __init__(self, ir):
        intrinsics = re.findall(r"call (<.*?>|\w+) (@llvm[\w.]+)", ir)
        declarations = {f"\ndeclare {type} {name}(...)" for type, name in intrinsics}
        self.mir = select_module(ir + "".join(sorted(declarations)), OPTIONS)
        found = Engine(OPTIONS).analyze(self.mir).diagnostics
        assert [each.message for each in found if each.rule.severity != "hint"] == [], self.mir
        self.machine = Machine(self.mir)
        self.store = self.machine.store

    def run(self, name, result, *arguments):
        """An argument is a type and a value. Around its preferred slot there is noise."""
        registers = []
        for type, value in arguments:
            shift = 128 - max(width(type), 32)
            noise = self.machine.random.getrandbits(128) & ~((1 << width(type)) - 1 << shift)
            registers.append(noise | value % (1 << width(type)) << shift)
        quad = self.machine.call(name, *registers)
        return result and quad >> 128 - max(width(result), 32) & (1 << width(result)) - 1

    def opcodes(self, name):
        return [opcode for block in self.machine.functions[f"@{name}"].blocks for _, opcode, _ in block]


def function(name, result, parameters, *lines):
    """It returns `%r`."""
    ending = "ret void" if result == "void" else f"ret {result} %r"
    return "\n".join([f"define {result} @{name}({parameters}) {{", *lines, ending, "}\n"])


@pytest.mark.parametrize("type", [*INTEGERS, "ptr", "float", "double", "<4 x i32>"])
def test_loads_and_stores_at_every_alignment(type):
    size = width(type) // 8
    cases = [(align, offset) for align in (1, 2, 4, 8, 16) for offset in (0, align, -32, 8192)]
    program = Program(
        "".join(
            function(f"load{n}", type, "ptr %p", step, f"%r = load {type}, ptr %q, align {align}")
            + function(
                f"store{n}", "void", f"ptr %p, {type} %v", step, f"store {type} %v, ptr %q, align {align}"
            )
            for n, (align, offset) in enumerate(cases)
            for step in [f"%q = getelementptr i8, ptr %p, i32 {offset}"]
        )
    )
    values = random.Random(type)
    for n, (align, offset) in enumerate(cases):
        for address in range(256, 288, align):
            pointer, before, value = ("ptr", address - offset), bytes(program.store), values.randbytes(size)
            assert program.run(f"load{n}", type, pointer) == int.from_bytes(before[address : address + size])
            program.run(f"store{n}", None, pointer, (type, int.from_bytes(value)))
            assert program.store == before[:address] + value + before[address + size :]


def test_the_example_is_lowered_as_its_comments_say():
    program = Program((FOLDER / "lowering.ll").read_text().replace("declare", ";"))
    assert program.opcodes("load_halfword")[1:-2] == ["LQD", "AI", "ROTQBY"]
    assert program.opcodes("store_word")[2:-1] == ["LQD", "CWD", "SHUFB", "STQD"]
    assert {"ROTMAI", "SHUFB"} <= set(program.opcodes("widen"))
    assert program.opcodes("splats")[1:-2] == ["AI", "IL", "A"]
    table, total = (program.machine.symbols[name] for name in ("@table", "@total"))
    program.run("count_ones", None)
    assert (
        int.from_bytes(program.store[total:][:4])
        == int.from_bytes(program.store[table + 32 :][:16]).bit_count()
    )


@pytest.mark.parametrize("narrow", ["i1", "i8", "i16", "i24", "i32", "i64"])
def test_extension_and_truncation(narrow):
    for wide in (type for type in INTEGERS if width(type) > width(narrow)):
        program = Program(
            function("sext", wide, f"{narrow} %a", f"%r = sext {narrow} %a to {wide}")
            + function("zext", wide, f"{narrow} %a", f"%r = zext {narrow} %a to {wide}")
            + function("trunc", narrow, f"{wide} %a", f"%r = trunc {wide} %a to {narrow}")
        )
        for a in samples(narrow):
            assert program.run("sext", wide, (narrow, a)) == signed(a, width(narrow)) % (1 << width(wide))
            assert program.run("zext", wide, (narrow, a)) == a
        for a in samples(wide):
            assert program.run("trunc", narrow, (wide, a)) == a % (1 << width(narrow))


@pytest.mark.parametrize("type", INTEGERS + VECTORS)
def test_constants_and_splats(type):
    lane = element(type)
    numbers = [*samples(lane, 80), *(joined([n] * 4, width(lane) // 4) for n in (1, 0x55, -2))]
    spelt = [f"splat ({lane} {n})" if type in VECTORS else n for n in numbers]
    program = Program(
        "".join(f"define {type} @f{i}() {{\nret {type} {text}\n}}\n" for i, text in enumerate(spelt))
    )
    for index, number in enumerate(numbers):
        assert program.run(f"f{index}", type) == joined([number] * (width(type) // width(lane)), width(lane))


@pytest.mark.parametrize(
    ("type", "constant", "image"),
    [
        ("float", "-1.5", struct.pack(">f", -1.5)),
        ("double", "0.1", struct.pack(">d", 0.1)),
        ("<4 x float>", "splat (float 2.25)", struct.pack(">f", 2.25) * 4),
        ("<2 x double>", "<double 0.1, double -3.0>", struct.pack(">2d", 0.1, -3)),
        ("<4 x i32>", "<i32 -1, i32 2, i32 -70000, i32 4>", struct.pack(">4i", -1, 2, -70000, 4)),
        ("<8 x i16>", "zeroinitializer", bytes(16)),
    ],
)
def test_other_constants(type, constant, image):
    assert Program(f"define {type} @f() {{\nret {type} {constant}\n}}").run("f", type) == int.from_bytes(
        image
    )


@pytest.mark.parametrize("type", [*VECTORS, "<4 x float>"])
def test_every_lane_is_extracted_and_inserted(type):
    lane, bits = element(type), width(element(type))
    indices = ["%i", *range(128 // bits)]
    program = Program(
        "".join(
            function(f"get{n}", lane, f"{type} %v, i32 %i", f"%r = extractelement {type} %v, i32 {index}")
            + function(
                f"set{n}",
                type,
                f"{type} %v, i32 %i, {lane} %x",
                f"%r = insertelement {type} %v, {lane} %x, i32 {index}",
            )
            for n, index in enumerate(indices)
        )
    )
    chance = random.Random(type)
    for index in indices[1:]:
        for n in (0, index + 1):
            vector, x = chance.getrandbits(128), chance.getrandbits(bits)
            parts = lanes(vector, bits)
            assert program.run(f"get{n}", lane, (type, vector), ("i32", index)) == parts[index]
            parts[index] = x
            assert program.run(f"set{n}", type, (type, vector), ("i32", index), (lane, x)) == joined(
                parts, bits
            )


def by_lane(type, meaning, *values):
    bits = width(element(type))
    columns = [lanes(value, bits) if type in VECTORS else [value] for value in values]
    return joined((meaning(*row) for row in zip(*columns, strict=True)), bits)


@pytest.mark.parametrize("type", INTEGERS + VECTORS)
def test_population_count(type):
    program = Program(function("f", type, f"{type} %a", f"%r = call {type} @llvm.ctpop.i1({type} %a)"))
    for a in [*samples(type), (1 << width(type)) - 1]:
        assert program.run("f", type, (type, a)) == by_lane(type, int.bit_count, a)


def meanings(bits):
    def quotient(a, b):
        a, b = signed(a, bits), signed(b, bits)
        return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)

    return {
        **{name: getattr(operator, f"__{name}__") for name in ("add", "sub", "mul", "and", "or", "xor")},
        "shl": operator.lshift,
        "lshr": operator.rshift,
        "ashr": lambda a, b: signed(a, bits) >> b,
        "udiv": operator.floordiv,
        "urem": operator.mod,
        "sdiv": quotient,
        "srem": lambda a, b: a - quotient(a, b) * b,
    }


@pytest.mark.parametrize(
    ("type", "names"),
    [
        *((type, " ".join(meanings(0))) for type in INTEGERS[:4]),
        ("i128", "and or xor shl lshr ashr"),
        ("<4 x i32>", "add sub mul and or xor shl lshr ashr"),
        ("<8 x i16>", "add sub and or xor"),
        ("<2 x i64>", "add sub and or xor"),
    ],
)
def test_arithmetic_on_registers_and_constants(type, names):
    lane, bits = element(type), width(element(type))
    for name in names.split():
        meaning = meanings(bits)[name]

        def allowed(b, name=name):
            return b % bits if "sh" in name else b or 1

        constants = [allowed(c % (1 << bits)) for c in (0, 9, 511, 512, -512, -513)]
        spelt = [f"splat ({lane} {c})" if type in VECTORS else c for c in constants]
        pairs = [("%a", "%b"), *(("%a", c) for c in spelt), (spelt[2], "%b")]
        parameters = f"{type} %a, {type} %b"
        program = Program(
            "".join(
                function(f"f{n}", type, parameters, f"%r = {name} {type} {a}, {b}")
                for n, (a, b) in enumerate(pairs)
            )
        )
        splats = [joined([c] * (width(type) // bits), bits) for c in constants]
        for a, b in zip(samples(type), samples(type, seed=1), strict=True):
            b = by_lane(type, allowed, b)
            for n, operands in enumerate([(a, b), *((a, c) for c in splats), (splats[2], b)]):
                assert program.run(f"f{n}", type, (type, a), (type, b)) == by_lane(
                    type, meaning, *operands
                ), (name, n)


@pytest.mark.parametrize("type", INTEGERS[:4])
def test_intrinsics(type):
    bits = width(type)
    expected = {
        "smin": lambda a, b: min(signed(a, bits), signed(b, bits)),
        "umax": max,
        "abs": lambda a, _: abs(signed(a, bits)),
        "ctlz": lambda a, _: bits - a.bit_length(),
        "cttz": lambda a, _: (a & -a).bit_length() - 1 if a else bits,
        "fshl": lambda a, b: a << b % bits | a >> bits - b % bits,
        "usub.sat": lambda a, b: max(a - b, 0),
    }
    for name, meaning in expected.items():
        rest = {"fshl": f"{type} %a, {type} %b"}.get(
            name, "i1 false" if name in ("abs", "ctlz", "cttz") else f"{type} %b"
        )
        program = Program(
            function(
                "f", type, f"{type} %a, {type} %b", f"%r = call {type} @llvm.{name}.{type}({type} %a, {rest})"
            )
        )
        for a, b in zip([0, *samples(type)], [0, *samples(type, seed=1)], strict=True):
            assert program.run("f", type, (type, a), (type, b)) == meaning(a, b) % (1 << bits), name


@pytest.mark.parametrize("type", INTEGERS[:4])
@pytest.mark.parametrize(
    "test", ["eq", "ne", *(sign + order for sign in "su" for order in ("lt", "le", "gt", "ge"))]
)
def test_comparisons_as_values_selects_and_branches(type, test):
    uses = [
        ["%r = zext i1 %c to i32"],
        ["%r = select i1 %c, i32 1, i32 0"],
        ["%f = freeze i1 %c", "%w = select i1 %f, i64 1, i64 4294967296", "%r = trunc i64 %w to i32"],
        ["br i1 %c, label %yes, label %no", "yes:", "br label %no", "no:", "%r = phi i32 [1, %yes], [0, %0]"],
    ]
    cases = [(right, use) for right in ("%b", 0, -100) for use in uses]
    parameters = f"{type} %a, {type} %b"
    program = Program(
        "".join(
            function(f"f{n}", "i32", parameters, f"%c = icmp {test} {type} %a, {right}", *use)
            for n, (right, use) in enumerate(cases)
        )
    )
    bits, holds = width(type), getattr(operator, test[-2:])
    read = (lambda n: signed(n, bits)) if test[0] == "s" else lambda n: n % (1 << bits)
    for a in [0, -100, *samples(type, 6)]:
        for b in (a, a ^ 1, a ^ 1 << bits // 2 - 1, a ^ 1 << bits - 1, ~a):
            for n, (right, _) in enumerate(cases):
                assert program.run(f"f{n}", "i32", (type, a), (type, b)) == holds(
                    read(a), read(b if right == "%b" else right)
                )


def test_arguments_go_in_registers_and_then_on_the_stack():
    types = [["i32", "i8", "i128", "i16", "i64"][n % 5] for n in range(80)]
    parameters = ", ".join(f"{type} %a{n}" for n, type in enumerate(types))
    turned = ", ".join(f"{type} %a{(n + 5) % 80}" for n, type in enumerate(types))
    picks = (0, 66, 67, 71, 72, 73, 74, 75, 76, 79)
    program = Program(
        "".join(
            f"define {types[n]} @pick{n}({parameters}) {{\nret {types[n]} %a{n}\n}}\n"
            + function(f"turn{n}", types[n], parameters, f"%r = call {types[n]} @pick{n}({turned})")
            for n in picks
        )
    )
    assert "ADJCALLSTACKDOWN 128, 0" in program.mir
    chance = random.Random(0)
    arguments = [(type, chance.getrandbits(width(type))) for type in types]
    for n in picks:
        assert program.run(f"pick{n}", types[n], *arguments) == arguments[n][1]
        assert program.run(f"turn{n}", types[n], *arguments) == arguments[(n + 5) % 80][1]


def test_recursion_indirect_calls_slots_and_globals():
    program = Program("""
@calls = global i16 0
@source = global [24 x i8] zeroinitializer

define i64 @factorial(i32 %n) {
  %kept = alloca i32
  %copy = alloca [24 x i8]
  %quad = alloca <4 x i32>
  store i32 %n, ptr %kept
  store <4 x i32> splat (i32 1), ptr %quad
  %old = load i16, ptr @calls
  %new = add i16 %old, 1
  store i16 %new, ptr @calls
  call void @llvm.memset.p0.i32(ptr @source, i8 1, i32 24, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr @source, i32 24, i1 false)
  switch i32 %n, label %more [ i32 0, label %done
                               i32 1, label %done ]
more:
  %one = load i32, ptr %quad, align 16
  %less = sub i32 %n, %one
  %rest = call i64 @apply(ptr @factorial, i32 %less)
  %again = load i32, ptr %kept
  %wide = zext i32 %again to i64
  %product = mul i64 %wide, %rest
  ret i64 %product
done:
  %last = getelementptr i8, ptr %copy, i32 23
  %byte = load i8, ptr %last
  %unit = zext i8 %byte to i64
  ret i64 %unit
}

define i64 @apply(ptr %f, i32 %n) {
  %r = call i64 %f(i32 %n)
  ret i64 %r
}
""")
    calls = program.machine.symbols["@calls"]
    program.store[calls : calls + 2] = bytes(2)
    assert program.run("factorial", "i64", ("i32", 15)) == 1307674368000
    assert int.from_bytes(program.store[calls : calls + 2]) == 15


@pytest.mark.parametrize(
    ("type", "line"),
    [("float", "fadd float %a, %a"), ("i128", "mul i128 %a, %a"), ("<16 x i8>", "add <16 x i8> %a, %a")],
)
def test_what_has_no_pattern_is_refused_with_its_line(type, line):
    with pytest.raises(IrError, match="CellSPU has no pattern") as refusal:
        Program(function("f", type, f"{type} %a", f"%r = {line}"))
    assert refusal.value.line == 2


def random_step(chance, name, values, memory):
    """A line of IR that defines `name`, its type and its value. `values` has those of the earlier names."""
    a, (type, x) = chance.choice(list(values.items()))
    b, (_, y) = chance.choice([each for each in values.items() if each[1][0] == type])
    if chance.random() < 0.3:
        b = y = chance.choice(samples(type, seed=name))
    bits, other = width(type), chance.choice(["i1", "i13", "i24", "i40", *INTEGERS])
    kind = chance.choice(["cast", "compare", "select", "memory", "count", "arithmetic", "arithmetic"])
    if kind == "cast" and other != type:
        cast = chance.choice(["sext", "zext"]) if width(other) > bits else "trunc"
        return f"{name} = {cast} {type} {a} to {other}", other, signed(x, bits) if cast == "sext" else x
    if kind == "compare" and bits <= 64:
        return f"{name} = icmp sle {type} {a}, {b}", "i1", signed(x, bits) <= signed(y, bits)
    if kind == "select":
        c, (_, z) = chance.choice([each for each in values.items() if each[1][0] == "i1"])
        return f"{name} = select i1 {c}, {type} {a}, {type} {b}", type, x if z else y
    if kind == "memory" and bits % 8 == width(other) % 8 == 0:
        to, source = chance.randrange(20), chance.randrange(20)
        memory[to : to + bits // 8] = x.to_bytes(bits // 8)
        store, load = (f"ptr getelementptr (i8, ptr @g, i32 {n}), align {n & -n or 16}" for n in (to, source))
        loaded = int.from_bytes(memory[source:][: width(other) // 8])
        return f"store {type} {a}, {store}\n{name} = load {other}, {load}", other, loaded
    if kind == "count":
        return f"{name} = call {type} @llvm.ctpop.{type}({type} {a})", type, x.bit_count()
    operation = chance.choice(
        ["and", "or", "xor", "shl", "lshr", "ashr", *["add", "sub", "mul"] * (bits <= 64)]
    )
    if "sh" in operation:
        b = y = y % bits
    return f"{name} = {operation} {type} {a}, {b}", type, meanings(bits)[operation](x, y)


@pytest.mark.parametrize("seed", range(12))
def test_random_programs(seed):
    chance = random.Random(seed)
    arguments = [(type, chance.getrandbits(width(type))) for type in ["i1", *INTEGERS]]
    values = {f"%a{n}": argument for n, argument in enumerate(arguments)}
    parameters = ", ".join(f"{type} {name}" for name, (type, _) in values.items())
    before = chance.randbytes(48)
    memory, lines, digest = bytearray(before), ["%x0 = freeze i128 0"], 0
    for n in range(20):
        line, type, value = random_step(chance, f"%v{n}", values, memory)
        values[f"%v{n}"] = type, value % (1 << width(type))
        digest ^= values[f"%v{n}"][1]
        widened = f"bitcast i128 %v{n}" if type == "i128" else f"zext {type} %v{n}"
        lines += [line, f"%w{n} = {widened} to i128", f"%x{n + 1} = xor i128 %x{n}, %w{n}"]
    text = function("f", "i128", parameters, *lines, "%r = freeze i128 %x20")
    program = Program("@g = global [48 x i8] zeroinitializer, align 16\n" + text)
    start = program.machine.symbols["@g"]
    program.store[start : start + 48] = before
    assert (program.run("f", "i128", *arguments), program.store[start : start + 48]) == (digest, memory)
