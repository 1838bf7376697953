"""`commute` on X86, AArch64 and RISC-V."""

import pytest

from mirls_backend.facets.commuting import Commuting
from tests.backend.rewrites.support import Drawings, outcomes
from tests.support import function_of, source

X86 = Drawings("-mtriple=x86_64 -mcpu=x86-64-v4", "$rdi, $rsi, $xmm0, $xmm1, $xmm2, $k1, $eflags", "RET 0")
AARCH64 = Drawings("-mtriple=aarch64", "$x0, $x1, $q0, $q1, $nzcv", "RET_ReallyLR")
RISCV = Drawings("-mtriple=riscv64 -mattr=+m", "$x10, $x11", "PseudoRET")
FLAGS, NZCV, MXCSR = "implicit-def $eflags", "implicit-def $nzcv", "implicit $mxcsr"
VALUES = "  %0:gr64 = COPY $rdi\n  %1:gr64 = COPY $rsi\n"


@pytest.mark.parametrize(
    ("target", "drawing"),
    [
        (
            X86,
            f"{VALUES}- %2:gr64 = ADD64rr %0, killed %1, {FLAGS}\n+ %2:gr64 = ADD64rr killed %1, %0, {FLAGS}",
        ),
        (
            X86,
            f"{VALUES}- %2:gr64 = CMOV64rr %0, %1, 12, implicit $eflags\n"
            "+ %2:gr64 = CMOV64rr %1, %0, 13, implicit $eflags",
        ),
        (
            X86,
            f"""
            - CMP64rr $rdi, $rsi, {FLAGS}
            + CMP64rr $rsi, $rdi, {FLAGS}
            ~ $al = SETCCr 2, implicit $eflags
            + $al = SETCCr 7, implicit $eflags
            """,
        ),
        (X86, f"- $xmm0 = VCMPPSrri $xmm1, $xmm2, 1, {MXCSR}\n+ $xmm0 = VCMPPSrri $xmm2, $xmm1, 14, {MXCSR}"),
        (X86, "- $xmm0 = VBLENDPDrri $xmm1, $xmm2, 1\n+ $xmm0 = VBLENDPDrri $xmm2, $xmm1, 2"),
        (
            X86,
            "- $xmm0 = VPADDDZ128rrk $xmm0, $k1, $xmm1, $xmm2\n+ $xmm0 = VPADDDZ128rrk $xmm0, $k1, $xmm2, $xmm1",
        ),
        (AARCH64, "- $x0 = CSELXr $x0, $x1, 11, implicit $nzcv\n+ $x0 = CSELXr $x1, $x0, 10, implicit $nzcv"),
        (AARCH64, "- $x0 = MSUBXrrr $x0, $x1, $xzr\n+ $x0 = MSUBXrrr $x1, $x0, $xzr"),
        (
            AARCH64,
            f"""
            - FCMPDrr $d0, $d1, {NZCV}, implicit $fpcr
            + FCMPDrr $d1, $d0, {NZCV}, implicit $fpcr
            ~ $w0 = CSINCWr $wzr, $wzr, 11, implicit $nzcv
            + $w0 = CSINCWr $wzr, $wzr, 8, implicit $nzcv
            """,
        ),
        (RISCV, "- $x10 = MULHU $x10, $x11\n+ $x10 = MULHU $x11, $x10"),
    ],
)
def test_commutes(target, drawing):
    target.check_rewrite("commute", drawing)


@pytest.mark.parametrize(
    ("target", "drawing", "reason"),
    [
        (X86, f"> $rdi = ADD64rr $rdi, $rsi, {FLAGS}", "overwrites `$rsi`"),
        (X86, f"> $xmm0 = VMAXPSrr $xmm1, $xmm2, {MXCSR}", "NaN"),
        (X86, f"> $xmm0 = VADDSSrr_Int $xmm1, $xmm2, {MXCSR}", "upper elements"),
        (X86, f"> $xmm0 = CMPPSrri $xmm0, $xmm1, 1, {MXCSR}", "other order"),
        (X86, f"> CMP64rr $rdi, $rsi, {FLAGS}\n  $al = SETCCr 8, implicit $eflags", "depends on the order"),
        (AARCH64, "> $x0 = ADDXrs $x0, $x1, 3", "shifted"),
        (AARCH64, "> $x0 = CSELXr $x0, $x1, 14, implicit $nzcv", "no opposite"),
        (AARCH64, f"> $x0 = SUBSXrs $x0, $x1, 0, {NZCV}", "difference is needed"),
    ],
)
def test_refuses(target, drawing, reason):
    target.check_refusal("commute", reason, drawing)


def test_what_depends_on_the_order_has_no_offer():
    RISCV.check_absent(
        "commute", "> $x10 = MULHSU $x10, $x11\n> $x10 = SUB $x10, $x11\n> $x10 = ADD $x11, $x11"
    )


@pytest.mark.parametrize(
    ("written", "commuted", "refused"),
    [
        (
            f"VFMADD213PSr %0, %1, %2, {MXCSR}",
            ["VFMADD132PSr %0, %2, %1", "VFMADD231PSr %2, %1, %0", "VFMADD213PSr %1, %0, %2"],
            0,
        ),
        (f"VFMADD213SSr_Int %0, %1, %2, {MXCSR}", ["VFMADD132SSr_Int %0, %2, %1"], 2),
        ("VPTERNLOGDZ128rrik %0, $k1, %1, %2, 202", ["VPTERNLOGDZ128rrik %0, $k1, %2, %1, 172"], 2),
    ],
)
def test_three_inputs_commute_in_pairs(written, commuted, refused):
    lines = [f"liveins: {X86.live_ins}", *(f"%{n}:vr128 = COPY $xmm{n}" for n in range(3))]
    text = source("\n".join([*lines, f"%3:vr128 = {written}"]), X86.flags)
    results, reasons = outcomes("commute", text, text[: text.index(written)].count("\n"))
    assert len(reasons) == refused
    assert all(each in result for each, result in zip(commuted, results, strict=True))


@pytest.mark.parametrize("llvm", [19, 23])
@pytest.mark.parametrize("target", [X86, AARCH64, RISCV])
def test_a_pair_is_two_inputs_of_one_width(target, llvm):
    function = function_of("KILL", target.flags, llvm)
    tables, count = function.target.tables, 0
    for opcode in map(tables.opcode, tables.opcode_names):
        for pair in Commuting.of(function.target).pairs(opcode):
            first, second = (opcode.operands[index].register_class for index in pair)
            assert first.size_bits == second.size_bits and min(pair) >= opcode.num_defs, opcode
            count += 1
    assert count > 300
