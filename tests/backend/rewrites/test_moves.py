"""`load-immediate`, `lower-copy` and `spill-register` on the targets other than SystemZ."""

from random import Random

import pytest

from mirls_backend.facets.constant_loads import SO_FAR, ConstantLoads, signed
from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.moves import Moves, Spill
from mirls_backend.rewrites.operations import define
from mirls_backend.targets.aarch64 import logical
from tests.backend.rewrites.support import Drawings
from tests.campaigns.execution.moving import constant
from tests.support import function_of

X86 = Drawings("-mtriple=x86_64", "$rdi, $rsi, $xmm0", "RET 0")
AARCH64 = Drawings("-mtriple=aarch64 -mattr=+sve", "$x0, $x1, $q0, $q1, $z2", "RET_ReallyLR")
RISCV = Drawings("-mtriple=riscv64 -mattr=+d,+v", "$x10, $x11, $f10_d, $v8, $v9", "PseudoRET")
AVX512 = "-mtriple=x86_64 -mattr=+avx512f"
ONES = (1 << 64) - 1


@pytest.mark.parametrize(
    ("target", "drawing"),
    [
        (X86, "- $rax = MOV64ri32 4294967296\n+ $rax = MOV64ri 4294967296"),
        (X86, "- $rax = MOV64ri -5\n+ $rax = MOV64ri32 -5"),
        (X86, "- $rax = MOV64ri 4294967295\n+ $eax = MOV32ri -1, implicit-def $rax"),
        (X86, "- %0:gr64 = MOV64ri32 7\n+ %0:gr64 = MOV32ri64 7"),
        (X86, "- $eax = MOV32ri 0\n+ $eax = XOR32rr undef $eax, undef $eax, implicit-def dead $eflags"),
        (
            X86,
            """
              CMP64rr $rdi, $rsi, implicit-def $eflags
            - $rax = MOV64ri 0
            + $eax = MOV32ri 0, implicit-def $rax
              $cl = SETCCr 4, implicit $eflags
            """,
        ),
        (AARCH64, "- $x0 = MOVZXi 305419896, 0\n+ $x0 = MOVZXi 22136, 0\n+ $x0 = MOVKXi $x0, 4660, 16"),
        (AARCH64, "- $x0 = MOVi64imm 4294906420\n+ $w0 = MOVNWi 60875, 0, implicit-def $x0"),
        (AARCH64, "- %0:gpr64 = MOVi64imm 71777214294589695\n+ %0:gpr64common = ORRXri $xzr, 39"),
        (
            AARCH64,
            """
            - %0:gpr32 = MOVi32imm 305419896
            + %1:gpr32 = MOVZWi 22136, 0
            + %0:gpr32 = MOVKWi %1, 4660, 16
            """,
        ),
        (AARCH64, "- $w0 = MOVZWi 5, 0\n- $w0 = MOVKWi $w0, 65535, 16\n+ $w0 = MOVNWi 65530, 0"),
        (RISCV, "- $x10 = ADDI $x0, 305419896\n+ $x10 = LUI 74565\n+ $x10 = ADDI $x10, 1656"),
        (RISCV, "- $x10 = PseudoLI 2147483647\n+ $x10 = LUI 524288\n+ $x10 = ADDIW $x10, -1"),
        (RISCV, "- %0:gpr = PseudoMovImm 4294967295\n+ %1:gpr = ADDI $x0, -1\n+ %0:gpr = SRLI %1, 32"),
        (RISCV, "- $x10 = ADDI $x0, 1\n- $x10 = SLLI $x10, 20\n+ $x10 = LUI 256"),
    ],
)
def test_loads_a_constant(target, drawing):
    target.check_rewrite("load-immediate", drawing)


def test_a_32_bit_register_needs_no_word_addition():
    drawing = "- $x10 = PseudoLI 2147483647\n+ $x10 = LUI 524288\n+ $x10 = ADDI $x10, -1"
    RISCV.check_rewrite("load-immediate", drawing, flags="-mtriple=riscv32 -mattr=+d,+v")


