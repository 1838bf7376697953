import re

import pytest

from mirls_backend.facets.immediates import Immediates
from tests.backend.targets.support import finding, meaning
from tests.support import function_of

X86 = "-mtriple=x86_64"
MXCSR = ", implicit $mxcsr"
CCMP = "CCMP32rr $eax, $ecx, 10, 10, implicit-def $eflags, implicit $eflags"


def choices(name, index):
    target = function_of("bb.0:", X86).target
    return {
        each.label: each.value
        for each in Immediates.of(target).choices(target.tables.opcode(name), index, [])
    }


@pytest.mark.parametrize(
    ("line", "index", "words"),
    [
        (CCMP, 2, "`{dfv=of,zf}`"),
        (CCMP, 3, "`t`: always true"),
        ("$xmm0 = PSHUFDri $xmm1, -28", 2, "`src[0,1,2,3]`"),
        ("$xmm0 = PSHUFHWri $xmm1, 27", 2, "`src[0,1,2,3,7,6,5,4]`"),
        ("$ymm0 = VSHUFPDYrri $ymm1, $ymm2, 6", 3, "`src1[0], src2[1], src1[3], src2[2]`"),
        ("$ymm0 = VPERM2F128rri $ymm1, $ymm2, 56", 3, "`zero, src2[1]`"),
        ("$zmm0 = VSHUFI64X2Zrri $zmm1, $zmm2, 68", 3, "`src1[0,1], src2[0,1]`"),
        ("$xmm0 = BLENDPSrmi $xmm0, $rdi, 1, $noreg, 0, $noreg, 6", 7, "`src1[0], mem[1,2], src1[3]`"),
        ("$xmm0 = INSERTPSrri $xmm0, $xmm1, 152", 3, "`src1[0], src2[2], src1[2], zero`"),
        ("$xmm0 = VALIGNDZ128rri $xmm1, $xmm2, 1", 3, "`src2[1,2,3], src1[0]`"),
        ("$xmm0 = VEXTRACTF128rri $ymm1, 1", 2, "high (upper) half: bits 128 to 255"),
        ("$xmm0 = PCLMULQDQrri $xmm0, $xmm1, 16", 3, "low 64 bits of `src1` times the high 64 bits of `src2`"),
        ("$xmm0 = VCMPPSrri $xmm1, $xmm2, 17" + MXCSR, 3, "`lt_oq`: less than, and ordered; quiet"),
        ("$k0 = VPCMPUDZrri $zmm0, $zmm1, 5", 3, "`nlt`: unsigned greater than or equal"),
        ("$xmm0 = VPCOMBri $xmm0, $xmm1, 0", 3, "`lt`: signed less than"),
        ("$k0 = VFPCLASSPSZri $zmm0, 129", 2, "quiet NaN or signaling NaN"),
        ("$xmm0 = ROUNDPSri $xmm1, 9" + MXCSR, 2, "down, toward -infinity (floor); the inexact exception is suppressed"),
        ("$zmm0 = VPTERNLOGDZrri $zmm0, $zmm1, $zmm2, 202", 4, "`src1 ? src2 : src3`"),
        ("$eax = BEXTRI32ri $ecx, 2052, implicit-def $eflags", 2, "8 bits, from bit 4"),
    ],
)  # fmt: skip
def test_meanings(line, index, words):
    assert words in meaning(line, index, X86)


def test_an_unwind_pseudo_names_its_register():
    number = function_of("bb.0:", X86).target.tables.register("rsi").number
    assert meaning(f"SEH_PushReg {number}", 0, X86) == "`$rsi`"


def test_each_formula_has_its_truth_table():
    formulas = choices("VPTERNLOGDZrri", 4)
    assert sorted(formulas.values()) == list(range(256))
    for formula, table in formulas.items():
        python = re.sub(r"(\w+) \? (\w+) : (\w+)", r"(\1 & \2 | ~\1 & \3)", formula)
        assert eval(python, {"src1": 0xF0, "src2": 0xCC, "src3": 0xAA}) % 256 == table, formula


def test_choices():
    assert choices("JCC_1", 1)["ne"] == 5
    assert choices("VADDPSZrrb", 3)["{rz-sae}"] == 3
    assert list(choices("CMPPSrri", 3)) == ["eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord"]
    assert choices("VCMPPSrri", 3)["gt_oq"] == 30
    assert choices("PSHUFDri", 2)["src[3,2,1,0]"] == 27
    assert not choices("ADD32ri", 2)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("$xmm0 = CMPPSrri $xmm0, $xmm1, 8" + MXCSR, "from 0 to 7"),
        ("$xmm0 = VCMPPSrri $xmm0, $xmm1, 32" + MXCSR, "from 0 to 31"),
        ("$eax = PEXTRDrri $xmm0, 4", "from 0 to 3"),
        ("$xmm0 = VEXTRACTF128rri $ymm1, 2", "0 or 1"),
        ("$zmm0 = VADDPSZrrb $zmm1, $zmm2, 4" + MXCSR, "from 0 to 3"),
        ("$xmm0 = PSHUFDri $xmm0, 256", "encoded as 0"),
    ],
)
def test_vector_ranges(line, words):
    rule, message = finding(line, X86)
    assert rule == "immediate-range"
    assert words in message
