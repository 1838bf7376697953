from random import Random

import pytest

from tests.backend.targets.printing import assembly, printed_odd_lines

X86 = "-mtriple=x86_64"
FLAGS = ", implicit-def $eflags"


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("$eax = MOV32rm $rdi, 4, $rsi, 16, $noreg", "movl 16(%rdi,%rsi,4), %eax"),
        ("$rax = MOV64rm $noreg, 1, $noreg, 0, $fs", "movq %fs:0, %rax"),
        ("$rax = MOV64rm $rip, 1, $noreg, target-flags(x86-gotpcrel) &g, $noreg", "movq g@GOTPCREL(%rip), %rax"),
        ("%0:gr32 = MOV32rm %stack.0, 1, $noreg, 4, $noreg", "movl 4(%stack.0), %0"),
        ("$rax = CMOV64rr $rax, $rdx, 7, implicit $eflags", "cmovaq %rdx, %rax"),
        ("$eax = SHL32ri $eax, 1" + FLAGS, "shll %eax"),
        ("$rax = MOVSX64rr32 $eax", "cltq"),
        ("$eax = BSF32rr $eax, $ecx, implicit-def dead $eflags", "rep bsfl %ecx, %eax"),
        ("$eax = SHL32rCL_NF_ND $edx, implicit $cl", "{nf} shll %cl, %edx, %eax"),
        ("$xmm0 = PSHUFDri $xmm1, -1", "pshufd $255, %xmm1, %xmm0"),
        ("$xmm0 = VPADDDrr $xmm1, $xmm9", "vpaddd %xmm1, %xmm9, %xmm0"),
        ("$xmm0 = VPSUBDrr $xmm1, $xmm9", "vpsubd %xmm9, %xmm1, %xmm0"),
        ("$k0 = VPCMPDZrri $zmm0, $zmm1, 6", "vpcmpgtd %zmm1, %zmm0, %k0"),
        ("$k0 = VPCMPUDZrri $zmm0, $zmm1, 3", "vpcmpud $3, %zmm1, %zmm0, %k0"),
        ("$zmm0 = VADDPSZrrbkz $k1, $zmm1, $zmm2, 1, implicit $mxcsr", "vaddps {rd-sae}, %zmm2, %zmm1, %zmm0 {%k1} {z}"),
        ("$eax = MOV32r1 implicit-def $eflags", "xorl %eax, %eax; incl %eax"),
        ("$rax = MOV32ri64 7", "movl $7, %eax"),
        ("%0:gr64 = MOV32ri64 7", "movl $7, %0.sub_32bit"),
        ("$eax = MOV32rm $noreg, 1, $noreg, target-flags(x86-ntpoff) &g, $gs", "movl %gs:g@NTPOFF, %eax"),
        ("TCRETURNdi64 &g, 16, implicit $rsp, implicit $ssp", ""),
        ("RET 8", "retq $8"),
        ("TCRETURNdi64 target-flags(x86-plt) &g, 0, implicit $rsp, implicit $ssp", "jmp g@PLT"),
        ("$al = SETCCr 16, implicit $eflags", ""),
        ("%0:gr32 = ADD32ri_DB undef %1:gr32, 1" + FLAGS, ""),
    ],
)  # fmt: skip
def test_lines(line, text):
    assert assembly(line, X86) == text


def test_32_bit_code():
    line = "$eax = LEA32r $ebx, 1, $noreg, target-flags(x86-pic-base-offset) &g + 4, $noreg"
    assert assembly(line, "-mtriple=i386-apple-darwin") == "leal _g-L0$pb+4(%ebx), %eax"
    assert assembly("RET 0", "-mtriple=i386") == "retl"


def test_nothing_is_shown_for_intel_syntax():
    assert assembly("$eax = MOV32rr $ecx", X86 + " -x86-asm-syntax=intel") == ""


@pytest.mark.parametrize("llvm", [19, 20, 21, 22, 23])
def test_odd_operands_raise_nothing(llvm):
    random = Random(llvm)

    def names(tables):
        own = [each for each in map(tables.opcode, tables.opcode_names) if not each.is_target_independent]
        return [each.name for each in own if random.random() < (0.02 if each.ts_flags & 0x7F else 0.3)]

    assert printed_odd_lines(X86, llvm, random, names) > 50