@pytest.mark.parametrize(
    ("target", "drawing", "reason"),
    [
        (X86, "> $eax = MOV32ri 4294967296", "does not fit in the 32 bits"),
        (X86, "> $rax = MOV64ri 4294967296", "nothing shorter"),
        (
            X86,
            "  STC implicit-def $eflags\n> $eax = MOV32ri 0\n  $cl = SETCCr 2, implicit $eflags",
            "still needed",
        ),
        (AARCH64, "> $x0 = MOVZXi 70000, 16", "not clear which value"),
        (RISCV, "> $x10 = LUI 1048576", "not clear which value"),
        (RISCV, "> $x2 = ADDI $x0, 305419896", "stack pointer"),
        (RISCV, "  $x10 = ADDI $x0, 1\n  $x11 = ADD $x11, $x10\n> $x10 = SLLI $x10, 20", "reads `$x10` too"),
    ],
)
def test_refuses_to_load(target, drawing, reason):
    target.check_refusal("load-immediate", reason, drawing)


_RESULTS = {
    "LUI": lambda n: signed(n << 12, 32),
    "ADDI": lambda x, n: x + n,
    "ADDIW": lambda x, n: signed(x + n, 32),
    "XORI": lambda x, n: x ^ n,
    "SLLI": lambda x, n: x << n,
    "SRLI": lambda x, n: x >> n,
    "RORI": lambda x, n: x >> n | x << 64 - n,
    "SLLI_UW": lambda x, n: x % (1 << 32) << n,
    "ADD_UW": lambda x, y: x % (1 << 32) + y,
    "BSETI": lambda x, n: x | 1 << n,
    "BCLRI": lambda x, n: x & ~(1 << n),
    **{f"SH{n}ADD": lambda x, y, n=n: (x << n) + y for n in (1, 2, 3)},
    "MOVZXi": lambda n, shift: n << shift,
    "MOVNXi": lambda n, shift: ~(n << shift),
    "MOVNWi": lambda n, shift: ~(n << shift) % (1 << 32),
    "MOVKXi": lambda x, n, shift: x & ~(0xFFFF << shift) | n << shift,
    "ORRWri": lambda x, n: x | logical.decode(n, 32),
    "ORRXri": lambda x, n: x | logical.decode(n, 64),
    "ANDXri": lambda x, n: x & logical.decode(n, 64),
    "EORXri": lambda x, n: x ^ logical.decode(n, 64),
    "ORRXrs": lambda x, y, shift: x | y << shift,
}


@pytest.mark.parametrize(
    ("flags", "count", "longest"),
    [("-mtriple=aarch64", 100, 4), ("-mtriple=riscv64", 500, 8), ("-mtriple=riscv64 -mattr=+b", 500, 8)],
)
def test_every_way_makes_its_constant(flags, count, longest):
    function, random = function_of("KILL", flags), Random(1)
    tables, loads = function.target.tables, ConstantLoads.of(function.target)
    for value in (constant(random) & ONES for _ in range(count)):
        ways = [*loads.ways(function, None, define(tables.register("x9")), value, 64)]
        assert len(ways[0]) <= longest
        for pieces in ways:
            made = None
            for name, inputs, _ in pieces:
                for index, limit in Immediates.of(function.target).limits(tables.opcode(name)).items():
                    assert limit.accepts(inputs[index - 1].value)
                numbers = [made if each is SO_FAR else getattr(each, "value", 0) for each in inputs]
                made = _RESULTS[name](*numbers) & ONES
            assert made == value, pieces


@pytest.mark.parametrize(
    ("target", "copy", "moves", "flags"),
    [
        (X86, "$rax = COPY killed $rdi", ["$rax = MOV64rr killed $rdi"], None),
        (X86, "$xmm1 = COPY $rdi", ["$xmm1 = MOV64toPQIrr $rdi"], None),
        (X86, "$xmm1 = COPY $xmm0", ["$xmm1 = VMOVAPSrr $xmm0"], AVX512),
        (X86, "$xmm17 = COPY $xmm0", ["$zmm17 = VMOVAPSZrr undef $zmm0, implicit $xmm0"], AVX512),
        (X86, "$k1 = COPY $edi", ["$k1 = KMOVWkr $edi"], AVX512),
        (X86, "$k1 = COPY $edi", ["$k1 = KMOVDkr $edi"], f"{AVX512},+avx512bw"),
        (AARCH64, "$w2 = COPY $w1", ["$w2 = ORRWrs $wzr, $w1, 0"], None),
        (AARCH64, "$x2 = COPY $sp", ["$x2 = ADDXri $sp, 0, 0"], None),
        (AARCH64, "$d3 = COPY $x1", ["$d3 = FMOVXDr $x1"], None),
        (AARCH64, "$z3 = COPY killed $z2", ["$z3 = ORR_ZZZ $z2, killed $z2"], None),
        (
            AARCH64,
            "$q1_q2 = COPY $q0_q1",
            ["$q2 = ORRv16i8 $q1, $q1, implicit $q0_q1", "$q1 = ORRv16i8 $q0, $q0, implicit $q0_q1"],
            None,
        ),
        (RISCV, "$x12 = COPY $x10", ["$x12 = ADDI $x10, 0"], None),
        (RISCV, "$x12 = COPY $vlenb", ["$x12 = CSRRS 3106, $x0, implicit $vlenb"], None),
        (RISCV, "$f0_d = COPY $f10_d", ["$f0_d = FSGNJ_D $f10_d, $f10_d"], None),
        (RISCV, "$v10m2 = COPY $v8m2, implicit $vtype", ["$v10m2 = VMV2R_V $v8m2, implicit $vtype"], None),
    ],
)
def test_lowers_a_copy(target, copy, moves, flags):
    target.check_rewrite("lower-copy", "\n+ ".join([f"- {copy}", *moves]), flags=flags)


