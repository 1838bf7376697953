"""Runs every operation at every width, on registers and on edge constants, against llc's own selection."""

from random import Random

import pytest

from mirls_backend.engine import Options, TargetFlags
from mirls_backend.selector import select_module
from tests.campaigns.execution.targets.systemz.machine import MACHINE
from tests.campaigns.execution.toolchain import Toolchain
from tests.campaigns.selection.campaign import run_tool
from tests.support import require

BINARY = [f"%r = {op} T %x, Y" for op in ("add", "sub", "mul", "and", "or", "xor")]
SHIFTS = [f"%r = {op} T %x, SHIFT" for op in ("shl", "lshr", "ashr")]
DIVISIONS = [
    *(f"%n = or T Y, 1\n%h = lshr T %x, ONE\n%r = {op} T %h, %n" for op in ("udiv", "urem")),
    *(f"%n = or T Y, 1\n%h = ashr T %x, ONE\n%r = {op} T %h, %n" for op in ("sdiv", "srem")),
    "%f = uitofp T %x to float\n%g = fmul float %f, 0.25\n%r = fptoui float %g to T",
    "%f = sitofp T %x to double\n%g = fmul double %f, 0.75\n%r = fptosi double %g to T",
]
OTHERS = [
    *(f"%s = call T @llvm.umin.T(T %y, T LAST)\n%r = {op} T %x, %s" for op in ("shl", "lshr", "ashr")),
    *(f"%c = icmp {test} T %x, Y\n%r = sext i1 %c to T" for test in ("eq", "slt", "sge", "ule", "ugt")),
    *(
        f"%r = call T @llvm.{op}.T(T %x, T Y)"
        for op in ("smin", "smax", "umin", "umax", "uadd.sat", "usub.sat")
    ),
    *(f"%r = call T @llvm.{op}.T(T %x, i1 false)" for op in ("abs", "ctlz", "cttz")),
    *(f"%r = call T @llvm.{op}.T(T %x, T %y, T Y)" for op in ("fshl", "fshr")),
    *(f"%r = call T @llvm.{op}.T.T(T %x, T Y)" for op in ("scmp", "ucmp")),
    "%r = call T @llvm.ctpop.T(T %x)",
    "%c = trunc T %y to i1\n%r = select i1 %c, T %x, T Y",
    "store T %x, ptr %m, align 1\n%r = load T, ptr %m, align 1\nstore i256 0, ptr %m",
    *(
        f"%both = call {{ T, i1 }} @llvm.{op}.with.overflow.T(T %x, T %y)\n%v = extractvalue {{ T, i1 }} %both, 0\n"
        "%o = extractvalue { T, i1 } %both, 1\n%m1 = sext i1 %o to T\n%r = xor T %v, %m1"
        for op in ("sadd", "uadd", "ssub", "usub", "smul", "umul")
    ),
    *(f"%r = call T @llvm.{op}.sat.T(T %x, T %y)" for op in ("sadd", "ssub")),
    *(f"%s = and T %y, 3\n%r = call T @llvm.{op}.sat.T(T %x, T %s)" for op in ("sshl", "ushl")),
    "%r = call T @llvm.bitreverse.T(T %x)",
]
ONE_BIT = [*BINARY, "%r = icmp slt T %x, Y", "%r = icmp ugt T %x, Y", "%r = select i1 %y, T %x, T Y"]
FLOAT_TESTS = "false true ord uno oeq one olt ole ogt oge ueq une ult ule ugt uge"


def _function(number, bits, body, second, random):
    narrow, widen = ("trunc", "sext") if bits < 64 else ("sext", "trunc") if bits > 64 else ("bitcast",) * 2
    body = (
        body.replace("SHIFT", str(random.randrange(bits))).replace("LAST", str(bits - 1)).replace("ONE", "1")
    )
    high = f"%t = lshr T %r, {bits - 64}\n%u = xor T %t, %r" if bits > 64 else "%u = freeze T %r"
    spread = f"%k = {narrow} i64 %a to T\n%x = mul T %k, {(1 << bits - 64) + 1 if bits > 64 else 1}"
    code = f"{spread}\n%y = {narrow} i64 %b to T\n{body}\n{high}\n%z = {widen} T %u to i64"
    code = code.replace("T", f"i{bits}").replace("Y", second)
    return f"define i64 @f{number}(i64 %a, i64 %b, ptr %m) {{\n{code}\nret i64 %z\n}}\n"


def _cases(bits, random):
    bodies = ONE_BIT if bits == 1 else [*BINARY, *SHIFTS, *DIVISIONS * (bits <= 128), *OTHERS]
    if bits > 128:
        # clang uses such a width where the operands of an overflow builtin differ in sign.
        bodies = [*SHIFTS, *(body for body in bodies if "overflow" in body or "icmp" in body)]
    if bits % 16 == 0:
        bodies = [*bodies, "%r = call T @llvm.bswap.T(T %x)"]
    for body in bodies:
        yield body, "%y"
        for _ in range(("Y" in body or "SHIFT" in body) * (1 if bits > 1 else 3)):
            edge = random.choice((1, -1)) * (
                1 << random.choice((0, 7, 15, 16, 31, 32, 63, 64))
            ) + random.randint(-1, 1)
            yield body, str((edge + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1))


def _assert_same_as_llc(functions, cpu, folder):
    for tool in MACHINE.tools:
        require(tool)
    ir = "".join(functions)
    (folder / "f.ll").write_text(ir)
    (folder / "f.mir").write_text(select_module(ir, Options(target=TargetFlags(MACHINE.triple, cpu=cpu))))
    llc = ["llc-22", f"-mtriple={MACHINE.triple}", "-filetype=obj", "-verify-machineinstrs"]
    run_tool(*llc, "-start-before=finalize-isel", folder / "f.mir", "-o", folder / "ours.o")
    run_tool(*llc, f"-mcpu={cpu}", folder / "f.ll", "-o", folder / "theirs.o")
    toolchain = Toolchain(MACHINE, folder)
    ours, theirs = toolchain.run(folder / "ours.o"), toolchain.run(folder / "theirs.o")
    assert len(theirs) == len(functions)
    assert [text for n, text in enumerate(functions) if ours.get(f"f{n}") != theirs[f"f{n}"]] == []


@pytest.mark.parametrize(
    ("widths", "cpu"),
    [((1, 8, 64), "z10"), ((16, 32), "z13"), ((5, 24), "z196"), ((33, 128), "z15"), ((65, 129), "z10")],
)
def test_integers(widths, cpu, tmp_path):
    random = Random(cpu)
    cases = [(bits, *case) for bits in widths for case in _cases(bits, random)]
    _assert_same_as_llc([_function(n, *case, random) for n, case in enumerate(cases)], cpu, tmp_path)


def test_float_comparisons_and_constants(tmp_path):
    bodies = [
        f"%f = bitcast T %x to {type}\n%g = bitcast T %y to {type}\n%c = fcmp {test} {type} %f, %g\n%r = zext i1 %c to T"
        for type in ("float", "double")
        for test in FLOAT_TESTS.split()
    ]
    bodies += [
        f"%r = bitcast {type} {literal} to T"
        for type in ("float", "double")
        for literal in (
            "0.0",
            "-0.0",
            "-2.5e+00",
            "0x7FF0000000000000",
            "0xFFF4000020000000",
            "0x36A0000000000000",
        )
    ]
    functions = [
        _function(n, 32 if "float" in body else 64, body, "", Random(0)) for n, body in enumerate(bodies)
    ]
    _assert_same_as_llc(functions, "z10", tmp_path)