@pytest.mark.parametrize(
    ("target", "drawing", "reason"),
    [
        (X86, "> $ah = COPY $sil", "no instruction is known to move"),
        (X86, "> $eflags = COPY $edi", "no instruction is known to move"),
        (RISCV, "> $v10 = COPY $v8", "`vtype`"),
    ],
)
def test_refuses_to_lower(target, drawing, reason):
    target.check_refusal("lower-copy", reason, drawing)


def slot(size, alignment, more=""):
    return f"""
  stack:
    - {{ id: 0, size: 1 }}
+   - {{ id: 1, type: spill-slot, size: {size}, alignment: {alignment}{more} }}
  tracksRegLiveness: true
  body: |
    bb.0:
"""


@pytest.mark.parametrize(
    ("target", "header", "drawing"),
    [
        (
            X86,
            slot(8, 8),
            """\
>     $eax = MOV32ri 1, implicit-def $rax
+     MOV64mr %stack.1, 1, $noreg, 0, $noreg, $rax :: (store (s64) into %stack.1)
+     $rax = MOV64rm %stack.1, 1, $noreg, 0, $noreg :: (load (s64) from %stack.1)
      RET 0, $rax""",
        ),
        (
            AARCH64,
            slot(8, 8),
            """\
-     %0:gpr64sp = ADDXri %stack.0, 0, 0
+     %0:gpr64common = ADDXri %stack.0, 0, 0
+     STRXui %0, %stack.1, 0 :: (store (s64) into %stack.1)
~     $x0 = COPY %0
+     %1:gpr64common = LDRXui %stack.1, 0 :: (load (s64) from %stack.1)
+     $x0 = COPY %1
      RET_ReallyLR""",
        ),
        (
            RISCV,
            slot(16, 16, ", stack-id: scalable-vector"),
            """\
>     $v8m2 = IMPLICIT_DEF
+     VS2R_V $v8m2, %stack.1 :: (store unknown-size into %stack.1, align 16)
+     $v8m2 = VL2RE8_V %stack.1 :: (load unknown-size from %stack.1, align 16)
      PseudoRET implicit $v8m2""",
        ),
    ],
)
def test_spills(target, header, drawing):
    target.check_rewrite("spill-register", header + drawing)


def test_no_store_comes_between_an_exclusive_load_and_its_store():
    AARCH64.check_refusal("spill-register", "for ever", "> $x2 = LDXRX $x0\n  $w3 = STXRX $x2, $x0")


@pytest.mark.parametrize("llvm", [19, 22, 23])
@pytest.mark.parametrize("flags", [f"{AVX512},+avx512vl", AARCH64.flags, RISCV.flags, "-mtriple=riscv32"])
def test_a_spill_holds_its_whole_class(flags, llvm):
    function = function_of("KILL", flags, llvm)
    tables, spilled = function.target.tables, 0
    for register_class in map(tables.register_class, tables.register_class_names):
        spill = Moves.of(function.target).spill(function, register_class)
        if isinstance(spill, Spill) and tables.opcode(spill.load):
            spilled += 1
            assert spill.slot_size == register_class.spill_bytes
            assert tables.opcode(spill.load).may_load and tables.opcode(spill.store).may_store
    assert spilled > 40
